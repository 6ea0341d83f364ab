"""Outside simulators: failures, child processes, and runs that are killed and resumed."""

import csv
import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from conftest import JOUNCE

STUDY = """
objectives = ["f", "g"]
[simulator]
command = {command}
jobs = 3
{options}
[variables]
a = {{ min = 0, max = 1 }}
b = {{ min = -1, max = 1, start = 0.7 }}
[constraints]
a = {{ min = 0.1 }}
"""
MODEL = """
import json, os, subprocess, sys, time
here = os.path.dirname(os.path.abspath(__file__))
design = json.load(open("design.json"))
a, b = design["a"], design["b"]
with open(here + "/calls.log", "a") as log:
    log.write(json.dumps([a, b]) + "\\n")
result = {{"f": a + b * b, "g": (1 - a) ** 2 + b * b, "a": a}}
{mischief}
json.dump(result, open("result.json", "w"))
"""
SLEEPER = """
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
with open(here + "/children.log", "a") as log:
    log.write(f"{os.getpid()} {child.pid} ")
"""


def make_study(folder, mischief="", options="", arguments=()):
    (folder / "model.py").write_text(MODEL.format(mischief=mischief))
    command = json.dumps([sys.executable, "-S", "model.py", *arguments])
    (folder / "study.toml").write_text(STUDY.format(command=command, options=options))
    return folder / "study.toml"


def rows(table):
    with table.open() as file:
        return list(csv.DictReader(file))


def calls(folder):
    log = folder / "calls.log"
    return [tuple(json.loads(line)) for line in log.read_text().splitlines()] if log.exists() else []


def start(*arguments):
    return subprocess.Popen([JOUNCE, *map(str, arguments), "--quiet"], stderr=subprocess.PIPE, text=True)


def refusal(*arguments, status=2):
    process = start(*arguments)
    message = process.communicate()[1]
    assert process.returncode == status, message
    return message


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def children(folder):
    log = folder / "children.log"
    return log.read_text().split() if log.exists() else []


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def test_the_example_meets_its_band_and_its_constraint(jounce, tmp_path):
    jounce("new", "coil-spring", tmp_path)
    study = tmp_path / "study.toml"
    study.write_text(study.read_text().replace('"python3"', json.dumps(sys.executable)))
    summary = jounce("optimize", study, "--evaluations", 150, "--out", tmp_path / "run")
    assert (summary["targets_met"], summary["feasible"], summary["evaluations"]) == (1, True, 150)
    assert "wire_mm = " in (tmp_path / "run/best.toml").read_text()


def test_a_crash_a_hang_and_a_nan_are_recorded_failures(jounce, tmp_path):
    mischief = "if a < 0.1: sys.exit('mesh failed')\nif a > 0.9: time.sleep(300)\n"
    mischief += "if b > 0.8: result['f'] = float('nan')"
    study = make_study(tmp_path, mischief, "timeout_s = 3\nretries = 1")
    jounce("sample", study, "--count", 10, "--out", tmp_path / "sample.csv")
    for row in rows(tmp_path / "sample.csv"):
        a, b = float(row["a"]), float(row["b"])
        cause = "mesh failed" if a < 0.1 else "no result within" if a > 0.9 else "NaN" if b > 0.8 else "ok"
        assert cause in row["status"] and (row["f"] == "") == (cause != "ok")
        assert cause == "ok" or calls(tmp_path).count((a, b)) == (1 if cause == "NaN" else 2)


def test_a_retry_rescues_a_design(jounce, tmp_path):
    study = make_study(tmp_path, "if open(here + '/calls.log').read().count(repr(a)) == 1: sys.exit(1)")
    assert jounce("sample", study, "--count", 4, "--out", tmp_path / "sample.csv")["failures"] == 0


def test_a_simulator_that_never_works_stops_the_run_with_its_cause(tmp_path):
    study = make_study(tmp_path, "del result['g']")
    message = refusal("optimize", study, "--out", tmp_path / "run", status=1)
    assert "has no `g`" in message and len(calls(tmp_path)) < 40
    study.write_text(study.read_text().replace(sys.executable, "no-such-program"))
    assert "cannot be started" in refusal("optimize", study, "--out", tmp_path / "other", status=1)


def test_arguments_reach_the_program_as_text(jounce, tmp_path):
    hostile = ["a; touch x", "$(touch x)", "*"]
    study = make_study(tmp_path, f"assert sys.argv[1:] == {hostile!r}", arguments=hostile)
    assert jounce("sample", study, "--count", 1, "--out", tmp_path / "sample.csv")["failures"] == 0
    assert not list(tmp_path.rglob("x"))


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_the_run(tmp_path, ending):
    study = make_study(tmp_path, SLEEPER + ("time.sleep(300)" if ending else ""))
    run = start("sample", study, "--count", 3, "--out", tmp_path / "sample.csv")
    wait_until(lambda: len(children(tmp_path)) == 6)
    if ending:
        assert all(map(is_alive, children(tmp_path)))
        run.send_signal(ending)
    run.communicate()
    wait_until(lambda: not any(map(is_alive, children(tmp_path))))


def stored(run):
    journal = run / "evaluations.jsonl"
    lines = journal.read_text().split("\n")[1:-1] if journal.exists() else []
    return {tuple(line["design"]) for line in map(json.loads, lines) if "response" in line}


@pytest.mark.parametrize(
    "method", [["fit"], ["morl-db"], ["kemoga"], ["spheres"], ["kemoga", "--surrogate"]], ids=" ".join
)
def test_a_run_killed_at_random_ends_as_an_unbroken_one(jounce, tmp_path, method):
    study = make_study(tmp_path, "if 0.3 < b < 0.4: result['f'] = None")
    command = ["optimize", study, "--evaluations", 90, "--seed", 4, "--method", *method, "--out"]
    jounce(*command, tmp_path / "whole")
    (tmp_path / "calls.log").unlink()

    rng, broken = random.Random(1), tmp_path / "broken"
    for ending in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGKILL, None):
        finished, before = stored(broken), len(calls(tmp_path))
        run = start(*command, broken, "--resume")
        if ending:
            enough = before + rng.randint(1, 12)
            wait_until(
                lambda enough=enough, run=run: len(calls(tmp_path)) >= enough or run.poll() is not None
            )
            time.sleep(rng.uniform(0, 0.02))
            run.send_signal(ending)
        message = run.communicate()[1]
        # Only a series of failures makes it repeat a finished design.
        again = calls(tmp_path)[before:]
        assert 2 * sum(call in finished for call in again) <= sum(0.3 < b < 0.4 for _, b in again)
        with (broken / "evaluations.jsonl").open("a") as journal:
            journal.write('{"design":[0.1')
    assert run.returncode == 0, message
    assert (broken / "designs.csv").read_text() == (tmp_path / "whole/designs.csv").read_text()


def test_a_changed_study_is_refused_with_the_difference_named(jounce, tmp_path):
    study = make_study(tmp_path)
    command, text = ["optimize", study, "--evaluations", 5, "--out", tmp_path / "run"], study.read_text()
    jounce(*command)
    assert "--resume" in refusal(*command)
    assert "--seed was 0 and is 2" in refusal(*command, "--resume", "--seed", 2)
    study.write_text(text.replace("max = 1, start", "max = 2, start"))
    assert "variables.b.max was 1 and is 2" in refusal(*command, "--resume")

    study.write_text("# A comment, and more patience.\n" + text.replace("jobs = 3", "timeout_s = 99"))
    (tmp_path / "run/best.toml").write_text("my notes")
    jounce(*command, "--resume")
    assert len(calls(tmp_path)) == 5 and (tmp_path / "run/earlier-1/best.toml").read_text() == "my notes"

    make_study(tmp_path, "a += 1")
    assert "model.py has changed" in refusal(*command, "--resume")
    record = tmp_path / "run/run.json"
    record.write_text(record.read_text().replace('"version":1', '"version":2'))
    assert "format version 2" in refusal(*command, "--resume")


def test_more_time_tries_again_what_timed_out(jounce, tmp_path):
    study = make_study(tmp_path, "time.sleep(1.5 * (a > 0.75))", "timeout_s = 1\nretries = 0")
    table = tmp_path / "sample.csv"
    jounce("sample", study, "--count", 4, "--out", table)
    assert sum(row["f"] == "" for row in rows(table)) == 1
    study.write_text(study.read_text().replace("timeout_s = 1", "timeout_s = 30"))
    jounce("sample", study, "--count", 4, "--out", table, "--resume")
    assert all(row["f"] for row in rows(table))
    assert len(calls(tmp_path)) == 5


def test_an_argument_never_points_at_a_file_beside_the_study(jounce, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    study = make_study(tmp_path, "open(sys.argv[1], 'w').write('output')", arguments=["notes.txt"])
    jounce("sample", study, "--count", 2, "--out", tmp_path / "sample.csv")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_corrected_command_may_use_the_same_folder(jounce, tmp_path):
    study = make_study(tmp_path)
    text = study.read_text()
    study.write_text(text.replace(json.dumps(sys.executable), '"no-such-program"'))
    arguments = ("optimize", study, "--evaluations", 10, "--out", tmp_path / "run")
    assert "cannot be started" in refusal(*arguments, status=1)
    study.write_text(text)
    assert jounce(*arguments)["evaluations"] == 10


OUTAGES = {
    "crash": "sys.exit('no license')",
    "no result": "print('no license'); print('Leaving.'); sys.exit(0)",
    "hang": "print('no license', flush=True); time.sleep(300)",
}


def make_dying_study(folder, outage="crash"):
    """Its simulator works twice, and then only once the file `down` is deleted."""
    (folder / "down").touch()
    is_down = "os.path.exists(here + '/down') and int(os.path.basename(os.getcwd())) > 2"
    study = make_study(folder, f"if {is_down}: {OUTAGES[outage]}", "timeout_s = 3\nretries = 0")
    study.write_text(study.read_text() + "[tolerances]\na = 0.05\nb = 0.05\n")
    return study


@pytest.mark.parametrize(
    ("command", "outage"),
    [
        *(("optimize --evaluations 100", outage) for outage in OUTAGES),
        ("optimize --evaluations 100 --method kemoga", "crash"),
        ("sample --count 100", "crash"),
        ("compare --evaluations 50 --seeds 1 --methods random,fit", "crash"),
        ("tolerance --builds 100", "crash"),
        ("sensitivity", "crash"),
    ],
)
def test_a_simulator_that_dies_stops_the_run_and_resuming_tries_again(jounce, tmp_path, command, outage):
    job, *options = command.split()
    arguments = [job, make_dying_study(tmp_path, outage), *options, "--out", tmp_path / "run"]
    message = refusal(*arguments, status=1)
    assert "stopped working" in message and "no license" in message and len(calls(tmp_path)) <= 12
    assert "stopped working" in refusal(*arguments, "--resume", status=1) and len(calls(tmp_path)) <= 22
    (tmp_path / "down").unlink()
    assert jounce(*arguments, "--resume")["failures"] == 0


def test_a_simulator_that_fails_in_most_of_the_box_is_still_searched(jounce, tmp_path):
    study = make_study(tmp_path, "if b < 0.5: sys.exit('mesh failed')", "retries = 0")
    summary = jounce("sample", study, "--count", 60, "--out", tmp_path / "sample.csv")
    assert summary["failures"] == 45 and "mesh failed" in summary["first_failure"]
    assert 60 < len(calls(tmp_path)) <= 60 + 45 // 5 + 1
    summary = jounce("optimize", study, "--evaluations", 80, "--out", tmp_path / "run")
    assert summary["failures"] > 0 and summary["stopped"] is None
    options = ["--methods", "random", "--seeds", 1, "--evaluations", 20]
    summary = jounce("compare", study, *options, "--out", tmp_path / "compared")
    assert summary["failures"] > 10 and "mesh failed" in summary["first_failure"]


def test_a_failed_probe_shows_in_the_summary(jounce, tmp_path):
    study = make_study(tmp_path, "if b > 0.7: sys.exit('mesh failed')")
    summary = jounce("sensitivity", study, "--out", tmp_path / "rates")
    assert summary["failures"] == 1 and "mesh failed" in summary["warnings"][0]


def test_resuming_a_folder_with_no_run_says_so(tmp_path):
    command = ["optimize", make_study(tmp_path), "--evaluations", 3, "--out", tmp_path / "run", "--resume"]
    assert refusal(*command, status=0).count("holds no run to resume") == 1
    assert "no run" not in refusal(*command, status=0)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
@pytest.mark.parametrize("name", ["result.json", "travel.csv", "simulator.log"])
def test_a_pipe_in_place_of_a_file_is_a_failure_and_no_hang(tmp_path, name):
    study = make_study(tmp_path, f"os.mkfifo('pipe'); os.rename('pipe', {name!r}); sys.exit()")
    study.write_text(study.read_text() + "[targets.travel.y]\nat = [0, 1]\nlower = [0, 0]\nupper = [1, 1]\n")
    process = start("sample", study, "--count", 1, "--out", tmp_path / "sample.csv")
    message = process.communicate(timeout=60)[1]
    assert process.returncode == 1 and ("not a plain file" in message) == (name != "simulator.log")
