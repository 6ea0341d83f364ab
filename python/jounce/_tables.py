"""A result's table as a DataFrame, in which text stays text."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# The apostrophe that keeps a spreadsheet from running a text.
GUARD = re.compile(r"^'(?=['\s]*[-=+@\uff1d\uff0b\uff0d\uff20])")
# What pandas reads as a number, and Jounce never writes for one: 007, 1e5, or too many digits for a float.
CODE = r"0\d+|\d+E\d+|\d+e\d|\d{17,}"
CHUNK_ROWS = 100_000


def from_columns(columns: list[tuple[str, Any]]) -> pd.DataFrame:
    """A table that is in memory. An empty text is a missing value, as it is in a file."""
    import pandas as pd

    def cells(values: Any) -> Any:
        return [text or None for text in values] if isinstance(values, list) else values

    return pd.DataFrame({name: cells(values) for name, values in columns})


def read_table(path: Path, text_columns: Collection[str], others_are_numbers: bool) -> pd.DataFrame:
    """The `text_columns` hold strings. Unless `others_are_numbers`, the others' cells decide their types."""
    import pandas as pd

    written = pd.read_csv(path, nrows=0).columns
    as_text = {name for name in written if GUARD.sub("", name) in text_columns}
    if not others_are_numbers:
        as_text |= columns_with_codes(path)
    frame = pd.read_csv(
        path, dtype=dict.fromkeys(as_text, str), keep_default_na=False, na_values=[""], low_memory=False
    )
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        if others_are_numbers and name not in as_text:
            # A copied column keeps its own spelling of a missing value, such as `n/a`.
            frame[name] = pd.to_numeric(frame[name], errors="coerce")
        else:
            frame[name] = frame[name].replace(GUARD, "", regex=True)
    return frame.rename(columns=lambda name: GUARD.sub("", name))


def columns_with_codes(path: Path) -> set[str]:
    import pandas as pd

    # One search of the text is much faster than reading every cell as a string, and most tables have no code.
    if not re.search(f"[,\\n](?:{CODE})[,\\n]".encode(), path.read_bytes()):
        return set()
    with pd.read_csv(path, dtype=str, keep_default_na=False, chunksize=CHUNK_ROWS) as chunks:
        return {name for chunk in chunks for name in chunk if chunk[name].str.fullmatch(CODE).any()}
