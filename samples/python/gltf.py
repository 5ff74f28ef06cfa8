"""Reads the node hierarchy of a glTF 2.0 file, as JSON or as GLB. It opens no other file."""

import json
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Vector = tuple[float, ...]

AXES: list[Vector] = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
TOLERANCE = 1e-3


class GltfError(Exception):
    """The file is not one that can be imported."""


@dataclass(frozen=True)
class Node:
    index: int
    parent: int | None
    name: str
    position: Vector
    rotation: Vector
    scale: Vector


def read_nodes(path: Path) -> list[Node]:
    """Gives the nodes of the default scene, or all if there is no scene, with parents first."""
    document = read_document(path)
    nodes = objects(document, "nodes")
    parents = find_parents(nodes)
    roots = [index for index in range(len(nodes)) if index not in parents]
    if stranded := set(range(len(nodes))).difference(descend(nodes, roots)):
        raise GltfError(f"node {min(stranded)} is in a cycle, or below one")

    if scenes := objects(document, "scenes"):
        [chosen] = indices([document.get("scene", 0)], len(scenes), "scene")
        roots = indices(scenes[chosen].get("nodes", []), len(nodes), f"scenes[{chosen}].nodes")
        if len(set(roots)) < len(roots) or any(root in parents for root in roots):
            raise GltfError(f"scenes[{chosen}].nodes must list each once, and none with a parent")
    return [read_node(nodes[index], index, parents.get(index)) for index in descend(nodes, roots)]


def read_document(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        start = file.read(20)
        text = start + file.read() if start[:4] != b"glTF" else file.read(json_length(start))
    if start[:4] == b"glTF" and len(text) < json_length(start):
        raise GltfError("the GLB file ends inside its JSON chunk")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise GltfError(f"it is neither glTF's JSON nor GLB: {error}") from None
    asset = document.get("asset") if isinstance(document, dict) else None
    version = asset.get("version") if isinstance(asset, dict) else None
    if not (isinstance(version, str) and version.startswith("2.")):
        raise GltfError(f"it is not glTF 2: asset.version is {json.dumps(version)}")
    return dict(document)


def json_length(header: bytes) -> int:
    if len(header) < 20:
        raise GltfError("the GLB file ends inside its header")
    version, length, kind = struct.unpack("<4xI4xI4s", header)
    if version != 2 or kind != b"JSON":
        raise GltfError("the GLB file must be of version 2, and start with a JSON chunk")
    return int(length)


def objects(document: dict[str, Any], member: str) -> list[dict[str, Any]]:
    items = document.get(member, [])
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise GltfError(f"{member} must be an array of objects")
    return items


def indices(items: object, count: int, place: str) -> list[int]:
    if not isinstance(items, list):
        raise GltfError(f"{place} must be an array")
    for item in items:
        if type(item) is not int or not 0 <= item < count:
            raise GltfError(f"{place} has {json.dumps(item)}, which is no index below {count}")
    return items


def find_parents(nodes: list[dict[str, Any]]) -> dict[int, int]:
    parents: dict[int, int] = {}
    for index, node in enumerate(nodes):
        for child in indices(node.get("children", []), len(nodes), f"nodes[{index}].children"):
            if child in parents:
                raise GltfError(f"node {child} is a child twice, of {parents[child]} and {index}")
            parents[child] = index
    return parents


def descend(nodes: list[dict[str, Any]], roots: list[int]) -> list[int]:
    order = list(roots)
    for index in order:  # It grows as it is read, so depth needs no recursion.
        order += nodes[index].get("children", [])
    return order


def read_node(node: dict[str, Any], index: int, parent: int | None) -> Node:
    def numbers(member: str, default: Vector) -> Vector:
        items = node.get(member, list(default))
        is_valid = isinstance(items, list) and len(items) == len(default)
        if not (is_valid and all(type(x) in (int, float) and abs(x) < 3.4e38 for x in items)):
            raise GltfError(f"nodes[{index}].{member} must be {len(default)} finite 32-bit numbers")
        return tuple(map(float, items))

    name = node.get("name", "")
    if not isinstance(name, str):
        raise GltfError(f"nodes[{index}].name must be a string")
    if "matrix" not in node:
        position, scale = numbers("translation", (0, 0, 0)), numbers("scale", (1, 1, 1))
        return Node(index, parent, name, position, numbers("rotation", (0, 0, 0, 1)), scale)
    if pose := decompose(numbers("matrix", (0,) * 16)):
        return Node(index, parent, name, *pose)
    raise GltfError(f"nodes[{index}].matrix has shear or perspective, which glTF does not allow")


def decompose(matrix: Vector) -> tuple[Vector, Vector, Vector] | None:
    """Splits a column-major matrix into position, rotation and scale, if it is made of those."""
    columns = [matrix[0:3], matrix[4:7], matrix[8:11]]
    scale = [math.hypot(*column) for column in columns]
    if dot(cross(columns[0], columns[1]), columns[2]) < 0:
        scale[0] = -scale[0]  # A mirror image.
    axes = {at: tuple(x / scale[at] for x in columns[at]) for at in range(3) if scale[at]}
    is_sheared = any(abs(dot(axes[a], axes[b])) > TOLERANCE for a in axes for b in axes if a < b)
    if is_sheared or math.dist(matrix[3::4], (0, 0, 0, 1)) > TOLERANCE:
        return None
    return matrix[12:15], to_quaternion(complete(axes or {0: AXES[0]})), tuple(scale)


def complete(axes: dict[int, Vector]) -> list[Vector]:
    """A scale of 0 hides an axis. Any that makes a right-handed set will do in its place."""
    if len(axes) == 1:
        [(at, known)] = axes.items()
        other = cross(min(AXES, key=lambda axis: abs(dot(axis, known))), known)
        axes = {at: known, (at + 1) % 3: normalize(other)}
    return [axes.get(at) or cross(axes[(at + 1) % 3], axes[(at + 2) % 3]) for at in range(3)]


def to_quaternion(axes: list[Vector]) -> Vector:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = axes
    # Each row is the quaternion times one of its own parts, so the longest is the most exact.
    rows = [
        (1 + xx - yy - zz, xy + yx, xz + zx, yz - zy),
        (xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz),
        (xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx),
        (yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz),
    ]
    return normalize(max(rows, key=lambda row: dot(row, row)))


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def normalize(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return tuple(x / length for x in vector)
