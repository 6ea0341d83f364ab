"""Plain Python data as the files that the jobs read."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

AnyPath: TypeAlias = "str | os.PathLike[str]"
Document: TypeAlias = "AnyPath | Mapping[str, Any]"
"""A TOML file, or a dictionary with its keys. A key that names a file may hold its contents."""
Table: TypeAlias = "AnyPath | pd.DataFrame | NDArray[Any] | Mapping[str, Any] | Sequence[Mapping[str, Any]]"
"""A table's file, or anything that `pandas.DataFrame` takes."""

# Where a document names other files, and whether each is a table.
FILE_KEYS = {
    "suspension": False, "car.suspension": False, "damper.model": False, "damper.judge": False,
    "damper.agent": False, "car.damper_table": True, "road.profile": True, "surrogate.table": True,
    "data": True, "simulator.files": True,
}  # fmt: skip


def plain(value: Any) -> Any:
    """What `json` does not know: NumPy's arrays and numbers, and paths."""
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"a {type(value).__name__} cannot be written to a file")


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_several(value: Any) -> bool:
    """Whether a list holds tables, and is not itself the rows of one."""
    return isinstance(value, list | tuple) and all(is_path(own) or hasattr(own, "shape") for own in value)


class Files:
    """Writes a call's data in a folder that lasts as long as a `with` block."""

    def __enter__(self) -> Files:
        self._folder, self._count = tempfile.TemporaryDirectory(prefix="jounce-"), 0
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def _new(self, stem: str, suffix: str) -> Path:
        self._count += 1
        return Path(self._folder.name) / f"{stem}-{self._count}.{suffix}"

    def optional_table(self, table: Any) -> str | None:
        return None if table is None else self.table(table)

    def optional_document(self, document: Any) -> str | None:
        return None if document is None else self.document(document)

    def table(self, table: Any) -> str:
        if is_path(table):
            return os.fspath(table)
        import pandas as pd

        try:
            frame = pd.DataFrame(table)
        except (TypeError, ValueError) as error:
            raise InputError(f"this is no table: {error}") from error
        if isinstance(frame.columns, pd.RangeIndex):
            frame.columns = [f"column {number + 1}" for number in frame.columns]
        path = self._new("table", "csv")
        is_data = frame.index.name is not None or isinstance(frame.index, pd.DatetimeIndex)
        # An empty row would be skipped, and the rows after it would move up.
        frame.to_csv(path, index=is_data, index_label=frame.index.name or "time", na_rep="NaN")
        return str(path)

    def tables(self, tables: Any) -> list[str]:
        return [self.table(table) for table in (tables if is_several(tables) else [tables])]

    def document(self, document: Any) -> str:
        if is_path(document):
            return os.fspath(document)
        if not isinstance(document, Mapping):
            raise InputError(f"give a path or a dictionary, and not a {type(document).__name__}")
        try:
            text = json.dumps(self._with_paths(document, ""), default=plain, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"the dictionary cannot be written as TOML: {error}") from error
        path = self._new("dictionary", "toml")
        path.write_text(_native.to_toml(text), encoding="utf-8")
        return str(path)

    def _with_paths(self, value: Any, key: str) -> Any:
        """A dictionary's paths start at the current folder, and its file will stand in another."""
        if key == "simulator.command" and isinstance(value, list | tuple):
            return [
                os.path.abspath(word) if is_script(word, place) else word for place, word in enumerate(value)
            ]
        if key not in FILE_KEYS:
            if not isinstance(value, Mapping):
                return value
            entries = ((name, own) for name, own in value.items() if own is not None)
            return {name: self._with_paths(own, f"{key}.{name}".lstrip(".")) for name, own in entries}
        if key == "car.damper_table" and not is_path(value) and not hasattr(value, "columns"):
            return value
        if FILE_KEYS[key] and is_several(value):
            return [os.path.abspath(path) for path in self.tables(value)]
        return os.path.abspath(self.table(value) if FILE_KEYS[key] else self.document(value))


def is_script(word: Any, place: int) -> bool:
    return (
        is_path(word)
        and os.path.isfile(word)
        and (place == 0 or Path(word).suffix[1:].lower() in _native.SCRIPTS)
    )
