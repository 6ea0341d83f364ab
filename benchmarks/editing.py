"""Times the editor's core, and its page in Chromium."""

import json
import math
import subprocess
from pathlib import Path

import numpy as np

from editor_browser import ROOT, editor, grab, settle

FRAMES = 120


def core_seconds(study: Path) -> dict[str, float]:
    """The 95th percentile of a drag's frames, `plain` and with `held` targets."""
    command = [str(ROOT / "target/release/examples/drag_time")]
    return json.loads(subprocess.run([*command, study], cwd=ROOT, check=True, capture_output=True).stdout)


def page_seconds(study: Path, key: str) -> tuple[float, float]:
    """The time until the page is drawn, and the 95th percentile of its script's time in a drag's frames."""
    with editor(study) as (page, start):
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")
        page.click("button:text-is('All')")
        (x, y), totals = grab(page, key), []
        for frame in range(FRAMES):
            angle = math.tau * frame / FRAMES
            page.mouse.move(x + 12 * math.sin(angle), y + 12 * (1 - math.cos(angle)) + 4)
            settle(page)
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            # Chromium counts the code after an `await` as a task, and not as script.
            seconds = {metric["name"]: metric["value"] for metric in metrics}
            totals.append(
                seconds["TaskDuration"] - seconds["LayoutDuration"] - seconds["RecalcStyleDuration"]
            )
    return start, float(np.quantile(np.diff(totals), 0.95))
