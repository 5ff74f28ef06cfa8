"""Turns a file into what an import needs: its nodes, and the assets that viewers load."""

from __future__ import annotations

import contextlib
import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .._engine import Engine
from .._errors import Error, describe
from ._document import GltfError, Json, mapping, objects, read_document
from ._files import Upload, copy_chunk, make_upload, take_buffers, take_images
from ._meshes import check_data, fingerprints
from ._nodes import Node, choose_scene, read_nodes

_INSTANCING = "EXT_mesh_gpu_instancing"


@dataclass(frozen=True)
class Model:
    """`drawn` has the `Model.node` of each of `nodes`, or None if it draws nothing."""

    nodes: list[Node]
    drawn: list[str | None]
    source: Upload
    dependencies: list[Upload]
    warnings: list[str]


@contextlib.contextmanager
def open_model(path: Path, scene: str | int | None, *, whole: bool) -> Iterator[Model]:
    """Reads and checks all of it. Its uploads can be read until the block ends."""
    with tempfile.TemporaryDirectory(prefix="syntity-gltf-") as scratch:
        try:
            model = _read(path, scene, whole, Path(scratch))
        except GltfError as error:
            raise GltfError(f"{path}: {error}") from None
        except OSError as error:
            raise GltfError(f"{error.filename or path}: {error.strerror or error}") from error
        yield model


def _read(path: Path, scene: str | int | None, whole: bool, scratch: Path) -> Model:
    warnings: list[str] = []
    document, span = read_document(path)
    order = choose_scene(document, scene, warnings)
    folder = path.parent.resolve()
    chunk = copy_chunk(path, span, scratch / "chunk.bin") if span else None
    uploads = take_buffers(document, folder, chunk) + take_images(document, folder, warnings)
    check_data(document)
    nodes = read_nodes(document, order, fingerprints(document))

    drawn: list[str | None]
    if whole:
        nodes, drawn = [Node(None, "Scene", mesh="whole")], [""]
    else:
        _check_names(nodes, order)
        if document.get("animations") or document.get("skins"):
            warnings.append("its skins and animations play only if it is imported whole")
        drawn = _move_meshes_to_leaves(document, order)
    try:
        content = json.dumps(document, allow_nan=False, separators=(",", ":"), sort_keys=True)
    except ValueError:
        raise GltfError("it has a number that is not finite") from None
    source = make_upload(content.encode(), "model/gltf+json")
    return Model(
        nodes, drawn, source, list({each.uri: each for each in uploads}.values()), warnings
    )


def _check_names(nodes: list[Node], order: list[int]) -> None:
    with Engine().create_world() as world:
        entity = world.create_entity()
        for node, at in zip(nodes, order, strict=True):
            try:
                entity.name = node.name
            except Error as error:
                raise GltfError(f"nodes[{at}].name is {describe(node.name)}: {error}") from None


def _move_meshes_to_leaves(document: Json, order: list[int]) -> list[str | None]:
    """Gives each mesh a new child node, and returns their names.

    A loader makes an object of a node, with its pose and its children. A viewer can use that of a
    leaf with no pose as it is, and every loader keeps a name that is plain and unique.
    """
    nodes = objects(document, "nodes")
    taken = {_letters(name) for name in _names(document)}
    leaves: dict[int, int] = {}
    for at in order:
        node = nodes[at]
        if "mesh" not in node:
            continue
        name = f"{re.sub('[^A-Za-z0-9]+', '_', node.get('name') or '')[:64]}-mesh{at}".lstrip("_-")
        while _letters(name) in taken:
            name += "x"
        taken.add(_letters(name))
        leaf: Json = {member: node.pop(member) for member in ("mesh", "weights") if member in node}
        if _INSTANCING in mapping(node, "extensions", f"nodes[{at}]."):
            leaf["extensions"] = {_INSTANCING: node["extensions"].pop(_INSTANCING)}
        node.pop("skin", None)  # Its joints would stay behind when the leaf is copied.
        leaves[at] = len(nodes)
        node["children"] = [*node.get("children", []), len(nodes)]
        nodes.append({"name": name, **leaf})

    for at, animation in enumerate(objects(document, "animations")):
        for channel in objects(animation, "channels", f"animations[{at}]."):
            target = mapping(channel, "target", f"animations[{at}].channels[].")
            if target.get("path") == "weights" and isinstance(target.get("node"), int):
                target["node"] = leaves.get(target["node"], target["node"])
    return [nodes[leaves[at]]["name"] if at in leaves else None for at in order]


def _names(document: Json) -> Iterator[str]:
    for array in ("nodes", "meshes", "cameras", "scenes"):
        yield from (str(item.get("name")) for item in objects(document, array))


def _letters(name: str) -> str:
    """What is left of a name however a loader cleans it."""
    return re.sub("[^A-Za-z0-9]", "", name)
