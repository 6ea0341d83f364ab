"""Jounce, an open suspension design workbench.

Objects are read and changed in memory, and their methods write nothing until a result is saved:

    study = jounce.Study.example("double-wishbone")
    study.suspension.points["tierod_outer"] = (417, 750, 335)
    result = study.optimize()
    result.targets_met, result.table("designs"), result.save("run")

Each command is also a function that writes the command's files, such as `jounce.optimize("study.toml")`.
`jounce.gym` has Gymnasium environments.
"""

from . import force, process, results, twin
from ._native import VERSION as __version__
from .arrays import Evaluation, k_levels
from .design import (
    analyze,
    compare,
    correlate,
    draft_study,
    export,
    import_,
    infer,
    loads,
    new,
    optimize,
    overlay,
    rank,
    sample,
    sensitivity,
    tolerance,
)
from .driving import Ride, generate_road, ride, road, tune
from .errors import IncompleteError, InputError, JounceError, JounceWarning, NoResultError, OutputError
from .force import ActiveDamper, ForceController
from .process import Advisor, Process
from .study import Study
from .suspension import Suspension
from .twin import Twin, ValveDamper
from .vehicle import Vehicle, drive, handling, tire

__all__ = [
    "ActiveDamper", "Advisor", "Evaluation", "ForceController", "IncompleteError", "InputError",
    "JounceError", "JounceWarning", "NoResultError", "OutputError", "Process", "Ride", "Study", "Suspension",
    "Twin", "ValveDamper", "Vehicle", "__version__", "analyze", "compare", "correlate", "draft_study",
    "drive", "export", "force", "generate_road", "handling", "import_", "infer", "k_levels", "loads", "new",
    "optimize", "overlay", "process", "rank", "results", "ride", "road", "sample", "sensitivity", "tire",
    "tolerance", "tune", "twin",
]  # fmt: skip
