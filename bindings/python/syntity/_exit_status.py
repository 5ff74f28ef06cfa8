"""Failing a process that lost edits where nothing could be raised."""

from __future__ import annotations

import contextlib
import io
import os
import sys
from typing import Any, TextIO

#: Python's own status for a process whose buffered output could not be written at exit.
_STATUS = 120

# By process id, since the child of a fork has not lost what its parent did.
_failed: set[int] = set()


class _UnflushedStream:
    """Stands in for a stream, and fails only the interpreter's last flush."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def flush(self) -> None:
        self._stream.flush()
        if sys.is_finalizing():
            raise OSError("edits were not saved")


def note_loss() -> None:
    _failed.add(os.getpid())


def fail_program_after_loss() -> None:
    """An `atexit` handler cannot set the status, but a failed last flush does.

    Unlike `os._exit`, that skips no other clean-up and does not end a host that embeds Python.
    """
    if os.getpid() in _failed:
        sys.stderr = _UnflushedStream(sys.stderr or io.StringIO())


def fail_worker_after_loss() -> None:
    """For the last step of a `multiprocessing` worker, whose status has no other way to change."""
    if os.getpid() in _failed and not is_failure(sys.exc_info()[1]):
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(AttributeError, OSError, ValueError):
                stream.flush()
        os._exit(_STATUS)


def is_failure(raised: BaseException | None) -> bool:
    """Whether an exception would end the process with a status other than 0."""
    return raised.code not in (None, 0) if isinstance(raised, SystemExit) else raised is not None
