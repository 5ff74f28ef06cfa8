"""Who may use a world during a transaction. native/turns.c keeps other threads out."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from . import _native
from ._errors import StateError

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.Resource.note_fork)


def task_check() -> Callable[[], None] | None:
    """Gives a check that refuses any asyncio task but the running one, if one is running.

    Tasks share a thread, so one cannot sleep until another's transaction has ended.
    """
    asyncio = sys.modules.get("asyncio")
    loop = asyncio and hasattr(asyncio, "current_task") and asyncio._get_running_loop()
    if not asyncio or not loop:
        return None
    task = asyncio.current_task(loop)

    def check() -> None:
        if asyncio.current_task(loop) is not task:
            raise StateError(
                "another asyncio task has a transaction open in this world: "
                "do not await inside `with world.transaction()`"
            )

    return check
