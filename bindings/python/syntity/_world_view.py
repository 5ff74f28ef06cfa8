"""The part of `World` that chooses its view of a large space, and searches the rest."""

from __future__ import annotations

from functools import partial
from typing import Literal, overload

from . import _native
from ._connection import DEFAULT_TIMEOUT, Ticket
from ._errors import wrong_argument
from ._interest import EntityName, Interest, entity_text
from ._search import SearchResults, SearchTicket
from ._world_base import WorldBase

DEFAULT_LIMIT = 100


class WorldView(WorldBase):
    __slots__ = ()

    def set_interest(
        self,
        interest: Interest | None,
        *,
        wait: bool = True,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Ticket:
        """Has it hold only that part of its space, or all for None, and returns once it has loaded.

        Entities come and go with the cause "interest". If it is refused, the former interest stays.
        An offline world keeps all that it has, and joins with this interest when it connects.
        """
        if not (interest is None or isinstance(interest, Interest)):
            raise wrong_argument("interest", "an Interest or None", interest)
        packed = None if interest is None else interest._pack()
        request = partial(_native.syn_world_set_interest, self._resource, packed)
        return Ticket._ask(self._as_world, "the interest", request, wait, timeout)

    @property
    def is_partial(self) -> bool:
        """Whether it holds a view of its space in place of everything."""
        return _native.syn_entity_is_partial(self._resource, 0)

    @overload
    def search(
        self, text: str, limit: int = ..., *, wait: Literal[True] = ..., timeout: float | None = ...
    ) -> SearchResults: ...
    @overload
    def search(self, text: str, limit: int = ..., *, wait: Literal[False]) -> SearchTicket: ...
    def search(
        self,
        text: str,
        limit: int = DEFAULT_LIMIT,
        *,
        wait: bool = True,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> SearchResults | SearchTicket:
        """Asks the server for entities, in or out of the view. An offline world searches itself.

        It finds those whose name, or the name of one of whose types, contains `text`, and the one
        whose id it is. A to Z match in either case.
        """
        request = partial(_native.syn_world_search, self._resource, text, limit)
        ticket = SearchTicket._ask(self._as_world, "the search", request, wait, timeout)
        return ticket.results if wait else ticket

    @overload
    def list_children(
        self,
        parent: EntityName | None = ...,
        limit: int = ...,
        *,
        skip: int = ...,
        wait: Literal[True] = ...,
        timeout: float | None = ...,
    ) -> SearchResults: ...
    @overload
    def list_children(
        self,
        parent: EntityName | None = ...,
        limit: int = ...,
        *,
        skip: int = ...,
        wait: Literal[False],
    ) -> SearchTicket: ...
    def list_children(
        self,
        parent: EntityName | None = None,
        limit: int = DEFAULT_LIMIT,
        *,
        skip: int = 0,
        wait: bool = True,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> SearchResults | SearchTicket:
        """Like `search`, for the children of an entity, an id or a key, after the first `skip`.

        With no parent it lists the roots.
        """
        name = "" if parent is None else entity_text(parent, "parent")
        request = partial(_native.syn_world_list_children, self._resource, name, skip, limit)
        ticket = SearchTicket._ask(self._as_world, "the listing", request, wait, timeout)
        return ticket.results if wait else ticket
