"""Better machine settings from a table of production."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, Unpack, cast

from . import results
from ._document import Described, Trained
from ._frames import code_columns
from ._inputs import Document, Inputs, MemoryFile, Stored, Table, are_tables, pairs, text
from ._jobs import Command, Common, Running

TRAIN = Command("process train", results.Process, process=partial(Inputs.document, kind="process"))
ADVISE = Command(
    "process advise", results.Advice, model=Inputs.document, tables=Inputs.tables, priority=pairs, sheet=text
)


def with_categories(process: Document) -> Document:
    """A DataFrame's strings are categories, even if they look like numbers."""
    if not isinstance(process, Mapping) or (data := process.get("data")) is None:
        return process
    tables = [own for own in (data if are_tables(data) else [data]) if not isinstance(own, MemoryFile)]
    codes = [name for table in tables for name in code_columns(table)]
    return {**process, "categorical": [*(process.get("categorical") or []), *codes]} if codes else process


class Advisor(Trained):
    """The models of a line's qualities, and the agent that was trained on them."""

    _FILE = "process.json"
    __slots__ = ()

    def advise(
        self,
        tables: Table | Sequence[Table],
        *,
        method: Literal["both", "agent", "gradient"] | None = None,
        priority: Mapping[str, float] | None = None,
        sheet: str | None = None,
        **common: Unpack[Running],
    ) -> results.Advice:
        """Gives new settings for the rows that are predicted to be out of tolerance."""
        return ADVISE.compute(locals())


class Process(Described):
    """A production line's history, with what may be set and what is wanted."""

    _KIND, _FILE = "process", "process.toml"
    __slots__ = ()

    def __init__(self, source: Document) -> None:
        super().__init__(with_categories(source))

    def update(self, changes: Mapping[str, Any]) -> None:
        if "data" in changes:
            given = {"categorical": self.get("categorical", ()), **changes}
            changes = cast("Mapping[str, Any]", with_categories(given))
        super().update(changes)

    def train(self, **common: Unpack[Running]) -> Advisor:
        """Learns each quality and trains the agent."""
        return Advisor(TRAIN.compute(locals()))


def train(process: Document, **common: Unpack[Common]) -> results.Process:
    """Learns each quality and trains the agent. In a dictionary, `data` may be a DataFrame."""
    process = with_categories(process)
    return TRAIN.run(locals())


def advise(
    model: Stored,
    tables: Table | Sequence[Table],
    *,
    method: Literal["both", "agent", "gradient"] | None = None,
    priority: Mapping[str, float] | None = None,
    sheet: str | None = None,
    **common: Unpack[Common],
) -> results.Advice:
    """Gives new settings for the rows that are predicted to be out of tolerance."""
    return ADVISE.run(locals())
