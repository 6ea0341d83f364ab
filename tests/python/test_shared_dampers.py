"""Twins of other people's dampers, against the best of scikit-learn's ridge, MLP and boosting."""

import csv

import numpy as np
import pytest

from conftest import SHARED

DAMPERS = SHARED / "damper"


def cut(source, target, rows):
    header, *lines = source.read_text().splitlines()
    target.write_text("\n".join([header, *lines[rows]]))
    return target


def but(pattern, held_out):
    (test,) = DAMPERS.glob(pattern.replace("*", f"*{held_out}*"))
    return sorted(set(DAMPERS.glob(pattern)) - {test}), test


def mr_damper(folder):
    moving, source = int(21 * 3004.8), DAMPERS / "mr_damper.csv"
    border = int(0.7 * moving)
    train = cut(source, folder / "train.csv", slice(0, border, 3))
    test = cut(source, folder / "test.csv", slice(border, moving, 3))
    return [train], test, ["--time", "t", "--inputs", "D,V,Y"], "F"


def friction(_):
    inputs = "displacement_in,actuator_1_in,actuator_2_in"
    return *but("friction_*.csv", "harmonic_forward"), ["--inputs", inputs], "force_kip"


def dyno(folder):
    rows = ["file,a,b,c,d,psi"]
    for log in DAMPERS.glob("dyno_*.csv"):
        parts = log.stem.removesuffix("psi").split("_")
        rows.append(",".join([log.name, *parts[2:6], parts[-1]]))
    (folder / "settings.csv").write_text("\n".join(rows))
    options = ["--inputs", "Displacement (mm)", "--settings", folder / "settings.csv"]
    return *but("dyno_*.csv", "_s6_"), options, "Force (N)"


def silverbox(folder):
    train = cut(DAMPERS / "silverbox.csv", folder / "train.csv", slice(40650, 105712))
    test = cut(DAMPERS / "silverbox.csv", folder / "test.csv", slice(105712, 127400))
    return [train], test, ["--rate", 610.35, "--inputs", "V1"], "V2"


SETS = [(mr_damper, 82.4, 0.8), (friction, 0.539, 1), (dyno, 18.7, 1), (silverbox, 0.00141, 0.8)]


@pytest.mark.parametrize(("data", "baseline", "share"), SETS)
def test_the_default_twin_beats_the_baseline(jounce, tmp_path, data, baseline, share):
    train, test, options, output = data(tmp_path)
    jounce("twin", "fit", *train, *options, "--output", output, "--out", tmp_path / "twin")
    jounce("twin", "predict", tmp_path / "twin", test, "--out", tmp_path / "predicted.csv")
    rows = list(csv.DictReader((tmp_path / "predicted.csv").read_text().splitlines()))[50:]
    errors = np.array([float(row["predicted"]) - float(row[output]) for row in rows])
    assert np.sqrt(np.mean(errors**2)) <= share * baseline


def test_the_idle_end_of_a_log_is_not_its_test(jounce, tmp_path):
    log = DAMPERS / "mr_damper.csv"
    fit = jounce("twin", "fit", log, "--inputs", "D,V,Y", "--output", "F", "--out", tmp_path)
    assert fit["test"]["r2"] > 0.99 and fit["rate_Hz"] == pytest.approx(3004.8, rel=1e-4)


def test_a_race_cars_damper_speed_is_not_claimed_to_follow_from_the_drivers_controls(jounce, tmp_path):
    options = ["--inputs", "dash_se,te_main_APPS", "--output", "damper_vel_fl", "--out", tmp_path]
    fit = jounce("twin", "fit", DAMPERS / "car_damper_travel.csv", *options)
    assert not fit["beats_baselines"] and "does not beat" in fit["warnings"][0]
