"""Entities: their names, hierarchy, components and authority."""

from __future__ import annotations

import difflib
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, overload

from . import _native
from ._call import CallTicket, call_text
from ._component import Component, TypeName
from ._connection import DEFAULT_TIMEOUT, Peer, Ticket, peer_number, recipient_number
from ._convert import list_handles, message_text
from ._enums import Deed, Lifetime, members_by_number, to_number
from ._errors import ArgumentError, ClosedError, wrong_argument
from ._handle import Handle
from ._job import JOB_TIMEOUT, OnProgress
from ._reflection import ComponentType
from ._unknown import UnknownComponent, read_unknown

if TYPE_CHECKING:
    from ._world import World
    from .typed import TypedComponent

_Typed = TypeVar("_Typed", bound="TypedComponent")
_ANY_TYPE = 2**64 - 1
_LIFETIMES = members_by_number(Lifetime)


class Pose(NamedTuple):
    """A place in space: right-handed, Y up, in metres. The rotation is a quaternion, xyzw."""

    position: tuple[float, float, float]
    rotation: tuple[float, float, float, float]
    scale: tuple[float, float, float]


class Entity(Handle):
    """A thing in a world, with a name, an optional parent and any number of components."""

    __slots__ = ()

    @property
    def id(self) -> str:
        """32 hexadecimal digits, the same in every world and scene."""
        return self.world._format_id(_native.syn_entity_get_id(self._resource, self._handle))

    @property
    def name(self) -> str:
        """Its name, which may be empty and need not be unique."""
        return _native.syn_entity_get_name(self._resource, self._handle)

    @name.setter
    def name(self, name: str) -> None:
        _native.syn_entity_set_name(self._resource, self._handle, name)

    @property
    def parent(self) -> Entity | None:
        """The entity above it. When that is set, its Transform keeps its values."""
        found = _native.syn_entity_get_parent(self._resource, self._handle)
        return self.world._entity(found) if found else None

    @parent.setter
    def parent(self, parent: Entity | None) -> None:
        handle = self.world._entity_handle(parent, "parent")
        _native.syn_entity_set_parent(self._resource, self._handle, handle)

    @property
    def children(self) -> list[Entity]:
        """The entities just below it, in an order that may differ between peers."""
        handles = list_handles(_native.syn_entity_get_children, self._resource, self._handle)
        return [self.world._entity(handle) for handle in handles]

    @property
    def lifetime(self) -> Lifetime:
        """Whether it is saved, bound to its creator's session, or in this world alone."""
        return _LIFETIMES[_native.syn_entity_get_lifetime(self._resource, self._handle)]

    @property
    def creator(self) -> int | None:
        """The id of the peer that made it, which may have left."""
        return _native.syn_entity_get_creator(self._resource, self._handle) or None

    @property
    def owner(self) -> str | None:
        """The user that the nearest `Access` names, or for a session entity its creator's."""
        return _native.syn_entity_get_owner(self._resource, self._handle) or None

    @property
    def runner(self) -> int | None:
        """The id of the peer that runs its Owner scripts, or `SERVER_PEER` for the server."""
        return _native.syn_entity_get_runner(self._resource, self._handle) or None

    @property
    def is_alive(self) -> bool:
        """Whether it exists now."""
        try:
            return _native.syn_entity_is_alive(self._resource, self._handle)
        except ClosedError:
            return False

    @property
    def is_partial(self) -> bool:
        """Whether it has children outside the world's view.

        A subtree with such an entity cannot be destroyed, cloned, saved or moved to another world.
        """
        return _native.syn_entity_is_partial(self._resource, self._handle)

    @property
    def global_pose(self) -> Pose:
        """Its first `Pose` implementer, composed with those of its ancestors."""
        return Pose(*_native.syn_entity_get_global_pose(self._resource, self._handle))

    @property
    def components(self) -> list[Component]:
        """All of its components, by number."""
        return self.get_components()

    def get_unknown_components(self) -> list[UnknownComponent]:
        """Copies what it holds of types and keys that the world has no schema for, by number."""
        return read_unknown(self._resource, self._handle, self.world._types.follow().by_id)

    @overload
    def add_component(self, type: type[_Typed], /, name: str = "", **values: object) -> _Typed: ...
    @overload
    def add_component(self, type: TypeName, /, name: str = "", **values: object) -> Component: ...
    def add_component(self, type: TypeName, name: str = "", /, **values: object) -> Component:
        """Adds a component with its defaults and `values`. If one is refused, nothing is added.

        `name` may be a keyword too, unless the type has a property called `name`.
        """
        name = self._take_name(type, name, values)
        return self._add(_native.syn_component_add, type, name, values)

    @overload
    def ensure_component(
        self, type: type[_Typed], /, name: str = "", **values: object
    ) -> _Typed: ...
    @overload
    def ensure_component(
        self, type: TypeName, /, name: str = "", **values: object
    ) -> Component: ...
    def ensure_component(self, type: TypeName, name: str = "", /, **values: object) -> Component:
        """Gives the component of this type and name, and adds it if there is none.

        `values` are initial values: they apply only if this adds it, as the server judges. Peers
        that do this at once get one component. `name` is as for `add_component`.
        """
        name = self._take_name(type, name, values)
        ensure = _native.syn_component_ensure_initial if values else _native.syn_component_ensure
        return self._add(ensure, type, name, values)

    @overload
    def get_component(self, type: type[_Typed]) -> _Typed | None: ...
    @overload
    def get_component(self, type: TypeName) -> Component | None: ...
    def get_component(self, type: TypeName) -> Component | None:
        """Gives its first component of a type or an interface."""
        type_id = self.world._type_id(type)
        found = _native.syn_entity_get_component(self._resource, self._handle, type_id)
        return self.world._component(found, type_id, type) if found else None

    @overload
    def get_components(self, type: type[_Typed]) -> list[_Typed]: ...
    @overload
    def get_components(self, type: str | int | ComponentType | None = None) -> list[Component]: ...
    def get_components(self, type: TypeName | None = None) -> list[Any]:
        """Lists its components of a type or an interface, or all of them, by number."""
        type_id = _ANY_TYPE if type is None else self.world._type_id(type)
        function = _native.syn_entity_get_components
        handles = list_handles(function, self._resource, self._handle, type_id)
        return [self.world._component(handle, type_id, type) for handle in handles]

    def get_property_at(self, path: str) -> Any:
        """Reads a property by a path: names of children, then `Type.property`."""
        component, key = self._find_at(path)
        return component.get_property(key)

    def set_property_at(self, path: str, value: object) -> None:
        """Writes a property by a path such as "Arm/Bulb/Light.range"."""
        component, key = self._find_at(path)
        component.set_property(key, value)

    def destroy(self) -> None:
        """Destroys it, with its components and its descendants."""
        _native.syn_entity_destroy(self._resource, self._handle)

    def require(self) -> None:
        """Has the server refuse the open transaction if this entity is gone by then."""
        _native.syn_entity_require(self._resource, self._handle)

    def require_unchanged(self) -> None:
        """Like `require`, and it must have the same name, parent, components and children."""
        _native.syn_entity_require_unchanged(self._resource, self._handle)

    def clone(self) -> Entity:
        """Copies its subtree beside it with new ids, and remaps `entity` references within."""
        return self.world._entity(_native.syn_entity_clone(self._resource, self._handle))

    def move_to(self, world: World, parent: Entity | None = None) -> Entity:
        """Moves its subtree to another world, keeping all ids, and gives it there.

        If `world` is connected, the subtree also stays here until that server has saved it, and for
        good if the server refuses it. Flushing or closing this world waits for that.
        """
        if not hasattr(world, "_entity_handle"):
            raise wrong_argument("world", "a World", world)
        target = (world._resource, world._entity_handle(parent, "parent"))
        moved = _native.syn_entity_move(self._resource, self._handle, *target)
        if world.connection.unsaved_bytes and world not in (self.world, *self.world._destinations):
            self.world._destinations.append(world)
        return world._entity(moved)

    def copy_assets_to(
        self,
        world: World,
        *,
        timeout: float | None = JOB_TIMEOUT,
        on_progress: OnProgress | None = None,
    ) -> None:
        """Copies the assets that its subtree refers to, so `move_to` may take it to that space."""
        if not hasattr(world, "_copy_assets"):
            raise wrong_argument("world", "a World", world)
        self.world._copy_assets(self._handle, world, timeout, on_progress)

    def to_json(self) -> str:
        """Writes its subtree as a scene, which also serves as a prefab."""
        return _native.syn_scene_save(self._resource, self._handle)

    def post_message(
        self, name: str, parameters: object = None, *, to: Peer | int | str = "runner"
    ) -> None:
        """Sends a message about it to the "runner" of its scripts, to "all", or to one peer.

        `parameters` is a str, or becomes JSON.
        """
        text = message_text(parameters)
        _native.syn_post_message(self._resource, self._handle, recipient_number(to), name, text)

    def can(self, deed: Deed | str, type: TypeName | None = None) -> bool:
        """Whether this peer's role, the access rules and the holders allow a deed.

        "read" and "write" take a type. The server knows more, and may still refuse.
        """
        return self.why_not(deed, type) is None

    def why_not(self, deed: Deed | str, type: TypeName | None = None) -> str | None:
        """The reason why `can` is false, or None."""
        number = to_number(Deed, deed, "deed")
        if (type is None) == (deed in (Deed.READ, Deed.WRITE)):
            raise ArgumentError(f"'{deed}' takes {'a' if type is None else 'no'} component type")
        type_id = 0 if type is None else self.world._type_id(type)
        return _native.syn_entity_get_refusal(self._resource, self._handle, number, type_id) or None

    @overload
    def call(
        self,
        name: str,
        parameters: object = ...,
        *,
        wait: Literal[True] = ...,
        timeout: float | None = ...,
    ) -> Any: ...
    @overload
    def call(self, name: str, parameters: object = ..., *, wait: Literal[False]) -> CallTicket: ...
    def call(
        self,
        name: str,
        parameters: object = None,
        *,
        wait: bool = True,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Any:
        """Has the runner of its scripts run the handler `name`, and gives what that returns.

        By then the handler's edits are saved and in this world. A throw raises `ScriptError`, and
        changes nothing. `parameters` and the result travel as JSON. With `wait=False` it gives a
        `CallTicket`, which can be awaited.
        """
        text = call_text(parameters, "parameters")
        request = partial(_native.syn_entity_call, self._resource, self._handle, name, text)
        ticket = CallTicket._ask(self.world, f"the call {name!r}", request, wait, timeout)
        return ticket.result if wait else ticket

    def get_holder(self, type: TypeName) -> int | None:
        """The id of the peer with authority over a type on it, as the server last said."""
        return _native.syn_authority_get_holder(*self._subject(type)) or None

    def has_authority(self, type: TypeName) -> bool:
        """Whether this peer is the holder. Offline, and for what is not shared, it always is."""
        return _native.syn_authority_is_own(*self._subject(type))

    def claim(
        self, type: TypeName, *, wait: bool = True, timeout: float | None = DEFAULT_TIMEOUT
    ) -> Ticket:
        """Takes authority over a type on it, or raises `AuthorityError` if another peer has it."""
        request = partial(_native.syn_authority_claim, *self._subject(type))
        return Ticket._ask(self.world, "the claim", request, wait, timeout)

    def release(
        self, type: TypeName, *, wait: bool = True, timeout: float | None = DEFAULT_TIMEOUT
    ) -> Ticket:
        """Gives up this peer's authority over a type on it."""
        request = partial(_native.syn_authority_release, *self._subject(type))
        return Ticket._ask(self.world, "the release", request, wait, timeout)

    def transfer(
        self,
        type: TypeName,
        peer: Peer | int,
        *,
        wait: bool = True,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Ticket:
        """Hands this peer's authority to another, after the writes made so far."""
        request = partial(_native.syn_authority_transfer, *self._subject(type), peer_number(peer))
        return Ticket._ask(self.world, "the transfer", request, wait, timeout)

    def assign(
        self,
        type: TypeName,
        peer: Peer | int | None,
        *,
        wait: bool = True,
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Ticket:
        """For an admin: gives the authority to a peer, or to none, whoever holds it."""
        number = 0 if peer is None else peer_number(peer)
        request = partial(_native.syn_authority_assign, *self._subject(type), number)
        return Ticket._ask(self.world, "the assignment", request, wait, timeout)

    def __repr__(self) -> str:
        return f"<Entity {self.name!r} {self.id}>" if self.is_alive else "<Entity (gone)>"

    def _subject(self, type: TypeName) -> tuple[_native.Resource, int, int]:
        return self._resource, self._handle, self.world._type_id(type)

    def _take_name(self, type: TypeName, by_position: str, keywords: dict[str, Any]) -> str:
        """Gives a component's name, and leaves only its properties in `keywords`."""
        if "name" not in keywords:
            return by_position
        kind = self.world.find_type(type)
        if kind and "name" in kind._by_name:
            raise ArgumentError(
                f"name= is ambiguous, since {kind.name or kind.type_id} has a property called "
                "name: pass the component's name by position, after the type, or write the "
                'property as component["name"] = ...'
            )
        if by_position:
            raise ArgumentError("the component's name is given both by position and as name=")
        name: str = keywords.pop("name")
        return name

    def _add(
        self, function: Callable[..., int], type: TypeName, name: str, values: dict[str, object]
    ) -> Component:
        if not values:
            type_id = self.world._type_id(type)
            added = function(self._resource, self._handle, type_id, name)
            return self.world._component(added, type_id, type)
        with self.world.transaction():
            component = self._add(function, type, name, {})
            for property, value in values.items():
                component.set_property(property, value)
        return component

    def _find_at(self, path: str) -> tuple[Component, int]:
        handle, key = _native.syn_entity_find_property(self._resource, self._handle, path)
        return self.world._component(handle, None), key

    def _refuse_attribute(self, name: str) -> None:
        """Says why an attribute could not be set. Handle calls it, from C."""
        if hasattr(Entity, name):
            raise AttributeError(f"Entity.{name} is read-only")
        nearest = difflib.get_close_matches(name, ("name", "parent"), n=1)
        hint = f"did you mean {nearest[0]!r}?" if nearest else "properties belong to its components"
        raise AttributeError(f"an Entity has no attribute {name!r}; {hint}")
