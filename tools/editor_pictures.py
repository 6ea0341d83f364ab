"""Draws docs/editor.png and docs/editor.gif from the running editor: python tools/editor_pictures.py"""

import io
import math

from PIL import Image
from playwright.sync_api import Page

from editor_browser import ROOT, editor, grab, settle

FRAMES_IN_SWING = 16


def picture(page: Page) -> Image.Image:
    page.wait_for_timeout(150)
    settle(page)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def swing(page: Page, key: str, pixels: float) -> list[Image.Image]:
    """Drags a point up, down and back."""
    x, y = grab(page, key)
    frames = []
    for frame in range(1, FRAMES_IN_SWING + 1):
        page.mouse.move(x, y - pixels * math.sin(math.tau * frame / FRAMES_IN_SWING))
        frames.append(picture(page))
    page.keyboard.press("Escape")
    page.mouse.up()
    return frames


if __name__ == "__main__":
    with editor(ROOT / "examples/double-wishbone/study.toml") as (page, _):
        page.click("#fit")
        page.click("text=Take it")
        page.click("[role=tab][value=points]")
        page.click('[name="points.tierod_inner x"]')
        picture(page).quantize(128).save(ROOT / "docs/editor.png", optimize=True)
        page.click("button:text-is('Pin')")
        frames = swing(page, "points.tierod_inner", 8)
        page.click("#hold")
        frames += swing(page, "points.tierod_inner", 8)
    # One palette for all frames lets each store only what has changed.
    palette = frames[3].quantize(64)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(ROOT / "docs/editor.gif", save_all=True, append_images=rest, duration=160, loop=0)
