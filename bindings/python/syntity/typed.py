"""What the code from `syntity gen --lang python` is made of. It may be written by hand too:

class Distortion(typed.TypedComponent):
    TYPE_ID = 808
    gain = typed.Float(0)
"""

from __future__ import annotations

import enum
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, overload

from . import _native
from ._component import Component, PropertyName, TypeName, set_accessors
from ._errors import wrong_argument
from ._reflection import ComponentType

__all__ = [
    "Bool",
    "BoolList",
    "Bytes",
    "Choice",
    "ChoiceList",
    "Double",
    "DoubleList",
    "Field",
    "Float",
    "FloatList",
    "Int",
    "IntList",
    "Map",
    "String",
    "StringList",
    "TypedComponent",
    "Vec2",
    "Vec2List",
    "Vec3",
    "Vec3List",
    "Vec4",
    "Vec4List",
]

_Typed = TypeVar("_Typed", bound="TypedComponent")
_Field = TypeVar("_Field", bound="Field[Any, Any]")
_Options = TypeVar("_Options", bound=enum.Enum)
_Read = TypeVar("_Read")
_Write = TypeVar("_Write")


class TypedComponent(Component):
    """A component whose properties a type checker knows. Its class serves as the type's name."""

    __slots__ = ()

    #: A subclass sets one of these two.
    TYPE_ID: ClassVar[int]
    INTERFACE: ClassVar[str]

    @classmethod
    def of(cls: type[_Typed], component: Component | None) -> _Typed | None:
        """Gives the same component as this class, or None if it is of another type."""
        if component is None:
            return None
        if not isinstance(component, Component):
            raise wrong_argument("component", "a Component or None", component)
        name, kind = untyped(cls), component.type
        interfaces = [one for each in kind.interfaces for one in (each.name, *each.former_names)]
        if name != kind.type_id and name not in interfaces:
            return None
        typed: Any = component.world._component(component._handle, kind.type_id, cls)
        return typed  # type: ignore[no-any-return]

    if TYPE_CHECKING:
        # Without these, a misspelt property would pass for one known only at run time.
        __getattr__: None  # type: ignore[assignment, misc]
        __setattr__: None  # type: ignore[assignment, misc]


class Field(Generic[_Read, _Write]):
    """A property by its key, or in an interface by its name."""

    def __init__(self, key: PropertyName) -> None:
        self.key = key

    @overload
    def __get__(self: _Field, component: None, owner: type) -> _Field: ...
    @overload
    def __get__(self, component: Component, owner: type) -> _Read: ...
    def __get__(self, component: Component | None, owner: type) -> Any:
        return self if component is None else component.get_property(self.key)

    def __set__(self, component: Component, value: _Write) -> None:
        component.set_property(self.key, value)

    def _accessor(self, key: int) -> object:
        """Gives the faster descriptor that takes this one's place on components."""
        return _native.Accessor(key)


class Bool(Field[bool, bool]):
    """A `bool` property."""


class Int(Field[int, int]):
    """An `int` property."""


class Float(Field[float, float]):
    """A `float` property."""


class Double(Field[float, float]):
    """A `double` property."""


class Bytes(Field[bytes, bytes | bytearray | memoryview]):
    """A `bytes` property."""


class String(Field[str, str]):
    """A `string` property."""


class Vec2(Field[tuple[float, float], Sequence[float]]):
    """A `vec2` property."""


class Vec3(Field[tuple[float, float, float], Sequence[float]]):
    """A `vec3` property."""


class Vec4(Field[tuple[float, float, float, float], Sequence[float]]):
    """A `vec4` property."""


class Map(Field[dict[str, str], Mapping[str, str]]):
    """A `stringToStringMap` property. Reading gives a copy."""


class BoolList(Field[list[bool], Sequence[bool]]):
    """A `bool[]` property. Reading gives a copy."""


class IntList(Field[list[int], Sequence[int]]):
    """An `int[]` property. Reading gives a copy."""


class FloatList(Field[list[float], Sequence[float]]):
    """A `float[]` property. Reading gives a copy."""


class DoubleList(Field[list[float], Sequence[float]]):
    """A `double[]` property. Reading gives a copy."""


class StringList(Field[list[str], Sequence[str]]):
    """A `string[]` property. Reading gives a copy."""


class Vec2List(Field[list[tuple[float, float]], Sequence[Sequence[float]]]):
    """A `vec2[]` property. Reading gives a copy."""


class Vec3List(Field[list[tuple[float, float, float]], Sequence[Sequence[float]]]):
    """A `vec3[]` property. Reading gives a copy."""


class Vec4List(Field[list[tuple[float, float, float, float]], Sequence[Sequence[float]]]):
    """A `vec4[]` property. Reading gives a copy."""


class Choice(Field[_Options, _Options]):
    """A property with options. A stored value that is none of them is read as it is."""

    def __init__(self, key: PropertyName, options: type[_Options]) -> None:
        super().__init__(key)
        self.options = options

    def _accessor(self, key: int) -> object:
        accessor = _native.Accessor(key)
        members = {member.value: member for member in self.options}

        def read(component: Component) -> object:
            value = accessor.__get__(component)
            return members.get(value, value)

        return property(read, accessor.__set__)


class ChoiceList(Field[list[_Options], Sequence[_Options]]):
    """A list whose items have options. A stored item that is none of them is read as it is."""

    def __init__(self, key: PropertyName, options: type[_Options]) -> None:
        super().__init__(key)
        self.options = options

    def _accessor(self, key: int) -> object:
        accessor = _native.Accessor(key)
        members = {member.value: member for member in self.options}

        def read(component: Component) -> object:
            items: Any = accessor.__get__(component)
            return [members.get(item, item) for item in items]

        return property(read, accessor.__set__)


def typed_class(given: object) -> type[TypedComponent] | None:
    """Gives `given` if it is a typed class."""
    return given if isinstance(given, type) and issubclass(given, TypedComponent) else None


def untyped(given: TypeName) -> str | int | ComponentType:
    """Gives the typeId or the interface's name for a typed class, and any other name as it is."""
    if not isinstance(given, type):
        return given
    name: str | int | None = getattr(given, "TYPE_ID", getattr(given, "INTERFACE", None))
    if name is None or not typed_class(given):
        raise wrong_argument("type", "a TypedComponent with a TYPE_ID or an INTERFACE", given)
    return name


def fit_typed_class(
    joined: type[Component], typed: type[TypedComponent], plain: type[Component]
) -> None:
    """Gives the accessors to a subclass of both, for components that are asked for as `typed`."""
    keys: dict[str, int] = {}
    accessors: dict[str, object] = {}
    for name in dir(typed):
        field = getattr(typed, name)
        if isinstance(field, Field):
            key = plain._keys.get(field.key) if isinstance(field.key, str) else field.key
            if key is not None:
                keys[name] = key
                accessors[name] = field._accessor(key)
    joined._keys = keys | plain._keys
    set_accessors(joined, accessors)
