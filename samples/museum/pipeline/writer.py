"""Writes glTF 2.0: one JSON file, with its buffer and its shared textures beside it."""

import json
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from .colors import linear
from .mesh import Material, Mesh, Vector

UNLIT = "KHR_materials_unlit"
COMPONENT_TYPES = {"f": 5126, "H": 5123}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963


@dataclass(frozen=True)
class Node:
    name: str
    meshes: list[Mesh]
    position: Vector = (0, 0, 0)
    yaw: float = 0


def to_quaternion(yaw: float) -> tuple[float, float, float, float]:
    return (0, math.sin(yaw / 2), 0, math.cos(yaw / 2))


class _Document:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.buffer = bytearray()
        self.lists: dict[str, list[Any]] = {}
        self.materials: dict[Material, int] = {}

    def append(self, kind: str, item: dict[str, Any]) -> int:
        self.lists.setdefault(kind, []).append(item)
        return len(self.lists[kind]) - 1

    def add_view(self, data: bytes, **more: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)}
        self.buffer += data + bytes(-len(data) % 4)
        return self.append("bufferViews", view | more)

    def add_image(self, material: Material) -> int:
        if material.is_shared:
            name = f"{material.name.lower()}.png"
            (self.folder / name).write_bytes(material.png)
            return self.append("images", {"uri": name})
        view = self.add_view(material.png)
        return self.append("images", {"bufferView": view, "mimeType": "image/png"})

    def add_accessor(self, code: str, rows: Sequence[Sequence[float]], **more: Any) -> int:
        width = len(rows[0])
        data = struct.pack(f"<{width * len(rows)}{code}", *chain.from_iterable(rows))
        target = INDEX_BUFFER if width == 1 else VERTEX_BUFFER
        accessor = {
            "bufferView": self.add_view(data, target=target),
            "componentType": COMPONENT_TYPES[code],
            "count": len(rows),
            "type": "SCALAR" if width == 1 else f"VEC{width}",
        }
        return self.append("accessors", accessor | more)

    def add_material(self, material: Material) -> int:
        surface: dict[str, Any] = {
            "baseColorFactor": [*linear(material.color), 1],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }
        if material.png:
            image = self.add_image(material)
            surface["baseColorTexture"] = {"index": self.append("textures", {"source": image})}
        item: dict[str, Any] = {"name": material.name, "pbrMetallicRoughness": surface}
        if material.is_lit:
            item["doubleSided"] = True
        else:
            item["extensions"] = {UNLIT: {}}
        if material.is_blended:
            item["alphaMode"] = "BLEND"
        return self.append("materials", item)

    def add_primitive(self, mesh: Mesh) -> dict[str, Any]:
        axes = list(zip(*mesh.positions, strict=True))
        bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        shades = [[int(65535 * min(channel, 1)) for channel in shade] for shade in mesh.shades]
        attributes = {
            "POSITION": self.add_accessor("f", mesh.positions, **bounds),
            "COLOR_0": self.add_accessor("H", shades, normalized=True),
        }
        if mesh.material.is_lit:
            attributes["NORMAL"] = self.add_accessor("f", mesh.normals)
        if mesh.uvs:
            attributes["TEXCOORD_0"] = self.add_accessor("f", mesh.uvs)
        if mesh.material not in self.materials:
            self.materials[mesh.material] = self.add_material(mesh.material)
        return {
            "attributes": attributes,
            "indices": self.add_accessor("H", [(index,) for index in mesh.indices]),
            "material": self.materials[mesh.material],
        }

    def add_node(self, node: Node) -> int:
        mesh = self.append("meshes", {"primitives": [self.add_primitive(m) for m in node.meshes]})
        pose = {"translation": node.position, "rotation": to_quaternion(node.yaw)}
        return self.append("nodes", {"name": node.name, "mesh": mesh, **pose})


def write_gltf(path: Path, nodes: list[Node]) -> None:
    """The file needs a folder of its own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    document = _Document(path.parent)
    scene = {"nodes": [document.add_node(node) for node in nodes]}
    (path.parent / "meshes.bin").write_bytes(document.buffer)
    content = {
        "asset": {"version": "2.0", "generator": "Syntity's museum sample"},
        "extensionsUsed": [UNLIT],
        "scene": 0,
        "scenes": [scene],
        "buffers": [{"uri": "meshes.bin", "byteLength": len(document.buffer)}],
        **document.lists,
    }
    path.write_text(json.dumps(content), encoding="utf-8")
