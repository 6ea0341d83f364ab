"""Roads, and the quarter car on them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal, Unpack

from . import results
from ._document import Described
from ._inputs import Document, Inputs, Table, text
from ._jobs import Command, Common, Running
from .suspension import Suspension

ROAD = Command("road", results.Road, profile=Inputs.table, column=text, distance_column=text, sheet=text)
GENERATE = Command("road", results.GeneratedRoad)
RIDE = Command("ride", results.Ride, ride=partial(Inputs.design, kind="ride"))


def ride_or_vehicle(inputs: Inputs, name: str, car: Any) -> str | Path:
    """The reader of a car to tune. A dictionary's keys tell which of them may name files."""
    is_vehicle = isinstance(car, Mapping) and "front" in car
    return inputs.design(name, car, "vehicle" if is_vehicle else "ride")


TUNE = Command("tune", results.Tuning, ride=ride_or_vehicle)


class Ride(Described):
    """A quarter car with its controller, on a road."""

    _KIND, _FILE = "ride", "ride.toml"
    __slots__ = ()

    @property
    def suspension(self) -> Suspension:
        """The suspension that `[car]` names. A change to it is a change to the ride."""
        return self._part("car.suspension", Suspension)

    @suspension.setter
    def suspension(self, suspension: Document) -> None:
        self["car.suspension"] = suspension

    def analyze(self, **common: Unpack[Running]) -> results.Ride:
        """Drives the car over its road."""
        return RIDE.compute(locals())

    def tune(
        self,
        *,
        method: Literal["direct", "dqn", "random"] | None = None,
        paper: bool = False,
        evaluations: int | None = None,
        **common: Unpack[Running],
    ) -> results.Tuning:
        """Finds damper rates or LQR weights, or trains a valve's agent. `Ride(result)` is the tuned ride."""
        return TUNE.compute(locals())


def road(
    profile: Table,
    *,
    column: str | None = None,
    distance_column: str | None = None,
    height_unit: str | None = None,
    distance_unit: str | None = None,
    sheet: str | None = None,
    track: float | None = None,
    segment: float | None = None,
    **common: Unpack[Common],
) -> results.Road:
    """Gives a measured road's spectrum, ISO 8608 class and IRI."""
    return ROAD.run(locals())


def generate_road(
    *,
    class_: str | None = None,
    roughness: float | None = None,
    bump: tuple[float, float] | None = None,
    sine: tuple[float, float] | None = None,
    length: float | None = None,
    spacing: float | None = None,
    spectrum: Literal["first_order", "band_limited"] | None = None,
    **common: Unpack[Common],
) -> results.GeneratedRoad:
    """Writes a road of a class or a roughness in m³, or a bump or a sine, each in mm and m."""
    return GENERATE.run(locals())


def ride(ride: Document, **common: Unpack[Common]) -> results.Ride:
    """Drives a quarter car and its controller over a road."""
    return RIDE.run(locals())


def tune(
    ride: Document,
    *,
    method: Literal["direct", "dqn", "random"] | None = None,
    paper: bool = False,
    evaluations: int | None = None,
    **common: Unpack[Common],
) -> results.Tuning:
    """Finds a passive damper's rates, LQR weights or a valve's agent. `ride` may also be a whole car."""
    return TUNE.run(locals())
