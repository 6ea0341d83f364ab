"""What the jobs return. Each attribute is a key of the command's summary, which the manual describes."""

from __future__ import annotations

import html
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from ._tables import read_table
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd


class Record(dict[str, Any]):
    """A dictionary whose keys are also attributes. `yield` is `yield_`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name.removesuffix("_")]
        except KeyError:
            raise AttributeError(name) from None


def with_records(value: Any) -> Any:
    if isinstance(value, dict):
        return Record({key: with_records(own) for key, own in value.items()})
    return [with_records(own) for own in value] if isinstance(value, list) else value


class Result:
    """A job's summary, and the way to its files. It is also the path of its folder or its one file."""

    out: Path
    summary: dict[str, Any]
    """As `--json` gives it."""
    _given_types: Mapping[str, str] = MappingProxyType({})
    """`"text"` or `"truth"` for the columns of the caller's DataFrames whose type no file shows."""

    def __init__(self, summary: dict[str, Any], text: str, home: Path) -> None:
        for key, value in summary.items():
            setattr(self, "yield_" if key == "yield" else key, with_records(value))
        self.out, self.summary, self._text = home / summary["out"], summary, text

    def table(self, name: str | None = None) -> pd.DataFrame:
        """One of the tables that were written, such as `"designs"`. With only one, it needs no name."""
        names = self.tables
        if name not in names and (name is not None or len(names) != 1):
            raise InputError(f"name one of the tables {names}")
        path = self.out if self.out.is_file() else self.out / f"{name or names[0]}.csv"
        given = {name for name, kind in self._given_types.items() if kind == "text"}
        frame = read_table(path, given | self._text_columns(), "text_columns" in self.summary)
        for column in (self._given_types.keys() - given) & set(frame.select_dtypes(exclude="bool")):
            frame[column] = frame[column].map({"True": True, "False": False, True: True, False: False})
        return frame

    def _text_columns(self) -> set[str]:
        return set(self.summary.get("text_columns", []))

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        if self.out.is_file():
            return [self.out.stem] if self.out.suffix not in {".onnx", ".c", ".xlsx", ".sub"} else []
        paths = [
            path for pattern in ("*.csv", "more/*.csv", "loads/*.csv") for path in self.out.glob(pattern)
        ]
        return sorted(path.relative_to(self.out).with_suffix("").as_posix() for path in paths)

    def __fspath__(self) -> str:
        return str(self.out)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str | None:
        """In a notebook, the report with its plots."""
        report = self.out / "report.html"
        if not report.is_file():
            return None
        page = html.escape(report.read_text(encoding="utf-8"))
        style = "width:100%;height:720px;border:0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


class Created(Result):
    """Of `new`."""

    files: list[str]


class Analysis(Result):
    """Of `analyze`. Each load case is a table."""

    gradients: Record
    lock_ups: list[str]
    findings: list[Record]
    warnings: list[str]


class Optimization(Result):
    """Of `optimize` and `infer`. The table is `designs`."""

    method: str
    seed: int
    evaluations: int
    failures: int
    first_failure: str | None
    finishing_evaluations: int
    targets: int
    targets_met: int
    evaluations_to_meet_targets: int | None
    lowest_mean_objective: float | None
    objectives: Record
    feasible: bool
    broken_constraints: Record
    constraints: Record
    side_effects: list[Record]
    choices: Record
    conflicts: Record
    blocking_constraints: Record
    surrogate: Record | None = None
    highest_yield: Record | None = None
    stopped: str | None
    warnings: list[str]


class Comparison(Result):
    """Of `compare`."""

    evaluations: int
    surrogate: bool
    targets: int
    pooled_designs: int
    methods: Record
    failures: int
    first_failure: str | None
    stopped: str | None


class Sample(Result):
    """Of `sample`."""

    evaluations: int
    failures: int
    first_failure: str | None
    interrupted: bool


class Sensitivity(Result):
    """Of `sensitivity`."""

    design: str
    evaluations: int
    failures: int
    tolerances: str | None
    ranking: list[Record]
    targets: Record
    warnings: list[str]


class Tolerance(Result):
    """Of `tolerance`."""

    design: str
    seed: int
    tolerances: str
    distribution: str
    builds: int
    evaluations: int
    failures: int
    infeasible: int
    yield_: Record
    bands: Record
    constraints: Record
    interrupted: bool
    warnings: list[str]


class Ranking(Result):
    """Of `rank`."""

    rows: int
    unranked: int
    pareto_optimal: int
    levels: Record
    minimized: list[str]
    maximized: list[str]
    text_columns: list[str]
    warnings: list[str]


class Imported(Result):
    """Of `import_`."""

    suspensions: list[Record]
    unused: list[str]
    warnings: list[str]


class Exported(Result):
    """Of `export`."""

    file: str
    points: int
    axes: str
    units: str
    with_values: bool
    load_cases: list[str]
    lock_ups: list[str]
    inputs: list[str]
    outputs: list[str]


class Road(Result):
    """Of `road`."""

    iri_m_per_km: float
    iri_length_m: float
    whole_length_iri_m_per_km: float
    iso_class: str
    roughness_m3: float
    waviness: float
    fitted_cycles_per_m: list[float]
    start_m: float
    length_m: float
    spacing_m: float
    segment_m: float
    segment_iri_m_per_km: list[float]
    warnings: list[str]


class GeneratedRoad(Result):
    """Of `generate_road`."""

    length_m: float
    spacing_m: float
    roughness_m3: float | None


class Ride(Result):
    """Of `ride`. The table is `time`."""

    controller: str
    gain: list[float]
    stationary: Record | None
    simulated: Record
    extremes: Record
    airborne_share: float | None
    on_stops_share: float | None
    saturated_share: float | None
    judged_on: str
    limit_shares: Record
    modes: list[Record]
    frequency_indices: Record
    margins: Record | None
    passive: Record | None
    ride_height_change_m: float | None
    road_cutoff_cycles_per_m: float | None
    shortfall: str | None
    warnings: list[str]


class Tuning(Result):
    """Of `tune`. A damper's agent has `laws`, and a regulator what else may be `None`."""

    evaluations: int
    minimized: str
    method: str | None = None
    paper: bool | None = None
    weights_key: str | None = None
    q: list[float] | None = None
    r: float | None = None
    passive: Record | None = None
    starting: Record | None = None
    tuned: Record | None = None
    nearest: Record | None = None
    laws: Record | None = None
    best: str | None = None
    shortfall: str | None
    warnings: list[str]


class Twin(Result):
    """Of `twin.fit`."""

    beats_baselines: bool
    settings: Record
    kind: str
    candidates: Record
    test_logs: list[str]
    test: Record
    one_step: Record
    baselines: Record
    rate_Hz: float
    ranges: Record
    thresholds: Record | None
    warnings: list[str]


class Prediction(Result):
    """Of `twin.predict`."""

    rows: int
    rows_outside_range: int
    warnings: list[str]


class Monitoring(Result):
    """Of `twin.monitor`."""

    alarm: bool
    alarm_s: float | None
    onset_s: float | None
    gain: float | None
    offset: float | None
    thresholds: Record
    judged_share: float
    warnings: list[str]


class Logs(Result):
    """Of `twin.simulate`."""

    rows: int


class Ablation(Result):
    """Of `twin.ablate`."""

    variants: Record
    last_value: Record


class ForceController(Result):
    """Of `force.train`."""

    epochs: int
    regression_r: float | None
    gains: Record
    warnings: list[str]


class ForceTests(Result):
    """Of `force.test`."""

    scenarios: Record
    roads: Record


class Process(Result):
    """Of `process.train`."""

    rows: int
    split: str
    objectives: Record
    worst_rows: Record
    shortfall: str | None
    warnings: list[str]

    def _text_columns(self) -> set[str]:
        return {f"{name}_predicted" for name, skill in self.objectives.items() if skill.measure == "accuracy"}


class Advice(Result):
    """Of `process.advise`."""

    rows: int
    flagged: int
    changed: int
    still_flagged: int
    outside_history: int
    left_out: list[str]
    text_columns: list[str]
    shortfall: str | None
    warnings: list[str]
