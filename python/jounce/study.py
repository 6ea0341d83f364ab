"""A study that can be read, changed, searched, and evaluated on arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Unpack

from . import _native, results
from ._document import Described
from ._inputs import Document
from ._jobs import Delegated, Running
from ._tables import from_columns
from .arrays import Evaluation, as_rows
from .design import COMPARE, CORRELATE, OPTIMIZE, SAMPLE, SENSITIVITY, TOLERANCE
from .errors import InputError
from .suspension import Suspension

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

    from .arrays import Floats


class Names(list[str]):
    """A list that refuses changes. It is no tuple, since pandas would take that for one label."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("these names follow from the study; change its keys, or a copy of the list")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse  # type: ignore[assignment]
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Study(Described):
    """A model, what may change in it, and the bands that its curves should meet.

    Calling it gives each design's objectives, on every core. A design is a row of values in the order of
    `variables` and in their units. One design may be given as a plain vector, and then so are its results.
    """

    _KIND, _FILE = "study", "study.toml"
    __slots__ = ("_designs",)

    def _adopt(self, files: Any, native: _native.Document) -> None:
        super()._adopt(files, native)
        self._designs = _native.Designs(native)

    @property
    def suspension(self) -> Suspension:
        """The starting design. A change to it is a change to the study."""
        return self._part("suspension", Suspension)

    @suspension.setter
    def suspension(self, suspension: Document) -> None:
        self["suspension"] = Suspension(suspension)

    def optimize(
        self,
        *,
        method: Literal["fit", "morl-db", "kemoga", "spheres"] | None = None,
        evaluations: int | None = None,
        surrogate: bool = False,
        maximize_yield: bool = False,
        **common: Unpack[Delegated],
    ) -> results.Optimization:
        """Searches for designs whose curves meet their bands. `Suspension(result)` is the one to build."""
        return OPTIMIZE.compute(locals())

    def compare(
        self,
        *,
        methods: Sequence[str] | None = None,
        seeds: int | None = None,
        evaluations: int | None = None,
        surrogate: bool = False,
        **common: Unpack[Delegated],
    ) -> results.Comparison:
        """Runs the methods at one budget over several seeds, and ranks their designs together."""
        return COMPARE.compute(locals())

    def sample(self, *, count: int | None = None, **common: Unpack[Delegated]) -> results.Sample:
        """Evaluates `count` designs that fill the variables' bounds."""
        return SAMPLE.compute(locals())

    def correlate(self, **common: Unpack[Running]) -> results.Correlation:
        """Fits the variables to the curves under `measured`, and gives each a 90% interval."""
        return CORRELATE.compute(locals())

    def sensitivity(
        self, *, design: Document | None = None, **common: Unpack[Delegated]
    ) -> results.Sensitivity:
        """Finds which value moves which characteristic, at the starting design or at another."""
        return SENSITIVITY.compute(locals())

    def tolerance(
        self, *, design: Document | None = None, builds: int | None = None, **common: Unpack[Delegated]
    ) -> results.Tolerance:
        """Simulates builds within their tolerances: envelopes, yields and what is to blame."""
        return TOLERANCE.compute(locals())

    @property
    def variables(self) -> list[str]:
        """The name of each value in a design."""
        return Names(name for name, *_ in self._designs.variables())

    @property
    def objectives(self) -> list[str]:
        return Names(name for name, _ in self._designs.objectives())

    @property
    def constraints(self) -> list[str]:
        return Names(self._designs.constraints())

    @property
    def lower(self) -> Floats:
        return read_only([lower for _, lower, _, _ in self._designs.variables()])

    @property
    def upper(self) -> Floats:
        return read_only([upper for _, _, upper, _ in self._designs.variables()])

    @property
    def start(self) -> Floats:
        return read_only([start for _, _, _, start in self._designs.variables()])

    def _in_order(self, designs: Any) -> Any:
        """Of a DataFrame or a Series with names, the variables."""
        labels = list(designs.keys()) if hasattr(designs, "iloc") else []
        if not any(isinstance(label, str) for label in labels):
            return designs
        if missing := [name for name in self.variables if name not in labels]:
            raise InputError(f"there is no column `{missing[0]}`; name them as `variables`, or give an array")
        return designs[self.variables]

    def _one(self, design: ArrayLike) -> list[float]:
        return as_rows(self._in_order(design), (1,)).tolist()

    def _rows(self, designs: ArrayLike, with_curves: bool) -> Floats:
        rows, objectives = as_rows(self._in_order(designs), (1, 2)), self._designs.objectives()
        samples = sum(count for _, count in objectives) if with_curves else 0
        width = len(objectives) + len(self.constraints) + 1 + samples
        values = self._designs.evaluate(rows if rows.ndim == 2 else rows[None], with_curves)
        return values.reshape(*rows.shape[:-1], width)

    def __call__(self, designs: ArrayLike) -> Floats:
        return self._rows(designs, False)[..., : len(self.objectives)]

    def evaluate(self, designs: ArrayLike) -> Evaluation:
        """The objectives, and all else that is known of each design."""
        rows, first = self._rows(designs, True), len(self.objectives)
        met = first + len(self.constraints)
        curves, end = {}, met + 1
        for name, count in self._designs.objectives():
            curves[name], end = rows[..., end : end + count], end + count
        return Evaluation(rows[..., :first], rows[..., first:met], rows[..., met], curves)

    def curves(self, design: ArrayLike | None = None) -> pd.DataFrame:
        """Each target's samples: `at`, the band's `lower` and `upper`, and a design's `value`."""
        return from_columns(self._designs.curves(None if design is None else self._one(design)))

    def suspension_text(self, design: ArrayLike) -> str:
        """The study's suspension file with a design in place, and its comments kept."""
        return self._designs.file_with(self._one(design))


def read_only(values: list[float]) -> Floats:
    array = as_rows(values, (1,))
    array.flags.writeable = False
    return array
