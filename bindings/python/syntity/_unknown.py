"""Copies of the data that a world holds although it has no schema for it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._convert import list_handles
from ._enums import ValueType, members_by_number
from ._reflection import ComponentType

_VALUE_TYPES = members_by_number(ValueType)


@dataclass(frozen=True)
class UnknownValue:
    """A value whose key the world lacks, or if it is `disputed`, has with another type.

    For a type of a later version, `type` is its number and `value` is None. `json` spells any value
    as scenes do.
    """

    key: int
    type: ValueType | int
    value: Any
    json: str
    disputed: bool


@dataclass(frozen=True)
class UnknownComponent:
    """A component whose `type` is None to the world, or the part of one that its type lacks."""

    type_id: int
    type: ComponentType | None
    number: int
    name: str
    values: tuple[UnknownValue, ...]


def _read_values(world: _native.Resource, component: int) -> Iterator[UnknownValue]:
    cursor = 0
    while found := _native.syn_component_next_value(world, component, cursor):
        cursor, (key, kind, value, known, disputed) = found
        if not known:
            text = _native.syn_component_format_value(world, component, key, kind)
            yield UnknownValue(key, _VALUE_TYPES.get(kind, kind), value, text, disputed)


def read_unknown(
    world: _native.Resource, entity: int, types: Mapping[int, ComponentType]
) -> list[UnknownComponent]:
    found = []
    with world:
        for component in list_handles(_native.syn_entity_get_all_components, world, entity):
            number, _, type_id, name = _native.syn_component_get_info(world, component)
            values = tuple(_read_values(world, component))
            if values or type_id not in types:
                found.append(UnknownComponent(type_id, types.get(type_id), number, name, values))
    return found
