"""Which part of a space a world wants."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from . import _native
from ._component import TYPE_NAME_CLASSES, TypeName
from ._convert import flag, one_or_many, plain
from ._entity import Entity
from ._errors import ArgumentError, wrong_argument
from ._reflection import ComponentType
from .typed import untyped

#: An entity, its id, or the key that `ensure_entity` is given for it.
EntityName = Entity | str


@dataclass(frozen=True, init=False)
class Interest:
    """What a world wants of its space. The terms add up, and with none it wants nothing.

    `subtrees` are entities, ids or keys of `ensure_entity`, with their descendants. They need not
    exist yet. `roots` wants every entity that has no parent in the same way. `depth` limits both,
    and is 0 for the entities alone. `types` wants the entities that have one of them. `near` is an
    entity, an id, a key or a global position, and wants what is within `radius` of it.

    It keeps an entity as its id, so it serves any world, also after that entity has left the view.
    """

    subtrees: tuple[str, ...]
    near: str | tuple[float, float, float] | None
    radius: float | None
    types: tuple[str, ...]
    depth: int | None
    roots: bool

    def __init__(
        self,
        *,
        subtrees: EntityName | Iterable[EntityName] = (),
        near: EntityName | Sequence[float] | None = None,
        radius: float | None = None,
        types: TypeName | Iterable[TypeName] = (),
        depth: int | None = None,
        roots: bool = False,
    ) -> None:
        if (near is None) != (radius is None):
            raise ArgumentError("give an interest both `near` and `radius`, or neither")
        named = one_or_many(subtrees, "subtrees", (Entity, str))
        vars(self).update(
            subtrees=tuple(entity_text(each, "each of subtrees") for each in named),
            near=None if near is None else _centre(near),
            radius=plain(radius),
            types=tuple(map(_type_text, one_or_many(types, "types", TYPE_NAME_CLASSES))),
            depth=plain(depth),
            roots=flag(roots, "roots"),
        )
        if self.depth is not None and not (self.subtrees or self.roots):
            raise ArgumentError("`depth` limits `subtrees` or `roots`, so give an interest one")
        self._pack()  # So that an argument of the wrong kind is refused where it was given.

    def _pack(self) -> _native.Resource:
        packed = _native.syn_interest_create()
        depth = _native.SYN_ANY_DEPTH if self.depth is None else self.depth
        for root in self.subtrees:
            _native.syn_interest_add_subtree(packed, root, depth)
        if self.roots:
            _native.syn_interest_add_roots(packed, depth)
        for type in self.types:
            _native.syn_interest_add_type(packed, type)
        if self.near is not None and self.radius is not None:
            if isinstance(self.near, str):
                _native.syn_interest_set_near_entity(packed, self.near, self.radius)
            else:
                _native.syn_interest_set_near_position(packed, *self.near, self.radius)
        return packed


def entity_text(entity: EntityName, parameter: str) -> str:
    if isinstance(entity, Entity):
        return entity.id
    if not isinstance(entity, str):
        raise wrong_argument(parameter, "an Entity, an id or a key", entity)
    return entity


def _centre(near: EntityName | Sequence[float]) -> object:
    if isinstance(near, (Entity, str)):
        return entity_text(near, "near")
    position = plain(near, may_be_list=False)
    if not isinstance(position, tuple) or len(position) != 3:
        raise wrong_argument("near", "an Entity, an id, a key or three numbers", near)
    return position


def _type_text(type: TypeName) -> str:
    name = plain(untyped(type))
    if isinstance(name, ComponentType):  # An interface's number means nothing to another engine.
        return name.name if name.is_interface else str(name.type_id)
    if isinstance(name, bool) or not isinstance(name, (str, int)):
        raise wrong_argument("each of types", "a component type, its name or its typeId", type)
    return str(name)
