"""Damper twins: models that are learned from logs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, Unpack

from . import results
from ._files import AnyPath, Document, Files, Table
from ._jobs import Common, call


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
    with Files() as files:
        return call(
            results.Twin,
            "twin fit",
            [*files.tables(tables)],
            {
                "inputs": inputs,
                "output": output,
                "time": time,
                "rate": rate,
                "settings": files.optional_table(settings),
                "sheet": sheet,
                "split": split,
                "test": None if test is None else files.tables(test),
                "kind": kind,
                "scale": scale,
                "index": index,
                "noise": noise,
                "oversample": oversample,
                **common,
            },
        )


def predict(
    model: AnyPath,
    table: Table,
    *,
    time: str | None = None,
    rate: float | None = None,
    settings: Table | None = None,
    sheet: str | None = None,
    **common: Unpack[Common],
) -> results.Prediction:
    """Adds `predicted` and `outside_range` to a log's rows, from the inputs alone."""
    with Files() as files:
        result = call(
            results.Prediction,
            "twin predict",
            [model, files.table(table)],
            {
                "time": time,
                "rate": rate,
                "settings": files.optional_table(settings),
                "sheet": sheet,
                **common,
            },
        )
        return files.with_types(result)


def monitor(
    model: AnyPath,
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
    with Files() as files:
        return call(
            results.Monitoring,
            "twin monitor",
            [model, files.table(table)],
            {
                "healthy": None if healthy is None else files.tables(healthy),
                "time": time,
                "rate": rate,
                "settings": files.optional_table(settings),
                "sheet": sheet,
                **common,
            },
        )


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
    with Files() as files:
        return call(
            results.Logs,
            "twin simulate",
            [program],
            {
                "damper": files.optional_document(damper),
                "class_": class_,
                "speed": speed,
                "duration": duration,
                "loss": loss,
                "onset": onset,
                **common,
            },
        )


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
    with Files() as files:
        return call(
            results.Ablation,
            "twin ablate",
            [*files.tables(tables)],
            {
                "inputs": inputs,
                "output": output,
                "time": time,
                "rate": rate,
                "settings": files.optional_table(settings),
                "sheet": sheet,
                "split": split,
                "test": None if test is None else files.tables(test),
                "index": index,
                "noise": noise,
                "oversample": oversample,
                **common,
            },
        )
