"""A suspension that can be read, changed and analyzed."""

from __future__ import annotations

from typing import Any

from . import _native, results
from ._document import Described, Section
from .design import LOADS
from .errors import InputError


class Points(Section):
    """The hard points by name, each as x, y and z in mm."""

    __slots__ = ()

    def __getitem__(self, name: str) -> tuple[float, ...]:
        return tuple(map(float, super().__getitem__(name)))

    def update(self, changes: Any = (), /, **more: Any) -> None:
        """Moves several points, and checks them together."""
        changes = dict(changes, **more)
        for name in changes.keys() - set(self):
            advice = _native.did_you_mean(name, list(self))
            key = f"points.{name}"
            raise InputError(f"{key}: this suspension has no such point; {advice}", key=key)
        super().update(changes)


class Suspension(Described):
    """An axle's linkage, bushings, spring and load cases."""

    _KIND, _FILE = "suspension", "suspension.toml"
    __slots__ = ()

    @property
    def points(self) -> Points:
        """The hard points. Assigning to one moves it."""
        return Points(self, "points")

    def analyze(self) -> results.Analysis:
        """Runs the load cases. A lock-up raises `IncompleteError`."""
        return results.Analysis(self._native.analyze())._checked(stacklevel=3)

    def design_loads(self) -> results.Loads:
        """Solves the cases under `loads`. A tube that fails raises `IncompleteError`."""
        return LOADS.compute({"self": self, "common": {}})
