"""What the Python tests share. JOUNCE names the program under test."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
JOUNCE = Path(os.environ.get("JOUNCE", ROOT / "target/release/jounce")).resolve()
# Other people's files, which are not in the repository.
SHARED = Path(os.environ.get("JOUNCE_SHARED", ROOT.parent / "shared")) / "data"

# A shell starts a background job with Ctrl-C ignored, and the tests that send it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def jounce():
    """Runs a command, checks its exit status, and returns its summary."""

    def run(*arguments, status=0):
        done = subprocess.run([JOUNCE, *map(str, arguments), "--json"], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    return run


def settle(page):
    page.wait_for_selector("body[aria-busy=false]", timeout=120_000)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "put chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser):
    """Opens a folder's report. Any error in it, or request from it, fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    faults = []

    def show(folder, charts=True):
        page, url = context.new_page(), (folder / "report.html").as_uri()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url == url or faults.append(request.url))
        page.goto(url)
        if charts:
            settle(page)
        return page

    yield show
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def run(jounce, tmp_path_factory):
    """Runs a command into a new folder, and returns the folder."""

    def run(*arguments, status=0):
        out = tmp_path_factory.mktemp("out")
        jounce(*arguments, "--out", out, status=status)
        return out

    return run


@pytest.fixture(scope="session")
def optimized(run):
    return run("optimize", ROOT / "examples/double-wishbone/study.toml")
