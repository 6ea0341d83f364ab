"""Jounce, an open suspension design workbench.

Each command is a function that takes paths or plain Python data, writes the command's files, and
returns its summary as a typed result:

    result = jounce.optimize("study.toml")
    result.targets_met, result.table("designs")

`Study` evaluates arrays of designs for other optimizers, and `jounce.gym` has Gymnasium environments.
"""

from . import force, process, results, twin
from ._native import VERSION as __version__
from .arrays import Evaluation, Study, k_levels
from .design import (
    analyze,
    compare,
    export,
    import_,
    infer,
    new,
    optimize,
    rank,
    sample,
    sensitivity,
    tolerance,
)
from .driving import generate_road, ride, road, tune
from .errors import IncompleteError, InputError, JounceError, JounceWarning, NoResultError, OutputError

__all__ = [
    "Evaluation", "IncompleteError", "InputError", "JounceError", "JounceWarning", "NoResultError",
    "OutputError", "Study", "__version__", "analyze", "compare", "export", "force", "generate_road",
    "import_", "infer", "k_levels", "new", "optimize", "process", "rank", "results", "ride", "road",
    "sample", "sensitivity", "tolerance", "tune", "twin",
]  # fmt: skip
