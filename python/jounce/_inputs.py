"""A call's arguments as options, and its dictionaries, DataFrames and objects as files in memory."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._frames import as_csv, as_frame, hidden_types, is_path, is_several
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray


@dataclass(frozen=True)
class MemoryFile:
    """A file that exists only in memory, with the others there that it names."""

    name: str
    contents: bytes = field(repr=False)
    linked: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    place: str | None = None
    """The path at which it must stand, if paths in it start at its folder."""


class Portable:
    """An object that may be given wherever its file may."""

    __slots__ = ()

    def _as_input(self) -> MemoryFile | Path:
        raise NotImplementedError

    def _as_table(self) -> Any:
        raise InputError(f"give a table, and not a {type(self).__name__}")


AnyPath: TypeAlias = "str | os.PathLike[str]"
Stored: TypeAlias = "AnyPath | Portable"
"""A trained model: its folder or file, its object, or the result of its training."""
Document: TypeAlias = "AnyPath | Mapping[str, Any] | Portable | MemoryFile"
"""A TOML file, its object, or a dictionary with its keys. A key that names a file may hold its contents."""
Table: TypeAlias = "AnyPath | pd.DataFrame | NDArray[Any] | Mapping[str, Any] | Sequence[Mapping[str, Any]]"
"""A table's file, or anything that `pandas.DataFrame` takes."""
Reader: TypeAlias = Callable[["Inputs", str, Any], Any]
"""Makes an option from an argument's name and value."""


def joined(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name


def plain(value: Any, key: str = "") -> Any:
    """A value in the types that TOML has. An entry that is `None` is left out."""
    if isinstance(value, Mapping):
        entries = ((str(name), own) for name, own in value.items() if own is not None)
        return {name: plain(own, joined(key, name)) for name, own in entries}
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if hasattr(value, "tolist"):
        return plain(value.tolist(), key)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{key}: put a finite number here".removeprefix(": "), key=key or None)
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Collection):
        return [plain(own, key) for own in value]
    raise InputError(f"{key}: a {type(value).__name__} cannot stand here".removeprefix(": "), key=key or None)


class Inputs:
    """Collects one call's files in memory. Each is named after its argument, or after its key."""

    def __init__(self, links: Mapping[str, Any] | None = None) -> None:
        """`links` are the file names that a document has, by key. Given again, they keep their meaning."""
        self._links = links or {}
        self.files: dict[str, bytes] = {}
        self.on_disk: set[str] = set()
        """The whole path of each file that was given by its path."""
        self.typed_columns: dict[str, tuple[str, pd.Series[Any]]] = {}
        """The DataFrames' columns whose type no file shows, each with `"text"` or `"truth"`."""
        self._labels: dict[Path, str] = {}
        """What errors call each file in memory."""
        self._arguments: dict[Path, str] = {}
        """The argument that each file came in."""
        self._argument = ""

    @contextmanager
    def naming_errors(self, argument: str = "") -> Iterator[None]:
        """Errors within name the argument in which their file came, or else this `argument`."""
        self._argument = argument
        try:
            yield
        except InputError as error:
            message = str(error)
            if error.file in self._labels:
                message = f"`{self._labels[error.file]}`{message.removeprefix(str(error.file))}"
            elif argument and error.file is None and error.argument is None:
                message = f"`{argument}`: {message}"
            error.args = (message,)
            error.argument = error.argument or self._arguments.get(error.file or Path(), argument) or None
            error.file = None if error.file in self._labels else error.file
            raise

    def options(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The options as the library takes them, once every file has been collected."""

        def option(value: Any) -> Any:
            if isinstance(value, Path):
                # A file on disk may have the name of one in memory.
                return os.path.abspath(value) if value in self._labels else str(value)
            if isinstance(value, list):
                return [option(own) for own in value]
            value = plain(value)
            # A count may be written as `1e5`.
            is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
            return int(value) if is_whole else value

        options = {}
        for name, value in values.items():
            if value is not None:
                with self.naming_errors(name):
                    options[name.removesuffix("_")] = option(value)
        return options

    def hold(self, name: str, contents: bytes, label: str | None = None) -> str:
        """Keeps a file in memory, and returns its name."""
        self.files[name] = contents
        self._labels[Path(name)], self._arguments[Path(name)] = label or self._label_of(name), self._argument
        return name

    def path(self, _name: str, path: Any) -> Path:
        if not is_path(path):
            raise InputError(f"give a path, and not a {type(path).__name__}")
        if isinstance(path, str) and "\n" in path and not os.path.exists(path):
            raise InputError("this is a file's text, and no path; an object takes that with `from_toml`")
        self._arguments.setdefault(Path(path), self._argument)
        self.on_disk.add(os.path.abspath(path))
        return Path(path)

    def table(self, name: str, table: Any) -> str | Path:
        table = table._as_table() if isinstance(table, Portable) else table
        if isinstance(table, MemoryFile):
            return self.hold(name, table.contents)
        if is_path(table):
            return self.path(name, table)
        frame = as_frame(table)
        for column, kind in hidden_types(frame).items():
            self.typed_columns.setdefault(column, (kind, frame[column]))
        return self.hold(name, as_csv(frame))

    def tables(self, name: str, tables: Any, ending: str = "") -> list[str | Path]:
        """They are numbered from 1, by which a twin's `settings` may name its logs."""
        tables = tables if are_tables(tables) else [tables]
        return [self.table(f"{name}-{number}{ending}", table) for number, table in enumerate(tables, 1)]

    def document(self, name: str, document: Any, kind: str | None = None) -> str | Path:
        """A TOML document of a `kind`, or a trained model."""
        document = document._as_input() if isinstance(document, Portable) else document
        if isinstance(document, MemoryFile):
            for linked, contents in document.linked.items():
                self.hold(linked, contents)
            if document.name.endswith(".json"):
                # The library tells a trained model's kind by its file's name.
                stem = name.removesuffix(".toml")
                return self.hold(f"{stem}/{document.name}", document.contents, self._label_of(stem))
            return self.hold(document.place or name, document.contents, self._label_of(name))
        if is_path(document):
            return self.path(name, document)
        if not isinstance(document, Mapping):
            raise InputError(f"give a path or a dictionary, and not a {type(document).__name__}")
        return self.hold(name, _native.to_toml(self.values("", document, kind)).encode())

    def design(self, name: str, design: Any, kind: str | None = None) -> str | Path:
        """A document, for which the folder of a search or a tuning gives its best design."""
        file = self.document(name, design, kind)
        for best in ("best.toml", "best/vehicle.toml"):
            if isinstance(file, Path) and os.path.isfile(file / best):
                return self.path(name, file / best)
        return file

    def designs(self, name: str, designs: Any) -> list[str | Path]:
        """Several designs. Those in memory are numbered by their places, from 1."""
        designs = designs if isinstance(designs, list | tuple) else [designs]
        return [self.design(f"{name}-{number}", design) for number, design in enumerate(designs, 1)]

    def values(self, key: str, value: Any, kind: str | None) -> Any:
        """The plain value for a document's `key`. Where a key names a file, contents become such a name."""
        links = _native.links(kind) if kind else {}
        is_simple_tire = key.endswith(".tire") and isinstance(value, Mapping)
        if key in links and not is_simple_tire:
            return plain(self._link(key, value, links[key]), key)
        if isinstance(value, Mapping) and links:
            entries = ((str(name), own) for name, own in value.items() if own is not None)
            return {name: self.values(joined(key, name), own, kind) for name, own in entries}
        return plain(value, key)

    def _link(self, key: str, value: Any, takes: str) -> Any:
        given = value if isinstance(value, list | tuple) else [value]
        are_names = all(isinstance(own, str) and not os.path.isabs(own) for own in given)
        if are_names and plain(value) == self._links.get(key):
            return value
        if takes == "file":
            if isinstance(value, list | tuple):
                return [self.path(key, own) for own in value]
            return self.document(f"{key}.toml", value)
        is_table = is_path(value) or isinstance(value, MemoryFile) or hasattr(value, "columns")
        if takes == "rows" and not is_table:
            return value
        return self.tables(key, value, ".csv") if are_tables(value) else self.table(f"{key}.csv", value)

    def _label_of(self, name: str) -> str:
        """The argument, as in `study` or `tables-2`, or else the key in it, as in `study.suspension`."""
        stem = Path(name).name.removesuffix(".toml").removesuffix(".csv")
        return stem if stem.split("-")[0] == self._argument else f"{self._argument}.{stem}"


def are_tables(value: Any) -> bool:
    """Whether a list holds tables, and is not itself the rows of one."""
    if not isinstance(value, list | tuple):
        return False
    return is_several([own for own in value if not isinstance(own, MemoryFile | Portable)])


def text(_inputs: Inputs, _name: str, value: Any) -> str:
    """The reader of a name, such as a column's label, that may be given as a number."""
    return str(value)


def names(_inputs: Inputs, _name: str, value: Any) -> list[str]:
    """The reader of a list of names, which may also be one text with commas."""
    values = plain(value)
    return [
        part for own in (values if isinstance(values, list) else [values]) for part in str(own).split(",")
    ]


def pairs(_inputs: Inputs, _name: str, value: Any) -> list[str]:
    """The reader of a dictionary that the command takes as a repeated `KEY=VALUE`."""
    if isinstance(value, Mapping):
        return [f"{key}={own}" for key, own in value.items()]
    return [value] if isinstance(value, str) else value
