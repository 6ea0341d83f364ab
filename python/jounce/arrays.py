"""Designs and objectives as NumPy arrays, for pymoo, Optuna, SciPy and their like."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from . import _native
from .errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    Floats = NDArray[np.float64]


def as_rows(values: ArrayLike, dimensions: tuple[int, ...]) -> Floats:
    # NumPy is imported late, so that the `jounce` command starts without it.
    import numpy as np

    try:
        rows = np.ascontiguousarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"give an array of numbers: {error}") from error
    if rows.ndim not in dimensions:
        raise InputError(f"give an array with a row for each design, and not one of the shape {rows.shape}")
    return rows


def k_levels(objectives: ArrayLike) -> NDArray[np.int32]:
    """The k of each row of objectives that are minimized: -1 if it is dominated, and higher is better."""
    return _native.k_levels(as_rows(objectives, (2,)))


class Evaluation(NamedTuple):
    """Each design's results. Those of a design that locks up are NaN."""

    objectives: Floats
    constraints: Floats
    """A feasible design has none above zero."""
    targets_met: Floats
    curves: dict[str, Floats]
    """By objective: a row of samples for each design."""
