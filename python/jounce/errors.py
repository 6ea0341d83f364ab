"""What Jounce raises."""

from typing import Any


class JounceError(Exception):
    """The base of Jounce's errors."""


class InputError(JounceError, ValueError):
    """A file or an argument cannot be used. The message says where, and what to do."""


class OutputError(JounceError, OSError):
    """A result cannot be written."""


class NoResultError(JounceError, RuntimeError):
    """The job ran and has nothing to show."""


class IncompleteError(NoResultError):
    """The job has only part of a result, as after a lock-up. That part is written, and is in `result`."""

    result: Any


class JounceWarning(UserWarning):
    """What to know before trusting a result."""
