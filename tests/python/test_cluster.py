"""Slow simulators on executors: a pool of processes, and a real Dask cluster on loopback."""

import shutil
import subprocess
import sys
import threading
import time
import tomllib
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from distributed import Client

import jounce
from conftest import ROOT

OPTIONS = {"method": "kemoga", "evaluations": 120}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return (
        shutil.copytree(ROOT / "examples/coil-spring", tmp_path_factory.mktemp("in") / "spring")
        / "study.toml"
    )


@pytest.fixture(scope="module")
def serial(study):
    return (
        jounce.optimize(study, out=study.parent / "serial", threads=1, **OPTIONS).out / "designs.csv"
    ).read_text()


def stored(folder):
    journal = folder / "evaluations.jsonl"
    return journal.read_text().count("\n") - 1 if journal.exists() else 0


def test_dask_loses_a_worker_and_ends_with_the_serial_designs(study, serial, tmp_path):
    address_file, out = tmp_path / "scheduler.json", tmp_path / "run"

    def start(part, *options):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{part}",
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", address_file, *options]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path)

    processes = [start("scheduler", "--port", "0")] + [
        start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)
    ]
    stored_at_kill = []

    def kill_a_worker():
        while stored(out) < 20 and processes[0].poll() is None:
            time.sleep(0.005)
        processes[1].kill()
        stored_at_kill.append(stored(out))

    try:
        with Client(scheduler_file=address_file, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            threading.Thread(target=kill_a_worker).start()
            jounce.optimize(study, executor=client.get_executor(), out=out, **OPTIONS)
            assert len(client.scheduler_info()["workers"]) == 1
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert stored_at_kill[0] < stored(out)
    assert (out / "designs.csv").read_text() == serial


def test_dask_gives_no_stale_answer_after_a_models_file_changes(tmp_path):
    factor_file = tmp_path / "factor.txt"
    study = {"objectives": ["f"], "variables": {"x": {"min": 1, "max": 2}}}

    def model(design):
        return {"f": float(factor_file.read_text()) * design["x"]}

    with Client(processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
        # Dask forgets an answer some time after its future is dropped. Holding them makes that too late.
        held, submit = [], client.submit
        client.submit = lambda *arguments, **options: held.append(submit(*arguments, **options)) or held[-1]
        for factor in [1, 2]:
            factor_file.write_text(str(factor))
            options = {"model": model, "executor": client.get_executor(), "out": tmp_path / f"{factor}.csv"}
            table = jounce.sample(study, count=8, **options).table()
            assert list(table.f) == pytest.approx(list(factor * table.x))
        assert len(held) == 16


def test_a_broken_executor_loses_nothing(study, serial, tmp_path):
    class Failing(ThreadPoolExecutor):
        def submit(self, *arguments):
            if stored(tmp_path) > 0:
                raise OSError("the queue is down")
            return super().submit(*arguments)

    with Failing(2) as executor, pytest.raises(jounce.IncompleteError, match="the queue is down"):
        jounce.optimize(study, executor=executor, out=tmp_path, **OPTIONS)
    before = stored(tmp_path)
    jounce.optimize(study, out=tmp_path, resume=True, **OPTIONS)
    assert 0 < before < stored(tmp_path) <= 120 and (tmp_path / "designs.csv").read_text() == serial


def test_a_dictionarys_script_is_found_from_the_current_folder(study, tmp_path, monkeypatch):
    monkeypatch.chdir(study.parent)
    keys = tomllib.loads(study.read_text())
    written, in_memory = jounce.sample(keys, count=3, out=tmp_path / "sample.csv"), jounce.Study(keys)
    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor(2) as executor:
        table = in_memory.sample(count=3, executor=executor).table()
    assert written.failures == 0
    assert table[in_memory.objectives].to_numpy() == pytest.approx(
        written.table()[in_memory.objectives].to_numpy()
    )


def test_a_sample_is_the_same_on_a_pool_of_processes(study, tmp_path):
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        spread = jounce.sample(study, count=12, executor=executor, out=tmp_path / "spread.csv")
    assert spread.table().equals(jounce.sample(study, count=12, out=tmp_path / "here.csv").table())
