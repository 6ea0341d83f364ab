"""Suspension design: the jobs on suspension files and studies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal, Unpack

from . import results
from ._frames import code_columns, index_columns
from ._inputs import AnyPath, Document, Inputs, Table, names, pairs, text
from ._jobs import Command, Common, Simulated

STUDY = partial(Inputs.document, kind="study")

NEW = Command("new", results.Created)
ANALYZE = Command("analyze", results.Analysis, suspension=Inputs.design)
LOADS = Command("loads", results.Loads, suspension=Inputs.design)
DRAFT = Command("study", results.Drafted, suspension=Inputs.path)
OVERLAY = Command("overlay", results.Overlay, suspensions=Inputs.designs)
CORRELATE = Command("correlate", results.Correlation, study=STUDY)
OPTIMIZE = Command("optimize", results.Optimization, on_study=True, study=STUDY)
INFER = Command("infer", results.Optimization, on_study=True, run=Inputs.path)
COMPARE = Command("compare", results.Comparison, on_study=True, study=STUDY, methods=names)
SAMPLE = Command("sample", results.Sample, on_study=True, study=STUDY)
SENSITIVITY = Command("sensitivity", results.Sensitivity, on_study=True, study=STUDY, design=Inputs.design)
TOLERANCE = Command("tolerance", results.Tolerance, on_study=True, study=STUDY, design=Inputs.design)
RANK = Command(
    "rank", results.Ranking, table=Inputs.table, columns=names, maximize=names, ignore=names, sheet=text
)
IMPORT = Command(
    "import",
    results.Imported,
    file=Inputs.table,
    sheet=text,
    name=pairs,
    map=Inputs.path,
    into=Inputs.document,
    bushing=names,
    tire=Inputs.path,
)
# Of the documents that can be exported, only a ride's names other files.
EXPORT = Command("export", results.Exported, source=partial(Inputs.document, kind="ride"))


def with_simulator(study: Document, common: Simulated) -> Document:
    """A dictionary for a function needs no `simulator` key of its own."""
    if isinstance(study, Mapping) and common.get("model") is not None:
        return {"simulator": {}, **study}
    return study


def new(example: str, **common: Unpack[Common]) -> results.Created:
    """Writes a commented example, such as `"double-wishbone"`, in the folder `out`."""
    return NEW.run(locals())


def analyze(suspension: Document, **common: Unpack[Common]) -> results.Analysis:
    """Runs a suspension's load cases. A lock-up raises `IncompleteError`."""
    return ANALYZE.run(locals())


def loads(suspension: Document, **common: Unpack[Common]) -> results.Loads:
    """Solves the cases under a suspension's `loads`. A tube that fails raises `IncompleteError`."""
    return LOADS.run(locals())


def draft_study(suspension: AnyPath, **common: Unpack[Common]) -> results.Drafted:
    """Writes a commented study whose bands hold a suspension's figures as they are. `out` is its file."""
    return DRAFT.run(locals())


def overlay(suspensions: Sequence[Document], **common: Unpack[Common]) -> results.Overlay:
    """Compares two or more suspensions with the first. A lock-up raises `IncompleteError`."""
    return OVERLAY.run(locals())


def correlate(study: Document, **common: Unpack[Common]) -> results.Correlation:
    """Fits a study's variables to a K&C rig's curves. A `table` under `measured` may be a DataFrame."""
    return CORRELATE.run(locals())


def optimize(
    study: Document,
    *,
    method: Literal["fit", "morl-db", "kemoga", "spheres"] | None = None,
    evaluations: int | None = None,
    surrogate: bool = False,
    maximize_yield: bool = False,
    **common: Unpack[Simulated],
) -> results.Optimization:
    """Searches a study for designs whose curves meet their bands.

    With `model`, a Python function gives the results; with `executor`, simulations run there.
    """
    study = with_simulator(study, common)
    return OPTIMIZE.run(locals())


def infer(run: AnyPath, *, count: int | None = None, **common: Unpack[Simulated]) -> results.Optimization:
    """Simulates `count` more designs from the agent of a `morl-db` run."""
    return INFER.run(locals())


def compare(
    study: Document,
    *,
    methods: Sequence[str] | None = None,
    seeds: int | None = None,
    evaluations: int | None = None,
    surrogate: bool = False,
    **common: Unpack[Simulated],
) -> results.Comparison:
    """Runs the methods at one budget over several seeds, and ranks their designs together."""
    study = with_simulator(study, common)
    return COMPARE.run(locals())


def sample(study: Document, *, count: int | None = None, **common: Unpack[Simulated]) -> results.Sample:
    """Evaluates `count` designs that fill a study's box. `out` is a CSV file."""
    study = with_simulator(study, common)
    return SAMPLE.run(locals())


def sensitivity(
    study: Document, *, design: Document | None = None, **common: Unpack[Simulated]
) -> results.Sensitivity:
    """Finds which value moves which characteristic, at the study's design or at another."""
    study = with_simulator(study, common)
    return SENSITIVITY.run(locals())


def tolerance(
    study: Document, *, design: Document | None = None, builds: int | None = None, **common: Unpack[Simulated]
) -> results.Tolerance:
    """Simulates builds within their tolerances: envelopes, yields and what is to blame."""
    study = with_simulator(study, common)
    return TOLERANCE.run(locals())


def rank(
    table: Table,
    *,
    columns: Sequence[str] | None = None,
    maximize: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    sheet: str | None = None,
    **common: Unpack[Common],
) -> results.Ranking:
    """Adds each row's k to a table. Every numeric column is minimized unless told otherwise."""
    if columns is None or len(columns) == 0:
        ignore = [] if ignore is None else [ignore] if isinstance(ignore, str) else ignore
        ignore = [*ignore, *index_columns(table), *code_columns(table)]
    return RANK.run(locals())


def import_(
    file: Table,
    *,
    units: str | None = None,
    axes: str | None = None,
    sheet: str | None = None,
    name: Mapping[str, str] | None = None,
    map: AnyPath | None = None,
    into: Document | None = None,
    bushing: Sequence[str] | None = None,
    tire: AnyPath | None = None,
    **common: Unpack[Common],
) -> results.Imported:
    """Makes suspension and vehicle files from hard points. `name` maps their points' names to Jounce's."""
    return IMPORT.run(locals())


def export(
    source: Document,
    *,
    format: Literal["csv", "corners", "dxf", "step", "xlsx", "adams", "kc", "onnx", "c", "fmu"],
    axes: str | None = None,
    units: str | None = None,
    with_values: bool = False,
    **common: Unpack[Common],
) -> results.Exported:
    """Writes hard points, curves or K&C tables for other programs, or a model as ONNX, C or an FMU.

    `with_values` adds every value of the suspension file to the points, so that `import_` restores it.
    """
    return EXPORT.run(locals())
