"""A DataFrame as the text of a table, with what that text cannot show."""

from __future__ import annotations

import csv
import os
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd

# Spellings of "no value" that are also the names of things, and so may stand among codes.
NAMES = ["NA", "None", "none"]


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


def as_csv(frame: pd.DataFrame) -> bytes:
    """The text of a frame that `as_frame` gave. Durations become seconds."""
    durations = frame.select_dtypes("timedelta")
    frame = frame.assign(**{str(name): column.dt.total_seconds() for name, column in durations.items()})
    # Unquoted, a row that starts with `#` is a comment.
    has_text = frame.iloc[:, :1].select_dtypes("number").empty
    # An empty row would be skipped.
    missing = "NaN" if frame.isna().all(axis=1).any() else ""
    quoting = csv.QUOTE_ALL if has_text else csv.QUOTE_MINIMAL
    return frame.to_csv(index=False, na_rep=missing, quoting=quoting).encode()
