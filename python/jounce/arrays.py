"""Designs and objectives as NumPy arrays, for pymoo, Optuna, SciPy and their like."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._files import Document, Files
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


class Study:
    """A study on the built-in solver. Calling it gives each design's objectives, on every core.

    A design is a row of values in the order of `variables` and in their units. One design may be
    given as a plain vector, and then so are its results. A study can be pickled.
    """

    variables: list[str]
    objectives: list[str]
    constraints: list[str]
    lower: Floats
    upper: Floats
    start: Floats

    def __init__(self, study: Document) -> None:
        with Files() as files:
            path = Path(files.document(study))
            self._adopt(path, _native.Study(path, None))

    def _adopt(self, path: Path, native: _native.Study) -> None:
        self._path, self._native = path, native
        self.variables = [name for name, *_ in native.variables()]
        self.objectives, self.constraints = [name for name, _ in native.objectives()], native.constraints()
        self.lower, self.upper, self.start = as_rows(
            [numbers for _, *numbers in native.variables()], (2,)
        ).T.copy()

    def _in_order(self, designs: Any) -> Any:
        """Of a DataFrame or a Series with names, the variables."""
        labels = list(designs.keys()) if hasattr(designs, "iloc") else []
        if not any(isinstance(label, str) for label in labels):
            return designs
        if missing := [name for name in self.variables if name not in labels]:
            raise InputError(f"there is no column `{missing[0]}`; name them as `variables`, or give an array")
        return designs[self.variables]

    def _rows(self, designs: ArrayLike, with_curves: bool) -> Floats:
        rows = as_rows(self._in_order(designs), (1, 2))
        samples = sum(count for _, count in self._native.objectives()) if with_curves else 0
        width = len(self.objectives) + len(self.constraints) + 1 + samples
        results = self._native.evaluate(rows if rows.ndim == 2 else rows[None], with_curves)
        return results.reshape(*rows.shape[:-1], width)

    def __call__(self, designs: ArrayLike) -> Floats:
        return self._rows(designs, False)[..., : len(self.objectives)]

    def evaluate(self, designs: ArrayLike) -> Evaluation:
        """The objectives, and all else that is known of each design."""
        rows, first = self._rows(designs, True), len(self.objectives)
        met = first + len(self.constraints)
        curves, end = {}, met + 1
        for name, count in self._native.objectives():
            curves[name], end = rows[..., end : end + count], end + count
        return Evaluation(rows[..., :first], rows[..., first:met], rows[..., met], curves)

    def suspension_text(self, design: ArrayLike) -> str:
        """The study's suspension file with a design in place, and its comments kept."""
        return self._native.file_with(as_rows(self._in_order(design), (1,)).tolist())

    def __getstate__(self) -> Any:
        return self._path, self._native.texts()

    def __setstate__(self, state: Any) -> None:
        self._adopt(state[0], _native.Study(*state))
