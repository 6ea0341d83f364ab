"""The editor's server: whom it lets in, and what it does to the files."""

import http.client
import io
import shutil
import signal
import subprocess
import threading
import urllib.request
from urllib.parse import urlsplit

import openpyxl
import pytest
from editor_page import Server

from conftest import JOUNCE, ROOT


@pytest.fixture
def start(tmp_path):
    shutil.copytree(ROOT / "examples/double-wishbone", tmp_path, dirs_exist_ok=True)
    servers = []

    def start(*file):
        servers.append(Server(tmp_path, *file))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            assert server.end() == 0


def nudge(server, z=1):
    return server.post("editor", request="nudge", key="points.tierod_inner", by=[0, 0, z])


def height(server):
    return server.post("editor", request="show")["reply"]["frame"]["points"][6][2]


def test_a_request_with_no_token_or_from_another_site_is_refused(start, tmp_path):
    server = start("study.toml")
    address, before = urlsplit(server.url), (tmp_path / "suspension.toml").read_text()
    assert address.hostname == "127.0.0.1" and len(address.path) == 34
    nudge(server)

    def status(path, **headers):
        connection = http.client.HTTPConnection(address.netloc)
        is_command = path.endswith("command")
        connection.request(
            "POST" if is_command else "GET", path, '{"command": "save"}' if is_command else None, headers
        )
        return connection.getresponse().status

    guessed = "/" + "0" * 32 + "/"
    for page in ("", "main.js", "command"):
        assert status(f"/{page}") == status(guessed + page) == status(f"//{page}") == 403
        assert status(address.path + page, Host=f"other.example:{address.port}") == 403
        for origin in ("http://other.example", "null", f"http://127.0.0.1:{address.port + 1}"):
            assert status(address.path + page, Origin=origin) == 403
    assert (tmp_path / "suspension.toml").read_text() == before
    assert status(address.path + "study.toml") == status(address.path + "../suspension.toml") == 404
    assert status(address.path + "command", Origin=f"http://{address.netloc}") == 200
    assert (tmp_path / "suspension.toml").read_text() != before


def test_an_import_writes_only_a_new_file_beside_its_own(start, tmp_path):
    shutil.copy(ROOT / "examples/spreadsheet/hard-points.csv", tmp_path)
    server = start("hard-points.csv")
    for name, cause in (
        ("../out.toml", "no folder"),
        (str(tmp_path / "x"), "no folder"),
        ("study", "exists"),
    ):
        assert (
            cause in server.post("command", command="import", corrections={}, name=name)["refusal"]["message"]
        )
    assert (
        server.post("command", command="import", corrections={}, name="new")["status"]["stage"] == "editing"
    )
    assert (tmp_path / "new.toml").exists()


def test_a_file_that_changed_on_disk_is_taken_or_asked_about(start, tmp_path):
    server, file = start("study.toml"), tmp_path / "suspension.toml"
    original = file.read_text()
    file.write_text(original.replace("[467, 400, 330]", "[467, 400, 340]"))
    assert server.post("command", command="status")["status"]["unsaved"] == [] and height(server) == 340

    for resolution, kept, snapshot in (("mine", 341, "on disk"), ("theirs", 350, "mine")):
        nudge(server)
        file.write_text(original.replace("[467, 400, 330]", "[467, 400, 350]"))
        answer = server.post("command", command="save")
        assert answer["refusal"] and answer["status"]["conflicting"] == ["suspension.toml"]
        assert "[467, 400, 350]" in file.read_text()
        server.post("command", command="resolve", resolution=resolution)
        assert server.post("command", command="save")["refusal"] is None
        assert height(server) == kept and f"[467, 400, {kept}" in file.read_text()
        assert snapshot in server.post("editor", request="show")["reply"]["sheet"]["snapshots"]

    file.write_text("[points")
    assert server.post("command", command="status")["status"]["conflicting"] and height(server) == 350


def test_edits_outlive_a_killed_program_and_a_change_on_disk_meanwhile(start, tmp_path):
    server, file = start("suspension.toml"), tmp_path / "suspension.toml"
    nudge(server)
    server.post("editor", request="snapshot", name="first")
    server.post("editor", request="start_study")
    second = subprocess.run([JOUNCE, "edit", file, "--no-open"], capture_output=True, text=True, timeout=60)
    assert second.returncode == 2 and "open in another editor" in second.stderr
    server.end(signal.SIGKILL)
    file.write_text(file.read_text().replace("preload_N = 7650", "preload_N = 7700"))

    server = start("suspension.toml")
    assert server.post("command", command="save")["status"]["conflicting"] == ["suspension.toml"]
    server.post("command", command="resolve", resolution="merge")
    server.post("command", command="save")
    assert "7700" in file.read_text() and "331" in file.read_text() and (tmp_path / "study-2.toml").exists()
    assert server.post("editor", request="show")["reply"]["sheet"]["snapshots"][0] == "first"


def test_saving_keeps_line_ends_links_and_permissions_and_leaves_nothing_behind(start, tmp_path):
    real, link = tmp_path / "real.toml", tmp_path / "suspension.toml"
    original = link.read_bytes().replace(b"\n", b"\r\n")
    real.write_bytes(original)
    real.chmod(0o640)
    link.unlink()
    link.symlink_to(real)
    server = start("study.toml")
    nudge(server, 0.5)
    server.post("command", command="save")
    assert server.end() == 0
    assert real.read_bytes() == original.replace(b"[467, 400, 330]", b"[467, 400, 330.5]")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in tmp_path.iterdir()) == ["real.toml", "study.toml", "suspension.toml"]


def test_reports_and_exports_are_of_the_unsaved_design(start):
    server = start("study.toml")
    nudge(server, 7)

    def made(wanted):
        name = server.post("command", command="make", wanted=wanted, axle=0)["product"]
        return urllib.request.urlopen(f"{server.url}product/{name}").read()

    assert b"337" in made("csv") and b"337" in made("adams")
    assert "parallel_travel" in openpyxl.load_workbook(io.BytesIO(made("workbook"))).sheetnames
    assert b"Yield" in made("yield") and b"Bump steer" in made("analysis") and b"cornering" in made("loads")


def test_a_drag_is_answered_during_a_fit_which_can_be_stopped(start, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text('method = "kemoga"\nevaluations = 4000000\n' + study.read_text())
    server, answers = start("study.toml", "--threads", 1), []
    fit = threading.Thread(target=lambda: answers.append(server.post("command", command="fit")))
    fit.start()
    while "best so far" not in (server.post("command", command="status")["status"]["work"] or ""):
        assert fit.is_alive()
    answer = server.post("editor", request="drag", key="points.tierod_inner", to=[None, None, 335])
    assert answer["reply"]["frame"]["points"][6][2] == 335 and answer["status"]["work"]
    server.post("command", command="stop")
    fit.join()
    assert (
        answers[0]["refusal"] is None and server.post("editor", request="show")["reply"]["sheet"]["choices"]
    )
