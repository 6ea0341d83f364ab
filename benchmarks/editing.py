"""Times the editor's core, and its page in Chromium."""

import json
import math
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from editor_browser import ROOT, editor, grab, settle

FRAMES = 120
# The names of events in Chromium's trace. The code after an `await` runs as a microtask.
SCRIPT = {"FunctionCall", "RunMicrotasks"}
RENDERING = {"UpdateLayoutTree", "Layout", "PrePaint", "Paint", "Layerize"}


def core_seconds(study: Path) -> dict[str, float]:
    """The 95th percentile of a drag's frames, `plain` and with `held` targets."""
    command = [str(ROOT / "target/release/examples/drag_time")]
    return json.loads(subprocess.run([*command, study], cwd=ROOT, check=True, capture_output=True).stdout)


def page_seconds(study: Path, key: str) -> tuple[float, float, float]:
    """The time until the page is drawn, and the 95th percentiles of a frame's script and rendering."""
    with editor(study) as (page, start):
        page.click("button:text-is('All')")
        (x, y), browser = grab(page, key), page.context.browser
        assert browser
        browser.start_tracing(page=page, categories=["devtools.timeline", "v8.execute"])
        for frame in range(FRAMES):
            angle = math.tau * frame / FRAMES
            page.mouse.move(x + 12 * math.sin(angle), y + 12 * (1 - math.cos(angle)) + 4)
            settle(page)
        events = json.loads(browser.stop_tracing())["traceEvents"]
    moves = [it for it in events if it.get("args", {}).get("data", {}).get("type") == "pointermove"]
    of_page = [it for it in events if (it["pid"], it["tid"]) == (moves[0]["pid"], moves[0]["tid"])]
    starts = sorted(move["ts"] for move in moves)
    script, rendering = (frame_seconds(of_page, names, starts) for names in (SCRIPT, RENDERING))
    return start, float(np.quantile(script, 0.95)), float(np.quantile(rendering, 0.95))


def frame_seconds(events: list[dict[str, Any]], names: set[str], starts: list[int]) -> np.ndarray:
    """For each frame, the time in a trace's events of these names. Nested events count once."""
    spans = sorted((it["ts"], it["ts"] + it.get("dur", 0)) for it in events if it["name"] in names)
    begins, ends = np.array(spans).T
    counted_until = np.maximum.accumulate(ends)
    own = counted_until - np.maximum(begins, np.append(0, counted_until[:-1]))
    return np.histogram(begins, bins=starts, weights=own)[0] / 1e6
