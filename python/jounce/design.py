"""Suspension design: the jobs on suspension files and studies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, Unpack

from . import results
from ._files import AnyPath, Document, Files, Table, code_columns, index_columns
from ._jobs import Common, Simulated, call


def study_file(files: Files, study: Document, common: Simulated) -> str:
    """A dictionary for a function needs no `simulator` key of its own."""
    if isinstance(study, Mapping) and common.get("model") is not None:
        study = {"simulator": {}, **study}
    return files.document(study)


def new(example: str, **common: Unpack[Common]) -> results.Created:
    """Writes a commented example, such as `"double-wishbone"`, in the folder `out`."""
    return call(results.Created, "new", [example], common)


def analyze(suspension: Document, **common: Unpack[Common]) -> results.Analysis:
    """Runs a suspension's load cases. A lock-up raises `IncompleteError`."""
    with Files() as files:
        return call(results.Analysis, "analyze", [files.document(suspension)], common)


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
    with Files() as files:
        return call(
            results.Optimization,
            "optimize",
            [study_file(files, study, common)],
            {
                "method": method,
                "evaluations": evaluations,
                "surrogate": surrogate,
                "maximize_yield": maximize_yield,
                **common,
            },
        )


def infer(run: AnyPath, *, count: int | None = None, **common: Unpack[Simulated]) -> results.Optimization:
    """Simulates `count` more designs from the agent of a `morl-db` run."""
    return call(results.Optimization, "infer", [run], {"count": count, **common})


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
    with Files() as files:
        return call(
            results.Comparison,
            "compare",
            [study_file(files, study, common)],
            {
                "methods": methods,
                "seeds": seeds,
                "evaluations": evaluations,
                "surrogate": surrogate,
                **common,
            },
        )


def sample(study: Document, *, count: int | None = None, **common: Unpack[Simulated]) -> results.Sample:
    """Evaluates `count` designs that fill a study's box. `out` is a CSV file."""
    with Files() as files:
        return call(results.Sample, "sample", [study_file(files, study, common)], {"count": count, **common})


def sensitivity(
    study: Document, *, design: Document | None = None, **common: Unpack[Simulated]
) -> results.Sensitivity:
    """Finds which value moves which characteristic, at the study's design or at another."""
    with Files() as files:
        return call(
            results.Sensitivity,
            "sensitivity",
            [study_file(files, study, common)],
            {"design": files.optional_design(design), **common},
        )


def tolerance(
    study: Document, *, design: Document | None = None, builds: int | None = None, **common: Unpack[Simulated]
) -> results.Tolerance:
    """Simulates builds within their tolerances: envelopes, yields and what is to blame."""
    with Files() as files:
        return call(
            results.Tolerance,
            "tolerance",
            [study_file(files, study, common)],
            {"design": files.optional_design(design), "builds": builds, **common},
        )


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
        named = [] if ignore is None else [ignore] if isinstance(ignore, str) else ignore
        ignore = [*named, *index_columns(table), *code_columns(table)]
    options = {"columns": columns, "maximize": maximize, "ignore": ignore, "sheet": sheet, **common}
    with Files() as files:
        return files.with_types(call(results.Ranking, "rank", [files.table(table)], options))


def import_(
    file: Table,
    *,
    units: str | None = None,
    axes: str | None = None,
    sheet: str | None = None,
    name: Mapping[str, str] | None = None,
    into: Document | None = None,
    bushing: Sequence[str] | None = None,
    **common: Unpack[Common],
) -> results.Imported:
    """Makes suspension files from hard points. `name` maps their points' names to Jounce's."""
    with Files() as files:
        return call(
            results.Imported,
            "import",
            [files.table(file)],
            {
                "units": units,
                "axes": axes,
                "sheet": sheet,
                "name": name,
                "into": files.optional_document(into),
                "bushing": bushing,
                **common,
            },
        )


def export(
    source: Document,
    *,
    format: Literal["csv", "xlsx", "adams", "onnx", "c"],
    axes: str | None = None,
    units: str | None = None,
    with_values: bool = False,
    **common: Unpack[Common],
) -> results.Exported:
    """Writes hard points or curves for other programs, or a model as ONNX or C.

    `with_values` adds every value of the suspension file to the points, so that `import_` restores it.
    """
    with Files() as files:
        return call(
            results.Exported,
            "export",
            [files.document(source)],
            {"format": format, "axes": axes, "units": units, "with_values": with_values, **common},
        )
