"""Showing where a job stands."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any, TypeAlias

from . import _native

Progress: TypeAlias = bool | Callable[[float, str], object]

# A job that ends sooner than this shows no bar, in seconds.
QUIET = 1.0


def in_notebook() -> bool:
    return "ipykernel" in sys.modules


class Watcher:
    """Passes a job's progress to the caller's function, or to a bar that lasts as long as a `with` block."""

    def __init__(self, title: str, progress: Progress) -> None:
        self._title, self._progress, self._start = title, progress, time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Watcher:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def look(self, job: _native.Job) -> None:
        if not self._progress or (standing := job.progress()) is None:
            return
        if callable(self._progress):
            self._progress(*standing)
        elif time.monotonic() > self._start + QUIET:
            self._draw(*standing)

    def _draw(self, share: float, text: str) -> None:
        if self._bar is None:
            from tqdm.auto import tqdm

            # With `None`, tqdm keeps out of a log or a pipe. A notebook's stream looks like one.
            disable = False if in_notebook() else None
            layout = "{l_bar}{bar}| {elapsed}{postfix}"
            self._bar = tqdm(
                desc=self._title, total=1000, leave=False, disable=disable, bar_format=layout, miniters=0
            )
        self._bar.set_postfix_str(text, refresh=False)
        self._bar.update(round(1000 * min(share, 1)) - self._bar.n)
