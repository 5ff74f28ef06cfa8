"""The hierarchy of one scene."""

from __future__ import annotations

import math
from dataclasses import dataclass

from .._errors import describe
from ._document import GltfError, Json, index, indices, objects, text
from ._poses import AT_REST, TOLERANCE, Parts, Vector, decompose, narrow, normalize


@dataclass(frozen=True)
class Node:
    """What a file says of a node. In a list of them parents come first, and `parent` is an index.

    `mesh` is a fingerprint, and `uid` is the node's `extras.id`. Each text is empty for none.
    """

    parent: int | None
    name: str
    pose: Parts = AT_REST
    mesh: str = ""
    mesh_name: str = ""
    uid: str = ""


def choose_scene(document: Json, wish: str | int | None, warnings: list[str]) -> list[int]:
    """Makes a scene the document's default, and gives its nodes with parents first."""
    nodes = objects(document, "nodes")
    parents = _find_parents(nodes)
    roots = [at for at in range(len(nodes)) if at not in parents]
    if stranded := set(range(len(nodes))).difference(_descend(nodes, roots)):
        raise GltfError(f"node {min(stranded)} is in a cycle, or below one")

    scenes = document["scenes"] = objects(document, "scenes") or [{"nodes": roots}]
    names = [text(scene, "name", f"scenes[{at}].") for at, scene in enumerate(scenes)]
    listed = ", ".join(f"{at} {name!r}" if name else str(at) for at, name in enumerate(names))
    if wish is None:
        chosen = index(document.get("scene", 0), len(scenes), "scene")
        if len(scenes) > 1:
            warnings.append(f"only scene {chosen} is imported, of {listed}")
    else:
        found = [at for at, name in enumerate(names) if name == wish]
        found = found or [at for at in range(len(scenes)) if str(at) == str(wish)]
        if len(found) != 1:
            raise GltfError(
                f"{describe(wish)} names {len(found)} of its scenes, which are {listed}"
            )
        [chosen] = found
    document["scene"] = chosen

    roots = indices(scenes[chosen].get("nodes", []), len(nodes), f"scenes[{chosen}].nodes")
    if len(set(roots)) < len(roots) or any(root in parents for root in roots):
        raise GltfError(f"scenes[{chosen}].nodes must list each once, and none with a parent")
    if not roots:  # An export of an empty selection must not empty the space.
        raise GltfError(f"scene {chosen} has no nodes. The file's scenes are {listed}")
    return _descend(nodes, roots)


def read_nodes(document: Json, order: list[int], fingerprints: list[str]) -> list[Node]:
    nodes, meshes = objects(document, "nodes"), objects(document, "meshes")
    parents = {
        child: position
        for position, at in enumerate(order)
        for child in nodes[at].get("children", [])
    }

    def read(at: int) -> Node:
        node, place = nodes[at], f"nodes[{at}]."
        mesh, extras = node.get("mesh"), node.get("extras")
        uid = extras.get("id") if isinstance(extras, dict) else None
        position, rotation, scale = map(narrow, _read_pose(node, place))
        return Node(
            parents.get(at),
            text(node, "name", place),
            (position, rotation, scale),
            "" if mesh is None else fingerprints[mesh],
            "" if mesh is None else text(meshes[mesh], "name", f"meshes[{mesh}]."),
            str(uid) if isinstance(uid, (str, int)) else "",
        )

    return [read(at) for at in order]


def _find_parents(nodes: list[Json]) -> dict[int, int]:
    parents: dict[int, int] = {}
    for at, node in enumerate(nodes):
        for child in indices(node.get("children", []), len(nodes), f"nodes[{at}].children"):
            if child in parents:
                raise GltfError(f"node {child} is a child twice, of {parents[child]} and {at}")
            parents[child] = at
    return parents


def _descend(nodes: list[Json], roots: list[int]) -> list[int]:
    order = list(roots)
    for at in order:  # It grows as it is read, so depth needs no recursion.
        order += nodes[at].get("children", [])
    return order


def _read_pose(node: Json, place: str) -> Parts:
    def numbers(member: str, default: Vector) -> Vector:
        items = node.get(member, list(default))
        is_valid = isinstance(items, list) and len(items) == len(default)
        # Half of a float's range, since a matrix's scale is the length of three of them.
        if not (is_valid and all(type(x) in (int, float) and abs(x) < 1.7e38 for x in items)):
            raise GltfError(f"{place}{member} must be {len(default)} finite 32-bit numbers")
        return tuple(map(float, items))

    if "matrix" in node:
        if pose := decompose(numbers("matrix", (0,) * 16)):
            return pose
        raise GltfError(f"{place}matrix has shear or perspective, which glTF does not allow")
    position, rotation, scale = map(numbers, ("translation", "rotation", "scale"), AT_REST)
    if not any(rotation):
        raise GltfError(f"{place}rotation is all zeros, which is no rotation")
    is_unit = abs(math.hypot(*rotation) - 1) < TOLERANCE
    return position, rotation if is_unit else normalize(rotation), scale
