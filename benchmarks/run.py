"""Jounce beside its peers, in one run: python benchmarks/run.py [NAME ...]

Jounce is timed as users call it: the whole command, with start-up and files. Each side takes
turns, and its fastest turn counts, since other load on a machine only ever adds time.
"""

import json
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from timeit import timeit
from typing import Any

import moocore
import numpy as np
from scipy.optimize import least_squares
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import scale

from dqn import jounce_step_seconds, stable_baselines_step_seconds
from fronts import kemoga_seconds, nsga3_seconds, show_table
from jounce import Study, Suspension
from jounce.twin import simulate

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tools"))
import editing  # noqa: E402
import exudyn_axle  # noqa: E402
import exudyn_car  # noqa: E402
import exudyn_reference  # noqa: E402
import layouts  # noqa: E402

EXAMPLE = ROOT / "examples/double-wishbone"
SCRATCH = tempfile.TemporaryDirectory()
NAMES = (Path(SCRATCH.name) / str(number) for number in count())


def jounce(*arguments: object, keep: bool = False) -> dict[str, Any]:
    """A command's summary, with its wall time under `seconds`. A lone file is deleted unless it is kept."""
    command = [ROOT / "target/release/jounce", *arguments, "--json", "--quiet", "--out", next(NAMES)]
    start = time.perf_counter()
    output = subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout
    summary = {"seconds": time.perf_counter() - start, **json.loads(output)}
    if Path(summary["out"]).is_file() and not keep:
        Path(summary["out"]).unlink()
    return summary


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fastest(*contenders: Callable[[], float], turns: int = 5) -> list[float]:
    return list(np.min([[contender() for contender in contenders] for _ in range(turns)], axis=0))


def show(work: str, ours: str, peer: str = "", ratio: float | None = None) -> None:
    rounded = f"{float(f'{ratio:.3g}'):,g}" if ratio else ""
    print(f"| {work} | {ours} | {peer} | {rounded} |", flush=True)


def solver() -> None:
    designs, model = 100_000, layouts.load(EXAMPLE / "suspension.toml")

    def sample(threads: int) -> float:
        return jounce("sample", EXAMPLE / "study.toml", "--count", designs, "--threads", threads)["seconds"]

    one, two, peer = fastest(
        lambda: sample(1) / designs,
        lambda: sample(2) / designs,
        lambda: exudyn_reference.seconds_per_design(model),
    )
    show("`sample`, a design, one thread", f"{one * 1e6:.1f} µs", f"Exudyn {peer * 1e3:.1f} ms", peer / one)
    show("`sample`, a design, two threads", f"{two * 1e6:.1f} µs", "one thread", one / two)


def real_studies() -> None:
    """Studies as people write them: with a bar, stops, rules and clearances."""
    strut, plain = ROOT / "examples/macpherson/study.toml", layouts.load(EXAMPLE / "suspension.toml")
    designs = 10_000
    ours, peer = fastest(
        lambda: jounce("sample", strut, "--count", designs, "--threads", 1)["seconds"] / designs,
        lambda: exudyn_reference.seconds_per_design(plain),
    )
    work = "`sample`, the MacPherson example with its constraints, one thread"
    show(work, f"{ours * 1e6:.0f} µs", f"Exudyn's plain wishbone {peer * 1e3:.1f} ms", peer / ours)
    race_car = Path(jounce("new", "race-car")["out"])
    imported = jounce("import", race_car / "hard-points.csv", keep=True)
    Path(imported["out"]).rename(race_car / "suspension.toml")
    for name, study in (("the MacPherson example", strut), ("the race car", race_car / "study.toml")):
        took = min(jounce("optimize", study, "--threads", 2)["seconds"] for _ in range(5))
        show(f"`optimize`, {name}, with its report", f"{took:.2f} s")


def time_layout(file: Path, peer_seconds: Callable[[], float]) -> None:
    """The example's 14 curves on a suspension, with every joint moved by up to 15 mm."""
    example, designs = (EXAMPLE / "study.toml").read_text(), 20_000
    suspension, study = tomllib.loads(file.read_text()), next(NAMES).with_suffix(".toml")
    ends = ("inner", "outer", "pivot", "_end", "_axle", "lower_rear", "upper_rear")
    joints = [name for name in suspension["points"] if name.endswith(ends)]
    variables = "".join(f"points.{name} = {{ within = 15 }}\n" for name in joints)
    targets = example[example.index("[targets.parallel") :]
    if suspension.get("axle") == "rear":
        targets = targets.replace("anti_dive", "anti_lift")
    study.write_text(f"suspension = '{file}'\n[variables]\n{variables}{targets}")
    ours, peer = fastest(
        lambda: jounce("sample", study, "--count", designs, "--threads", 1)["seconds"] / designs,
        peer_seconds,
        turns=3,
    )
    show(f"`sample`, {file.parent.name}", f"{ours * 1e6:.1f} µs", f"Exudyn {peer * 1e3:.1f} ms", peer / ours)


def each_layout() -> None:
    """Exudyn solves one corner where Jounce does."""
    references = sorted((ROOT / "crates/suspension/tests/reference").glob("*-[cr][oi]*/suspension.toml"))
    examples = ("integral-link", "semi-trailing-arm", "camber-links", "double-pivot-strut")
    for file in references + [ROOT / "examples" / name / "suspension.toml" for name in examples]:
        time_layout(file, partial(exudyn_reference.seconds_per_design, layouts.load(file), runs=10))


def each_axle() -> None:
    """Both programs solve both corners, and the parts that join them."""

    def exudyn_seconds(file: Path) -> float:
        def solve() -> None:
            exudyn_axle.Axle(tomllib.loads(file.read_text()), quick=True).quick_curves()

        return float(np.median([seconds(solve) for _ in range(10)]))

    for name in ("twist-beam", "subframe", "solid-axle"):
        file = ROOT / "examples" / name / "suspension.toml"
        time_layout(file, partial(exudyn_seconds, file))


def car() -> None:
    """The road car, on bushings and with every link a body in Exudyn, through a step steer."""
    folder = ROOT / "examples/road-car"
    command = [str(ROOT / "target/release/examples/vehicle_time")]
    command.append(str(folder / "vehicle.toml"))
    turns, peers = [], []
    for _ in range(3):
        turns.append(json.loads(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout))
        times, racks = np.array([0, 0.2, 0.4, 2]), np.array([0, 0, 5, 5])
        peers.append(exudyn_car.Car(folder / "vehicle.toml", 80).drive(times, racks)[1])
    ours, peer = {key: min(turn[key] for turn in turns) for key in turns[0]}, min(peers)
    for key, work in (("second", "one car"), ("second_in_batch", "each of a batch")):
        took = f"{ours[key] * 1e3:.2f} ms"
        show(f"A simulated second, {work}, one thread", took, f"Exudyn {peer:.2f} s", peer / ours[key])
    show("A car's gradients and cornering limit, from its hard points", f"{ours['steady'] * 1e3:.2f} ms")
    show("All of a car's handling", f"{ours['handling'] * 1e3:.1f} ms")
    took = min(jounce("optimize", folder / "study.toml", "--threads", 2)["seconds"] for _ in range(3))
    show("`optimize`, a car with 40 variables and 8 bands, two threads", f"{took:.2f} s")


def edit() -> None:
    for name, key in (("double-wishbone", "points.tierod_inner"), ("road-car", "front.points.tierod_inner")):
        study = ROOT / "examples" / name / "study.toml"
        turns = [[*editing.core_seconds(study).values(), *editing.page_seconds(study, key)] for _ in range(3)]
        plain, held, start, script, rendering = 1e3 * np.min(turns, axis=0)
        show(f"`edit`, {name}: a drag in the core", f"{plain:.2f} ms; with held targets {held:.1f} ms")
        show(f"`edit`, {name}: a drag in the page", f"script {script:.1f} ms; rendering {rendering:.1f} ms")
        show(f"`edit`, {name}: from the command to the curves", f"{start / 1e3:.2f} s")


def scipy_evaluations() -> int:
    """How many designs SciPy's least squares needs, on cubed band residuals that Exudyn computes."""
    study = tomllib.loads((EXAMPLE / "study.toml").read_text())
    file = tomllib.loads((EXAMPLE / "suspension.toml").read_text())
    lists, lower, upper = [], [], []
    for key, bounds in study["variables"].items():
        values: Any = file
        for name in key.split("."):
            values = values[name]
        lists.append(values)
        lower += [bounds.get("min", value - bounds.get("within", 0)) for value in values]
        upper += [bounds.get("max", value + bounds.get("within", 0)) for value in values]
    calls = count(1)

    def cubed_residuals(shares: np.ndarray) -> np.ndarray:
        design = lower + (shares - 1) * np.subtract(upper, lower)
        for values, changed in zip(lists, design.reshape(-1, 3), strict=True):
            values[:] = changed
        curves, found = exudyn_reference.quick_curves(layouts.expand(file)), []
        for case, bands in study["targets"].items():
            swept = exudyn_reference.INPUT_COLUMNS[exudyn_reference.SWEPT[case][0]]
            for output, band in bands.items():
                at, curve = np.array([[row[swept], row[output]] for row in curves[case]]).T
                low, high = (np.interp(at, band["at"], band[edge]) for edge in ("lower", "upper"))
                found.append((2 * curve - low - high) / (high - low))
        call = next(calls)
        if np.abs(found).max() <= 1:
            raise InterruptedError(call)
        return np.ravel(found) ** 3

    try:
        # Shares run from 1 to 2, since SciPy's difference step is relative.
        least_squares(cubed_residuals, np.full(len(lower), 1.5), bounds=(1, 2), diff_step=2e-3)
    except InterruptedError as met:
        return met.args[0]
    raise RuntimeError("SciPy did not meet the bands")


def fit() -> None:
    runs = [jounce("optimize", EXAMPLE / "study.toml") for _ in range(5)]
    ours, peer = runs[0]["evaluations_to_meet_targets"], scipy_evaluations()
    show("`optimize`, evaluations to meet 14 bands", str(ours), f"SciPy `least_squares` {peer}", peer / ours)
    took, mean = min(run["seconds"] for run in runs), runs[0]["lowest_mean_objective"]
    show("`optimize`, the wishbone example, with its report", f"{took:.2f} s, mean objective {mean:.4f}")


def rank() -> None:
    for size in (10_000, 100_000):
        rows, table = np.random.default_rng(1).random((size, 14)), next(NAMES).with_suffix(".csv")
        np.savetxt(table, rows, "%.17g", ",", header=",".join("abcdefghijlmno"), comments="")
        ours, peer = fastest(
            lambda table=table: jounce("rank", table, "--threads", 1)["seconds"],  # type: ignore[misc]
            lambda rows=rows: seconds(lambda: moocore.is_nondominated(rows)),  # type: ignore[misc]
        )
        work = f"`rank`, {size:,} rows of 14, one thread, CSV to CSV"
        show(work, f"{ours:.3f} s", f"moocore's Pareto filter, in memory {peer:.3f} s", peer / ours)


def ride() -> None:
    import quarter_car  # It takes seconds to compile.

    command = [str(ROOT / "target/release/examples/speed")]
    ours = np.array(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout.split(), float)
    peers = fastest(
        lambda: timeit(quarter_car.riccati, number=1000) / 1000, lambda: seconds(quarter_car.drive), turns=20
    )
    show(
        "A 4-state LQR, with its checks",
        f"{ours[0] * 1e6:.1f} µs",
        f"bare slycot {peers[0] * 1e6:.1f} µs",
        peers[0] / ours[0],
    )
    show(
        "100 s of the linear car at 1 kHz",
        f"{ours[1] * 1e3:.2f} ms",
        f"numba RK4 {peers[1] * 1e3:.2f} ms",
        peers[1] / ours[1],
    )


def kemoga() -> None:
    ours, peer = fastest(kemoga_seconds, nsga3_seconds)
    work = "`kemoga`, an evaluation of DTLZ2 with 30 variables and 14 objectives, one thread"
    show(work, f"{ours * 1e6:.2f} µs", f"pymoo's NSGA-III {peer * 1e6:.1f} µs", peer / ours)


def dqn() -> None:
    peer, ours = fastest(stable_baselines_step_seconds, jounce_step_seconds, turns=3)
    work = "A DQN step with its update, two layers of 64, 243 actions, one thread"
    show(work, f"{ours * 1e3:.3f} ms", f"Stable-Baselines3 {peer * 1e3:.2f} ms", peer / ours)


def fronts() -> None:
    show_table()


def tolerance() -> None:
    builds, study, model = 100_000, EXAMPLE / "study.toml", layouts.load(EXAMPLE / "suspension.toml")
    runs = [jounce("optimize", study, "--maximize-yield", "--threads", 2) for _ in range(3)]
    found = runs[0]["highest_yield"]
    design = Path(runs[0]["out"]) / found["file"]
    ours, peer = fastest(
        lambda: jounce("tolerance", study, "--design", design, "--builds", builds, "--threads", 2)["seconds"],
        lambda: exudyn_reference.seconds_per_design(model) * builds / 2,
    )
    show(
        "`tolerance`, 100,000 builds, two threads",
        f"{ours:.2f} s",
        f"Exudyn, scaled {peer:.0f} s",
        peer / ours,
    )
    took = min(run["seconds"] for run in runs)
    show("`optimize --maximize-yield`, two threads", f"{took:.2f} s, {runs[0]['evaluations']:,} evaluations")
    yields = (found[key]["yield"] for key in ("optimized", "best_centered"))
    highest, centered = (
        "{:.2%} ({:.2%} to {:.2%})".format(each["share"], *each["interval"]) for each in yields
    )
    show("Yield at ±1 mm, on fresh builds", highest, f"best centered {centered}")


def python() -> None:
    study, designs = Study(EXAMPLE / "study.toml"), 100_000
    rows = np.random.default_rng(1).uniform(study.lower, study.upper, (designs, len(study.lower)))
    ours, peer = fastest(
        lambda: seconds(lambda: study(rows)) / designs,
        lambda: jounce("sample", EXAMPLE / "study.toml", "--count", designs)["seconds"] / designs,
    )
    show(
        "A design of an array, from Python",
        f"{ours * 1e6:.1f} µs",
        f"`sample` {peer * 1e6:.1f} µs",
        peer / ours,
    )
    file = EXAMPLE / "suspension.toml"
    command = [str(ROOT / "target/release/examples/analysis_time")]
    ours, peer = fastest(
        lambda: timeit(Suspension(file).analyze, number=200) / 200,
        lambda: float(
            subprocess.run([*command, str(file)], cwd=ROOT, check=True, capture_output=True).stdout
        ),
        turns=10,
    )
    show("One analysis, from Python", f"{ours * 1e3:.3f} ms", f"from Rust {peer * 1e3:.3f} ms", peer / ours)


def twin() -> None:
    log, inputs = next(NAMES).with_suffix(".csv"), ["displacement_mm", "velocity_m_per_s", "current_A"]
    frame = simulate("road", duration=60, seed=5, out=log).table()

    def peer_fit() -> None:
        lagged = scale(np.hstack([frame[inputs].shift(lag).bfill() for lag in (0, 1, 2, 4, 8, 16)]))
        for model in (
            Ridge(),
            MLPRegressor(hidden_layer_sizes=(32, 32), early_stopping=True),
            HistGradientBoostingRegressor(),
        ):
            model.fit(lagged, scale(frame["force_N"]))

    ours, peer = fastest(
        lambda: jounce("twin", "fit", log, "--inputs", ",".join(inputs), "--output", "force_N")["seconds"],
        lambda: seconds(peer_fit),
        turns=3,
    )
    peers = f"scikit-learn's ridge, one MLP and boosting, once each, in memory {peer:.2f} s"
    show("`twin fit`, 60,000 rows", f"{ours:.2f} s", peers, peer / ours)


def commands(*arguments: str) -> None:
    subprocess.run([sys.executable, Path(__file__).with_name("commands.py"), *arguments], check=True)


def largest() -> None:
    commands("largest")


SECTIONS: dict[str, list[Callable[[], None]]] = {
    "The solver": [solver, each_layout, each_axle],
    "Studies": [fit, real_studies, tolerance],
    "The whole car and the editor": [car, edit],
    "Search methods, ride and learning": [rank, kemoga, dqn, ride, twin],
    "Python": [python],
    "Every command": [commands],
    "The largest inputs": [largest],
    "Fronts": [fronts],
}

if __name__ == "__main__":
    known = [benchmark.__name__ for benchmarks in SECTIONS.values() for benchmark in benchmarks]
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"no benchmark is called {', '.join(unknown)}; choose among {', '.join(known)}")
    build = "cargo build --release --quiet --workspace --exclude jounce-python --bins --examples"
    subprocess.run(build.split(), cwd=ROOT, check=True)
    print("| Work | Jounce | Peer | Ratio |\n|---|---|---|---|")
    for heading, benchmarks in SECTIONS.items():
        if chosen := [it for it in benchmarks if it.__name__ in (sys.argv[1:] or known)]:
            show(f"**{heading}**", "")
        for benchmark in chosen:
            benchmark()
