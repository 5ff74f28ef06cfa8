"""The types of an engine, and those of a world, which change while it runs."""

from __future__ import annotations

import contextlib

from . import _native
from ._component import Component, TypeName, fit_class, new_class
from ._errors import ClosedError, NotFoundError
from ._reflection import ComponentType, read_types
from .typed import TypedComponent, fit_typed_class, untyped


class TypeTable:
    """A native engine, with its reflection."""

    __slots__ = ("by_id", "resource")

    def __init__(self, resource: _native.Resource) -> None:
        self.resource = resource
        self.by_id = {kind.type_id: kind for kind in read_types(resource)}

    def select(self, *, interfaces: bool) -> list[ComponentType]:
        return [kind for kind in self.by_id.values() if kind.is_interface == interfaces]

    def find(self, type: TypeName) -> ComponentType | None:
        type = untyped(type)
        if isinstance(type, ComponentType):
            return self.by_id.get(type.type_id)
        try:
            if isinstance(type, str):
                return self.by_id[_native.syn_engine_find_type(self.resource, type)]
            return self.by_id[_native.syn_engine_get_type(self.resource, type)[1]]
        except NotFoundError:
            return None


class WorldTypes:
    """Follows one world's types, and keeps the classes of its components in step with them.

    The classes are the world's own and are changed in place, so that the objects which a program
    holds follow too. Their accessors check nothing, so call `follow` after whatever receives.
    """

    __slots__ = ("_table", "_typed_classes", "_version", "_world", "classes", "last_known")

    def __init__(self, world: _native.Resource, table: TypeTable) -> None:
        self._world = world
        self._table = table
        self._version = 0
        self._typed_classes: dict[tuple[int, type[TypedComponent]], type[Component]] = {}
        #: With the types that the world has had and lost, which rows and events may still name.
        self.last_known = table.by_id
        self.classes: dict[int, type[Component]] = {}

    def follow(self) -> TypeTable:
        """Gives the present types. A closed world keeps its last."""
        try:
            if _native.syn_world_get_schema_version(self._world) != self._version:
                self._read()
        except ClosedError:
            pass
        return self._table

    def class_of(self, type_id: int, typed: type[TypedComponent] | None) -> type[Component]:
        ready = self._typed_classes.get((type_id, typed)) if typed else self.classes.get(type_id)
        return ready or self._make_class(type_id, typed)

    def _make_class(self, type_id: int, typed: type[TypedComponent] | None) -> type[Component]:
        # Another thread's poll must not miss a class that is half made.
        with self._world or contextlib.nullcontext():
            if type_id not in self.classes:
                self.classes[type_id] = new_class(self.last_known[type_id])
            plain = self.classes[type_id]
            if typed is None:
                return plain
            if (type_id, typed) not in self._typed_classes:
                members = {"__slots__": (), "__module__": typed.__module__}
                joined = type(typed.__name__, (typed, plain), members)
                fit_typed_class(joined, typed, plain)
                self._typed_classes[type_id, typed] = joined
            return self._typed_classes[type_id, typed]

    def _read(self) -> None:
        with self._world:
            self._table = TypeTable(_native.syn_world_reflect(self._world))
            self.last_known = self.last_known | self._table.by_id
            for type_id, plain in self.classes.items():
                fit_class(plain, self.last_known[type_id])
            for (type_id, typed), joined in self._typed_classes.items():
                fit_typed_class(joined, typed, self.classes[type_id])
            self._version = _native.syn_world_get_schema_version(self._world)
