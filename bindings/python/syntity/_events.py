"""What happened in a world, as data."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from . import _native
from ._component import Component
from ._connection import STATES, error_or_none
from ._convert import one_or_many
from ._entity import Entity
from ._enums import (
    ConnectionState,
    EventCause,
    EventKind,
    EventOrigin,
    members_by_number,
    to_number,
)
from ._errors import Error
from ._reflection import ComponentType, Property

if TYPE_CHECKING:
    from ._world import World

#: True for every kind of event, False for none, or the kinds that are wanted.
EventChoice = bool | str | Iterable[str]

_ALL_EVENTS = 2**64 - 1
_KINDS = members_by_number(EventKind)
_ORIGINS = members_by_number(EventOrigin)
_CAUSES = members_by_number(EventCause)


@dataclass(repr=False, slots=True)
class Event:
    """One thing that happened. What its kind does not use is None or empty.

    Read values through `entity` and `component`. They may be gone by now, while `entity_id`,
    `type` and `number` still say what they were. `type` is None if the world lacks `type_id`.
    """

    kind: EventKind
    origin: EventOrigin
    cause: EventCause
    entity: Entity | None
    entity_id: str | None
    component: Component | None
    number: int | None
    type_id: int | None
    type: ComponentType | None
    key: int | None
    property: Property | None
    peer: int | None
    name: str
    text: str
    state: ConnectionState | None
    error: Error | None
    server_time: float | None

    def json(self) -> Any:
        """Parses the `text` of a message or an action, or gives None if it is empty."""
        return json.loads(self.text) if self.text else None

    def __repr__(self) -> str:
        values = ((each.name, getattr(self, each.name)) for each in fields(self)[3:])
        shown = "".join(f" {name}={value!r}" for name, value in values if value not in (None, ""))
        return f"<Event {self.kind} origin={self.origin} cause={self.cause}{shown}>"


def event_mask(kinds: EventChoice) -> int:
    if isinstance(kinds, bool):
        return _ALL_EVENTS if kinds else 0
    chosen = one_or_many(kinds, "events", (str,))
    return sum({1 << to_number(EventKind, kind, "a kind of event") for kind in chosen})


def make_event(world: World, raw: tuple[Any, ...]) -> Event:
    kind, origin, cause, entity, component, entity_id, type_id, server_time, *rest = raw
    key, number, peer, status, state, name, text = rest
    # 0 is a typeId like any other, so only the kind tells whether there is one.
    typed = bool(component or type_id) or _KINDS[kind].startswith(("component_", "authority_"))
    present = world._types.follow().by_id
    # Without unknown_events the type was known when this happened, though it may be retired by now.
    known = present if world._unknown_events else world._types.last_known
    schema = known.get(type_id) if typed else None
    if kind != _native.SYN_EVENT_PROPERTY_CHANGED:
        key = None
    return Event(
        kind=_KINDS[kind],
        origin=_ORIGINS[origin],
        cause=_CAUSES[cause],
        entity=world._entity(entity) if entity else None,
        entity_id=world._format_id(entity_id) if any(entity_id) else None,
        component=world._component(component, type_id) if component and schema else None,
        number=number if component else None,
        type_id=type_id if typed else None,
        type=schema,
        key=key,
        property=schema._by_key.get(key) if schema else None,
        peer=peer or None,
        name=name,
        text=text,
        state=STATES[state] if kind == _native.SYN_EVENT_CONNECTION else None,
        error=error_or_none(status, text),
        server_time=server_time or None,
    )
