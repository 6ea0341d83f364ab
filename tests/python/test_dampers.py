"""Passive dampers are tuned from Python, and a whole car takes a damper model."""

import shutil

import pytest

import jounce as library
from conftest import ROOT

EXAMPLES = ROOT / "examples"
RIDE = {
    "car": {
        "body_mass_kg": 400,
        "wheel_mass_kg": 50,
        "spring_rate_N_per_mm": 20,
        "damping_Ns_per_m": 4000,
        "tire_rate_N_per_mm": 180,
    },
    "road": {"speed_km_per_h": 60, "class": "B", "duration_s": 20},
}


def test_a_passive_ride_is_tuned_in_memory():
    found = library.Ride(RIDE).tune()
    comfort = found.tuned["wk_acceleration_m_per_s2"]
    assert comfort < 0.7 * found.starting["wk_acceleration_m_per_s2"] and found.q is None
    assert found.table()["tire_load_variation_pct"].is_monotonic_decreasing
    assert library.Ride(found).analyze().simulated["wk_acceleration_m_per_s2"] == pytest.approx(comfort)


def test_a_car_is_tuned_as_an_object_or_a_dictionary(tmp_path):
    car = library.Vehicle.example("formula-student")
    car["tests.road_duration_s"] = 6
    in_memory = car.tune(evaluations=60)
    saved = library.tune(car.to_dict(), evaluations=60, out=tmp_path / "tuned")
    for found in (in_memory, saved):
        rate = found.tuned["dampers"]["rear"]["low_speed_rebound_Ns_per_m"]
        assert library.Vehicle(found)["rear.damper.low_speed_rebound_Ns_per_m"] == rate
    assert saved.tuned == in_memory.tuned


def test_a_car_object_takes_a_damper_model_and_a_dyno_table():
    car = library.Vehicle(EXAMPLES / "road-car/vehicle.toml")
    car["front.damper"] = {"model": EXAMPLES / "semi-active/damper.toml", "command": 0.5}
    car.update({"rear.damper": None, "rear.damper_table": [[0.1, 250], [0.5, 700]]})
    soft = car.handling().front_damping_ratio
    car["front.damper.command"] = 1.5
    assert car.handling().front_damping_ratio > 2 * soft
    assert set(library.Vehicle(car.to_dict()).drive(test="bump").table()["fl_damper_command"]) == {1.5}


def test_a_twin_drives_a_car_as_the_damper_that_it_was_learned_from(jounce, tmp_path):
    shutil.copytree(EXAMPLES / "road-car", tmp_path, dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "semi-active/damper.toml", tmp_path)
    jounce("twin", "simulate", "road", "--out", tmp_path / "log.csv")
    columns = ["--inputs", "displacement_mm,velocity_m_per_s,current_A", "--output", "force_N"]
    jounce("twin", "fit", tmp_path / "log.csv", *columns, "--out", tmp_path / "twin")
    text = (tmp_path / "vehicle.toml").read_text()
    before, after = text[: text.index("[front.damper]")], text[text.index("[rear]") :]
    drives = []
    for model in ("damper.toml", "twin"):
        table = f"[front.damper]\nmodel = '{model}'\ncommand = 0.6\nskyhook_gain = 0.8\n"
        (tmp_path / "vehicle.toml").write_text(before + table + after)
        drives.append(
            jounce("drive", tmp_path / "vehicle.toml", "--test", "road", "--out", tmp_path / f"{model}-drive")
        )
    for figure in ("seat_vertical_rms_m_per_s2", "tire_load_variation_pct"):
        assert drives[1][figure] == pytest.approx(drives[0][figure], rel=0.03)


def test_the_report_draws_the_front_and_both_dampers(jounce, show, tmp_path):
    jounce("tune", EXAMPLES / "road-car/vehicle.toml", "--evaluations", 60, "--out", tmp_path / "tuned")
    text = show(tmp_path / "tuned").inner_text("main")
    assert all(title in text for title in ("Comfort against road holding", "Front damper", "Rear damper"))
