"""Checks that what a loader needs for the meshes is there, and tells one mesh from another."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator

from .._errors import describe
from ._document import GltfError, Json, amount, index, mapping, objects, text

_COMPONENT_BYTES = {5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4}
_COMPONENTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
#: An array, a member of its items, and the array that this is an index of.
_REFERENCES = [
    ("accessors", "bufferView", "bufferViews"),
    ("images", "bufferView", "bufferViews"),
    ("textures", "source", "images"),
    ("textures", "sampler", "samplers"),
    ("nodes", "mesh", "meshes"),
    ("nodes", "skin", "skins"),
    ("nodes", "camera", "cameras"),
]


def check_data(document: Json) -> None:
    for array, member, target in _REFERENCES:
        count = len(objects(document, target))
        for at, item in enumerate(objects(document, array)):
            if member in item:
                index(item[member], count, f"{array}[{at}].{member}")
    _check_views(document)
    _check_accessors(document)
    count = len(objects(document, "textures"))
    for at, material in enumerate(objects(document, "materials")):
        for member, texture in _textures_of(material, f"materials[{at}]."):
            index(texture.get("index"), count, f"{member}.index")


def fingerprints(document: Json) -> list[str]:
    """For each mesh, a digest of its sizes, bounds and materials, which outlasts a renumbering."""
    accessors, materials = objects(document, "accessors"), objects(document, "materials")

    def outline(primitive: Json, place: str) -> list[object]:
        used = dict(mapping(primitive, "attributes", place))
        if "indices" in primitive:
            used["indices"] = primitive["indices"]
        found = {
            name: accessors[index(at, len(accessors), f"{place}{name}")]
            for name, at in used.items()
        }
        positions = found.get("POSITION", {})
        material = None
        if "material" in primitive:
            material = materials[index(primitive["material"], len(materials), f"{place}material")]
        sizes = [each.get("count") for each in (positions, found.get("indices", {}))]
        return [
            *sizes,
            positions.get("min"),
            positions.get("max"),
            material and material.get("name"),
        ]

    digests = []
    for at, mesh in enumerate(objects(document, "meshes")):
        primitives = enumerate(objects(mesh, "primitives", f"meshes[{at}]."))
        outlines = [outline(each, f"meshes[{at}].primitives[{i}].") for i, each in primitives]
        if not outlines:
            raise GltfError(f"meshes[{at}] has no primitives")
        digests.append(hashlib.sha256(json.dumps(outlines).encode()).hexdigest()[:16])
    return digests


def _check_views(document: Json) -> None:
    buffers = objects(document, "buffers")
    for at, view in enumerate(objects(document, "bufferViews")):
        place = f"bufferViews[{at}]."
        buffer = buffers[index(view.get("buffer"), len(buffers), f"{place}buffer")]
        end = amount(view, "byteOffset", place, 0) + amount(view, "byteLength", place)
        if end > buffer["byteLength"]:
            raise GltfError(f"bufferViews[{at}] ends at byte {end}, past the end of its buffer")


def _check_accessors(document: Json) -> None:
    views = objects(document, "bufferViews")
    for at, accessor in enumerate(objects(document, "accessors")):
        place = f"accessors[{at}]."
        kind = amount(accessor, "componentType", place), text(accessor, "type", place)
        size = _COMPONENT_BYTES.get(kind[0], 0) * _COMPONENTS.get(kind[1], 0)
        if not size:
            raise GltfError(f"accessors[{at}] has a type that glTF lacks: {describe(kind)}")
        count = amount(accessor, "count", place)
        if "bufferView" in accessor:
            view = views[accessor["bufferView"]]
            stride = amount(view, "byteStride", f"bufferViews[{accessor['bufferView']}].", 0)
            end = amount(accessor, "byteOffset", place, 0) + (stride or size) * (count - 1) + size
            if end > view["byteLength"]:
                raise GltfError(
                    f"accessors[{at}] ends at byte {end}, past the end of its bufferView"
                )


def _textures_of(material: Json, place: str) -> Iterator[tuple[str, Json]]:
    surface = mapping(material, "pbrMetallicRoughness", place)
    for owner, path in ((material, place), (surface, f"{place}pbrMetallicRoughness.")):
        for member in owner:
            if member.endswith("Texture"):
                yield path + member, mapping(owner, member, path)
