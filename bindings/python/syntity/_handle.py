"""What entities and components have in common."""

from __future__ import annotations

from typing import NoReturn, TypeVar

from . import _native

_Self = TypeVar("_Self")


class Handle(_native.Handle):
    """A reference to something in a world, which it keeps alive. Equal references hash alike."""

    __slots__ = ("__weakref__",)

    def __copy__(self: _Self) -> _Self:
        return self

    def __deepcopy__(self: _Self, memo: object) -> _Self:
        return self

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError(
            f"cannot pickle {self!r}, which lives in its world: keep an entity's id or to_json()"
        )
