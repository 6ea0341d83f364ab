"""Opens the editor in Chromium, for its benchmark and for the manual's pictures."""

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]


def settle(page: Page) -> None:
    """Waits until the program has answered every request."""
    page.wait_for_function("document.body.ariaBusy === 'false'", polling=1)


@contextmanager
def editor(study: Path) -> Iterator[tuple[Page, float]]:
    """The page of a copy of a study, and the seconds from the command until its curves were drawn."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        shutil.copytree(study.parent, folder, dirs_exist_ok=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768}, bypass_csp=True)
        command = [str(ROOT / "target/release/jounce"), "edit", study.name, "--no-open", "--json"]
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as program:
            try:
                assert program.stdout
                page.goto(json.loads(program.stdout.readline())["url"])
                page.wait_for_function("document.querySelector('figure .curve[d]')", polling=1)
                yield page, time.perf_counter() - start
            finally:
                program.kill()


def grab(page: Page, key: str) -> tuple[float, float]:
    """Selects a hard point and presses on it. Returns its pixel."""
    page.click(f'[name="{key} x"]')
    settle(page)
    box = page.locator(f'.view:not([hidden]) circle[data-key="{key}"]').first.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    return x, y
