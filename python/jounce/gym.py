"""Gymnasium environments. An action is from -1 to 1 over its range, and a step is a millisecond."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from . import _native
from ._inputs import Document
from .driving import Ride
from .errors import InputError
from .force import ActiveDamper

Floats: TypeAlias = NDArray[np.float32]

# No observation in SI units comes near this.
LARGEST = 1e7


class Environment(gymnasium.Env[Floats, Floats], EzPickle):
    """What the two loops share. A copy or a pickle starts anew."""

    observed: list[str]
    """The name and unit of each entry of an observation."""
    limits: NDArray[np.float64]
    """What -1 and 1 mean, for each entry of an action."""

    def __init__(self, native: _native.Drive | _native.Rig) -> None:
        self._native, self.observed, self.limits = native, native.OBSERVED, np.array(native.limits())
        self.action_space = gymnasium.spaces.Box(-1, 1, (len(self.limits),), np.float32)
        self.observation_space = gymnasium.spaces.Box(-LARGEST, LARGEST, (len(self.observed),), np.float32)
        self._middles, self._halves = self.limits.mean(axis=1), np.diff(self.limits)[:, 0] / 2

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        return np.array(self._native.reset(int(self.np_random.integers(2**63))), np.float32), {}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        if np.shape(action) != self._middles.shape or not np.isfinite(action).all():
            raise InputError(f"an action is an array of {len(self.limits)} finite numbers")
        observation, reward, has_ended = self._native.step((self._middles + self._halves * action).tolist())
        return np.array(observation, np.float32), reward, False, has_ended, {}


class RideEnv(Environment):
    """A ride file's car, on a new road in each episode.

    The action is the command of its `[damper]`, or else its actuator's force. The reward is less the
    square of the body's acceleration in m/s², and of each signal that `[tuning]` limits over a third
    of its limit.
    """

    def __init__(self, ride: Document, render_mode: None = None) -> None:
        EzPickle.__init__(self, ride, render_mode)
        super().__init__(_native.Drive(Ride(ride)._native))


class ForceEnv(Environment):
    """The active damper on its rig. The action is two valve currents and the pump's flow.

    The reward is less the square of the force's error in kN.
    """

    def __init__(
        self,
        damper: Document | None = None,
        scenario: Literal["chirp", "sine", "sawtooth", "step"] = "chirp",
        render_mode: None = None,
    ) -> None:
        EzPickle.__init__(self, damper, scenario, render_mode)
        super().__init__(_native.Rig(None if damper is None else ActiveDamper(damper)._native, scenario))


gymnasium.register("jounce/Ride-v0", entry_point=f"{__name__}:RideEnv")
gymnasium.register("jounce/Force-v0", entry_point=f"{__name__}:ForceEnv")
