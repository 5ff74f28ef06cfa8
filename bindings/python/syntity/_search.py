"""What a search of the space has found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native
from ._connection import Ticket
from ._errors import StateError

if TYPE_CHECKING:
    from ._world import World


@dataclass(frozen=True)
class SearchResult:
    """An entity of the space, which the world may not hold. Put `id` in an `Interest` to get it."""

    id: str
    name: str
    parent_id: str | None
    child_count: int


class SearchResults(list[SearchResult]):
    """The first results. `total` is how many there were to find, whatever the limit."""

    total: int = 0


class SearchTicket(Ticket):
    """A search or a listing that the server will answer."""

    __slots__ = ("_results",)

    def __init__(self, world: World, number: int, subject: str) -> None:
        super().__init__(world, number, subject)
        self._results: SearchResults | None = None
        self._check()  # An offline world has its results now, and only until its next search.

    @property
    def results(self) -> SearchResults:
        """What was found, once it is `done`. It raises if the search has failed."""
        if self.done and self._results is not None:
            return self._results
        raise self._error or StateError(f"{self._subject} has not been answered yet")

    def _take_answer(self) -> None:
        world, results = self._world, SearchResults()
        results.total = _native.syn_world_get_search_total(world._resource)
        while found := _native.syn_world_get_search_result_at(world._resource, len(results)):
            child_count, id, parent, name = found
            parent_id = world._format_id(parent) if any(parent) else None
            results.append(SearchResult(world._format_id(id), name, parent_id, child_count))
        self._results = results
