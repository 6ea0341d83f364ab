"""The force controller of an active damper."""

from __future__ import annotations

from typing import Unpack

from . import results
from ._files import AnyPath, Document, Files, Table
from ._jobs import Common, call


def train(
    *, damper: Document | None = None, log: Table | None = None, paper: bool = False, **common: Unpack[Common]
) -> results.ForceController:
    """Learns the damper's inverse, from the physical model or a log, and tunes three PID loops."""
    with Files() as files:
        return call(
            results.ForceController,
            "force train",
            [],
            {
                "damper": files.optional_document(damper),
                "log": files.optional_table(log),
                "paper": paper,
                **common,
            },
        )


def test(model: AnyPath, **common: Unpack[Common]) -> results.ForceTests:
    """Tracks a chirp, a sine, a sawtooth and a step, and drives a quarter car."""
    return call(results.ForceTests, "force test", [model], common)
