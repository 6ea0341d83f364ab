"""Plain Python data as the files that the jobs read."""

from __future__ import annotations

import csv
import json
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import _native
from .errors import InputError
from .results import Result

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

AnyPath: TypeAlias = "str | os.PathLike[str]"
Document: TypeAlias = "AnyPath | Mapping[str, Any]"
"""A TOML file, or a dictionary with its keys. A key that names a file may hold its contents."""
Table: TypeAlias = "AnyPath | pd.DataFrame | NDArray[Any] | Mapping[str, Any] | Sequence[Mapping[str, Any]]"
"""A table's file, or anything that `pandas.DataFrame` takes."""
R = TypeVar("R", bound=Result)

# Spellings of "no value" that are also the names of things, and so may stand among codes.
NAMES = ["NA", "None", "none"]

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


def with_names(frame: pd.DataFrame) -> pd.DataFrame:
    """With one row of names that cannot be taken for data."""
    import pandas as pd

    if isinstance(frame.columns, pd.RangeIndex):
        return frame.set_axis([f"column {number + 1}" for number in frame.columns], axis=1)
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame]
    is_number = pd.to_numeric(pd.Series(names), errors="coerce").notna()
    return frame.set_axis([f"column {name}" for name in names] if is_number.all() else names, axis=1)


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """With its index as the first columns, unless that only numbers the rows or repeats a column."""
    index = frame.index.to_frame(index=False)
    if frame.index.names == [None]:
        if frame.index.dtype.kind in "iu":
            return frame
        index.columns = ["time" if frame.index.dtype.kind in "mM" else "index"]
    frame = frame.reset_index(drop=True)
    for name in reversed(index.columns):
        if str(name) not in frame:
            frame.insert(0, f"index {name}" if isinstance(name, int) else str(name), index[name])
    return frame


def as_frame(table: Any) -> pd.DataFrame:
    """With the columns and the names that its file will have."""
    import pandas as pd

    try:
        return with_index(with_names(pd.DataFrame(table)))
    except (TypeError, ValueError) as error:
        raise InputError(f"this is no table: {error}") from error


def hidden_types(frame: pd.DataFrame) -> dict[str, str]:
    """The columns whose type their file will not show: `"text"` for strings, and `"truth"` for booleans."""
    import pandas as pd

    kinds = {"string": "text", "boolean": "truth"}
    found = {}
    for name, column in frame.select_dtypes(exclude="number").items():
        values = column.cat.categories if column.dtype == "category" else column
        if kind := kinds.get(pd.api.types.infer_dtype(values)):
            found[str(name)] = kind
    # A frame of strings alone was read without types, so that they say nothing.
    is_untyped = len(found) == frame.shape[1] and set(found.values()) == {"text"}
    return {} if is_untyped else found


def code_columns(table: Any) -> list[str]:
    """A DataFrame's columns of strings that all look like numbers. In its file they would pass for such."""
    if is_path(table):
        return []
    import pandas as pd

    frame = as_frame(table)
    types = hidden_types(frame)
    return [
        str(name)
        for name, column in frame.items()
        if types.get(str(name)) == "text"
        and pd.to_numeric(column[~column.isin(NAMES)].dropna().astype(str), errors="coerce").notna().all()
    ]


def index_columns(table: Any) -> list[str]:
    """The names under which a DataFrame's index is written."""
    if not hasattr(table, "select_dtypes"):
        return []
    names = list(as_frame(table[:0]))
    return names[: len(names) - table.shape[1]]


def non_finite_key(value: Any, key: str = "") -> str | None:
    if not isinstance(value, Mapping):
        return key if re.search(r"^[^\"]*(NaN|Infinity)", json.dumps(value, default=plain)) else None
    found = (non_finite_key(own, f"{key}.{name}".lstrip(".")) for name, own in value.items())
    return next(filter(None, found), None)


class Files:
    """Writes a call's data in a folder that lasts as long as a `with` block."""

    def __enter__(self) -> Files:
        self._folder, self._count = tempfile.TemporaryDirectory(prefix="jounce-"), 0
        self._types: dict[str, str] = {}
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def with_types(self, result: R) -> R:
        """Tells a result that copies the written tables which types their columns had."""
        result._given_types = self._types
        return result

    def _new(self, stem: str, suffix: str) -> Path:
        self._count += 1
        return Path(self._folder.name) / f"{stem}-{self._count}.{suffix}"

    def optional_table(self, table: Any) -> str | None:
        return None if table is None else self.table(table)

    def optional_design(self, design: Any) -> str | None:
        """A search's folder stands for its best design."""
        is_run = is_path(design) and os.path.isdir(design)
        return os.path.join(design, "best.toml") if is_run else self.optional_document(design)

    def optional_document(self, document: Any) -> str | None:
        return None if document is None else self.document(document)

    def table(self, table: Any) -> str:
        if is_path(table):
            return os.fspath(table)
        frame, path = as_frame(table), self._new("table", "csv")
        self._types = hidden_types(frame) | self._types
        for name in frame.select_dtypes("timedelta"):
            frame[name] = frame[name].dt.total_seconds()
        # Unquoted, a row that starts with `#` is a comment.
        has_text = frame.iloc[:, :1].select_dtypes("number").empty
        # An empty row would be skipped.
        missing = "NaN" if frame.isna().all(axis=1).any() else ""
        frame.to_csv(
            path, index=False, na_rep=missing, quoting=csv.QUOTE_ALL if has_text else csv.QUOTE_MINIMAL
        )
        return str(path)

    def tables(self, tables: Any) -> list[str]:
        return [self.table(table) for table in (tables if is_several(tables) else [tables])]

    def document(self, document: Any) -> str:
        if is_path(document):
            return os.fspath(document)
        if not isinstance(document, Mapping):
            raise InputError(f"give a path or a dictionary, and not a {type(document).__name__}")
        document = self._with_paths(document, "")
        if key := non_finite_key(document):
            raise InputError(f"{key}: put a finite number here")
        try:
            text = json.dumps(document, default=plain)
        except TypeError as error:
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
