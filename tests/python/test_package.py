"""The Python package, as a script uses it."""

import copy
import inspect
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import matplotlib
import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from scipy.optimize import least_squares

import jounce
import jounce.gym
from conftest import JOUNCE, ROOT

EXAMPLES = ROOT / "examples"
STUDY = EXAMPLES / "double-wishbone/study.toml"
pytestmark = pytest.mark.filterwarnings("ignore::jounce.JounceWarning")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def loaded(name):
    return tomllib.loads((EXAMPLES / name).read_text())


def test_every_job_has_its_commands_options_and_its_summarys_keys():
    log = jounce.twin.simulate("road", duration=8).table()
    columns = {"inputs": ["velocity_m_per_s", "current_A"], "output": "force_N"}
    twin, force = jounce.twin.fit(log, kind=["hysteresis"], **columns), jounce.force.train()
    history = pd.DataFrame({"feed": np.linspace(0, 1, 60)}).assign(size=lambda rows: 3 * rows.feed)
    process = jounce.process.train(
        {"data": history, "controllable": ["feed"], "objectives": {"size": {"target": 1}}}
    )
    run, road = jounce.optimize(STUDY, method="morl-db", evaluations=300), jounce.generate_road(class_="C")
    jobs = {
        "new": (jounce.new, jounce.new("quarter-car")),
        "analyze": (jounce.analyze, jounce.analyze(loaded("double-wishbone/suspension.toml"))),
        "loads": (jounce.loads, jounce.loads(loaded("push-rod/suspension.toml") | {"loads": {"rest": {}}})),
        "tire": (jounce.tire, jounce.tire(EXAMPLES / "road-car/tire.tir")),
        "handling": (jounce.handling, jounce.handling(EXAMPLES / "road-car/vehicle.toml")),
        "drive": (jounce.drive, jounce.drive(EXAMPLES / "road-car/vehicle.toml", test="bump")),
        "overlay": (jounce.overlay, jounce.overlay([EXAMPLES / "macpherson/suspension.toml", run])),
        "correlate": (jounce.correlate, jounce.correlate(EXAMPLES / "kc-rig/study.toml")),
        "optimize": (jounce.optimize, run),
        "infer": (jounce.infer, jounce.infer(run, count=5)),
        "compare": (
            jounce.compare,
            jounce.compare(STUDY, methods=["fit", "spheres"], seeds=1, evaluations=99),
        ),
        "sample": (jounce.sample, jounce.sample(STUDY, count=5)),
        "sensitivity": (jounce.sensitivity, jounce.sensitivity(STUDY)),
        "tolerance": (jounce.tolerance, jounce.tolerance(STUDY, builds=50)),
        "rank": (jounce.rank, jounce.rank([{"a": 1, "b": 2}, {"a": 2, "b": 3}], maximize=["b"])),
        "import": (jounce.import_, jounce.import_(EXAMPLES / "spreadsheet/hard-points.csv")),
        "export": (jounce.export, jounce.export(twin, format="c")),
        "ride": (
            jounce.ride,
            jounce.ride(
                loaded("quarter-car/ride.toml") | {"road": {"speed_km_per_h": 60, "profile": road.table()}}
            ),
        ),
        "road": (jounce.road, jounce.road(road.table())),
        "tune": (jounce.tune, jounce.tune(EXAMPLES / "quarter-car/ride.toml")),
        "twin simulate": (jounce.twin.simulate, jounce.twin.simulate("road", duration=1, class_="B")),
        "twin fit": (jounce.twin.fit, twin),
        "twin predict": (jounce.twin.predict, jounce.twin.predict(twin, log)),
        "twin monitor": (jounce.twin.monitor, jounce.twin.monitor(twin, log, healthy=log)),
        "twin ablate": (jounce.twin.ablate, jounce.twin.ablate(log, index=100, **columns)),
        "force train": (jounce.force.train, force),
        "force test": (jounce.force.test, jounce.force.test(force)),
        "process train": (jounce.process.train, process),
        "process advise": (
            jounce.process.advise,
            jounce.process.advise(process, history, priority={"size": 0.5}),
        ),
    }
    for command, (function, result) in jobs.items():
        attributes = {key: getattr(result, "yield_" if key == "yield" else key) for key in result.summary}
        assert attributes == result.summary | {"out": result.out} and result.out.exists(), command
        assert pickle.loads(pickle.dumps(result)).summary == result.summary
        assert type(result).__name__ in function.__annotations__["return"] and function.__doc__
        text = subprocess.run([JOUNCE, *command.split(), "--help"], capture_output=True, text=True).stdout
        options = set(re.findall(r"^ +--([\w-]+)", text, re.MULTILINE)) - {
            "out",
            "seed",
            "threads",
            "json",
            "quiet",
            "resume",
        }
        functions = [function, jounce.generate_road] if command == "road" else [function]
        named = {
            name.rstrip("_").replace("_", "-")
            for own in functions
            for name in inspect.signature(own).parameters
        }
        assert options <= named, command
    assert jobs["process advise"][1].table().feed.to_numpy() == pytest.approx(1 / 3, abs=0.02)
    assert jobs["rank"][1].table().k.tolist() == [0, 0]


def test_the_main_job_gives_what_the_command_does():
    study = loaded("double-wishbone/study.toml") | {"suspension": loaded("double-wishbone/suspension.toml")}
    result = jounce.optimize(study)
    subprocess.run([sys.executable, "-m", "jounce", "optimize", STUDY, "--out", "command"], check=True)
    assert result.targets_met == 14 and result.choices.best.targets_met == 14
    assert result.table("designs").equals(
        pd.read_csv("command/designs.csv", keep_default_na=False, na_values=[""])
    )
    assert "srcdoc" in result._repr_html_() and "14 of 14" in repr(result)


def test_each_kind_of_trouble_has_its_own_exception():
    with pytest.raises(jounce.InputError, match="did you mean `fit`"):
        jounce.optimize(STUDY, method="fitt")
    with pytest.raises(jounce.InputError, match="body_mass_kg"):
        jounce.ride({"car": {}, "road": {}})
    with pytest.raises(jounce.IncompleteError, match="lock") as caught:
        jounce.analyze(ROOT / "crates/suspension/tests/reference/locks-in-rebound.toml")
    assert caught.value.result.table("parallel_travel").toe_deg.notna().any()
    with pytest.warns(jounce.JounceWarning, match="k_previous"):
        jounce.rank({"a": [1, 2], "k": [0, -1]})


def test_other_threads_run_and_ctrl_c_keeps_what_was_found():
    def interrupt():
        while not os.path.exists("run/run.json"):
            time.sleep(0.01)
        time.sleep(0.3)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        jounce.optimize(STUDY, method="kemoga", evaluations=20_000_000, out="run")
    assert os.path.exists("run/best.toml")


def test_arrays_agree_with_sample_and_survive_pickling():
    study, table = pickle.loads(pickle.dumps(jounce.Study(STUDY))), jounce.sample(STUDY, count=100).table()
    designs = table[study.variables].to_numpy()
    np.testing.assert_allclose(study(designs), table[study.objectives], rtol=1e-9)
    np.testing.assert_array_equal(study(designs[3]), study.evaluate(designs).objectives[3])
    assert study(np.empty((0, len(study.variables)))).shape == (0, 14)
    assert np.isnan(study(np.full_like(study.start, np.nan))).all()
    with pytest.raises(jounce.InputError, match="values for each design"):
        study([[1.0, 2.0]])
    curves = jounce.analyze(tomllib.loads(study.suspension_text(designs[0]))).table("parallel_travel")
    np.testing.assert_allclose(
        study.evaluate(designs[0]).curves["parallel_travel.toe_deg"], curves.toe_deg, atol=1e-5
    )


def test_pymoo_and_scipy_drive_a_study():
    study = jounce.Study(STUDY)

    class Suspension(Problem):
        def _evaluate(self, designs, out):
            out["F"] = np.nan_to_num(study(designs), nan=10)

    problem = Suspension(len(study.variables), len(study.objectives), xl=study.lower, xu=study.upper)
    assert minimize(problem, NSGA2(), ("n_gen", 5), seed=1).F.shape[1] == 14
    found = least_squares(
        study,
        study.start,
        bounds=(study.lower, study.upper),
        diff_step=1e-4,
        x_scale=study.upper - study.lower,
        max_nfev=40,
    )
    assert study(found.x).mean() < 0.5 * study(study.start).mean()


def test_k_levels_follow_their_definition():
    rows = np.random.default_rng(1).integers(0, 6, (200, 5))
    rivals = [rows[(rows < row).any(axis=1)] for row in rows]
    expected = [
        (row < others).sum(axis=1).min(initial=5) - 1 for row, others in zip(rows, rivals, strict=True)
    ]
    assert jounce.k_levels(np.asfortranarray(rows)).tolist() == expected
    assert len(jounce.k_levels(np.empty((0, 3)))) == 0


@pytest.mark.parametrize("method", ["fit", "kemoga", "morl-db", "spheres"])
def test_each_method_optimizes_a_python_function(method):
    def bowl(design):
        if design["x"] < -1.5:
            raise ArithmeticError("too far left")
        return {"depth": np.float32((design["x"] - 0.5) ** 2 + design["y"] ** 2), "y": design["y"]}

    variables = {name: {"min": -2, "max": 2, "start": 1.5} for name in "xy"}
    study = {"variables": variables, "objectives": ["depth"], "constraints": {"y": {"min": 1}}}
    result = jounce.optimize(study, model=bowl, method=method, evaluations=3000)
    assert result.lowest_mean_objective == pytest.approx(1, abs=0.1)
    with pytest.raises(jounce.NoResultError, match="KeyError: 'z'"):
        jounce.optimize(study, model=lambda design: design["z"], method=method, evaluations=100)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("Ride", {"ride": EXAMPLES / "quarter-car/ride.toml"}),
        ("Ride", {"ride": EXAMPLES / "semi-active/ride.toml"}),
        ("Force", {}),
    ],
)
@pytest.mark.filterwarnings("error")
def test_the_environments_pass_gymnasiums_checker(name, arguments):
    check_env(gymnasium.make(f"jounce/{name}-v0", **arguments).unwrapped)


def test_skyhook_rides_better_than_nothing_in_the_environment():
    ride = loaded("quarter-car/ride.toml")
    ride["road"]["duration_s"] = 10

    def reward(damping):
        environment, rewards, has_ended = jounce.gym.RideEnv(ride), [], False
        observation, _ = environment.reset(seed=1)
        while not has_ended:
            action = np.array([damping * observation[2] / environment.limits[0, 1]])
            observation, earned, _, has_ended, _ = environment.step(action)
            rewards.append(earned)
        assert len(rewards) == pytest.approx(10_000, abs=1)
        return np.mean(rewards)

    assert reward(2000) > reward(0) > reward(-600)


def test_the_manuals_examples_run(capsys):
    names, manual = {}, (ROOT / "docs/python.md").read_text()
    matplotlib.use("agg")
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    printed = capsys.readouterr().out.splitlines()
    for shown in re.findall(r"```text\n(.*?)```", manual, re.DOTALL):
        assert set(shown.splitlines()) <= set(printed)
    assert names["best"].mass == pytest.approx(4 * 8000**0.5, rel=0.02)


def test_a_dataframes_labels_are_neither_data_nor_lost():
    rows = [[3.0, 1.0], [1.0, 3.0], [4.0, 4.0]]
    numbered = pd.Index([2, 1, 0], name="number")
    frames = [
        pd.DataFrame(rows, columns=[1, 0]),
        pd.DataFrame(rows, columns=["a", "b"], index=numbered),
        pd.DataFrame(rows, columns=pd.MultiIndex.from_tuples([("a", "mean"), ("b", "mean")])),
        pd.DataFrame(rows, index=pd.MultiIndex.from_tuples([(2, "x"), (1, "x"), (0, "x")])),
        pd.DataFrame(rows, columns=["-x", "=1+1"], index=["007", "#2", "@a"]),
    ]
    tables = [jounce.rank(frame).table() for frame in frames]
    assert [list(table["k"]) for table in tables] == 5 * [[0, 0, -1]]
    assert list(tables[1]["number"]) == [2, 1, 0]
    assert list(tables[4]) == ["index", "-x", "=1+1", "k"]
    assert list(tables[4]["index"]) == ["007", "#2", "@a"]


@pytest.mark.parametrize(
    "codes", [["1e5", "2e3"], ["1.1", "1.10"], ["7", "007"], ["NA", "None"], ["TRUE", "FALSE"]]
)
def test_a_files_codes_stay_text_and_its_numbers_stay_numbers(codes, tmp_path):
    # The second code first shows far down the table.
    tags = 1500 * codes[:1] + codes[1:]
    rows = [f"{tag},{'n/a' if row == 3 else '1.50'},{row}" for row, tag in enumerate(tags)]
    (tmp_path / "in.csv").write_text("\n".join(["tag,price,mass", *rows]))
    table = jounce.rank("in.csv", columns=["mass"]).table()
    assert list(table.tag) == tags
    assert table.price.sum() == 1.5 * 1500 and table.mass.dtype == np.int64


def test_a_dataframes_strings_and_truths_come_back_as_they_went_in():
    frame = pd.DataFrame(
        {
            "tag": ["2.50", "NA", None],
            "ok": [True, False, True],
            "note": ["NA", None, "-x"],
            "mass": [1, 2, 3],
        }
    )
    result = jounce.rank(frame)
    assert result.minimized == ["mass"]
    pd.testing.assert_frame_equal(result.table(), frame.assign(k=[0, -1, -1]))


def test_a_dataframes_strings_are_a_processes_categories():
    history = pd.DataFrame({"recipe": 20 * ["1.1", "1.10", "1.2"], "heat": np.arange(60) * 7 % 11})
    history["rough"] = (history.recipe != "1.10") + 0.001 * history.heat
    objectives = {"rough": {"goal": "minimize", "limit": 0.5}}
    keys = {"controllable": ["recipe", "heat"], "objectives": objectives, "agent": {"updates": 20}}
    advice = jounce.process.advise(jounce.process.train({"data": history, **keys}), history).table()
    assert set(advice.recipe) == {"1.10"} and list(advice.recipe_was) == list(history.recipe)


def test_a_study_takes_a_dataframes_columns_by_name():
    study = jounce.Study(STUDY)
    frame = pd.DataFrame([study.start], columns=study.variables)
    assert (study(frame[study.variables[::-1]]) == study([study.start])).all()


PLAIN = {"objectives": ["f"], "variables": {"x": {"min": 0, "max": 1}}}


def test_a_mended_function_is_asked_again_and_may_change_the_folder(tmp_path):
    def mended(design):
        os.chdir(tmp_path / "scratch")
        return pd.Series({"f": design["x"], "unused": float("nan")})

    (tmp_path / "scratch").mkdir()
    with pytest.raises(jounce.JounceError, match="KeyError"):
        jounce.optimize(PLAIN, model=lambda design: design["y"], method="kemoga", evaluations=40, out="run")
    result = jounce.optimize(PLAIN, model=mended, method="kemoga", evaluations=4e1, out="run", resume=True)
    assert (result.failures, result.out) == (0, tmp_path / "run") and not result.table("designs").empty
    assert not list((tmp_path / "scratch").iterdir())


def test_jobs_at_the_same_time_get_a_name_each():
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(jounce.sample, STUDY, count=3000) for _ in range(4)]
        jobs += [pool.submit(jounce.optimize, STUDY) for _ in range(4)]
    assert len({job.result().out for job in jobs if job.result().out.exists()}) == 8


def test_an_environment_is_copied_and_stepped_on_another_thread():
    environment = copy.deepcopy(
        gymnasium.make("jounce/Ride-v0", ride=EXAMPLES / "quarter-car/ride.toml", render_mode=None)
    )
    environment.reset(seed=0)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(environment.step, np.zeros(1, np.float32)).result()[1] <= 0
