"""Whole cars imported from other people's files, and Chrono's E90 against Chrono's own runs."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from conftest import SHARED

CARS, RUNS = SHARED / "vehicle/chrono/cars", SHARED / "vehicle/chrono/runs"
LOADS = [f"{wheel}_fz_N" for wheel in ("fl", "fr", "rl", "rr")]


@pytest.mark.parametrize(
    "name",
    [
        "geometry/carro_formula.csv",
        "geometry/optimumk_export.xlsx",
        "vehicle/chrono/cars/e90/vehicle.json",
        "vehicle/chrono/cars/e90-lumped/vehicle.json",
    ],
)
def test_an_imported_car_runs_untouched_and_marks_what_it_assumes(name, jounce, tmp_path):
    car = jounce("import", SHARED / name, "--out", tmp_path / "car.toml")["vehicle"]
    assert Path(car["file"]).read_text().count("# assumed") == len(car["assumed"]) > 0
    handling = jounce("handling", car["file"], "--out", tmp_path / "handling")
    assert 0.8 < handling["max_lateral_acceleration_g"] < 1 and 1 < handling["front_ride_frequency_hz"] < 3
    assert not jounce("drive", car["file"], "--out", tmp_path / "drive")["spun"]


def test_optimumkinematics_gives_the_balance_that_it_states(jounce, tmp_path):
    summary = jounce("import", SHARED / "geometry/optimumk_export.xlsx", "--out", tmp_path / "car.toml")
    assumed = " ".join(summary["vehicle"]["assumed"])
    assert not any(key in assumed for key in ("wheelbase", "_share", "cg_height"))
    assert any("Left Mass Distribution" in row for row in summary["unused"])


def import_e90(jounce, name, folder):
    """The car as Chrono ran it. Its files name no tire; the runs had one of 9.3 kg, with no lag and no
    rolling resistance."""
    tire = {"Type": "Tire", "Mass": 9.3, "Inertia": [0.391, 0.736, 0.391]}
    tire["TIR Specification File"] = str(SHARED / "vehicle/jounce/tire.tir")
    (folder / "tire.json").write_text(json.dumps(tire))
    car = folder / "car.toml"
    jounce("import", CARS / name / "vehicle.json", "--tire", folder / "tire.json", "--out", car)
    car.write_text(car.read_text().replace("\nunsprung", "\nrelaxation_length_mm = 0\nunsprung"))
    return car


def test_the_lumped_e90_imports_as_it_was_typed(jounce, tmp_path):
    ours = tomllib.loads(import_e90(jounce, "e90-lumped", tmp_path).read_text())
    typed = tomllib.loads((SHARED / "vehicle/jounce/vehicle.toml").read_text())
    for table, keys in [
        ("mass", ["total_kg", "front_share", "cg_height_mm", "body_inertia_kg_m2"]),
        *[
            (axle, ["unsprung_mass_kg", "wheel_inertia_kg_m2", "damping_Ns_per_m"])
            for axle in ("front", "rear")
        ],
    ]:
        for key in keys:
            assert ours[table][key] == pytest.approx(typed[table][key], rel=0.005), key


def test_the_e90_has_the_mass_and_the_balance_of_chronos_bodies(jounce, tmp_path):
    mass = tomllib.loads(import_e90(jounce, "e90", tmp_path).read_text())["mass"]
    bodies = pd.read_csv(CARS / "e90/bodies.csv")
    assert mass["total_kg"] == pytest.approx(bodies.mass_kg.sum(), rel=1e-5)
    center = np.average(bodies.x_m, weights=bodies.mass_kg)
    assert mass["front_share"] == pytest.approx(1 + center / 2.75717, abs=1e-5)


def misfits(ours, theirs, along):
    """Each column's largest difference, as a share of its range."""
    differences = {name: np.interp(theirs[along], ours[along], ours[name]) - theirs[name] for name in theirs}
    return {name: differences[name].abs().max() / np.ptp(theirs[name]) for name in theirs}


def test_the_e90_with_its_heavy_links_corners_as_in_chrono(jounce, tmp_path):
    car = import_e90(jounce, "e90", tmp_path)
    jounce("handling", car, "--out", tmp_path / "handling")
    theirs = pd.read_csv(RUNS / "e90/steady_table.csv").rename(columns={"ay_g": "lateral_acceleration_g"})
    theirs = theirs[["lateral_acceleration_g", "rack_mm", "roll_deg", "side_slip_deg", *LOADS]]
    steady = misfits(pd.read_csv(tmp_path / "handling/steady.csv"), theirs, "lateral_acceleration_g")

    jounce("drive", car, "--inputs", SHARED / "vehicle/step_steer.csv", "--out", tmp_path / "drive")
    rows = pd.read_csv(RUNS / "e90/step_steer.csv")
    theirs = rows[LOADS].assign(
        time_s=rows.t_s,
        yaw_rate_deg_per_s=np.degrees(rows.yaw_rate_radps),
        lateral_acceleration_g=rows.ay_mps2 / 9.81,
        roll_deg=np.degrees(rows.roll_rad),
    )
    step = misfits(pd.read_csv(tmp_path / "drive/time.csv"), theirs, "time_s")
    assert max(steady.values()) < 0.002 and max(step.values()) < 0.005
