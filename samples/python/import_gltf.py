"""Imports the node hierarchy of a glTF or GLB file into a space, or brings it up to date.

Each node becomes an entity with a Transform, below one entity for the model. Importing again
updates those, removes the ones that the file no longer has, and keeps what others have added.
"""

import argparse
import hashlib
import json
import logging
import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from gltf import GltfError, Node, read_nodes

import syntity

# Marks what an import made, and so may remove. A copy has another id than the one noted here.
SCHEMA = {
    "typeId": 710,
    "name": "GltfNode",
    "id": "syntity.samples/GltfNode",
    "properties": [
        {"key": 0, "name": "model", "type": "string", "defaultValue": ""},
        {"key": 1, "name": "importedAs", "type": "string", "defaultValue": ""},
    ],
}


def make_keys(model: str, nodes: list[Node]) -> dict[int, str]:
    """Gives each node a key that outlasts the renumbering that exporters do.

    A name that is unique is enough. Other nodes go by their parent, and their order among its
    children of that name.
    """
    uses = Counter(node.name for node in nodes)
    seen: Counter[tuple[int | None, str]] = Counter()
    keys: dict[int, str] = {}
    for node in nodes:
        identity: list[object] = [model, node.name]
        if not node.name or uses[node.name] > 1:
            seen[node.parent, node.name] += 1
            parent = None if node.parent is None else keys[node.parent]
            identity += [parent, seen[node.parent, node.name]]
        keys[node.index] = hashlib.sha256(json.dumps(identity).encode()).hexdigest()
    return keys


def with_progress(nodes: list[Node]) -> Iterator[Node]:
    """Draws a bar on a terminal while the nodes are taken."""
    if not nodes or not sys.stderr.isatty():
        yield from nodes
        return
    for done, node in enumerate(nodes, 1):
        yield node
        if done % 200 == 0 or done == len(nodes):
            bar = "#" * (30 * done // len(nodes))
            print(f"\r[{bar:<30}] {done:,} of {len(nodes):,}", end="", file=sys.stderr, flush=True)
    print(file=sys.stderr)


def write_node(entity: syntity.Entity, parent: syntity.Entity, node: Node) -> bool:
    """Gives whether anything differed. Writing a value that is already there sends nothing."""
    transform = entity.ensure_component("Transform")
    before = (entity.name, entity.parent, transform.get_properties())
    entity.name, entity.parent = node.name, parent
    transform.set_properties(position=node.position, rotation=node.rotation, scale=node.scale)
    return before != (entity.name, entity.parent, transform.get_properties())


def find_imported(world: syntity.World, model: str) -> set[syntity.Entity]:
    rows = world.query("GltfNode")
    return {entity for entity, mark in rows if (mark.model, mark.importedAs) == (model, entity.id)}


def remove(stale: set[syntity.Entity], root: syntity.Entity) -> None:
    for entity in stale:
        for child in entity.children:
            if child not in stale:  # Someone else put it there.
                child.parent = root
    for entity in stale:
        if entity.is_alive:
            entity.destroy()


def import_nodes(world: syntity.World, model: str, nodes: list[Node]) -> dict[str, int]:
    """Makes one transaction, so peers see all of it or none, and counts what it did."""
    counts = dict.fromkeys(("added", "updated", "unchanged", "removed"), 0)
    keys = make_keys(model, nodes)
    stale = find_imported(world, model)
    with world.transaction():
        root = world.ensure_entity(f"gltf:{model}")
        root.name = model
        root.ensure_component("Transform")
        entities: dict[int | None, syntity.Entity] = {None: root}
        for node in with_progress(nodes):
            parent = entities[node.parent]
            entity = entities[node.index] = world.ensure_entity(keys[node.index], parent=parent)
            try:
                has_changed = write_node(entity, parent, node)
            except syntity.Error as error:
                raise GltfError(f"node {node.index} cannot be written: {error}") from None
            if entity in stale:
                stale.remove(entity)
                counts["updated" if has_changed else "unchanged"] += 1
            else:
                entity.ensure_component("GltfNode", model=model, importedAs=entity.id)
                counts["added"] += 1
        remove(stale, root)
    return counts | {"removed": len(stale)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a .gltf or .glb file")
    parser.add_argument("url", help="the space, such as ws://127.0.0.1:7420/room")
    parser.add_argument("--name", help="the model's name in the space; by default the file's stem")
    arguments = parser.parse_args()
    model = arguments.name or arguments.file.stem
    logging.disable(logging.ERROR)  # What the library would log, it also raises.
    try:
        nodes = read_nodes(arguments.file)
        engine = syntity.Engine(schemas=[SCHEMA])
        token = os.environ.get("SYNTITY_TOKEN", "")
        with engine.connect(arguments.url, name="glTF import", token=token) as world:
            counts = import_nodes(world, model, nodes)
            world.flush(timeout=120)
    except GltfError as error:
        sys.exit(f"{arguments.file}: {error}")
    except (OSError, syntity.Error) as error:
        sys.exit(f"cannot import: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    print(f"{model}: " + ", ".join(f"{count:,} {what}" for what, count in counts.items()))


if __name__ == "__main__":
    main()
