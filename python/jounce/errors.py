"""What Jounce raises."""

from pathlib import Path
from typing import Any


class JounceError(Exception):
    """The base of Jounce's errors."""


class InputError(JounceError, ValueError):
    """A file or an argument cannot be used. The message says where, and what to do.

    Each part of the place is `None` if it is not known, or if there is no such thing.
    """

    def __init__(
        self,
        message: str,
        argument: str | None = None,
        file: str | Path | None = None,
        key: str | None = None,
        line: int | None = None,
        part: str | None = None,
    ) -> None:
        super().__init__(message)
        self.argument = argument
        """The function's argument at fault, such as `evaluations` or `study`."""
        self.file = None if file is None else Path(file)
        """The file on disk."""
        self.key = key
        """The dotted key, such as `points.lca_front`."""
        self.line = line
        """The line, from 1. A DataFrame's column labels count as its first."""
        self.part = part
        """The part of the suspension, such as `tierod`."""


class OutputError(JounceError, OSError):
    """A result cannot be written."""


class NoResultError(JounceError, RuntimeError):
    """The job ran and has nothing to show."""


class IncompleteError(NoResultError):
    """The job has only part of a result, as after a lock-up. That part is in `result`."""

    result: Any


class JounceWarning(UserWarning):
    """What to know before trusting a result."""
