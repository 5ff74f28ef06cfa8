"""The part of `World` that makes, finds, saves and loads entities."""

from __future__ import annotations

import array
import contextlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from . import _native
from ._bulk import ComponentList
from ._component import TYPE_NAME_CLASSES, Component, TypeName
from ._convert import (
    HANDLE_BYTES,
    Document,
    encode,
    list_handles,
    one_or_many,
    override,
    plain,
    scene_bytes,
)
from ._entity import Entity
from ._enums import Lifetime, to_number
from ._errors import (
    ArgumentError,
    wrong_argument,
)
from ._query import BoundQuery, Fields, Query, Rows, Terms
from ._turns import task_check
from ._world_base import WorldBase

if TYPE_CHECKING:
    pass


class WorldEntities(WorldBase):
    __slots__ = ()

    @property
    def entities(self) -> list[Entity]:
        """All of its entities."""
        return list(map(self._entity, list_handles(_native.syn_world_get_entities, self._resource)))

    @property
    def roots(self) -> list[Entity]:
        """The entities that have no parent."""
        handles = list_handles(_native.syn_entity_get_children, self._resource, 0)
        return list(map(self._entity, handles))

    def create_entity(
        self, name: str = "", parent: Entity | None = None, *, lifetime: str = Lifetime.PERSISTENT
    ) -> Entity:
        """Makes an entity with a new id. `lifetime` is "persistent", "session" or "local"."""
        place = self._entity_handle(parent, "parent"), to_number(Lifetime, lifetime, "lifetime")
        return self._entity(_native.syn_entity_create(self._resource, name, *place))

    def ensure_entity(
        self, key: str, parent: Entity | None = None, *, lifetime: str = Lifetime.PERSISTENT
    ) -> Entity:
        """Gives the entity whose id derives from `key`, and makes it, named `key`, if it is absent.

        Peers that ensure one key get one entity. `parent` counts only when it is made. It never
        finds one that is less shared or shorter-lived than `lifetime`: asking for a persistent one
        raises `StateError` while a session entity has the key.
        """
        place = self._entity_handle(parent, "parent"), to_number(Lifetime, lifetime, "lifetime")
        return self._entity(_native.syn_entity_ensure(self._resource, key, *place))

    def find_entity(self, name: str) -> Entity | None:
        """Finds an entity by name in constant time; of several, any one."""
        found = _native.syn_world_find_entity(self._resource, name)
        return self._entity(found) if found else None

    def find_entity_by_id(self, id: str) -> Entity | None:
        """Finds an entity by its 32 hexadecimal digits, in constant time."""
        parsed = _native.syn_world_parse_id(self._resource, id)
        found = _native.syn_world_find_entity_by_id(self._resource, parsed)
        return self._entity(found) if found else None

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Makes the edits in a `with` block take effect together or not at all, on the server too.

        An exception undoes them. So does a refused edit: if it was caught, leaving raises it again.
        Other threads that use the world wait until the block ends.
        """
        with self._resource as held:
            outer_check = held.check
            _native.syn_transaction_begin(held)
            try:
                try:
                    held.check = task_check()
                    yield
                finally:
                    held.take_over(0)  # A generator may be finished by another thread.
                    held.check = outer_check
            except BaseException:
                if held and not sys.is_finalizing():  # Or it has been undone already.
                    _native.syn_transaction_abort(held)
                    self._types.follow()  # The types of a scene go with it.
                raise
            _native.syn_transaction_commit(held)

    # Many at once

    def create_entities(
        self, count: int, types: Terms = (), *, lifetime: str = Lifetime.PERSISTENT
    ) -> Rows:
        """Makes `count` unnamed root entities, each with a component of every one of `types`."""
        given = one_or_many(types, "types", TYPE_NAME_CLASSES)
        kinds = [self.get_type(type) for type in given]
        total = plain(count)
        if isinstance(total, bool) or not isinstance(total, int) or not 0 <= total < 2**32:
            raise wrong_argument("count", f"an int from 0 to {2**32 - 1}", count)
        type_ids = array.array("Q", (kind.type_id for kind in kinds)).tobytes()
        entities = bytearray(total * HANDLE_BYTES)
        components = bytearray(total * HANDLE_BYTES * len(kinds))
        number = to_number(Lifetime, lifetime, "lifetime")
        _native.syn_bulk_create(self._resource, total, type_ids, number, entities, components)
        handles = memoryview(components).cast("Q")
        columns = (handles[i * total : (i + 1) * total] for i in range(len(kinds)))
        return Rows(self._as_world, Fields(kinds, given), memoryview(entities).cast("Q"), columns)

    def query(self, query: Query | TypeName, *more: TypeName) -> Rows:
        """Gives the rows of a `Query` now, or of the entities that have all the types named."""
        if not isinstance(query, Query):
            query = Query(read=[query, *more])
        elif more:
            raise ArgumentError("give either one Query or the names of types")
        with self._resource:  # The entities and each column are read by separate calls.
            bound = BoundQuery(self._as_world, query)
            try:
                return bound.rows(self._as_world)
            finally:
                bound.destroy(self._as_world)

    def list_components(self, components: Iterable[Component]) -> ComponentList:
        """Gathers components, of one type or several, for reading and writing in bulk."""
        return ComponentList._gather(self._as_world, components)

    # Scenes

    def to_json(self) -> str:
        """Writes all but its local entities as a canonical scene."""
        return _native.syn_scene_save(self._resource, 0)

    def load_json(self, scene: Document) -> None:
        """Merges a scene, keeping its ids. A Path is a file, and a str is JSON text."""
        _native.syn_scene_load(self._resource, scene_bytes(scene))
        self._forward_log()

    def instantiate(
        self,
        prefab: Document,
        parent: Entity | None = None,
        *,
        name: str | None = None,
        overrides: Mapping[str, object] | None = None,
    ) -> Entity:
        """Makes a scene's entities with new ids, and gives their root: all of it, or nothing.

        `overrides` maps paths below the root, such as "Arm/Bulb/Light.range", to values.
        """
        if not (overrides is None or isinstance(overrides, Mapping)):
            raise wrong_argument("overrides", "a mapping", overrides)
        root = _native.syn_scene_instantiate_with(
            self._resource,
            scene_bytes(prefab),
            self._entity_handle(parent, "parent"),
            None if name is None else encode(name, "name"),
            tuple(override(path, value) for path, value in (overrides or {}).items()),
        )
        return self._entity(root)
