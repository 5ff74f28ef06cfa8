"""What an engine's schemas say, as plain immutable data."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from . import _native
from ._enums import Severity, ValueType, members_by_number

_SEVERITIES = members_by_number(Severity)
_VALUE_TYPES = members_by_number(ValueType)


@dataclass(frozen=True)
class Diagnostic:
    """One finding in a schema document. `line` and `column` count from 1, or are 0 for no place."""

    severity: Severity
    line: int
    column: int
    file: str
    path: str
    message: str


@dataclass(frozen=True)
class PropertyOption:
    """One of the values that a property is limited to."""

    value: Any
    name: str
    description: str = field(repr=False)
    extras: Mapping[str, Any] = field(repr=False, hash=False)


@dataclass(frozen=True)
class Property:
    """A property of a component type. Those of an interface have no default, range or options.

    `extras` holds the members that Syntity does not know, such as those that start with `x-`.
    A value is `lane_count` of `element_type`: 3 floats for a `vec3`, and 1 of `type` for what is no
    vector. `packed_size` is its bytes in an array, or 0 if it has no array form.
    A list has an `item_type`, and its lanes, range, options, format and `max_bytes` are an item's.
    """

    key: int
    name: str
    type: ValueType
    default_value: Any = field(hash=False)
    minimum: Any = field(repr=False)
    maximum: Any = field(repr=False)
    options: tuple[PropertyOption, ...] = field(repr=False)
    max_bytes: int | None = field(repr=False)
    format: str = field(repr=False)
    scriptable: bool = field(repr=False)
    description: str = field(repr=False)
    extras: Mapping[str, Any] = field(repr=False, hash=False)
    element_type: ValueType = field(repr=False)
    lane_count: int = field(repr=False)
    packed_size: int = field(repr=False)
    max_items: int | None = field(repr=False)
    item_type: ValueType | None = field(repr=False)
    former_names: tuple[str, ...] = field(repr=False)


@dataclass(frozen=True)
class ComponentType:
    """A component type or an interface. `id` is its namespaced name, or empty.

    It and its properties also answer to their `former_names`. `read_audiences` and
    `write_audiences` are its `access`, such as `("all",)` or `("owner", "group:red")`.
    """

    type_id: int
    name: str
    id: str = field(repr=False)
    properties: tuple[Property, ...] = field(repr=False, hash=False)
    interfaces: tuple[ComponentType, ...] = field(repr=False)
    is_interface: bool = field(repr=False)
    scriptable: bool = field(repr=False)
    replicate: bool = field(repr=False)
    built_in: bool = field(repr=False)
    description: str = field(repr=False)
    extras: Mapping[str, Any] = field(repr=False, hash=False)
    former_names: tuple[str, ...] = field(repr=False)
    read_audiences: tuple[str, ...] = field(repr=False)
    write_audiences: tuple[str, ...] = field(repr=False)

    @cached_property
    def _by_key(self) -> dict[int, Property]:
        return {each.key: each for each in self.properties}

    @cached_property
    def _by_name(self) -> dict[str, Property]:
        return {
            name: each
            for each in self.properties
            for name in (each.name, *each.former_names)
            if name
        }


def read_diagnostics(report: _native.Resource) -> tuple[Diagnostic, ...]:
    found = (
        _native.syn_report_get_diagnostic_at(report, i)
        for i in range(_native.syn_report_get_count(report))
    )
    return tuple(Diagnostic(_SEVERITIES[severity], *rest) for severity, *rest in found)


def read_types(engine: _native.Resource) -> tuple[ComponentType, ...]:
    indices = range(_native.syn_engine_get_type_count(engine))
    type_ids = [_native.syn_engine_get_type_at(engine, i) for i in indices]
    known: dict[int, ComponentType] = {}
    # Interfaces are listed last and implement nothing, so each is read before its implementers.
    for type_id in reversed(type_ids):
        known[type_id] = _read_type(engine, type_id, known)
    return tuple(known[type_id] for type_id in type_ids)


def _read_type(
    engine: _native.Resource, type_id: int, known: Mapping[int, ComponentType]
) -> ComponentType:
    property_count, _, interface_count, *rest = _native.syn_engine_get_type(engine, type_id)
    is_interface, scriptable, replicate, built_in, name, namespaced, description, extras = rest
    return ComponentType(
        type_id=type_id,
        name=name,
        id=namespaced,
        properties=tuple(_read_property(engine, type_id, i) for i in range(property_count)),
        interfaces=tuple(
            known[_native.syn_engine_get_interface_at(engine, type_id, i)]
            for i in range(interface_count)
        ),
        is_interface=is_interface,
        scriptable=scriptable,
        replicate=replicate,
        built_in=built_in,
        description=description,
        extras=_read_extras(extras),
        former_names=_read_former_names(engine, type_id, _native.SYN_ANY_KEY),
        read_audiences=_read_texts(_native.syn_engine_get_read_audience_at, engine, type_id),
        write_audiences=_read_texts(_native.syn_engine_get_write_audience_at, engine, type_id),
    )


def _read_texts(text_at: Callable[..., str], *subject: object) -> tuple[str, ...]:
    return tuple(itertools.takewhile(bool, map(partial(text_at, *subject), itertools.count())))


def _read_former_names(engine: _native.Resource, type_id: int, key: int) -> tuple[str, ...]:
    return _read_texts(_native.syn_engine_get_former_name_at, engine, type_id, key)


def _read_property(engine: _native.Resource, type_id: int, index: int) -> Property:
    key, kind, option_count, max_bytes, *rest = _native.syn_engine_get_property_at(
        engine, type_id, index
    )
    scriptable, default, minimum, maximum, name, description, meaning, extras, *layout = rest
    element, lane_count, packed_size, max_items, item = layout
    return Property(
        key=key,
        name=name,
        type=_VALUE_TYPES[kind],
        default_value=default,
        minimum=minimum,
        maximum=maximum,
        options=tuple(_read_option(engine, type_id, key, i) for i in range(option_count)),
        max_bytes=max_bytes or None,
        format=meaning,
        scriptable=scriptable,
        description=description,
        extras=_read_extras(extras),
        element_type=_VALUE_TYPES[element],
        lane_count=lane_count,
        packed_size=packed_size,
        max_items=max_items or None,
        item_type=_VALUE_TYPES.get(item),
        former_names=_read_former_names(engine, type_id, key),
    )


def _read_option(engine: _native.Resource, type_id: int, key: int, index: int) -> PropertyOption:
    value, name, description, extras = _native.syn_engine_get_option_at(engine, type_id, key, index)
    return PropertyOption(value, name, description, _read_extras(extras))


def _read_extras(text: str) -> dict[str, Any]:
    return dict(json.loads(text)) if text else {}
