"""The methods beside pymoo's on test problems of the literature: quality and overhead."""

import subprocess
import time
from functools import cache
from pathlib import Path

import moocore
import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.core.algorithm import Algorithm
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from pymoo.problems.many import DTLZ2
from pymoo.problems.multi import OSY, ZDT1
from pymoo.util.ref_dirs import get_reference_directions

ROOT = Path(__file__).resolve().parents[1]
METHODS = ("fit", "morl-db", "kemoga", "spheres")
EVALUATIONS, SEEDS = 20_000, range(5)
# The size of every set, and of pymoo's populations: 105 directions divide both simplexes evenly.
SIZE = 105


class ShiftedDtlz2(DTLZ2):
    def g2(self, later: np.ndarray) -> np.ndarray:
        return ((later - np.resize([0.3, 0.8], later.shape[1])) ** 2).sum(axis=1)


class Viennet(Problem):
    def __init__(self) -> None:
        super().__init__(n_var=2, n_obj=3, xl=-3.0, xu=3.0)

    def _evaluate(self, designs: np.ndarray, out: dict[str, object], **_: object) -> None:
        (x, y), square = designs.T, (designs**2).sum(axis=1)
        second = (3 * x - 2 * y + 4) ** 2 / 8 + (x - y + 1) ** 2 / 27 + 15
        out["F"] = np.c_[square / 2 + np.sin(square), second, 1 / (square + 1) - 1.1 * np.exp(-square)]


def directions(objectives: int, parts: int) -> np.ndarray:
    return get_reference_directions("das-dennis", objectives, n_partitions=parts)


def grid(*axes: object) -> np.ndarray:
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(axes))  # type: ignore[arg-type]


def osyczka_kundu_designs() -> np.ndarray:
    """The five stretches of the Pareto set, each of which has x4 = x6 = 0."""
    t, one = np.linspace(0, 1, 2000), np.ones(2000)
    x1, x2, x3, x5 = np.hstack(
        [
            [5 * one, one, 1 + 4 * t, 5 * one],
            [5 * one, one, 1 + 4 * t, one],
            [4 + t, (2 + t) / 3, one, one],
            [0 * one, 2 * one, 1 + 4 * t, one],
            [t, 2 - t, one, one],
        ]
    )
    return np.c_[x1, x2, x3, 0 * x1, x5, 0 * x1]


def true_front(problem: Problem, designs: np.ndarray) -> np.ndarray:
    """The designs' front, with one point to a cell, so that no stretch counts for its density."""
    front = moocore.filter_dominated(problem.evaluate(designs, return_values_of=["F"]))
    cells = np.round(front / np.ptp(front, axis=0) * (1000 if problem.n_obj == 2 else 100))
    return front[np.unique(cells, axis=0, return_index=True)[1]]


@cache
def built_example() -> Path:
    command = "cargo build --release --quiet --workspace --exclude jounce-python --example fronts"
    subprocess.run(command.split(), cwd=ROOT, check=True)
    return ROOT / "target/release/examples/fronts"


def our_front(name: str, problem: Problem, method: str, seed: int) -> np.ndarray:
    """The offered designs' objectives, after pymoo's own formulas have confirmed them."""
    command = map(str, [built_example(), name, method, EVALUATIONS, seed, SIZE])
    lines = subprocess.run(list(command), check=True, capture_output=True, text=True).stdout
    designs, claimed = np.hsplit(np.loadtxt(lines.splitlines(), ndmin=2), [problem.n_var])
    objectives, constraints = problem.evaluate(designs, return_values_of=["F", "G"])
    np.testing.assert_allclose(claimed, objectives, atol=1e-9)
    return objectives[(constraints <= 1e-9).all(axis=1)]


def pymoo_front(problem: Problem, algorithm: Algorithm, seed: int) -> np.ndarray:
    population = minimize(problem, algorithm, ("n_eval", EVALUATIONS), seed=seed).pop
    return population.get("F")[population.get("feas")]


def igd_plus(found: np.ndarray, front: np.ndarray) -> float:
    """In shares of the true front's ranges."""
    ranges = np.ptp(front, axis=0)
    return float(moocore.igd_plus(found / ranges, ref=front / ranges))


def show_table() -> None:
    unit = np.linspace(0, 1, 400)
    problems = {
        "dtlz2": (ShiftedDtlz2(12, 3), grid(unit, unit, *[0.3, 0.8] * 5)),
        "zdt1": (ZDT1(30), grid(np.linspace(0, 1, 10_000) ** 2, *[0.0] * 29)),
        "viennet": (Viennet(), grid(*[np.linspace(-3, 3, 2001)] * 2)),
        "osyczka-kundu": (OSY(), osyczka_kundu_designs()),
    }
    columns = ["Median IGD+", *(f"`{method}`" for method in METHODS), "NSGA-II", "NSGA-III"]
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for name, (problem, optimal) in problems.items():
        front, m = true_front(problem, optimal), problem.n_obj
        sets = [[our_front(name, problem, method, seed) for seed in SEEDS] for method in METHODS]
        for algorithm in (NSGA2(SIZE), NSGA3(directions(m, SIZE - 1 if m == 2 else 13))):
            sets.append([pymoo_front(problem, algorithm, seed) for seed in SEEDS])
        cells = []
        for runs in sets:
            size = int(np.median([len(found) for found in runs]))
            median = np.median([igd_plus(found, front) for found in runs])
            cells.append(f"{median:.4f}" + (f" ({size} designs)" if size != SIZE else ""))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def kemoga_seconds() -> float:
    """An evaluation of DTLZ2 with 30 variables and 14 objectives, with start-up."""
    evaluations, example = 400_000, built_example()
    command = map(str, [example, "dtlz2-14", "kemoga", evaluations, 1, 0])
    start = time.perf_counter()
    subprocess.run(list(command), check=True, capture_output=True, env={"RAYON_NUM_THREADS": "1"})
    return (time.perf_counter() - start) / evaluations


def nsga3_seconds() -> float:
    """The same, at KEMOGA's population for its budget, with 105 directions."""
    evaluations, algorithm = 10_000, NSGA3(directions(14, 2), pop_size=163)
    start = time.perf_counter()
    minimize(ShiftedDtlz2(30, 14), algorithm, ("n_eval", evaluations), seed=1)
    return (time.perf_counter() - start) / evaluations
