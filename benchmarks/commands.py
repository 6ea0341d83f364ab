"""Every job as users call it, on a usual input and on one ten times that size, with its peak memory.

Each is timed as a command and as a Python function in a new interpreter, with start-up and report.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
JOUNCE = ROOT / "target/release/jounce"
COUNT = count()
FORCE = {"inputs": "displacement_mm,velocity_m_per_s,current_A", "output": "force_N"}


class Job(NamedTuple):
    command: str
    """Its words before the files."""
    size: str
    files: list[str]
    options: dict[str, Any]


def measured(command: list[Any]) -> tuple[float, float]:
    """The wall time in s, and the peak memory in MB."""
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0 and child.stderr:
        raise RuntimeError(f"{command}: {child.stderr.read().decode()}")
    return time.perf_counter() - start, usage.ru_maxrss / 1e3


def by_command(job: Job, out: str) -> tuple[float, float]:
    flags = [f"--{key}" + ("" if value is True else f"={value}") for key, value in job.options.items()]
    return measured([JOUNCE, *job.command.split(), *job.files, *flags, "--quiet", "--out", out])


def by_function(job: Job, out: str) -> tuple[float, float]:
    name = {"import": "import_"}.get(job.command, job.command.replace(" ", "."))
    name = "generate_road" if name == "road" and not job.files else name
    options = {key.replace("class", "class_").replace("-", "_"): value for key, value in job.options.items()}
    files = [job.files] if name == "overlay" else job.files
    return measured(
        [
            sys.executable,
            "-Wignore",
            "-c",
            f"import jounce; jounce.{name}(*{files}, **{options}, out='{out}')",
        ]
    )


def make(*arguments: object) -> None:
    measured([JOUNCE, *arguments, "--quiet"])


def edited(source: str, target: str, old: str, new: str) -> str:
    text = Path(source).read_text()
    assert old in text, source
    Path(target).write_text(text.replace(old, new, 1))
    return target


def random_table(name: str, rows: int) -> str:
    """In another process, since a child's peak memory is at least its parent's."""
    values = f"numpy.random.default_rng(7).random(({rows}, 14))"
    measured([sys.executable, "-c", f"import numpy; numpy.savetxt('{name}', {values}, '%.10g', ',')"])
    return name


def written(name: str, first: str, lines: Iterable[str] = ()) -> str:
    """Line by line, since a child's peak memory is at least its parent's."""
    with open(name, "w") as file:
        file.writelines(f"{line}\n" for line in chain([first], lines))
    return name


def axle_and_car_jobs(n: int) -> Iterator[Job]:
    """At `n` times their usual size."""
    axle = Path("subframe/suspension.toml").read_text()
    cases = (f"case_{at} = {{ lateral_g = {math.sin(at):.2f}, vertical_g = 1.5 }}" for at in range(10 * n))
    yield Job("loads", f"{10 * n} cases", [written(f"loads-{n}.toml", f"{axle}\n[loads]", cases)], {})
    yield Job("overlay", f"{2 * n} axles", [written(f"{n}-{at}.toml", axle) for at in range(2 * n)], {})
    slips = (f"4000,{0.1 * math.sin(at):.4f},{0.1 * math.cos(at):.4f},0" for at in range(20_000 * n))
    points = written(f"slips-{n}.csv", "fz_N,kappa,alpha_rad,gamma_rad", slips)
    yield Job("tire", f"{20_000 * n:,} rows", ["road-car/tire.tir"], {"at": points})
    steering = (f"{at / 10},{4 * math.sin(at / 5):.3f}" for at in range(600 * n + 1))
    inputs = written(f"slalom-{n}.csv", "time_s,rack_mm", steering)
    yield Job("drive", f"{60 * n} s of slalom", ["road-car/vehicle.toml"], {"inputs": inputs})
    yield Job("tolerance", f"{200 * n:,} cars", ["road-car/study.toml"], {"builds": 200 * n})


def jobs(n: int) -> Iterator[Job]:
    """Each job at `n` times its usual size. Its result is in `N-COMMAND`, for the later ones."""
    study, result = "five-link/study.toml", lambda command: f"{n}-{command}"
    yield Job(
        "analyze",
        f"{21 * n} samples",
        [edited("five-link/suspension.toml", f"{n}.toml", "samples = 21", f"samples = {21 * n}")],
        {},
    )
    yield from axle_and_car_jobs(n)
    yield Job("sample", f"{10_000 * n:,} designs", [study], {"count": 10_000 * n})
    for method, usual in (("kemoga", 40_000), ("spheres", 10_000), ("morl-db", 20_000)):
        yield Job(
            "optimize", f"{method}, {usual * n:,}", [study], {"method": method, "evaluations": usual * n}
        )
    yield Job("infer", f"{1000 * n:,} designs", [result("optimize")], {"count": 1000 * n})
    yield Job("optimize", f"surrogate, {300 * n:,}", [study], {"surrogate": True, "evaluations": 300 * n})
    yield Job("export", "surrogate as C", [result("optimize")], {"format": "c"})
    yield Job("compare", f"{2000 * n:,} each", [study], {"evaluations": 2000 * n, "seeds": 2})
    yield Job("tolerance", f"{10_000 * n:,} builds", ["double-wishbone/study.toml"], {"builds": 10_000 * n})
    yield Job("rank", f"{10_000 * n:,} rows of 14", [random_table(f"{n}.csv", 10_000 * n)], {})
    yield Job("road", f"generating {n} km", [], {"class": "D", "length": 1000 * n})
    yield Job("road", f"rating {n} km", [result("road")], {})
    ride = edited(
        "semi-active/ride.toml", f"semi-active/{n}.toml", "[road]", f"[road]\nduration_s = {100 * n}"
    )
    yield Job("ride", f"{100 * n:,} s, valve damper", [ride], {})
    yield Job(
        "tune", f"dqn, {2000 * n:,}", ["quarter-car/ride.toml"], {"method": "dqn", "evaluations": 2000 * n}
    )
    yield Job("twin simulate", f"{60_000 * n:,} rows", ["road"], {"class": "D", "duration": 60 * n})
    log = result("twin simulate")
    yield Job("twin fit", f"{60_000 * n:,} rows", [log], FORCE)
    yield Job("twin predict", f"{60_000 * n:,} rows", [result("twin fit"), log], {})
    yield Job("twin monitor", f"{60_000 * n:,} rows", [result("twin fit"), log], {})
    yield Job("twin ablate", f"{60_000 * n:,} rows", [log], FORCE | {"index": 500})
    with open("sandpaper/history.csv") as history:
        written(f"sandpaper/{n}.csv", next(history).strip(), map(str.strip, islice(history, 800 * n)))
    process = edited("sandpaper/process.toml", f"sandpaper/{n}.toml", '"history.csv"', f'"{n}.csv"')
    yield Job("process train", f"{800 * n:,} rows of 58", [process], {})
    yield Job("process advise", f"{800 * n:,} rows", [result("process train"), f"sandpaper/{n}.csv"], {})


def one_size() -> Iterator[Job]:
    yield Job("new", "", ["push-rod"], {})
    yield Job("import", "", ["spreadsheet/hard-points.csv"], {})
    yield Job("export", "workbook", ["five-link/suspension.toml"], {"format": "xlsx"})
    yield Job("export", "K&C tables", ["subframe/suspension.toml"], {"format": "kc"})
    yield Job("export", "STEP", ["road-car/vehicle.toml"], {"format": "step"})
    yield Job("correlate", "", ["kc-rig/study.toml"], {})
    yield Job("handling", "", ["formula-student/vehicle.toml"], {})
    yield Job("tune", "a car's passive dampers", ["road-car/vehicle.toml"], {})
    yield Job("optimize", "fit, five-link", ["five-link/study.toml"], {})
    yield Job("sensitivity", "", ["five-link/study.toml"], {})
    yield Job("tune", "direct", ["quarter-car/ride.toml"], {})
    yield Job("tune", "a valve's agent", ["semi-active/ride.toml"], {})
    yield Job("force train", "", [], {})
    yield Job("force test", "", ["0-force train"], {})


def largest() -> Iterator[Job]:
    yield Job("rank", "1,000,000 rows of 14", [random_table("million.csv", 1_000_000)], {})
    yield Job(
        "optimize",
        "kemoga, 4,000,000",
        ["double-wishbone/study.toml"],
        {"method": "kemoga", "evaluations": 4_000_000},
    )
    with open("long.csv", "w") as long:
        for hour in range(3):
            make("twin", "simulate", "road", "--duration", 3334, "--seed", hour, "--out", "hour.csv")
            with open("hour.csv") as lines:
                header = next(lines)
                long.write(header if hour == 0 else "")
                long.writelines(lines)
            os.remove("hour.csv")
    yield Job("twin fit", "10,000,000 rows", ["long.csv"], FORCE)


def timed(job: Job, n: int, from_python: bool = False) -> str:
    seconds, megabytes = by_command(job, "latest")
    figures = f"{seconds:.2f} s, {megabytes:.0f} MB"
    if from_python:
        figures += f"; from Python {by_function(job, f'python-{next(COUNT)}')[0]:.2f} s"
    if os.path.exists(kept := f"{n}-{job.command}"):
        os.rename(kept, f"old-{next(COUNT)}")
    os.rename("latest", kept)
    return figures


def show(job: Job, figures: str, tenfold: str = "") -> None:
    print(f"| `{job.command}`{', ' if job.size else ''}{job.size} | {figures} | {tenfold} | |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for example in filter(Path.is_dir, (ROOT / "examples").iterdir()):
            make("new", example.name, "--seed", 11)
        if sys.argv[1:] == ["largest"]:
            for job in largest():
                show(job, timed(job, 100))
        else:
            for job in one_size():
                show(job, timed(job, 0, True))
            for usual, tenfold in zip(jobs(1), jobs(10), strict=True):
                show(usual, timed(usual, 1, True), f"Tenfold: {timed(tenfold, 10)}")
