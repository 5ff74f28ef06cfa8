"""Leaving a space, and doing so for the worlds that are still connected when the process ends."""

from __future__ import annotations

import atexit
import contextlib
import logging
import math
import os
import signal
import sys
import threading
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _native
from ._connection import SLICE_MILLISECONDS, seconds
from ._errors import ClosedError, Error
from ._exit_status import fail_program_after_loss, fail_worker_after_loss, note_loss

if TYPE_CHECKING:
    from ._world import World

#: The seconds for which leaving waits on a server that is saving nothing.
DEFAULT_PATIENCE = _native.SYN_LEAVE_PATIENCE_MS / 1000

_FOR_EVER = 2**32 - 1

# At exit, a daemon thread gets this long to finish its transaction or its tick.
_DAEMON_SECONDS = 2

_urls: weakref.WeakKeyDictionary[World, str] = weakref.WeakKeyDictionary()
_watched_workers: set[int] = set()


def patience_milliseconds(timeout: float | None) -> int:
    return math.ceil(min(seconds(timeout) * 1000, _FOR_EVER))


def leave(world: World, patience: int) -> None:
    """Waits in slices, so that Ctrl-C is noticed."""
    while not _native.syn_world_leave(world._resource, patience):
        world._poll(SLICE_MILLISECONDS)


def watch(world: World, url: str) -> None:
    """Has a connected world leave its space when this process ends."""
    _urls[world] = url
    world._resource.on_loss = report_loss
    processes = sys.modules.get("multiprocessing")
    if processes and processes.parent_process() and os.getpid() not in _watched_workers:
        _watched_workers.add(os.getpid())
        _watch_worker()


def log_loss(cause: Error | str) -> None:
    logging.getLogger("syntity").error("syntity: %s", cause)


def report_loss(cause: Error | str) -> None:
    """For an ending that has no exception to tell of it."""
    note_loss()
    log_loss(cause)


def give_up_on(address: str) -> None:
    """For a server whose data has been deleted: exit and collection will not wait for it."""
    for world, url in list(_urls.items()):
        if url.startswith(f"{address}/"):
            world._resource.discards = True


def _leave_all() -> None:
    """Keeps each world's turn for good, so that daemon threads stop and do not meet errors."""
    leaving = []
    for world in list(_urls):
        with contextlib.suppress(ClosedError):
            world._resource.take_over(_DAEMON_SECONDS)
            _native.syn_world_unwind(world._resource.__enter__())
            if world._resource.discards:
                _native.syn_world_abandon(world._resource)
            leaving.append(world)
    # They wait side by side, or a dead server would cost its bound once for each.
    while leaving := list(_still_leaving(leaving)):
        leaving[0]._poll(SLICE_MILLISECONDS)
    _urls.clear()


def _still_leaving(worlds: list[World]) -> Iterable[World]:
    for world in worlds:
        try:
            if not _native.syn_world_leave(world._resource, _native.SYN_LEAVE_PATIENCE_MS):
                yield world
        except Error as error:
            report_loss(error)


def _end_program() -> None:
    try:
        _leave_all()
    except KeyboardInterrupt:
        for world in list(_urls):
            _stop_waiting(world)
    fail_program_after_loss()


def _stop_waiting(world: World) -> None:
    try:
        with contextlib.suppress(ClosedError):
            _native.syn_world_leave(world._resource, 0)
    except Error as error:
        report_loss(error)


def _watch_worker() -> None:
    """A worker of `multiprocessing` runs no `atexit` handlers, and a pool ends its by SIGTERM."""
    from multiprocessing.util import Finalize

    Finalize(None, _leave_after_threads, exitpriority=-sys.maxsize)  # After all the others.
    in_main_thread = threading.current_thread() is threading.main_thread()
    if in_main_thread and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, _leave_and_terminate)


def _leave_after_threads() -> None:
    """Python joins a worker's threads only after its finalizers, and they may still be editing."""

    def others() -> list[threading.Thread]:
        ours = (threading.current_thread(), threading.main_thread())
        return [each for each in threading.enumerate() if not each.daemon and each not in ours]

    def finish() -> None:
        _leave_all()
        fail_worker_after_loss()

    def finish_later() -> None:
        threading.main_thread().join()
        while threads := others():
            threads[0].join()
        finish()

    if others():
        threading.Thread(target=finish_later, name="syntity-leaving").start()
    else:
        finish()


def _leave_and_terminate(number: int, _frame: object) -> None:
    signal.signal(number, signal.SIG_DFL)
    try:
        _leave_all()
    finally:
        signal.raise_signal(number)


atexit.register(_end_program)
