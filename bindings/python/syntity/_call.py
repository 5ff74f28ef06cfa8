"""Calls: who has made one, and the wait for its result."""

from __future__ import annotations

import json
from collections.abc import Generator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._connection import Ticket
from ._convert import to_json
from ._enums import Role
from ._errors import StateError

if TYPE_CHECKING:
    from ._world import World

# How long an awaited call leaves the event loop to other tasks between two polls.
_AWAIT_SECONDS = 0.002


@dataclass(frozen=True)
class Caller:
    """Who has made a call, as the server says. Offline it is an admin with no peer and no user."""

    peer: int | None
    user: str
    role: Role
    groups: tuple[str, ...]


def call_text(value: object, parameter: str) -> str:
    return "" if value is None else to_json(value, parameter)


def call_value(text: str) -> Any:
    return json.loads(text) if text else None


class CallTicket(Ticket):
    """A call that waits for its result. Awaiting it polls its world, and gives that result."""

    __slots__ = ("_text",)

    def __init__(self, world: World, number: int, subject: str) -> None:
        super().__init__(world, number, subject)
        self._text: str | None = None

    @property
    def result(self) -> Any:
        """What the handler returned, once it is `done`. It raises if the call has failed."""
        if self.done and self._text is not None:
            return call_value(self._text)
        raise self._error or StateError(f"{self._subject} has not been answered yet")

    def __await__(self) -> Generator[Any, None, Any]:
        import asyncio

        self._poll(0)
        while not self.done:
            yield from asyncio.sleep(_AWAIT_SECONDS).__await__()
            self._poll(0)
        return self.result

    def _take_answer(self) -> None:
        self._text = _native.syn_world_get_call_result(self._world._resource)
