"""The force controller of an active damper."""

from __future__ import annotations

from typing import Self, Unpack

from . import results
from ._document import Described, Trained
from ._inputs import Document, Inputs, Stored, Table
from ._jobs import Command, Common, Running

TRAIN = Command("force train", results.ForceController, damper=Inputs.document, log=Inputs.table)
TEST = Command("force test", results.ForceTests, model=Inputs.document)


class ActiveDamper(Described):
    """The physical model of the active damper."""

    _KIND, _FILE = "active_damper", "damper.toml"
    __slots__ = ()


class ForceController(Trained):
    """An active damper's inverse network, and the PID loops beside it."""

    _FILE = "controller.json"
    __slots__ = ()

    @classmethod
    def train(
        cls,
        *,
        damper: Document | None = None,
        log: Table | None = None,
        paper: bool = False,
        **common: Unpack[Running],
    ) -> Self:
        """Learns the damper's inverse, from the physical model or a log, and tunes three PID loops."""
        return cls(TRAIN.compute(locals()))

    def test(self, **common: Unpack[Running]) -> results.ForceTests:
        """Tracks a chirp, a sine, a sawtooth and a step, and drives a quarter car."""
        return TEST.compute(locals())


def train(
    *, damper: Document | None = None, log: Table | None = None, paper: bool = False, **common: Unpack[Common]
) -> results.ForceController:
    """Learns the damper's inverse, from the physical model or a log, and tunes three PID loops."""
    return TRAIN.run(locals())


def test(model: Stored, **common: Unpack[Common]) -> results.ForceTests:
    """Tracks a chirp, a sine, a sawtooth and a step, and drives a quarter car."""
    return TEST.run(locals())
