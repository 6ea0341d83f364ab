"""Running a command of the native library, and carrying out its simulations."""

from __future__ import annotations

import json
import os
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypedDict
from uuid import uuid4

from . import _native
from ._files import AnyPath, R, plain
from .errors import IncompleteError, InputError, JounceError, JounceWarning

Model: TypeAlias = Callable[[dict[str, Any]], Mapping[str, Any]]
"""From each variable's value to each objective, curve and constrained value, by their names."""

# How long a job has after Ctrl-C to write what it has found, in seconds.
GRACE = 5.0


class Common(TypedDict, total=False):
    """What every job takes."""

    out: AnyPath | None
    """Where the results go. By default a fresh name in the current folder."""
    seed: int
    threads: int | None


class Simulated(Common, total=False):
    """What every job on a study takes besides."""

    model: Model | None
    """A function in place of the study's `[simulator]` command. If it raises, that design has failed."""
    executor: Executor | None
    """Where the function or the command runs. The built-in solver does not need one."""
    resume: bool
    """Continue in `out`, without repeating finished simulations."""


def run_task(task: str) -> str:
    """What a worker is given, under a name that pickles."""
    return _native.run_task(task)


def or_none(result: Any) -> Any:
    """A result that JSON cannot hold fails a design only if the study uses it."""
    with suppress(TypeError, ValueError, JounceError):
        json.dumps(result, default=plain, allow_nan=False)
        return result
    return None


def ask(model: Model, design: str) -> str:
    """A function's results, or why it has none."""
    try:
        results = model(json.loads(design))
        if not hasattr(results, "items"):
            raise TypeError("return a dictionary of the objectives by their names")
        return json.dumps({str(name): or_none(value) for name, value in results.items()}, default=plain)
    except Exception as error:
        return json.dumps(f"{type(error).__name__}: {error}")


def run_afresh(work: Callable[[str], str], task: str, _unique: str) -> str:
    """Dask reuses the answer to a call with the same arguments, though a model's files may have changed
    since. An argument that never repeats prevents that, with any executor."""
    return work(task)


def carry_out(
    job: _native.Job, work: Callable[[str], str], tasks: list[str], executor: Executor | None
) -> None:
    if executor is None:
        all(job.answer(place, work(task)) for place, task in enumerate(tasks))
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
    except Exception as error:
        job.give_up(f"the executor failed with {type(error).__name__}: {error}")
    finally:
        for future in pending:
            future.cancel()


def flags(options: Mapping[str, Any]) -> list[str]:
    """Keyword arguments as a command's options. A list repeats its option, and a dictionary gives pairs."""
    arguments = []
    for name, value in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if getattr(value, "shape", None) == ():
            value = value.item()
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if value is True:
            arguments.append(flag)
        elif isinstance(value, Mapping):
            arguments += [f"{flag}={key}={own}" for key, own in value.items()]
        elif isinstance(value, str | os.PathLike):
            arguments.append(f"{flag}={os.fspath(value)}")
        elif value is not None and value is not False:
            arguments += [f"{flag}={own}" for own in (value if hasattr(value, "__len__") else [value])]
    return arguments


def call(kind: type[R], command: str, positional: Sequence[AnyPath], options: Mapping[str, Any]) -> R:
    """Runs a command to its end. After Ctrl-C it writes what it has, and `KeyboardInterrupt` is raised."""
    options = dict(options)
    model, executor = options.pop("model", None), options.pop("executor", None)
    if model is not None and not callable(model):
        raise InputError("`model` is a function from a dictionary of variables to one of results")
    if executor is not None and not isinstance(executor, Executor):
        raise InputError("`executor` is a `concurrent.futures.Executor`; Dask's is `client.get_executor()`")
    home = Path.cwd()
    arguments = ["jounce", *command.split(), *flags(options), "--", *(os.fspath(own) for own in positional)]
    job = _native.Job(arguments, None if model is None and executor is None else model is not None)
    try:
        while not isinstance(news := job.wait(), tuple):
            if news:
                carry_out(job, run_task if model is None else partial(ask, model), news, executor)
    except BaseException as error:
        job.stop()
        if not isinstance(error, Exception):
            wind_down(job)
        raise
    summary, text, cautions, shortfall = news
    result = kind(json.loads(summary), text, home)
    for caution in cautions:
        warnings.warn(caution, JounceWarning, stacklevel=3)
    if shortfall is not None:
        incomplete = IncompleteError(shortfall)
        incomplete.result = result
        raise incomplete
    return result


def wind_down(job: _native.Job) -> None:
    deadline = time.monotonic() + GRACE
    # It may end with nothing to write, which the interrupt already says.
    with suppress(JounceError):
        while time.monotonic() < deadline and not isinstance(job.wait(), tuple):
            pass
