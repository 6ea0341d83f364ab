"""The Python package's objects, and the errors and progress that they share with its functions."""

import copy
import os
import pickle
import signal
import subprocess
import sys
import tempfile

import matplotlib
import numpy as np
import pandas as pd
import pytest

import jounce
from conftest import ROOT

matplotlib.use("agg")
EXAMPLES = ROOT / "examples"
STUDY = EXAMPLES / "double-wishbone/study.toml"
COLUMNS = {"inputs": ["velocity_m_per_s", "current_A"], "output": "force_N"}
pytestmark = pytest.mark.filterwarnings("ignore::jounce.JounceWarning")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(call, *arguments, **options):
    with pytest.raises(jounce.InputError) as caught:
        call(*arguments, **options)
    assert "--" not in str(caught.value) and f"{tempfile.gettempdir()}/jounce-" not in str(caught.value)
    return caught.value


def assert_same_tables(in_memory, written):
    assert in_memory.tables == written.tables or len(in_memory.tables) == len(written.tables) == 1
    for name in in_memory.tables:
        theirs = written.table(name if name in written.tables else None)
        pd.testing.assert_frame_equal(in_memory.table(name).astype(theirs.dtypes), theirs)


def test_the_example_writes_nothing(tmp_path):
    # Root may write anywhere, so the folder's time of change shows any file that came and went.
    tmp_path.chmod(0o555)
    before = tmp_path.stat().st_mtime_ns
    environment = os.environ | dict.fromkeys(["TMPDIR", "TEMP", "TMP", "HOME"], str(tmp_path))
    command = [sys.executable, "-B", EXAMPLES / "in_memory.py"]
    printed = subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout
    assert (list(tmp_path.iterdir()), tmp_path.stat().st_mtime_ns) == ([], before)
    met, _, start, best = printed.splitlines()
    toe = [[abs(float(word[:-1])) for word in line.split() if word.endswith("°")] for line in (start, best)]
    assert met == "1 of 1 bands met" and min(toe[0]) > 0.1 >= max(toe[1])


def test_each_way_of_making_a_suspension_gives_the_commands_curves():
    file = EXAMPLES / "double-wishbone/suspension.toml"
    car, written = jounce.Suspension(file), jounce.analyze(file)
    others = [
        jounce.Suspension.example("double-wishbone"),
        jounce.Suspension.from_toml(car.to_toml()),
        jounce.Suspension(car.to_dict()),
        pickle.loads(pickle.dumps(car)),
        copy.copy(car),
    ]
    assert car.to_toml() == file.read_text()
    for other in others:
        assert other.analyze().gradients == written.gradients
    assert_same_tables(car.analyze(), written)


def test_a_change_is_checked_and_a_refused_one_leaves_no_trace():
    car = jounce.Suspension.example("double-wishbone")
    before, twin = car.to_toml(), copy.deepcopy(car)
    assert refusal(car.__setitem__, "spring.rate_N_per_mm", -1).key == "spring.rate_N_per_mm"
    assert refusal(car.points.__setitem__, "lca_outer", [1, np.nan, 3]).key == "points.lca_outer"
    assert "`lca_outer`" in str(refusal(car.points.__setitem__, "lca_outter", [1, 2, 3]))
    assert refusal(car.points.__setitem__, "tierod_inner", car.points["tierod_outer"]).part == "tierod"
    assert car.to_toml() == before

    car.points["lca_outer"] = np.array(car.points["lca_outer"]) + np.array([0, 0, 5])
    car["spring"]["rate_N_per_mm"] *= 2
    assert car.to_toml() == before.replace("[267, 750, 130]", "[267, 750, 135.0]").replace(
        "rate_N_per_mm = 100", "rate_N_per_mm = 200"
    )
    assert twin.to_toml() == before
    with pytest.raises(KeyError, match="rate_N_per_mm"):
        car["spring.rate"]


def test_what_is_handed_out_cannot_be_changed_in_vain():
    study = jounce.Study(STUDY)
    for value in [
        study.suspension.points["lca_outer"],
        study.lower,
        study.variables,
        study["targets.parallel_travel.toe_deg.at"],
    ]:
        with pytest.raises((TypeError, ValueError)):
            value[0] = 1
    with pytest.raises(AttributeError):
        study.suspension.spring = {}


def test_a_change_through_a_studys_suspension_reaches_the_study(tmp_path):
    folder = jounce.new("double-wishbone").out
    study = jounce.Study(folder / "study.toml")
    (folder / "suspension.toml").unlink()
    car, column = study.suspension, study.variables.index("points.tierod_outer.z")
    car.points["tierod_outer"] = (417, 750, 335)
    study["variables"]["spring.rate_N_per_mm"] = {"min": 80, "max": 120}
    car["spring.rate_N_per_mm"] = 90
    for same in [study, pickle.loads(pickle.dumps(study)), jounce.Study(study.to_dict())]:
        assert same.start[[column, -1]].tolist() == [335, 90]
    assert jounce.sample(study, count=50).table()["points.tierod_outer.z"].mean() == pytest.approx(335, abs=1)

    # The study needs this bushing, though the suspension does not.
    refusal(car.__delitem__, "bushings.lca_front")
    assert "bushings.lca_front" in car
    study.suspension = EXAMPLES / "double-wishbone/suspension.toml"
    car.points["tierod_outer"] = (417, 750, 340)
    assert study.start[column] == study.suspension.points["tierod_outer"][2] == 330


def test_a_rigs_dataframe_is_correlated_as_its_file_is_and_the_fit_can_be_overlaid():
    study = jounce.Study.example("kc-rig")
    study["measured.longitudinal_force.table"] = pd.read_csv(EXAMPLES / "kc-rig/braking.csv")
    found, written = study.correlate(), jounce.correlate(EXAMPLES / "kc-rig/study.toml")
    assert_same_tables(found, written)
    changed = jounce.overlay([study.suspension, found, written]).summary["values"]
    before, in_memory, on_disk = changed["bushings.lca_front.scale"]
    assert before == [1, 1, 1] and in_memory == on_disk == pytest.approx([0.7, 1, 1], rel=0.02)


def test_design_loads_in_memory_are_those_that_are_written():
    car = jounce.Suspension.example("push-rod")
    car["loads.bump"] = {"vertical_g": 3, "travel_mm": 30}
    found = car.design_loads()
    assert_same_tables(found, jounce.loads(car))
    assert found.table("cases").vertical_force_N[0] == pytest.approx(3 * found.corner_weight_N)


def test_a_studys_methods_give_what_its_functions_write(tmp_path):
    study = jounce.Study(STUDY)
    found = study.optimize(seed=1)
    calls = {"sample": {"count": 20}, "sensitivity": {}, "tolerance": {"design": found, "builds": 200}}
    calls["compare"] = {"methods": ["fit"], "seeds": 1, "evaluations": 99}
    results = {name: getattr(study, name)(**options) for name, options in calls.items()}
    for result in [found, *results.values()]:
        assert result.plot().axes and "saved" not in repr(result)
    matplotlib.pyplot.close("all")
    curves = found.curves()
    assert curves.best.between(curves.lower, curves.upper).all() and "srcdoc" in found._repr_html_()
    np.testing.assert_array_equal(curves.start, study.curves().value)
    assert list(tmp_path.iterdir()) == [] and found.surrogate is None

    for name, options in calls.items():
        assert_same_tables(results[name], getattr(jounce, name)(STUDY, **options))
    written = jounce.optimize(STUDY, seed=1)
    found.save("run")
    for file in ["best.toml", "designs.csv", "summary.json"]:
        assert (tmp_path / "run" / file).read_text() == (written.out / file).read_text()
    assert "run" in str(refusal(found.save, "run"))


def test_a_function_is_the_model_of_a_study_in_memory():
    study = jounce.Study({"simulator": {}, "objectives": ["f"], "variables": {"x": {"min": -1, "max": 1}}})
    table = study.sample(count=9, model=lambda design: {"f": design["x"] ** 2}).table()
    np.testing.assert_allclose(table.f, table.x**2)


def test_a_ride_is_changed_tuned_and_driven(tmp_path):
    ride = jounce.Ride.example("quarter-car")
    ride["road.duration_s"] = 5
    tuning = ride.tune()
    assert list(jounce.Ride(tuning)["controller.lqr.q"]) == tuning.q and tuning.laws is None
    profile = pd.DataFrame({"distance_m": np.arange(2000) / 20})
    profile["height_m"] = 0.01 * np.sin(profile.distance_m)
    ride["road"] = {"speed_km_per_h": 36, "profile": profile}
    ride = jounce.Ride(pickle.loads(pickle.dumps(ride)).to_dict())
    driven = ride.analyze()
    assert np.ptp(driven.table().road_m) == pytest.approx(0.02, rel=0.05) and driven.plot().axes
    assert list(tmp_path.iterdir()) == []
    assert_same_tables(driven, jounce.ride(ride))


def test_a_twin_is_fitted_used_and_put_in_a_car_in_memory(tmp_path):
    log = jounce.ValveDamper.example("semi-active").simulate("road", duration=8).table()
    twin = jounce.Twin.fit(log, kind="hysteresis", **COLUMNS)
    predicted = pickle.loads(pickle.dumps(twin)).predict(log).table().predicted
    assert np.corrcoef(predicted, log.force_N)[0, 1] > 0.9 and "srcdoc" in twin._repr_html_()
    assert not twin.monitor(log, healthy=log).alarm
    ride = jounce.Ride.example("semi-active")
    ride["damper"] = {**ride["damper"], "command": 0.5}
    ride.update({"damper.model": twin, "road.duration_s": 2})
    assert ride.analyze().table().damper_force_N.std() > 0 and list(tmp_path.iterdir()) == []
    for model in [twin, twin.save("a"), jounce.Twin(twin.to_dict()).save("b"), jounce.Twin("a")]:
        np.testing.assert_allclose(jounce.twin.predict(model, log).table().predicted, predicted)
    assert jounce.export(twin, format="c").inputs == COLUMNS["inputs"]


def test_a_force_controller_and_an_advisor_agree_with_their_functions():
    controller = jounce.ForceController.train()
    assert controller.test().scenarios == jounce.force.test(controller).scenarios
    history = pd.DataFrame({"feed": np.linspace(0, 1, 60)}).assign(size=lambda rows: 3 * rows.feed)
    keys = {"controllable": ["feed"], "objectives": {"size": {"target": 1}}, "agent": {"updates": 20}}
    advisor = jounce.Process({"data": history, **keys}).train()
    rows = history.assign(tag="2.50", ok=True)
    advice = advisor.advise(rows)
    assert advice.table().feed.to_numpy() == pytest.approx(1 / 3, abs=0.02)
    assert set(advice.table().tag) == {"2.50"} and advice.table().ok.dtype == bool
    assert advice.changed == jounce.process.advise(advisor, rows).changed


def test_errors_name_the_argument_and_the_place(tmp_path):
    log = jounce.twin.simulate("road", duration=1).table()
    for argument, error in [
        ("evaluations", refusal(jounce.optimize, STUDY, evaluations=0)),
        ("method", refusal(jounce.optimize, STUDY, method="fitt")),
        ("methd", refusal(jounce.optimize, STUDY, methd="fit")),
        ("seed", refusal(jounce.optimize, STUDY, seed=-1)),
        ("threads", refusal(jounce.optimize, STUDY, threads=0)),
        ("resume", refusal(jounce.optimize, STUDY, resume=True)),
        ("out", refusal(jounce.Study(STUDY).optimize, out="run")),
        ("study", refusal(jounce.optimize, 3)),
        ("suspension", refusal(jounce.Suspension, STUDY.read_text())),
        ("class_", refusal(jounce.generate_road, class_="Z")),
        ("bump", refusal(jounce.generate_road, bump="high")),
        ("rate", refusal(jounce.twin.fit, log, rate="fast", **COLUMNS)),
        ("tables", refusal(jounce.twin.fit, log, inputs=["speed"], output="force_N")),
    ]:
        assert (error.argument, error.file) == (argument, None) and str(error).startswith(f"`{argument}")

    study = jounce.Study(STUDY).to_dict()
    study["suspension"]["spring"]["rate_N_per_mm"] = "stiff"
    error = pickle.loads(pickle.dumps(refusal(jounce.optimize, study)))
    assert (error.argument, error.file, error.key, error.line) == (
        "study",
        None,
        "spring.rate_N_per_mm",
        None,
    )
    assert str(error).startswith("`study.suspension`: spring.rate_N_per_mm: ")
    (tmp_path / "car.toml").write_text("\nlayout = 3\n")
    error = refusal(jounce.analyze, "car.toml")
    assert (error.argument, error.file.name, error.key, error.line) == ("suspension", "car.toml", "layout", 2)
    assert refusal(jounce.Suspension.from_toml, "\nlayout = 3\n").line == 2
    assert "`rate`" in str(refusal(jounce.twin.fit, log.drop(columns="time_s"), **COLUMNS))


def test_a_file_is_not_mistaken_for_its_namesake_in_memory(tmp_path):
    car = jounce.Suspension.example("double-wishbone")
    car.points["tierod_outer"] = (417, 750, 335)
    (tmp_path / "suspension.toml").write_text(car.to_toml())
    study = jounce.Study.example("double-wishbone")
    designs = ["suspension.toml", car, None]
    on_disk, given, own = (study.sensitivity(design=design).table("rates") for design in designs)
    assert on_disk.equals(given) and not on_disk.equals(own)


def test_progress_is_told_and_ctrl_c_keeps_what_was_found():
    told = []

    def progress(share, text):
        told.append((share, text))
        if share > 0 and "best so far" in text:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt) as caught:
        jounce.Study(STUDY).optimize(method="spheres", evaluations=20_000_000, progress=progress)
    assert 0 < told[-1][0] < 1 and "of 20000000 designs" in told[-1][1]
    assert caught.value.result.stopped and not caught.value.result.table().empty


def test_a_notebook_gets_a_bar_for_a_long_job_only(monkeypatch, capsys):
    study = jounce.Study(STUDY)
    monkeypatch.setattr("jounce._progress.in_notebook", lambda: True)
    for quiet, has_bar in [(1e9, False), (0, True)]:
        monkeypatch.setattr("jounce._progress.QUIET", quiet)
        study.sample(count=100)
        assert ("sample: " in capsys.readouterr().err) == has_bar
