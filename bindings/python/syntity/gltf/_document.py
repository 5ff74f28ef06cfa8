"""The JSON of a .gltf or .glb file, and checked access to its members."""

from __future__ import annotations

import json
import struct
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from .._errors import Error, ValidationError, describe
from .._text import decode_text

Json = dict[str, Any]


class GltfError(Error, ValueError):
    """The file cannot be imported, and nothing of it was."""

    status = "value"


class Span(NamedTuple):
    """Where the binary chunk of a GLB file is."""

    start: int
    size: int


def read_document(path: Path) -> tuple[Json, Span | None]:
    with path.open("rb") as file:
        start = file.read(4)
        if start == b"glTF":
            text, binary = _read_chunks(file, path.stat().st_size)
        else:
            text, binary = start + file.read(), None
    try:
        document = json.loads(decode_text(text), parse_float=_number, object_pairs_hook=_members)
    except (ValidationError, ValueError, RecursionError) as error:
        raise GltfError(f"it is neither glTF's JSON nor GLB: {error}") from None
    asset = document.get("asset") if isinstance(document, dict) else None
    version = asset.get("version") if isinstance(asset, dict) else None
    if not (isinstance(version, str) and version.startswith("2.")):
        raise GltfError(f"it is not glTF 2: asset.version is {describe(version)}")
    return document, binary


def objects(owner: Json, member: str, place: str = "") -> list[Json]:
    items = owner.get(member, [])
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise GltfError(f"{place}{member} must be an array of objects")
    return items


def mapping(owner: Json, member: str, place: str) -> Json:
    found = owner.get(member, {})
    if not isinstance(found, dict):
        raise GltfError(f"{place}{member} must be an object")
    return found


def index(item: object, count: int, place: str) -> int:
    if type(item) is not int or not 0 <= item < count:
        raise GltfError(f"{place} has {describe(item)}, which is no index below {count}")
    return item


def indices(items: object, count: int, place: str) -> list[int]:
    if not isinstance(items, list):
        raise GltfError(f"{place} must be an array")
    return [index(item, count, place) for item in items]


def amount(owner: Json, member: str, place: str, default: int | None = None) -> int:
    found = owner.get(member, default)
    if type(found) is not int or found < 0:
        raise GltfError(f"{place}{member} must be a whole number, not {describe(found)}")
    return found


def text(owner: Json, member: str, place: str) -> str:
    """Some exporters write null for a name that is not there."""
    found = owner.get(member)
    if not (found is None or isinstance(found, str)):
        raise GltfError(f"{place}{member} must be a string")
    return found or ""


def _number(spelling: str) -> float:
    """glTF lets an integer be written as 1.0."""
    number = float(spelling)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _members(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for name, value in pairs:
        if members.setdefault(name, value) is not value:
            raise ValueError(f"an object has the member {describe(name)} twice")
    return members


def _read_chunks(file: BinaryIO, file_size: int) -> tuple[bytes, Span | None]:
    header = file.read(16)
    if len(header) < 16:
        raise GltfError("the GLB file ends inside its header")
    version, total, size, kind = struct.unpack("<III4s", header)
    if version != 2 or kind != b"JSON":
        raise GltfError("the GLB file must be of version 2, and start with a JSON chunk")
    if 20 + size > file_size or total > file_size:
        raise GltfError(
            f"the GLB file is cut off: it has {file_size} of {max(total, 20 + size)} bytes"
        )
    # Some exporters pad it with zeros in place of spaces.
    content = file.read(size).rstrip(b"\0")
    header = file.read(8)
    if header[4:] != b"BIN\0":
        return content, None
    binary = Span(file.tell(), int.from_bytes(header[:4], "little"))
    if binary.start + binary.size > file_size:
        raise GltfError("the GLB file ends inside its binary chunk")
    return content, binary
