"""`sensitivity`, `tolerance` and `--maximize-yield`, as a user runs them."""

import csv
import json
import math
import random
import re
import signal
import subprocess
import sys
import tomllib

import pytest

from conftest import JOUNCE, ROOT

EXAMPLE = ROOT / "examples/double-wishbone"
STUDY = EXAMPLE / "study.toml"


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def study_with(folder, tolerances, text=None):
    text = (text or STUDY.read_text()).replace(
        '"suspension.toml"', json.dumps(str(EXAMPLE / "suspension.toml"))
    )
    (folder / "study.toml").write_text(f"{text}\n[tolerances]\n{tolerances}\n")
    return folder / "study.toml"


def analyzed(jounce, folder, text):
    """The folder of `analyze` for a suspension's text."""
    folder.mkdir()
    (folder / "suspension.toml").write_text(text)
    jounce("analyze", folder / "suspension.toml", "--out", folder)
    return folder


def with_point(text, name, point):
    return re.sub(f"(?m)^{name} = .*$", f"{name} = {point}", text)


@pytest.fixture(scope="module")
def optimized(jounce, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    return out, jounce("optimize", STUDY, "--maximize-yield", "--out", out)


def test_rates_are_those_of_two_analyses(jounce, tmp_path):
    summary = jounce("sensitivity", STUDY, "--out", tmp_path)
    assert summary["evaluations"] == 1 + 2 * (30 + 9)
    text, rates = (EXAMPLE / "suspension.toml").read_text(), rows(tmp_path / "rates.csv")
    for name, (x, y, z) in [("tierod_inner", [467, 400, 330]), ("spring_lower", [267, 600, 180])]:
        low, high = (
            rows(
                analyzed(jounce, tmp_path / f"{name}{step}", with_point(text, name, [x, y, z + step]))
                / "parallel_travel.csv"
            )
            for step in (-0.1, 0.1)
        )
        for output in ("toe_deg", "wheel_rate_N_per_mm"):
            exact = [(float(b[output]) - float(a[output])) / 0.2 for a, b in zip(low, high, strict=True)]
            found = [
                float(row[f"points.{name}.z"])
                for row in rates
                if row["target"] == f"parallel_travel.{output}"
            ]
            assert found == pytest.approx(exact, abs=2e-3 * max(map(abs, exact)))

    ranked = rows(tmp_path / "sensitivity.csv")
    sizes = [abs(float(row["over_range"])) for row in ranked if row["over_range"]]
    assert len(ranked) == 39 * 14 and sizes == sorted(sizes, reverse=True)
    first = summary["ranking"][0]
    assert (first["value"], first["target"], abs(first["at"])) == (
        "points.tierod_inner.z",
        "parallel_travel.toe_deg",
        60,
    )
    assert first["over_range"] == pytest.approx(first["rate"] * 80 / 0.2)
    assert first["over_tolerance"] == pytest.approx(first["rate"] / 0.2)


def test_the_yield_is_that_of_suspension_files_built_one_by_one(jounce, optimized, tmp_path):
    design, builds, rng = optimized[0] / "best-centered.toml", 120, random.Random(1)
    summary = jounce("tolerance", STUDY, "--design", design, "--builds", 20_000, "--out", tmp_path)
    assert "±1 mm" in summary["tolerances"] and "uniform" in summary["tolerances"]
    envelopes, passed, toes = rows(tmp_path / "envelopes.csv"), 0, []
    for build in range(builds):
        text = design.read_text()
        for name, point in tomllib.loads(text)["points"].items():
            text = with_point(text, name, [value + rng.uniform(-1, 1) for value in point])
        folder = analyzed(jounce, tmp_path / "build", text)
        tables = {path.stem: rows(path) for path in folder.glob("*.csv")}
        inside = []
        for index, row in enumerate(envelopes):
            case, output = row["target"].split(".")
            inside.append(
                float(row["lower"]) <= float(tables[case][index % 21][output]) <= float(row["upper"])
            )
        passed += all(inside)
        toes.append(float(tables["parallel_travel"][0]["toe_deg"]))
        (folder / "report.html").unlink()
        folder.rename(tmp_path / str(build))
    # Each file is one corner, and an axle passes if its two independent corners both do.
    share, mean, deviation = (
        math.sqrt(summary["yield"]["share"]),
        *(float(envelopes[0][key]) for key in ("mean", "deviation")),
    )
    assert abs(passed / builds - share) < 3 * math.sqrt(share * (1 - share) / builds)
    assert math.sqrt(sum((toe - mean) ** 2 for toe in toes) / builds) == pytest.approx(deviation, rel=0.2)


def test_the_highest_yield_beats_the_best_centered_design_on_fresh_builds(jounce, optimized, tmp_path):
    out, summary = optimized
    found = summary["highest_yield"]
    assert found["optimized"]["yield"]["interval"][0] > found["best_centered"]["yield"]["interval"][1]
    plain = jounce("optimize", STUDY, "--out", tmp_path / "plain")
    assert summary["evaluations"] == plain["evaluations"] + found["evaluations"]
    assert (out / "best.toml").read_text() == (tmp_path / "plain/best.toml").read_text()
    for key, file in [("optimized", "highest-yield.toml"), ("best_centered", "best-centered.toml")]:
        again = jounce(
            "tolerance",
            STUDY,
            "--design",
            out / file,
            "--builds",
            20_000,
            "--seed",
            7,
            "--out",
            tmp_path / key,
        )
        assert again["yield"]["share"] == pytest.approx(found[key]["yield"]["share"], abs=0.015)
        assert all(band["nominal_passes"] for band in again["bands"].values())
    before, after = (
        tomllib.loads(path.read_text()) for path in (EXAMPLE / "suspension.toml", out / found["file"])
    )
    moves = {
        name: max(abs(a - b) for a, b in zip(point, after["points"][name], strict=True))
        for name, point in before["points"].items()
    }
    assert max(moves.values()) <= 40 + 1e-9 and moves["wheel_center"] == 0


def test_threads_change_nothing_and_seeds_do(jounce, tmp_path):
    for name, threads, seed in [("a", 1, 5), ("b", 3, 5), ("c", 3, 6)]:
        jounce(
            "tolerance",
            STUDY,
            "--builds",
            5000,
            "--threads",
            threads,
            "--seed",
            seed,
            "--out",
            tmp_path / name,
        )
    a, b, c = ((tmp_path / name / "envelopes.csv").read_text() for name in "abc")
    assert a == b != c


def test_a_table_names_points_shares_and_values_that_are_no_variables(jounce, tmp_path):
    table = """points = 0.5
        "points.wheel_center" = 0
        "points.spring_top" = { within = [0, 0, 2] }
        bushings = { percent = 10 }
        "bushings.uca_rear.scale" = { percent = [5, 0, 5] }
        spring.rate_N_per_mm = { percent = 4 }"""
    summary = jounce("tolerance", study_with(tmp_path, table), "--builds", 500, "--out", tmp_path / "out")
    names = [row["tolerance"] for row in rows(tmp_path / "out/blame.csv")]
    assert len(names) == 9 * 3 + 1 + 3 + 2 + 1 and not any("wheel_center" in name for name in names)
    assert {"points.spring_top.z", "bushings.lca_front.scale", "bushings.uca_rear.scale.z"} < set(names)
    assert (
        next(iter(summary["bands"]["parallel_travel.wheel_rate_N_per_mm"]["blame"])) == "spring.rate_N_per_mm"
    )
    assert "the design itself misses" in summary["warnings"][0]


def test_static_toe_scatters_by_its_own_tolerance_in_a_study_with_no_variables(jounce, tmp_path):
    text = re.sub(r"(?s)\[variables\].*?\n\n", "", STUDY.read_text())
    study = study_with(tmp_path, 'distribution = "normal"\n"wheel.toe_deg" = 0.06', text)
    jounce("tolerance", study, "--builds", 10_000, "--out", tmp_path / "out")
    assert float(rows(tmp_path / "out/envelopes.csv")[10]["deviation"]) == pytest.approx(0.02, rel=0.03)


def test_builds_that_lock_up_are_rejects(jounce, tmp_path):
    summary = jounce(
        "tolerance", study_with(tmp_path, "points = 150"), "--builds", 300, "--out", tmp_path / "out"
    )
    assert 0 < summary["failures"] < 300
    assert any("count as rejects" in warning for warning in summary["warnings"])
    assert all(band["yield"]["share"] <= 1 - summary["failures"] / 300 for band in summary["bands"].values())


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ('"points.lca_fornt" = 1', "did you mean `points.lca_front`"),
        ("points = -1", "between 0 and"),
        ("points = { percent = 1 }", "give this in mm"),
        ("points = [1, 2]", "or three"),
        ("points = 0", "give a value a tolerance"),
        ("bushings = 10", "percent = 10"),
        ('"spring.rate_N_per_mm" = "5%"', "percent = 10"),
        ('"spring.rate_N_per_mm" = { percent = 120 }', "zero or more"),
        ('distribution = "weibull"', '"uniform" or "normal"'),
    ],
)
def test_a_bad_table_is_refused_with_advice(tmp_path, table, advice):
    command = [JOUNCE, "tolerance", study_with(tmp_path, table), "--out", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and advice in done.stderr and not (tmp_path / "out").exists()


def test_ctrl_c_keeps_the_builds_so_far(tmp_path):
    command = [JOUNCE, "tolerance", STUDY, "--builds", "20000000", "--json", "--out", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        assert "designs" in job.stderr.readline()
        job.send_signal(signal.SIGINT)
        summary = json.loads(job.communicate()[0])
    assert job.returncode == 1 and summary["interrupted"] and 0 < summary["builds"] < 20_000_000
    assert (tmp_path / "report.html").exists()


def test_an_outside_simulator_has_rates_and_a_yield(jounce, tmp_path):
    (tmp_path / "model.py").write_text(
        "import json\n"
        "d = json.load(open('design.json'))\n"
        "y = [d['a'] * at + d['b'] ** 2 for at in (0, 1)]\n"
        "json.dump({'sweep.y': y, 'mass': 2 * d['a'], 'b_again': d['b']}, open('result.json', 'w'))\n"
    )
    study = tmp_path / "study.toml"
    study.write_text(f"""objectives = ["mass"]
        simulator.command = [{json.dumps(sys.executable)}, "-S", "model.py"]
        variables = {{ a = {{ min = 0, max = 2 }}, b = {{ start = 3, within = 0 }} }}
        targets.sweep.y = {{ at = [0, 1], lower = [5, 6], upper = [13, 14], samples = 2 }}
        constraints.b_again = {{ max = 3 }}
        tolerances.b = {{ percent = 10 }}""")
    summary = jounce("sensitivity", study, "--out", tmp_path / "rates")
    a, b = summary["targets"]["sweep.y"]
    assert [a["rate"], a["over_range"], b["rate"], b["over_tolerance"]] == pytest.approx([1, 0.5, 6, 0.45])
    assert summary["targets"]["mass"][0]["over_range"] == pytest.approx(2)
    assert len(list((tmp_path / "rates/simulations").iterdir())) == summary["evaluations"] == 5

    (tmp_path / "design.toml").write_text("a = 1.5\nb = 3.0\n")
    command = ["tolerance", study, "--design", tmp_path / "design.toml", "--out", tmp_path / "builds"]
    jounce(*command, "--builds", 10)
    summary = jounce(*command, "--builds", 40, "--resume")
    assert len(list((tmp_path / "builds/simulations").iterdir())) == summary["evaluations"] == 43
    assert summary["bands"]["sweep.y"]["yield"]["share"] == 1 and 10 < summary["infeasible"] < 30
    assert summary["yield"]["share"] == pytest.approx(1 - summary["infeasible"] / 40)
    assert float(rows(tmp_path / "builds/envelopes.csv")[1]["nominal"]) == 10.5

    refused = subprocess.run(
        [JOUNCE, "optimize", study, "--maximize-yield"], capture_output=True, text=True, cwd=tmp_path
    )
    assert refused.returncode == 2 and "built-in solver" in refused.stderr
