"""A student team's race car, whose points are not in the repository."""

import csv

import pytest

from conftest import SHARED

RACE_CAR = SHARED.parent / "cases/results/race-car"


def test_the_pulled_wheel_and_the_coil_in_tension_are_named(jounce, tmp_path):
    summary = jounce("analyze", RACE_CAR / "fs-front.toml", "--out", tmp_path)
    wheel, coil = summary["findings"]
    assert (wheel["fault"], coil["fault"]) == ("wheel_pulled_down", "coil_in_tension")
    assert (
        -347 in [round(force) for force in wheel["elsewhere"].values()] and "-347 N" in summary["warnings"][0]
    )
    for finding, folder, column in [(wheel, "", "vertical_force_N"), (coil, "loads", "spring_force_N")]:
        tables = [path.read_text(encoding="utf-8-sig") for path in (tmp_path / folder).glob("*.csv")]
        forces = [float(row[column]) for text in tables for row in csv.DictReader(text.splitlines())]
        assert finding["value"] == pytest.approx(min(forces))
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "pulls the wheel down" in report and "coil spring is in tension" in report
