"""Better machine settings from a table of production."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, Unpack

from . import results
from ._files import AnyPath, Document, Files, Table, code_columns, is_several
from ._jobs import Common, call


def train(process: Document, **common: Unpack[Common]) -> results.Process:
    """Learns each quality and trains the agent. In a dictionary, `data` may be a DataFrame."""
    if isinstance(process, Mapping) and (data := process.get("data")) is not None:
        codes = [name for table in (data if is_several(data) else [data]) for name in code_columns(table)]
        if codes:
            process = {**process, "categorical": [*(process.get("categorical") or []), *codes]}
    with Files() as files:
        return call(results.Process, "process train", [files.document(process)], common)


def advise(
    model: AnyPath,
    tables: Table | Sequence[Table],
    *,
    method: Literal["both", "agent", "gradient"] | None = None,
    priority: Mapping[str, float] | None = None,
    sheet: str | None = None,
    **common: Unpack[Common],
) -> results.Advice:
    """Gives new settings for the rows that are predicted to be out of tolerance."""
    with Files() as files:
        result = call(
            results.Advice,
            "process advise",
            [model, *files.tables(tables)],
            {"method": method, "priority": priority, "sheet": sheet, **common},
        )
        return files.with_types(result)
