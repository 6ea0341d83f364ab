"""`import` and `export` as a user runs them. Another library reads the workbooks."""

import csv
import json
import subprocess
import tomllib

import numpy as np
import openpyxl
import pytest
from scipy.optimize import fsolve
from scipy.spatial.transform import Rotation

from conftest import JOUNCE, ROOT

EXAMPLE = ROOT / "examples/double-wishbone"
POINTS = tomllib.loads((EXAMPLE / "suspension.toml").read_text())["points"]


def sheets(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def refusal(*arguments):
    done = subprocess.run([JOUNCE, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 2
    return done.stderr


def test_a_workbook_has_the_points_and_the_curves_of_analyze(jounce, tmp_path):
    jounce("analyze", EXAMPLE / "suspension.toml", "--out", tmp_path / "run")
    options = ["--format", "xlsx", "--axes", "left,up,forward", "--units", "m", "--out"]
    summary = jounce("export", EXAMPLE / "suspension.toml", *options, tmp_path / "a.xlsx")
    jounce("export", tmp_path / "run", *options, tmp_path / "b.xlsx")
    computed, stored = sheets(tmp_path / "a.xlsx"), sheets(tmp_path / "b.xlsx")

    assert computed["hard points"][1:] == [
        (name, -y / 1000, z / 1000, -x / 1000) for name, (x, y, z) in POINTS.items()
    ]
    assert list(stored) == summary["load_cases"] and len(stored) == 5
    for case, rows in stored.items():
        assert rows == computed[case]
        columns = {name: values for name, *values in zip(*rows, strict=True)}
        for name, *values in zip(*csv.reader((tmp_path / f"run/{case}.csv").open()), strict=True):
            assert columns[name] == pytest.approx([float(value) for value in values], rel=1e-14)
    assert "no best.toml" in refusal("export", tmp_path / "run", "--format", "csv")


def test_a_search_is_exported_as_its_best_design(jounce, tmp_path):
    jounce("optimize", EXAMPLE / "study.toml", "--evaluations", 100, "--out", tmp_path / "run")
    options = ["--format", "adams", "--with-values", "--out", tmp_path / "adams"]
    summary = jounce("export", tmp_path / "run", *options)
    written = {path.name for path in (tmp_path / "adams").iterdir()}
    assert written == {"hard_points.sub", "summary.json", "report.html"}
    jounce("import", summary["file"], "--out", tmp_path / "back.toml")
    back, best = (tomllib.loads((tmp_path / name).read_text()) for name in ("back.toml", "run/best.toml"))
    assert back == best


@pytest.mark.parametrize("kind", ["csv", "adams", "xlsx"])
def test_an_export_holds_no_rates_and_no_folders(kind, jounce, tmp_path):
    private = tmp_path / "private-folder"
    private.mkdir()
    (private / "car.toml").write_text((EXAMPLE / "suspension.toml").read_text())
    summary = jounce("export", private / "car.toml", "--format", kind, "--out", private / "out")
    assert summary["file"].startswith(str(private)) and not summary["with_values"]
    for path in (private / "out").iterdir():
        text = str(sheets(path)) if path.suffix == ".xlsx" else path.read_text()
        assert "private-folder" not in text and "stiffness_N_per_mm" not in text


def multi_link_spring_length(file, travel):
    """Solves Chrono's joints as they stand in its source, in its own axes."""
    center = np.array(file["Spindle"]["COM"])
    arm, link, spring = file["Upper Arm"], file["Trailing Link"], file["Spring"]
    rods = [(arm[f"Location Chassis {end}"], arm["Location Upright"]) for end in ("Front", "Back")]
    rods += [
        (file[part]["Location Chassis"], file[part]["Location Upright"]) for part in ("Lateral", "Tierod")
    ]
    pivot, ball = np.array(link["Location Chassis"]), np.array(link["Location Upright"])

    def on_link(state, point):
        return pivot + Rotation.from_rotvec(state[6:]).apply(point - pivot)

    def residuals(state):
        def on_upright(point):
            return center + state[:3] + Rotation.from_rotvec(state[3:6]).apply(point - center)

        lengths = [np.linalg.norm(on_upright(b) - a) - np.linalg.norm(np.subtract(b, a)) for a, b in rods]
        turned = Rotation.from_rotvec(state[6:]).apply(link["Universal Joint Axis Chassis"])
        universal = turned @ link["Universal Joint Axis Link"]
        return [*lengths, *(on_upright(ball) - on_link(state, ball)), universal, state[2] - travel]

    state = fsolve(residuals, np.full(9, 1e-3), xtol=1e-11)
    return np.linalg.norm(on_link(state, spring["Location Link"]) - spring["Location Chassis"])


def test_a_multi_link_spring_moves_with_the_trailing_link(jounce, tmp_path):
    def rod(inner, outer):
        return {"Location Chassis": inner, "Location Upright": outer}

    axes = {"Universal Joint Axis Link": [0, 0, 1], "Universal Joint Axis Chassis": [-0.28, 0.96, 0]}
    file = {
        "Template": "MultiLink",
        "Spindle": {"COM": [0, 0.8, 0]},
        "Upper Arm": {
            "Location Chassis Front": [0.08, 0.42, 0.1],
            "Location Chassis Back": [-0.14, 0.4, 0.09],
            "Location Upright": [0.03, 0.7, 0.14],
        },
        "Lateral": rod([0.02, 0.25, -0.12], [0.01, 0.7, -0.1]),
        "Trailing Link": rod([0.65, 0.48, -0.05], [-0.02, 0.72, -0.16]) | axes,
        "Tierod": rod([-0.22, 0.24, -0.1], [-0.15, 0.71, -0.07]),
        "Spring": {"Location Chassis": [0.16, 0.5, 0.15], "Location Link": [0.16, 0.48, -0.15]},
    }
    file["Spring"] |= {"Spring Coefficient": 60000, "Free Length": 0.4}
    (tmp_path / "car.json").write_text(json.dumps(file))
    jounce("import", tmp_path / "car.json", "--out", tmp_path / "car.toml")
    jounce("analyze", tmp_path / "car.toml", "--out", tmp_path / "run")
    travel = tomllib.loads((tmp_path / "car.toml").read_text())["load_cases"]["parallel_travel_mm"]
    loads = list(csv.DictReader((tmp_path / "run/loads/parallel_travel.csv").open()))
    for row, millimeters in zip(loads, np.linspace(-travel, travel, 21), strict=True):
        expected = 60000 * (0.4 - multi_link_spring_length(file, millimeters / 1000))
        assert float(row["spring_force_N"]) == pytest.approx(expected, abs=0.01)


def test_a_name_that_looks_like_a_formula_stays_text(jounce, tmp_path):
    text = (ROOT / "examples/trailing-arm/suspension.toml").read_text()
    (tmp_path / "car.toml").write_text(text.replace('"spring_top"', '"=1+1"').replace("spring_top", '"=1+1"'))
    jounce("export", tmp_path / "car.toml", "--format", "xlsx", "--out", tmp_path / "a.xlsx")
    names = openpyxl.load_workbook(tmp_path / "a.xlsx")["hard points"]["A"]
    assert [cell.data_type for cell in names if cell.value == "=1+1"] == ["s"]


def test_two_axles_are_written_both_or_not_at_all(jounce, tmp_path):
    axles = [("front", 0), ("rear", 2600)]
    rows = [f"{at},{name},{x + back},{y},{z}\n" for at, back in axles for name, (x, y, z) in POINTS.items()]
    (tmp_path / "car.csv").write_text("".join(rows))
    (tmp_path / "a-rear.toml").write_text("mine")
    assert "a-rear.toml: exists" in refusal("import", tmp_path / "car.csv", "--out", tmp_path / "a.toml")
    assert {path.name for path in tmp_path.iterdir()} == {"car.csv", "a-rear.toml"}
    summary = jounce("import", tmp_path / "car.csv", "--out", tmp_path / "b.toml")
    files = [suspension["file"] for suspension in summary["suspensions"]]
    assert files == [str(tmp_path / "b-front.toml"), str(tmp_path / "b-rear.toml")]


def test_a_car_names_its_files_as_they_were_saved(jounce, tmp_path, monkeypatch):
    table, tire = ROOT / "examples/sports-car/hard-points.csv", ROOT / "examples/road-car/tire.tir"
    (tmp_path / "a.toml").write_text("mine")
    assert "a.toml: exists" in refusal("import", table, "--out", tmp_path / "a.toml")
    assert [path.name for path in tmp_path.iterdir()] == ["a.toml"]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "jounce-import-front-1.toml").write_text("mine")
    for out in [["--out", "folder/b.toml"], []]:
        car = jounce("import", table, "--tire", tire, *out)["vehicle"]
        assert (tmp_path / car["own_files"][0]).read_text() == tire.read_text()
        assert jounce("handling", car["file"])["is_stable"]
