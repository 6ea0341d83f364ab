"""The whole car against Exudyn's, from Python, and in the browser."""

import shutil
import sys

import numpy as np
import pandas as pd

import jounce as library
from conftest import ROOT

sys.path.insert(0, str(ROOT / "tools"))
import exudyn_car

EXAMPLES = ROOT / "examples"


def assert_agrees_with_exudyn(path, rack_mm):
    """A step steer to about half a g, within 3% of each signal's range."""
    inputs = pd.DataFrame({"time_s": [0, 0.2, 0.4, 1.6], "rack_mm": [0, 0, rack_mm, rack_mm]})
    rows, _ = exudyn_car.Car(path, 100).drive(inputs.time_s.to_numpy(), inputs.rack_mm.to_numpy())
    theirs = pd.DataFrame(rows, columns=exudyn_car.COLUMNS).drop(columns=["time_s", "pitch_deg"])
    ours = library.Vehicle(path).drive(inputs=inputs, speed=100).table()
    assert theirs.lateral_acceleration_g.abs().max() > 0.3
    misfits = {name: (ours[name] - values).abs().max() / np.ptp(values) for name, values in theirs.items()}
    assert max(misfits.values()) < 0.03, misfits


def test_an_optimized_car_on_bushings_meets_its_targets_and_agrees_with_exudyn(jounce, tmp_path):
    summary = jounce("optimize", EXAMPLES / "road-car/study.toml", "--out", tmp_path)
    assert summary["targets_met"] == summary["targets"] == 8
    best = library.Vehicle(tmp_path).handling()
    assert 0.8 < best.understeer_deg_per_g < 1.1 and 3.8 < best.roll_gradient_deg_per_g < 4.2
    assert_agrees_with_exudyn(tmp_path / "best/vehicle.toml", 4.5)


def test_a_car_on_a_live_axle_agrees_with_exudyn(tmp_path):
    shutil.copytree(EXAMPLES / "road-car", tmp_path, dirs_exist_ok=True)
    axle = library.Suspension(EXAMPLES / "solid-axle/suspension.toml")
    axle.update({"spring.preload_N": None, "spring.corner_weight_N": 2750})
    (tmp_path / "rear.toml").write_text(axle.to_toml())
    text = (tmp_path / "vehicle.toml").read_text()
    (tmp_path / "vehicle.toml").write_text(text.replace("drive_share = 1", "drive_share = 0"))
    assert_agrees_with_exudyn(tmp_path / "vehicle.toml", 4.5)


def test_a_change_to_an_axle_is_a_change_to_the_car():
    car = library.Vehicle.example("formula-student")
    before = car.handling()
    car.front["anti_roll_bar.rate_Nm_per_deg"] *= 3
    car["rear.tire.friction"] = 1.2
    after = car.handling()
    assert after.roll_gradient_deg_per_g < before.roll_gradient_deg_per_g
    assert after.max_traction_g < 0.9 * before.max_traction_g


def test_a_study_of_a_car_gives_a_car_in_memory():
    found = library.Study.example("formula-student").optimize()
    assert found.targets_met == found.targets
    assert 0.6 < library.Vehicle(found).handling().roll_gradient_deg_per_g < 0.8


def test_the_reports_draw_and_the_replay_moves(jounce, show, tmp_path):
    car = EXAMPLES / "road-car"
    jounce("tire", car / "tire.tir", "--out", tmp_path / "tire")
    jounce("handling", car / "vehicle.toml", "--out", tmp_path / "handling")
    jounce("drive", car / "vehicle.toml", "--out", tmp_path / "drive")
    assert show(tmp_path / "tire").locator(".plot svg.main-svg").count() >= 6
    assert "Roll steer" in show(tmp_path / "handling").inner_text("main")
    page = show(tmp_path / "drive")
    still = page.inner_html(".replay svg")
    page.click(".replay button")
    page.wait_for_selector(".replay output:text('4.00 s')")
    assert page.inner_html(".replay svg") != still and "NaN" not in page.inner_html(".replay svg")
