"""Tires against MFeval, and a whole car against Project Chrono."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest

import jounce as library
from conftest import SHARED

TIRES, CAR = SHARED / "tires", SHARED / "vehicle/jounce/vehicle.toml"
RUNS = SHARED / "vehicle/chrono/runs/e90-lumped"
LOADS = [f"{wheel}_fz_N" for wheel in ("fl", "fr", "rl", "rr")]
CHANGES = {
    "pressure": {"INFLPRES": 220000},
    "scaled": {"LFZO": 0.9, "LMUX": 0.7, "LMUY": 0.7, "LKX": 1.1, "LKY": 1.2, "LKYC": 0.8, "LTR": 0.9},
}


@pytest.mark.parametrize("grid", sorted(path.name for path in (TIRES / "grids").glob("*.csv")))
def test_a_tire_matches_mfeval_on_every_unlimited_row(jounce, grid, tmp_path):
    name, *variant = grid.split(".")[:-2]
    text = (TIRES / f"{name}.tir").read_text(errors="replace")
    for key, value in (CHANGES[variant[0]] if variant else {}).items():
        text = re.sub(rf"(?m)^{key}\s*=\s*\S+", f"{key} = {value}", text)
    (tmp_path / "tire.tir").write_text(text)
    jounce("tire", tmp_path / "tire.tir", "--at", TIRES / "grids" / grid, "--out", tmp_path / "forces.csv")
    rows = pd.read_csv(tmp_path / "forces.csv").query("limited == 0")
    for column in ("fx_N", "fy_N", "mx_Nm", "mz_Nm", "my_Nm"):
        theirs = rows[f"{column}_previous"]
        assert (rows[column] - theirs).abs().max() <= 2e-4 * np.ptp(theirs) + 1e-6, column


def forces(jounce, tire, folder, **columns):
    pd.DataFrame({"gamma_rad": 0, **columns}).to_csv(folder / "at.csv", index=False)
    summary = jounce("tire", TIRES / tire, "--at", folder / "at.csv", "--out", folder / "forces.csv")
    return pd.read_csv(folder / "forces.csv"), " ".join(summary["warnings"])


def test_a_tire_with_no_combined_slip_data_stays_within_its_friction(jounce, tmp_path):
    at = {"fz_N": 4000, "kappa": [0.15, 0, 0.15, -1], "alpha_rad": [0, -0.15, -0.15, -0.05]}
    rows, warnings = forces(jounce, "Sedan_Pac02Tire.tir", tmp_path, **at)
    assert "no combined-slip data" in warnings
    assert np.hypot(rows.fx_N[2] / rows.fx_N[0], rows.fy_N[2] / rows.fy_N[1]) < 1.05
    assert abs(rows.fy_N[3]) < 0.1 * abs(rows.fx_N[3]), "a locked wheel hardly steers"


def test_a_tire_that_was_measured_in_braking_alone_has_traction(jounce, tmp_path):
    at = {"fz_N": 20000, "kappa": [0.1, -0.1], "alpha_rad": 0}
    rows, _ = forces(jounce, "335_65R22_5_G275MSA_60psi.tir", tmp_path, **at)
    assert rows.fx_N[0] == pytest.approx(-rows.fx_N[1]) and rows.fx_N[0] > 10000


def test_a_fit_whose_slip_stiffness_turns_negative_still_pulls_the_right_way(jounce, tmp_path):
    rows, warnings = forces(jounce, "FSAE_Defaults.tir", tmp_path, fz_N=[1900, 5000], kappa=0.05, alpha_rad=0)
    assert (rows.fx_N > 0).all() and "slip stiffness" in warnings and "past its fitted range" in warnings


def misfit(ours, theirs, along):
    """Each column's largest difference, as a share of its range."""
    columns = theirs.columns.drop(along)
    errors = {name: np.interp(theirs[along], ours[along], ours[name]) - theirs[name] for name in columns}
    return {name: errors[name].abs().max() / np.ptp(theirs[name]) for name in columns}


def chrono(run):
    rows = pd.read_csv(RUNS / f"{run}.csv")
    return rows[LOADS].assign(
        time_s=rows.t_s,
        yaw_rate_deg_per_s=np.degrees(rows.yaw_rate_radps),
        lateral_acceleration_g=rows.ay_mps2 / 9.81,
        roll_deg=np.degrees(rows.roll_rad),
        pitch_deg=np.degrees(rows.pitch_rad),
    )


def test_steady_cornering_matches_chrono():
    theirs = pd.read_csv(RUNS / "steady_table.csv").rename(columns={"ay_g": "lateral_acceleration_g"})
    theirs = theirs[["lateral_acceleration_g", "rack_mm", "roll_deg", "side_slip_deg", *LOADS]]
    result = library.Vehicle(CAR).handling(speed=80)
    assert max(misfit(result.table("steady"), theirs, "lateral_acceleration_g").values()) < 0.005
    assert result.understeer_deg_per_g == pytest.approx(0.19, abs=0.01)
    assert result.front_load_transfer_share == pytest.approx(0.507, abs=0.002)


@pytest.mark.parametrize(("run", "relaxation"), [("step_steer", 0), ("step_steer_relaxed", 500)])
def test_a_step_steer_matches_chrono(run, relaxation):
    car = library.Vehicle(CAR)
    car.update({"front.relaxation_length_mm": relaxation, "rear.relaxation_length_mm": relaxation})
    ours = car.drive(inputs=SHARED / "vehicle/step_steer.csv").table()
    assert max(misfit(ours, chrono(run), "time_s").values()) < 0.02


def test_braking_matches_chrono():
    inputs = pd.DataFrame({"time_s": [0, 0.5, 0.7, 2.5], "brake_Nm": [0, 0, 3000, 3000]})
    ours = library.Vehicle(CAR).drive(inputs=inputs).table()
    assert max(misfit(ours, chrono("braking")[["time_s", "pitch_deg", *LOADS]], "time_s").values()) < 0.02


def test_a_bump_under_one_track_matches_chrono():
    ours = library.Vehicle(CAR).drive(test="bump-left").table()
    assert max(misfit(ours, chrono("bump_left"), "time_s").values()) < 0.05


def test_a_car_that_cannot_stand_is_refused_with_the_cause(tmp_path):
    shutil.copytree(CAR.parent, tmp_path / "car", copy_function=shutil.copyfile)
    car = library.Vehicle(tmp_path / "car/vehicle.toml")
    car.rear["spring.preload_N"] = 1500
    with pytest.raises(library.InputError, match="cannot stand"):
        car.handling()
