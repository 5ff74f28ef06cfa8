"""Undo and redo of a world's own edits."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, overload

from . import _native
from ._connection import DEFAULT_TIMEOUT, Ticket
from ._errors import StateError

if TYPE_CHECKING:
    from ._world import World


@dataclass(frozen=True)
class Skip:
    """A part of a step that was left as it is.

    `status` is "conflict" if it has changed since, and else says why it was refused. `type_id` and
    `key` are None unless it is about a component or a property.
    """

    entity_id: str
    type_id: int | None
    key: int | None
    status: str
    reason: str


@dataclass(frozen=True)
class UndoResult:
    """What came of an undo or a redo. `changed` is False if there was no step."""

    changed: bool
    skipped: list[Skip]


class UndoTicket(Ticket):
    """An undo or a redo that the server will judge."""

    __slots__ = ("_result",)

    def __init__(self, world: World, number: int, subject: str) -> None:
        super().__init__(world, number, subject)
        self._result = None if number else UndoResult(False, [])
        self._check()  # An offline world has its skips now, and only until its next undo.

    @property
    def result(self) -> UndoResult:
        """What came of it, once it is `done`. It raises if the outcome is not known."""
        if self.done and self._result is not None:
            return self._result
        raise self._error or StateError(f"{self._subject} has not been answered yet")

    def _take_answer(self) -> None:
        world, skipped = self._world, []
        while found := _native.syn_history_next_skip(world._resource, self._number):
            status, id, type_id, key, reason = found
            key = None if key == _native.SYN_ANY_KEY else key
            name = _native.syn_status_name(status)
            skipped.append(Skip(world._format_id(id), type_id or None, key, name, reason))
        self._result = UndoResult(True, skipped)


class History:
    """The steps of a world, from `World.track_history`. A step is one call or transaction."""

    __slots__ = ("_world",)

    def __init__(self, world: World) -> None:
        self._world = world

    @property
    def can_undo(self) -> bool:
        """Whether there is a step to undo."""
        return _native.syn_history_get_step_count(self._world._resource, False) > 0

    @property
    def can_redo(self) -> bool:
        """Whether there is an undo to take back. A new step leaves none."""
        return _native.syn_history_get_step_count(self._world._resource, True) > 0

    @property
    def size_bytes(self) -> int:
        """The memory that the steps take."""
        return _native.syn_history_get_size(self._world._resource)

    @overload
    def undo(self, *, wait: Literal[True] = ..., timeout: float | None = ...) -> UndoResult: ...
    @overload
    def undo(self, *, wait: Literal[False], timeout: float | None = ...) -> UndoTicket: ...
    def undo(
        self, *, wait: bool = True, timeout: float | None = DEFAULT_TIMEOUT
    ) -> UndoResult | UndoTicket:
        """Takes back the last step, except for what someone else has changed since.

        The world changes at once, and the wait is for the server's verdict.
        """
        return self._reverse(False, wait, timeout)

    @overload
    def redo(self, *, wait: Literal[True] = ..., timeout: float | None = ...) -> UndoResult: ...
    @overload
    def redo(self, *, wait: Literal[False], timeout: float | None = ...) -> UndoTicket: ...
    def redo(
        self, *, wait: bool = True, timeout: float | None = DEFAULT_TIMEOUT
    ) -> UndoResult | UndoTicket:
        """Takes back the last undo in the same way."""
        return self._reverse(True, wait, timeout)

    def begin_group(self) -> None:
        """Makes one step of all edits until `end_group`, as for a drag. Groups nest."""
        _native.syn_history_begin_group(self._world._resource)

    def end_group(self) -> None:
        """Ends the innermost group."""
        _native.syn_history_end_group(self._world._resource)

    @contextlib.contextmanager
    def group(self) -> Iterator[None]:
        """Makes one step of the edits in a `with` block. Each of them still stands alone."""
        self.begin_group()
        try:
            yield
        finally:
            if not self._world.closed:
                self.end_group()

    @property
    def paused(self) -> bool:
        """While this is True, edits are no steps."""
        return _native.syn_history_is_paused(self._world._resource)

    @paused.setter
    def paused(self, paused: bool) -> None:
        _native.syn_history_set_paused(self._world._resource, paused)

    @contextlib.contextmanager
    def ignore(self) -> Iterator[None]:
        """Pauses the history for a `with` block."""
        was_paused, self.paused = self.paused, True
        try:
            yield
        finally:
            if not self._world.closed:
                self.paused = was_paused

    def discard(self, *, redo: bool = False) -> None:
        """Drops the step that would be undone next, or with `redo` redone."""
        _native.syn_history_discard(self._world._resource, redo)

    def clear(self) -> None:
        """Drops all steps."""
        _native.syn_history_clear(self._world._resource)

    def stop(self) -> None:
        """Drops all steps, and keeps no more until `World.track_history` is called again."""
        _native.syn_history_stop(self._world._resource)

    def __repr__(self) -> str:
        return f"<History of {self._world!r}>"

    def _reverse(self, redo: bool, wait: bool, timeout: float | None) -> UndoResult | UndoTicket:
        world = self._world
        reverse = _native.syn_history_redo if redo else _native.syn_history_undo
        subject = "the redo" if redo else "the undo"
        ticket = UndoTicket._ask(
            world, subject, lambda: reverse(world._resource) or 0, wait, timeout
        )
        return ticket.result if wait else ticket
