"""Damper twins: models that are learned from logs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, Self, Unpack

from . import results
from ._document import Described, Trained
from ._inputs import Document, Inputs, Stored, Table, names, text
from ._jobs import Command, Common, Running

READING: dict[str, Any] = {"time": text, "settings": Inputs.table, "sheet": text}
LOGS: dict[str, Any] = {
    "tables": Inputs.tables,
    "inputs": names,
    "output": text,
    "test": Inputs.tables,
    **READING,
}

FIT = Command("twin fit", results.Twin, kind=names, **LOGS)
PREDICT = Command("twin predict", results.Prediction, model=Inputs.document, table=Inputs.table, **READING)
MONITOR = Command(
    "twin monitor",
    results.Monitoring,
    model=Inputs.document,
    table=Inputs.table,
    healthy=Inputs.tables,
    **READING,
)
SIMULATE = Command("twin simulate", results.Logs, damper=Inputs.document)
ABLATE = Command("twin ablate", results.Ablation, **LOGS)


class ValveDamper(Described):
    """The physical model of the semi-active damper."""

    _KIND, _FILE = "valve_damper", "damper.toml"
    __slots__ = ()

    def simulate(
        self,
        program: Literal["road", "obstacle"],
        *,
        class_: str | None = None,
        speed: float | None = None,
        duration: float | None = None,
        loss: float | None = None,
        onset: float | None = None,
        **common: Unpack[Running],
    ) -> results.Logs:
        """Gives logs of the physical damper. The speed is in km/h, and times are in s."""
        return SIMULATE.compute(locals())


class Twin(Trained):
    """A damper's model that was learned from logs."""

    _FILE = "twin.json"
    __slots__ = ()

    @classmethod
    def fit(
        cls,
        tables: Table | Sequence[Table],
        *,
        inputs: Sequence[str],
        output: str,
        time: str | None = None,
        rate: float | None = None,
        settings: Table | None = None,
        sheet: str | None = None,
        split: Literal["run", "time"] | None = None,
        test: Table | Sequence[Table] | None = None,
        kind: Sequence[str] | None = None,
        scale: Literal["standard", "min-max", "none"] | None = None,
        index: float | None = None,
        noise: float | None = None,
        oversample: int | None = None,
        **common: Unpack[Running],
    ) -> Self:
        """Learns a twin from one log or a list of them. `settings` has a row for each log."""
        return cls(FIT.compute(locals()))

    def predict(
        self,
        table: Table,
        *,
        time: str | None = None,
        rate: float | None = None,
        settings: Table | None = None,
        sheet: str | None = None,
        **common: Unpack[Running],
    ) -> results.Prediction:
        """Gives `predicted` and `outside_range` for each of a log's rows, from the inputs alone."""
        return PREDICT.compute(locals())

    def monitor(
        self,
        table: Table,
        *,
        healthy: Table | Sequence[Table] | None = None,
        time: str | None = None,
        rate: float | None = None,
        settings: Table | None = None,
        sheet: str | None = None,
        **common: Unpack[Running],
    ) -> results.Monitoring:
        """Finds whether and when a damper departed from its twin."""
        return MONITOR.compute(locals())


def fit(
    tables: Table | Sequence[Table],
    *,
    inputs: Sequence[str],
    output: str,
    time: str | None = None,
    rate: float | None = None,
    settings: Table | None = None,
    sheet: str | None = None,
    split: Literal["run", "time"] | None = None,
    test: Table | Sequence[Table] | None = None,
    kind: Sequence[str] | None = None,
    scale: Literal["standard", "min-max", "none"] | None = None,
    index: float | None = None,
    noise: float | None = None,
    oversample: int | None = None,
    **common: Unpack[Common],
) -> results.Twin:
    """Learns a twin from one log or a list of them. `settings` has a row for each log."""
    return FIT.run(locals())


def predict(
    model: Stored,
    table: Table,
    *,
    time: str | None = None,
    rate: float | None = None,
    settings: Table | None = None,
    sheet: str | None = None,
    **common: Unpack[Common],
) -> results.Prediction:
    """Adds `predicted` and `outside_range` to a log's rows, from the inputs alone."""
    return PREDICT.run(locals())


def monitor(
    model: Stored,
    table: Table,
    *,
    healthy: Table | Sequence[Table] | None = None,
    time: str | None = None,
    rate: float | None = None,
    settings: Table | None = None,
    sheet: str | None = None,
    **common: Unpack[Common],
) -> results.Monitoring:
    """Finds whether and when a damper departed from its twin."""
    return MONITOR.run(locals())


def simulate(
    program: Literal["road", "obstacle"],
    *,
    damper: Document | None = None,
    class_: str | None = None,
    speed: float | None = None,
    duration: float | None = None,
    loss: float | None = None,
    onset: float | None = None,
    **common: Unpack[Common],
) -> results.Logs:
    """Writes logs of the physical damper. The speed is in km/h, and times are in s."""
    return SIMULATE.run(locals())


def ablate(
    tables: Table | Sequence[Table],
    *,
    inputs: Sequence[str],
    output: str,
    time: str | None = None,
    rate: float | None = None,
    settings: Table | None = None,
    sheet: str | None = None,
    split: Literal["run", "time"] | None = None,
    test: Table | Sequence[Table] | None = None,
    index: float,
    noise: float | None = None,
    oversample: int | None = None,
    **common: Unpack[Common],
) -> results.Ablation:
    """Scores each step of the paper's preparation, honestly and with its leak."""
    return ABLATE.run(locals())
