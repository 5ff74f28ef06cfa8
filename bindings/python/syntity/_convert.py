"""Conversions between Python's ways of saying a thing and the wrapper's. None of them validates."""

from __future__ import annotations

import itertools
import json
import numbers
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._errors import ArgumentError, SceneError, describe, wrong_argument

#: JSON text, its bytes, its parsed form, or the path of a file that holds it.
Document = str | bytes | os.PathLike[str] | Mapping[str, Any] | Sequence[Any]

HANDLE_BYTES = 8
_MOST_LANES = 4


def encode(text: str, parameter: str) -> bytes:
    """Gives UTF-8. Lone surrogates pass through, for the library to refuse."""
    if not isinstance(text, str):
        raise wrong_argument(parameter, "a str", text)
    return text.encode("utf-8", "surrogatepass")


def path_bytes(path: str | os.PathLike[str], parameter: str) -> bytes:
    try:
        return os.fsencode(path)
    except (TypeError, UnicodeEncodeError):
        raise wrong_argument(parameter, "a path", path) from None


def flag(value: object, parameter: str) -> bool:
    if not isinstance(value, bool):
        raise wrong_argument(parameter, "True or False", value)
    return value


def plain(value: object, *, may_be_list: bool = True) -> object:
    """Gives the built-in form of NumPy's scalars and arrays, and of other numbers and sequences.

    Of a sequence it keeps just enough to tell a list, or a vector, from one that is too long.
    """
    if isinstance(value, bytearray) or (isinstance(value, memoryview) and value.format == "B"):
        return bytes(value)
    value = _plain_item(value)
    if not isinstance(value, Sequence) or isinstance(value, (str, bytes)):
        return value
    if may_be_list:
        items = itertools.islice(value, _native.SYN_MAX_VALUE_BYTES + 1)
        return tuple(plain(item, may_be_list=False) for item in items)
    return tuple(map(_plain_item, itertools.islice(value, _MOST_LANES + 1)))


def _plain_item(value: object) -> object:
    if hasattr(type(value), "tolist"):
        value = value.tolist()  # type: ignore[attr-defined]
    if isinstance(value, (int, float)) or not isinstance(value, numbers.Real):
        return value
    try:
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    except OverflowError:
        return value


def pack_map(value: object) -> list[str] | None:
    """Gives the entries of a mapping of str to str as the library packs them, or else None."""
    if not isinstance(value, Mapping):
        return None
    items = list(value.items())
    if not all(isinstance(key, str) and isinstance(text, str) for key, text in items):
        return None
    return ["\0".join((key, text, "")) for key, text in items]


def override(path: str, value: object) -> tuple[object, ...]:
    """Gives a path, a plain value, and the text that stands for a value that has no plain form.

    That text is a packed map if a count follows, and else a description for the refusal.
    """
    encoded, converted = encode(path, "a path"), plain(value)
    if (entries := pack_map(converted)) is not None:
        return encoded, None, encode("".join(entries), "a map"), len(entries)
    if isinstance(converted, int) and 2**63 <= max(converted, ~converted) <= sys.float_info.max:
        converted = float(converted)
    return encoded, converted, encode(describe(value) or "it", "a value")


def to_json(value: object, parameter: str) -> str:
    try:
        return json.dumps(
            value, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_json_default
        )
    except (TypeError, ValueError, RecursionError) as error:
        raise ArgumentError(f"{parameter} cannot be written as JSON: {error}") from None


def _json_default(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    converted = _plain_item(value)
    if converted is value:
        raise TypeError(f"it holds a {type(value).__name__}")
    return converted


def message_text(parameters: object) -> str:
    if parameters is None:
        return ""
    return parameters if isinstance(parameters, str) else to_json(parameters, "parameters")


def document_bytes(document: Document, parameter: str) -> bytes:
    """Gives the bytes of a document that is not a path."""
    if isinstance(document, (bytes, bytearray, memoryview)):
        return bytes(document)
    if isinstance(document, str):
        return encode(document, parameter)
    if isinstance(document, (Mapping, list, tuple)):
        return encode(to_json(document, parameter), parameter)
    raise wrong_argument(parameter, "a Path, JSON text or parsed JSON", document)


def scene_bytes(scene: Document) -> bytes:
    if not isinstance(scene, os.PathLike):
        return document_bytes(scene, "scene")
    try:
        return Path(scene).read_bytes()
    except (OSError, ValueError) as error:
        raise SceneError(f"cannot read the scene: {error}") from error


def one_or_many(given: Any, parameter: str, single: tuple[type, ...]) -> list[Any]:
    """Lets one item stand for a list of it, so that a str is never taken letter by letter."""
    return [given] if isinstance(given, single) else as_list(given, parameter)


def as_list(given: Any, parameter: str) -> list[Any]:
    if isinstance(given, (str, bytes)):
        raise wrong_argument(parameter, "a list", given)
    try:
        items = iter(given)
    except TypeError:
        raise wrong_argument(parameter, "a list", given) from None
    return list(items)


def list_handles(function: Callable[..., int], *arguments: object, guess: int = 32) -> memoryview:
    """Calls a function that lists handles, again with more room if they did not fit."""
    while True:
        room = bytearray(guess * HANDLE_BYTES)
        count = function(*arguments, room)
        if count <= guess:
            return memoryview(room).cast("Q")[:count]
        guess = count
