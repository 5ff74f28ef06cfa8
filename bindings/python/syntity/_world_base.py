"""What the parts of `World` share: its state, its types, its handles and its log."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from . import _native
from ._component import Component, TypeName
from ._entity import Entity
from ._errors import (
    HandleError,
    wrong_argument,
)
from ._reflection import ComponentType
from ._system import System
from ._types import TypeTable, WorldTypes
from .typed import typed_class, untyped

if TYPE_CHECKING:
    from ._engine import Engine
    from ._world import World

_logger = logging.getLogger("syntity")

_LOG_LEVELS = {
    _native.SYN_LOG_DEBUG: logging.DEBUG,
    _native.SYN_LOG_INFO: logging.INFO,
    _native.SYN_LOG_WARNING: logging.WARNING,
    _native.SYN_LOG_ERROR: logging.ERROR,
}


class WorldBase:
    """Only `World` is ever made of it, and sets these."""

    __slots__ = (
        "__weakref__",
        "_call_handlers",
        "_destinations",
        "_dropped_tickets",
        "_engine",
        "_log_level",
        "_recorded",
        "_resource",
        "_systems",
        "_types",
        "_unknown_events",
    )

    _call_handlers: dict[str, Callable[..., object]]
    _destinations: list[World]
    _dropped_tickets: list[int]
    _engine: Engine
    _log_level: int
    _recorded: bool
    _resource: _native.Resource
    _systems: dict[int, System]
    _types: WorldTypes
    _unknown_events: bool

    @property
    def types(self) -> list[ComponentType]:
        """The component types of its engine, its space and its scenes, now, by typeId."""
        return self._present_types().select(interfaces=False)

    @property
    def interfaces(self) -> list[ComponentType]:
        """The interfaces that it has now, by name."""
        return self._present_types().select(interfaces=True)

    def find_type(self, type: TypeName) -> ComponentType | None:
        """Gives the type or interface with this name, former name, id or typeId, or None."""
        return self._present_types().find(type)

    def get_type(self, type: TypeName) -> ComponentType:
        """Like `find_type`, but raises `NotFoundError` with the nearest name."""
        if found := self.find_type(type):
            return found
        name = type.type_id if isinstance(type, ComponentType) else untyped(type)
        type_id = _native.syn_world_find_type(self._resource, str(name))
        return self._present_types().by_id[type_id]

    def reflect(self) -> Engine:
        """Gives an engine with the types that it has now, to make other worlds with."""
        return self._engine._of(self._present_types())

    @property
    def _as_world(self) -> World:
        return cast("World", self)

    def _present_types(self) -> TypeTable:
        with self._resource:  # A closed world is refused.
            return self._types.follow()

    def _entity(self, handle: int) -> Entity:
        return Entity(self, self._resource, handle)  # type: ignore[arg-type]

    def _component(self, handle: int, type_id: int | None, asked: object = None) -> Component:
        """Wraps a component that is of a type, or of an interface, or of any type for None.

        If what it was `asked` for by is a typed class, the wrapper is of that class.
        """
        typed = None if asked is None else typed_class(asked)
        ready = None if typed or type_id is None else self._types.classes.get(type_id)
        if ready is None or ready._type.is_interface:
            ready = self._types.class_of(self._concrete_type(handle, type_id), typed)
        return ready(self, self._resource, handle)  # type: ignore[arg-type]

    def _concrete_type(self, handle: int, type_id: int | None) -> int:
        """Gives an interface only for a component that is gone."""
        kind = None if type_id is None else self._types.last_known.get(type_id)
        if kind and not kind.is_interface:
            return kind.type_id
        self._types.follow()
        try:
            return _native.syn_component_get_info(self._resource, handle)[2]
        except HandleError:
            if type_id is None or type_id not in self._types.last_known:
                raise
            return type_id

    def _entity_handle(self, entity: Entity | None, parameter: str) -> int:
        if entity is None:
            return 0
        if not isinstance(entity, Entity):
            raise wrong_argument(parameter, "an Entity or None", entity)
        if entity.world is not self:  # The library tells by a random stamp. This is exact.
            raise HandleError("the handle is that of an entity of another world")
        return entity._handle

    def _type_id(self, type: TypeName) -> int:
        """Gives the id for a name. The library checks numbers where they are used."""
        type = untyped(type)
        if not isinstance(type, str):
            return type.type_id if isinstance(type, ComponentType) else type
        return _native.syn_world_find_type(self._resource, type)

    def _format_id(self, id: tuple[int, int]) -> str:
        return _native.syn_world_format_id(self._resource, id)

    def _poll(self, milliseconds: int) -> None:
        with self._resource:  # No other thread may use a name between the two.
            _native.syn_world_poll(self._resource, milliseconds)
            self._types.follow()
            if self._call_handlers and self._as_world._answer_calls():
                _native.syn_world_poll(self._resource, 0)  # The answers leave at once.
                self._types.follow()
        self._forward_log()

    def _forward_log(self) -> None:
        """Hands kept lines to `logging`, and keeps from now on those that it wants."""
        while line := _native.syn_world_next_log(self._resource):
            _logger.log(_LOG_LEVELS[line[0]], "%s", line[1])
        debugging = _logger.isEnabledFor(logging.DEBUG)
        wanted = _native.SYN_LOG_DEBUG if debugging else _native.SYN_LOG_INFO
        if wanted != self._log_level:
            _native.syn_world_keep_log(self._resource, wanted)
            self._log_level = wanted
