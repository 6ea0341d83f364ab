"""What functions and methods return. Each key of a command's summary is an attribute of its result."""

from __future__ import annotations

import html
import json
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from . import _native, _plots
from ._inputs import AnyPath, MemoryFile, Portable
from ._tables import from_columns, read_table
from .errors import IncompleteError, InputError, JounceWarning

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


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


class Result(Portable):
    """A job's summary, tables and report. Once it is saved, it is also the path of its folder or its file."""

    _MAY_LACK: ClassVar[Sequence[str]] = ()
    """Keys that only some summaries of this kind have. As attributes, they are `None` in the others."""

    _outcome: _native.Outcome | None = None
    """The result in memory, if a method made it."""
    _out: Path | None = None

    def __init__(
        self,
        native: _native.Summary | _native.Outcome,
        home: Path | None = None,
        typed_columns: Mapping[str, tuple[str, pd.Series[Any]]] | None = None,
    ) -> None:
        """`typed_columns` are those of the caller's DataFrames whose type no file shows."""
        self._typed_columns = typed_columns or {}
        if isinstance(native, _native.Outcome):
            self._outcome, self._cautions = native, native.cautions()
        else:
            self._cautions = native.warnings, native.shortfall
            self._was_saved(native, home or Path.cwd())

    def _was_saved(self, saved: _native.Summary, home: Path) -> None:
        self._shown = json.loads(saved.json), saved.text
        self._out = home / self.summary["out"]

    def _checked(self, stacklevel: int) -> Self:
        """Gives its warnings, and raises if it is not a full result."""
        cautions, shortfall = self._cautions
        for caution in cautions:
            warnings.warn(caution, JounceWarning, stacklevel=stacklevel)
        if shortfall is not None:
            incomplete = IncompleteError(shortfall if self._out else shortfall.replace(" written", " kept"))
            incomplete.result = self
            raise incomplete
        return self

    def _in_memory(self, method: str) -> _native.Outcome:
        if self._outcome is None:
            raise InputError(f"`{method}` is for the result of an object's method; this one is in {self.out}")
        return self._outcome

    @cached_property
    def _shown(self) -> tuple[dict[str, Any], str]:
        """The summary, and its text for a terminal."""
        native = self._in_memory("summary").summary()
        summary = json.loads(native.json)
        del summary["out"]
        return summary, native.text

    @property
    def summary(self) -> dict[str, Any]:
        """As `--json` gives it."""
        return self._shown[0]

    @property
    def out(self) -> Path:
        """The folder or the file that was written."""
        if self._out is None:
            raise InputError("this result is only in memory; write it with `save` first")
        return self._out

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        key = name.removesuffix("_")
        if key not in self.summary and key not in self._MAY_LACK:
            advice = _native.did_you_mean(key, list(self.summary))
            raise AttributeError(f"this result has no `{name}`; {advice}")
        return vars(self).setdefault(name, with_records(self.summary.get(key)))

    def __dir__(self) -> list[str]:
        keys = ["yield_" if key == "yield" else key for key in self.summary]
        return sorted({*super().__dir__(), *keys, *self._MAY_LACK})

    def save(self, out: AnyPath | None = None) -> Self:
        """Writes what the command writes, to `out` or to a fresh name in the current folder."""
        self._was_saved(self._in_memory("save").save(out), Path.cwd())
        return self

    @cached_property
    def _columns(self) -> dict[str, list[tuple[str, Any]]]:
        return dict(self._in_memory("table").tables())

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        if self._outcome is not None:
            return sorted(self._columns)
        if self.out.is_file():
            return [self.out.stem] if self.out.suffix not in {".onnx", ".c", ".xlsx", ".sub"} else []
        paths = [
            path for pattern in ("*.csv", "more/*.csv", "loads/*.csv") for path in self.out.glob(pattern)
        ]
        return sorted(path.relative_to(self.out).with_suffix("").as_posix() for path in paths)

    def table(self, name: str | None = None) -> pd.DataFrame:
        """One of its tables, such as `"designs"`. With only one, it needs no name."""
        names = self.tables
        if name not in names and (name is not None or len(names) != 1):
            advice = f"name one of the tables {names}" if names else "this result has no table"
            raise InputError(advice, "name")
        texts = {column: given for column, (kind, given) in self._typed_columns.items() if kind == "text"}
        if self._outcome is None:
            path = self.out if self.out.is_file() else self.out / f"{name or names[0]}.csv"
            frame = read_table(path, texts.keys() | self._text_columns(), "text_columns" in self.summary)
        else:
            frame = from_columns(self._columns[name or names[0]])
            # The library took strings that look like numbers for numbers, and only copied them.
            for column in texts.keys() & set(frame.select_dtypes("number")):
                if len(texts[column]) == len(frame):
                    frame[column] = texts[column].to_numpy()
        for column in (self._typed_columns.keys() - texts.keys()) & set(frame.select_dtypes(exclude="bool")):
            frame[column] = frame[column].map({"True": True, "False": False, True: True, False: False})
        return frame

    def _text_columns(self) -> set[str]:
        return set(self.summary.get("text_columns", []))

    def plot(
        self, table: str | None = None, columns: str | Sequence[str] | None = None, along: str | None = None
    ) -> Figure:
        """Draws `columns` of a table, each against the column `along`. By default all are the first ones."""
        if not self.tables:
            raise InputError("this result has no table to draw; its report has its charts")
        return _plots.columns(self.table(table or self._usual_table()), along, columns)

    def _usual_table(self) -> str:
        return self.tables[0]

    def _as_input(self) -> MemoryFile | Path:
        if self._out is not None or self._outcome is None:
            return self.out
        if not (products := self._outcome.products()):
            raise InputError("this result holds no design or model; write it with `save` to give its folder")
        (name, contents), *others = products
        # A car's files are in a folder, and name each other from there.
        folder = name[: name.rfind("/") + 1]
        beside = {file.removeprefix(folder): own for file, own in others if file.startswith(folder)}
        linked = {file: own for file, own in beside.items() if f'"{file}"'.encode() in contents}
        return MemoryFile(name.removeprefix(folder), contents, linked)

    def _as_table(self) -> Any:
        return self._out or self.table()

    def __fspath__(self) -> str:
        return str(self.out)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle refers to the files, so a result must have been saved."""
        types = {column: (kind, given.iloc[:0]) for column, (kind, given) in self._typed_columns.items()}
        return {"_out": self.out, "_shown": self._shown, "_typed_columns": types}

    def __repr__(self) -> str:
        return self._shown[1] or f"{type(self).__name__}({self.summary})"

    def _repr_html_(self) -> str | None:
        """In a notebook, the report with its plots."""
        if self._outcome is not None:
            page = self._outcome.report()
        else:
            report = self.out / "report.html"
            page = report.read_text(encoding="utf-8") if report.is_file() else None
        if page is None:
            return None
        style = "width:100%;height:720px;border:0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Created(Result):
    """Of `new`."""


class Analysis(Result):
    """Of `analyze`. Each load case is a table."""

    def _usual_table(self) -> str:
        return "parallel_travel"


class Loads(Result):
    """Of `loads`. The tables are `worst`, `cases`, `members` and `points`."""

    def _usual_table(self) -> str:
        return "worst"


class Tire(Result):
    """Of `tire`. The tables are `slip_angle`, `slip_ratio`, `inclination` and `combined`, or that of `at`."""

    def _usual_table(self) -> str:
        return "slip_angle"


class Handling(Result):
    """Of `handling`. The tables are `steady`, `envelope`, `yaw_moment` and `response`."""

    def _usual_table(self) -> str:
        return "steady"


class Drive(Result):
    """Of `drive`. The tables are `time`, and for a swept steer `response`."""

    def _usual_table(self) -> str:
        return "time"


class Drafted(Result):
    """Of `draft_study`."""


class Overlay(Result):
    """Of `overlay`. The tables are `gradients`, `points` and each load case."""


class Correlation(Result):
    """Of `correlate`. The tables are `values` and `curves`. It may be given as its fitted suspension."""

    def _as_input(self) -> MemoryFile | Path:
        given = super()._as_input()
        return given / "fitted.toml" if isinstance(given, Path) else given


class Optimization(Result):
    """Of `optimize` and `infer`. The table is `designs`."""

    _MAY_LACK = ("surrogate", "highest_yield")

    def curves(self) -> pd.DataFrame:
        """Each target's samples: `at`, the band's `lower` and `upper`, and the `start` and `best` values."""
        return from_columns(self._in_memory("curves").curves() or []).rename(columns={"value": "best"})

    def plot(self, targets: str | Sequence[str] | None = None) -> Figure:  # type: ignore[override]
        """Draws the starting and the best design's curves in their bands."""
        self._in_memory("plot")
        return _plots.in_bands(self.curves(), {"start": "C7--", "best": "C0-"}, targets)


class Comparison(Result):
    """Of `compare`."""


class Sample(Result):
    """Of `sample`."""


class Sensitivity(Result):
    """Of `sensitivity`."""

    def plot(self, count: int = 20) -> Figure:  # type: ignore[override]
        """Draws the largest effects."""
        return _plots.largest_effects(self.table("sensitivity"), count)


class Tolerance(Result):
    """Of `tolerance`."""

    def plot(self, targets: str | Sequence[str] | None = None) -> Figure:  # type: ignore[override]
        """Draws each curve and the extremes of its builds in its band."""
        return _plots.in_bands(
            self.table("envelopes"), {"nominal": "C0-", "least": "C3:", "most": "C1:"}, targets
        )


class Ranking(Result):
    """Of `rank`."""


class Imported(Result):
    """Of `import_`."""


class Exported(Result):
    """Of `export`."""


class Road(Result):
    """Of `road`."""


class GeneratedRoad(Result):
    """Of `generate_road`."""


class Ride(Result):
    """Of `ride`. The table is `time`."""


class Tuning(Result):
    """Of `tune`. A key that only other kinds of tuning have is `None`.

    A damper's agent has `laws` and `best`. Passive dampers have `goal`, `starting`, `tuned`, `nearest` and
    `file`, and the table `front`. A regulator has the rest.
    """

    _MAY_LACK = (
        "method", "paper", "weights_key", "q", "r", "passive", "starting", "tuned", "nearest", "laws", "best",
        "goal", "file",
    )  # fmt: skip


class Twin(Result):
    """Of `twin.fit`."""


class Prediction(Result):
    """Of `twin.predict`."""


class Monitoring(Result):
    """Of `twin.monitor`."""


class Logs(Result):
    """Of `twin.simulate`."""


class Ablation(Result):
    """Of `twin.ablate`."""


class ForceController(Result):
    """Of `force.train`."""


class ForceTests(Result):
    """Of `force.test`."""

    def _usual_table(self) -> str:
        return "chirp"


class Process(Result):
    """Of `process.train`."""

    def _text_columns(self) -> set[str]:
        return {f"{name}_predicted" for name, skill in self.objectives.items() if skill.measure == "accuracy"}


class Advice(Result):
    """Of `process.advise`."""
