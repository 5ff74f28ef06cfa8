"""Queries, and the rows that they give."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, TypeVar, overload

from . import _native
from ._bulk import ComponentList
from ._component import TYPE_NAME_CLASSES, TypeName
from ._convert import list_handles, one_or_many
from ._entity import Entity
from ._errors import ArgumentError, NotFoundError, describe, wrong_argument
from ._reflection import ComponentType
from .typed import TypedComponent, untyped

if TYPE_CHECKING:
    from ._world import World

_Typed = TypeVar("_Typed", bound=TypedComponent)

Terms = TypeName | Iterable[TypeName]

_TERMS = {
    "read": _native.SYN_TERM_READ,
    "write": _native.SYN_TERM_WRITE,
    "optional": _native.SYN_TERM_OPTIONAL,
    "without": _native.SYN_TERM_WITHOUT,
    "changed": _native.SYN_TERM_CHANGED,
}


class Query:
    """Describes the entities that have a set of components, for any number of worlds and systems.

    `read`, `write`, `optional` and `without` each list types or interfaces. A system may write only
    what it lists in `write`; list a type in `optional` too if it may be absent. `changed` lists
    "Light" or "Light.range", and a row needs one of them to have changed.

    Each type, `without` aside, is a field, in the order in which you first name it. There is a row
    for each component of the first field that is not optional; the others give the first match.
    """

    __slots__ = ("_order", "_terms")

    if TYPE_CHECKING:
        _order: int
        _terms: list[tuple[str, TypeName]]

        def __init__(
            self,
            *,
            read: Terms = (),
            write: Terms = (),
            optional: Terms = (),
            without: Terms = (),
            changed: Terms = (),
            parents_first: bool = False,
        ) -> None: ...

    else:
        # Only ** keeps the order in which the caller wrote the keywords.
        def __init__(self, *, parents_first: bool = False, **terms: Terms) -> None:
            self._terms = _list_terms(terms)
            self._order = (
                _native.SYN_ORDER_PARENTS_FIRST if parents_first else _native.SYN_ORDER_STORAGE
            )

    def __repr__(self) -> str:
        return "<Query" + "".join(f" {term}={name!r}" for term, name in self._terms) + ">"


def _list_terms(terms: dict[str, Terms]) -> list[tuple[str, TypeName]]:
    for term in terms:
        if term not in _TERMS:
            raise ArgumentError(f"a Query takes {', '.join(_TERMS)} and parents_first, not {term}")
    return [
        (term, name) for term in terms for name in one_or_many(terms[term], term, TYPE_NAME_CLASSES)
    ]


class Row(tuple):  # type: ignore[type-arg]
    """The entity, then a component for each field, or None where an optional one is absent.

    Unpack it, or ask for `row.entity`, `row["Light"]` or `row.Light`.
    """

    __slots__ = ()

    _fields: ClassVar[Fields]

    @property
    def entity(self) -> Entity:
        """The entity that the components belong to."""
        entity: Entity = self[0]
        return entity

    @overload
    def __getitem__(self, index: type[_Typed]) -> _Typed: ...
    @overload
    def __getitem__(self, index: SupportsIndex | slice | str | ComponentType) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, (str, ComponentType, type)):
            index = 1 + self._fields.index(index, super().__getitem__(0).world)
        return super().__getitem__(index)

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except NotFoundError as error:
            raise AttributeError(str(error)) from None


class Fields:
    """The types of the fields of some rows, and the names that they were asked for by."""

    def __init__(self, types: Sequence[ComponentType], asked: Sequence[TypeName]) -> None:
        self.types = types
        self.asked = asked
        self._indices: dict[object, int] = {}
        for index, kind in enumerate(types):
            for name in filter(None, (kind.name, kind.id, str(kind.type_id))):
                self._indices.setdefault(name, index)
        self.row_class: type[Row] = type("Row", (Row,), {"__slots__": (), "_fields": self})

    def index(self, type: TypeName, world: World) -> int:
        name = str(type.type_id if isinstance(type, ComponentType) else untyped(type))
        if name not in self._indices and (found := world._types.follow().find(name)):
            # It is a former name, or one that the type has gained since.
            name = str(found.type_id) if str(found.type_id) in self._indices else name
        if name not in self._indices:
            known = ", ".join(kind.name or str(kind.type_id) for kind in self.types)
            raise NotFoundError(
                f"{describe(name)} is not a field of these rows, which have {known}"
            )
        return self._indices[name]


class Rows(Sequence[Row]):
    """What a query found, as it stood then: a row may hold what has since been removed."""

    __slots__ = ("_columns", "_entities", "_fields", "_world")

    def __init__(
        self, world: World, fields: Fields, entities: memoryview, columns: Iterable[memoryview]
    ) -> None:
        self._world = world
        self._fields = fields
        self._entities = entities
        self._columns = [
            ComponentList(world, handles, kind.type_id, asked)
            for handles, kind, asked in zip(columns, fields.types, fields.asked, strict=True)
        ]

    @property
    def entities(self) -> list[Entity]:
        """The entity of each row."""
        return list(map(self._world._entity, self._entities))

    def column(self, type: TypeName) -> ComponentList:
        """The component of one field in each row."""
        return self._columns[self._fields.index(type, self._world)]

    def read(self, path: str) -> list[Any]:
        """Copies "Type.property" of each row into a list."""
        column, property = self._split(path)
        return column.read(property)

    def read_array(self, path: str) -> Any:
        """Copies "Type.property" of each row into a new NumPy array."""
        column, property = self._split(path)
        return column.read_array(property)

    def write(self, path: str, values: Iterable[Any]) -> None:
        """Writes "Type.property" of each row, from a list or a NumPy array: all, or none."""
        column, property = self._split(path)
        column.write(property, values)

    def __len__(self) -> int:
        return len(self._entities)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Rows: ...
    def __getitem__(self, index: int | slice) -> Row | Rows:
        if isinstance(index, slice):
            columns = (column._handles[index] for column in self._columns)
            return Rows(self._world, self._fields, self._entities[index], columns)
        entity = self._world._entity(self._entities[index])
        return self._fields.row_class((entity, *(column[index] for column in self._columns)))

    def __iter__(self) -> Iterator[Row]:
        entities = map(self._world._entity, self._entities)
        return map(self._fields.row_class, zip(entities, *self._columns, strict=True))

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, (Rows, list)) else NotImplemented

    def __repr__(self) -> str:
        return f"<{len(self)} rows of {', '.join(kind.name for kind in self._fields.types)}>"

    def _split(self, path: str) -> tuple[ComponentList, str]:
        if not isinstance(path, str) or "." not in path:
            raise wrong_argument("path", 'like "Transform.position"', path)
        type, _, property = path.rpartition(".")
        return self.column(type), property


class BoundQuery:
    """A query that one world's library knows, for a system, or for the host if that is 0."""

    def __init__(self, world: World, query: Query, system: int = 0, name: str = "") -> None:
        if not isinstance(query, Query):
            raise wrong_argument("query", "a Query", query)
        self._handle = _native.syn_query_create(world._resource, system, name, query._order)
        self._last_count = 32
        try:
            self._fields = self._add_terms(world, query)
        except BaseException:
            self.destroy(world)
            raise

    def rows(self, world: World) -> Rows:
        target = (world._resource, self._handle)
        entities = list_handles(_native.syn_query_get_entities, *target, guess=self._last_count)
        count = self._last_count = len(entities)
        columns = (
            list_handles(_native.syn_query_get_components, *target, field, guess=count)
            for field in range(len(self._fields.types))
        )
        return Rows(world, self._fields, entities, columns)

    def destroy(self, world: World) -> None:
        _native.syn_query_destroy(world._resource, self._handle)

    def _add_terms(self, world: World, query: Query) -> Fields:
        types: list[ComponentType] = []
        asked: list[TypeName] = []
        for term, given in query._terms:
            name = given if isinstance(given, str) else _spell(world, given)
            field = _native.syn_query_add_term(world._resource, self._handle, _TERMS[term], name)
            if field == len(types):
                whole = world.find_type(name) or name.isdigit()
                types.append(world.get_type(name if whole else _type_part(name)))
                asked.append(given)
            elif field < len(types) and isinstance(given, type):
                asked[field] = given
        return Fields(types, asked)


def _spell(world: World, type: TypeName) -> str:
    found = world.get_type(type)
    return found.name if found.is_interface else str(found.type_id)


def _type_part(path: str) -> str:
    return path.rpartition(".")[0]
