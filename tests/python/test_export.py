"""Exported models, run by onnxruntime and compiled by gcc, against Jounce's own outputs."""

import ctypes
import subprocess

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest

import jounce
from conftest import ROOT

EXAMPLES = ROOT / "examples"
HOSTILE = "*/ ??/\n#error </script>\\"
pytestmark = pytest.mark.filterwarnings("ignore::jounce.JounceWarning")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def by_onnx(source, rows):
    file = jounce.export(source, format="onnx").file
    onnx.checker.check_model(file, full_check=True)
    session = onnxruntime.InferenceSession(file)
    if len(session.get_inputs()) == 1:
        return session.run(None, {"inputs": rows})[0]
    state, outputs = np.zeros((1, session.get_inputs()[1].shape[1])), []
    for row in rows:
        output, state = session.run(None, {"inputs": row[None], "state": state})
        outputs.append(output[0])
    return np.array(outputs)


def by_c(source, rows):
    exported = jounce.export(source, format="c")
    name, library = next(exported.out.glob("*.c")).stem, exported.out / "model.so"
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O1"]
    subprocess.run(["gcc", *strict, "-shared", "-fPIC", exported.file, "-o", library, "-lm"], check=True)
    model, state, outputs = ctypes.CDLL(library), np.ones(1000), np.empty((len(rows), len(exported.outputs)))
    model[f"{name}_reset"](state.ctypes)
    for row, output in zip(rows, outputs, strict=True):
        model[f"{name}_step"](state.ctypes, row.ctypes, output.ctypes)
    return outputs


def assert_reproduced(source, rows, expected):
    """To 1e-5 of each output's size. A curve's sample that is always zero has only rounding for one."""
    rows = np.ascontiguousarray(rows, float)
    for run in (by_onnx, by_c):
        errors = np.abs(run(source, rows) - expected)
        assert (errors <= 1e-5 * np.abs(expected).max(axis=0) + 1e-12).all(), run


def assert_check_holds(source):
    exported = jounce.export(source, format="c")
    check = exported.table("check").to_numpy()
    assert len(check) >= 30 and check[:, len(exported.inputs)].std() > 0
    assert_reproduced(source, check[:, : len(exported.inputs)], check[:, len(exported.inputs) :])


@pytest.mark.parametrize("kind", ["linear", "long-memory", "recurrent"])
def test_a_twin_gives_what_predict_does_over_a_whole_log(kind):
    log = jounce.twin.simulate("road", duration=6).table().rename(columns={"current_A": HOSTILE})
    inputs = ["displacement_mm", "velocity_m_per_s", HOSTILE]
    twin = jounce.twin.fit(log, inputs=inputs, output="force_N", kind=[kind])
    assert_reproduced(twin, log[inputs], jounce.twin.predict(twin, log).table()[["predicted"]].to_numpy())
    assert_check_holds(twin)


def test_the_force_controller_gives_its_commands_over_the_sawtooth():
    assert_check_holds(jounce.force.train())


def test_a_regulator_is_its_gain():
    tuned = jounce.tune(EXAMPLES / "quarter-car/ride.toml")
    assert_reproduced(tuned, np.eye(4), -np.array(tuned.tuned.gain)[:, None])
    for actuator in ("max_force_N = 300", "semi_active_Ns_per_m = 2000"):
        file = tuned.out / "limited.toml"
        file.write_text((EXAMPLES / "quarter-car/ride.toml").read_text() + f"\n[actuator]\n{actuator}")
        assert_check_holds(file)


def test_a_valves_agent():
    ride = {
        "road": {"speed_km_per_h": 60, "class": "C", "duration_s": 2},
        "tuning": {"minimize": "wk_acceleration"},
    }
    ride["car"] = {
        "body_mass_kg": 500,
        "wheel_mass_kg": 50,
        "spring_rate_N_per_mm": 30,
        "tire_rate_N_per_mm": 250,
    }
    ride["damper"] = {"model": EXAMPLES / "semi-active/damper.toml"}
    assert_check_holds(jounce.tune(ride, evaluations=500))


def test_a_surrogate_and_a_search_agent():
    run = jounce.optimize(
        EXAMPLES / "double-wishbone/study.toml", method="morl-db", surrogate=True, evaluations=200
    )
    assert_check_holds(run)
    assert_check_holds(run.out / "agent.json")


def test_a_process_with_gaps_a_category_and_a_class():
    random = np.random.default_rng(0)
    history = pd.DataFrame(
        {
            "feed": random.lognormal(size=300),
            "wear": random.random(300),
            "tool": random.choice(["a", "b"], 300),
        }
    )
    history["size"] = np.log(history.feed) + history.wear + (history.tool == "a")
    history["grade"] = pd.cut(history["size"], 3, labels=["low", "fair", "high"])
    history.loc[::9, "wear"] = np.nan
    objectives = {"size": {"goal": "minimize"}, "grade": {"class": "fair"}}
    keys = {"controllable": ["feed", "tool"], "observed": ["wear"], "objectives": objectives}
    assert_check_holds(jounce.process.train({"data": history, **keys}))


def test_a_folder_with_no_model_is_refused():
    with pytest.raises(jounce.InputError, match="holds no model"):
        jounce.export(jounce.optimize(EXAMPLES / "double-wishbone/study.toml"), format="onnx")


def test_names_stay_text_and_a_nan_is_not_hidden():
    names = ["</script>*/ int x; /*", "=1+1", "a; rm x\\"]
    log = jounce.twin.simulate("road", duration=5).table()[
        ["time_s", "velocity_m_per_s", "current_A", "force_N"]
    ]
    log.columns = ["time_s", *names]
    twin = jounce.twin.fit(log, inputs=names[:2], output=names[2], kind="linear")
    assert_check_holds(twin)
    assert names[0] not in (twin.out / "report.html").read_text()
    assert ",'=1+1," in jounce.twin.predict(twin, log).out.read_text()
    for run in (by_onnx, by_c):
        assert np.isnan(run(twin, np.array([[0.1, 1.0], [np.nan, 1.0], [0.1, 1.0]]))[1:]).all()
