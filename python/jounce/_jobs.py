"""Running a command of the native library, and carrying out its simulations."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypedDict, TypeVar
from uuid import uuid4

from . import _native
from ._inputs import AnyPath, Inputs, Reader
from ._progress import Progress, Watcher
from .errors import InputError, JounceError
from .results import Result

R = TypeVar("R", bound=Result)

Model: TypeAlias = Callable[[dict[str, Any]], Mapping[str, Any]]
"""From each variable's value to each objective, curve and constrained value, by their names."""

# How long a job has after Ctrl-C to end with what it has found, in seconds.
GRACE = 5.0


class Running(TypedDict, total=False):
    """What every method takes."""

    seed: int
    threads: int | None
    progress: Progress
    """`False` for no bar, or a function of the share that is done and a text."""


class Delegated(Running, total=False):
    """What every method of a study takes."""

    model: Model | None
    """A function in place of the study's `[simulator]` command. If it raises, that design has failed."""
    executor: Executor | None
    """Where the function or the command runs. The built-in solver does not need one."""


class Common(Running, total=False):
    """What every function takes."""

    out: AnyPath | None
    """Where the results go. By default a fresh name in the current folder."""


class Simulated(Common, Delegated, total=False):
    """What every function on a study takes."""

    resume: bool
    """Continue in `out`, without repeating finished simulations."""


def listed(value: Any) -> Any:
    """What `json` does not know: NumPy's arrays and numbers."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} has no form in JSON")


def run_task(task: str) -> str:
    """What a worker is given, under a name that pickles."""
    return _native.run_task(task)


def or_none(result: Any) -> Any:
    """A result that JSON cannot hold fails a design only if the study uses it."""
    with suppress(TypeError, ValueError):
        json.dumps(result, default=listed, allow_nan=False)
        return result
    return None


def ask(model: Model, design: str) -> str:
    """A function's results, or why it has none."""
    try:
        results = model(json.loads(design))
        if not hasattr(results, "items"):
            raise TypeError("return a dictionary of the objectives by their names")
        return json.dumps({str(name): or_none(value) for name, value in results.items()}, default=listed)
    except Exception as error:
        return json.dumps(f"{type(error).__name__}: {error}")


def run_afresh(work: Callable[[str], str], task: str, _unique: str) -> str:
    """Dask reuses the answer to a call with the same arguments, though a model's files may have changed
    since. An argument that never repeats prevents that, with any executor."""
    return work(task)


def carry_out(
    job: _native.Job,
    work: Callable[[str], str],
    tasks: list[str],
    executor: Executor | None,
    watcher: Watcher,
) -> None:
    if executor is None:
        for place, task in enumerate(tasks):
            if not job.answer(place, work(task)):
                return
            watcher.look(job)
        return
    pending: dict[Future[str], int] = {}
    try:
        pending = {
            executor.submit(run_afresh, work, task, uuid4().hex): place for place, task in enumerate(tasks)
        }
        while pending:
            for future in wait(pending, timeout=0.2, return_when=FIRST_COMPLETED).done:
                if not job.answer(pending.pop(future), future.result()):
                    return
            watcher.look(job)
    except Exception as error:
        job.give_up(f"the executor failed with {type(error).__name__}: {error}")
    finally:
        for future in pending:
            future.cancel()


def wind_down(job: _native.Job) -> _native.Summary | _native.Outcome | None:
    """What a job that was asked to stop ends with, if it ends soon."""
    deadline = time.monotonic() + GRACE
    # It may end with nothing to show, which the interrupt already says.
    with suppress(JounceError):
        while time.monotonic() < deadline:
            if isinstance(news := job.wait(), _native.Summary | _native.Outcome):
                return news
    return None


def check_common(common: Mapping[str, Any], takes: type, command: str) -> None:
    """Refuses what a `**common` has caught, unless the typed dictionary `takes` has it."""
    for name in common.keys() - takes.__annotations__.keys():
        if name in Simulated.__annotations__:
            advice = "use `save` on the result" if name == "out" else f"`{command}` does not take it here"
        else:
            advice = "there is no such argument"
        raise InputError(f"`{name}`: {advice}", name)
    if not (common.get("model") is None or callable(common["model"])):
        raise InputError("`model` is a function from a dictionary of variables to one of results", "model")
    if not isinstance(common.get("executor"), Executor | None):
        advice = "`executor` is a `concurrent.futures.Executor`; Dask's is `client.get_executor()`"
        raise InputError(advice, "executor")
    if not isinstance(common.get("out"), str | os.PathLike | None):
        raise InputError("`out`: give a path", "out")


class Command(Generic[R]):
    """One of the program's commands, which a function and an object's method share.

    Each gives it its own `locals()`. An argument fills the option of its name: through one of the
    `readers` if it has one, and otherwise as it is. `self` stands for the first reader's option, and
    `common` holds what the typed dictionaries above describe.
    """

    def __init__(self, words: str, result: type[R], /, *, on_study: bool = False, **readers: Reader) -> None:
        self._words, self._result, self._on_study, self._readers = words, result, on_study, readers

    def run(self, arguments: Mapping[str, Any]) -> R:
        """Does the work, and writes its files."""
        check_common(arguments["common"], Simulated if self._on_study else Common, self._words)
        return self._call(arguments, saves=True)._checked(stacklevel=4)

    def compute(self, arguments: Mapping[str, Any]) -> R:
        """Does the work, and keeps the result in memory."""
        check_common(arguments["common"], Delegated if self._on_study else Running, self._words)
        return self._call(arguments, saves=False)._checked(stacklevel=4)

    def _options(self, arguments: Mapping[str, Any], inputs: Inputs) -> dict[str, Any]:
        options = {}
        for name, value in [*arguments.items(), ("resume", arguments["common"].get("resume"))]:
            if name in ("common", "cls") or value is None or value is False:
                continue
            name = next(iter(self._readers)) if name == "self" else name
            with inputs.naming_errors(name):
                options[name] = self._readers[name](inputs, name, value) if name in self._readers else value
        return inputs.options(options)

    def _call(self, arguments: Mapping[str, Any], saves: bool) -> R:
        common, inputs, home = arguments["common"], Inputs(), Path.cwd()
        model, executor = common.get("model"), common.get("executor")
        work = run_task if model is None else partial(ask, model)
        options = self._options(arguments, inputs)
        with inputs.naming_errors(), Watcher(self._words, common.get("progress", True)) as watcher:
            shared = inputs.options({"seed": common.get("seed") or 0, "threads": common.get("threads")})
            job = _native.Job(
                self._words,
                options,
                inputs.files,
                saves=saves,
                out=common.get("out"),
                seed=shared["seed"],
                threads=shared.get("threads"),
                is_model=None if model is None and executor is None else model is not None,
            )
            try:
                while not isinstance(news := job.wait(), _native.Summary | _native.Outcome):
                    if news:
                        carry_out(job, work, news, executor, watcher)
                    watcher.look(job)
                watcher.look(job)
            except BaseException as error:
                job.stop()
                if not isinstance(error, Exception):
                    ending = wind_down(job)
                    vars(error)["result"] = ending and self._result(ending, home, inputs.typed_columns)
                raise
        return self._result(news, home, inputs.typed_columns)
