"""Tires and the whole car."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Literal, TypeAlias, Unpack

from . import results
from ._document import Described
from ._inputs import AnyPath, Document, Inputs, Table, names
from ._jobs import Command, Common, Running
from .driving import TUNE
from .suspension import Suspension

Test: TypeAlias = Literal["step-steer", "swept-steer", "braking-in-turn", "bump", "bump-left", "road"]

VEHICLE = partial(Inputs.design, kind="vehicle")

TIRE = Command("tire", results.Tire, tire=Inputs.path, at=Inputs.table)
HANDLING = Command("handling", results.Handling, vehicle=VEHICLE)
DRIVE = Command(
    "drive",
    results.Drive,
    vehicle=VEHICLE,
    inputs=Inputs.table,
    road=Inputs.table,
    tracks=names,
    log=Inputs.table,
)


def tire(tire: AnyPath, *, at: Table | None = None, **common: Unpack[Common]) -> results.Tire:
    """Writes a `.tir` file's curves or, with a table `at`, that table with the tire's forces."""
    return TIRE.run(locals())


def handling(
    vehicle: Document, *, speed: float | None = None, radius: float | None = None, **common: Unpack[Common]
) -> results.Handling:
    """Measures a car at a speed in km/h. With a `radius` in m, its steady cornering holds that."""
    return HANDLING.run(locals())


def drive(
    vehicle: Document,
    *,
    inputs: Table | None = None,
    test: Test | None = None,
    speed: float | None = None,
    road: Table | None = None,
    tracks: Sequence[str] | None = None,
    log: Table | None = None,
    **common: Unpack[Common],
) -> results.Drive:
    """Drives a car by a table of inputs, or through a test. One that turns over raises `IncompleteError`."""
    return DRIVE.run(locals())


class Vehicle(Described):
    """A whole car: two suspensions, masses, dampers and tires."""

    _KIND, _FILE = "vehicle", "vehicle.toml"
    __slots__ = ()

    @property
    def front(self) -> Suspension:
        """The front suspension. A change to it is a change to the car."""
        return self._part("front.suspension", Suspension)

    @property
    def rear(self) -> Suspension:
        """The rear suspension. A change to it is a change to the car."""
        return self._part("rear.suspension", Suspension)

    def handling(self, *, speed: float | None = None, radius: float | None = None) -> results.Handling:
        """Its steady states, limits, modes and response, as `jounce.handling` gives them."""
        return HANDLING.compute({**locals(), "common": {}})

    def drive(
        self,
        *,
        inputs: Table | None = None,
        test: Test | None = None,
        speed: float | None = None,
        road: Table | None = None,
        tracks: Sequence[str] | None = None,
        log: Table | None = None,
        **common: Unpack[Running],
    ) -> results.Drive:
        """Its time history, as `jounce.drive` gives it."""
        return DRIVE.compute(locals())

    def tune(self, *, evaluations: int | None = None, **common: Unpack[Running]) -> results.Tuning:
        """Finds the rates of its passive dampers. `Vehicle(result)` is the tuned car."""
        return TUNE.compute(locals())
