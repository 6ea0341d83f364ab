"""The design to build, on a student team's race car and on the MacPherson example."""

import csv
import re
import shutil

import pytest

from conftest import ROOT, SHARED

RACE_CAR = SHARED.parent / "cases/results/race-car"


@pytest.mark.parametrize(
    ("study", "tolerance"),
    [(RACE_CAR / "fs-study.toml", 0.5), (ROOT / "examples/macpherson/study.toml", 0.5)],
    ids=["race car", "MacPherson"],
)
def test_nine_builds_in_ten_of_the_best_design_pass(jounce, tmp_path, study, tolerance):
    """That is nine tenths of the highest yield, whatever that is."""
    shutil.copytree(study.parent, tmp_path, dirs_exist_ok=True)
    text = re.sub(r"(?s)\[tolerances\].*", "", study.read_text())
    study = tmp_path / "changed.toml"
    study.write_text(f'{text}\n[tolerances]\ndistribution = "normal"\npoints = {tolerance}\n')
    found = jounce("optimize", study, "--out", tmp_path / "run")
    assert found["targets_met"] == found["targets"] and found["feasible"]
    design = tmp_path / "run/best.toml"
    built = jounce("tolerance", study, "--design", design, "--builds", 2000, "--out", tmp_path / "built")
    assert built["yield"]["interval"][0] > 0.9


def test_ackermann_on_center_is_its_limit(run):
    table = run("analyze", RACE_CAR / "fs-least-moved.toml") / "more/steering.csv"
    rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))
    assert float(rows[len(rows) // 2]["ackermann_pct"]) == pytest.approx(39.5, abs=0.05)
