"""Stores spaces, scenes and schemas with this build, and keeps its manual's examples.

Usage: record.py tests/released/VERSION
"""

import contextlib
import gzip
import json
import shutil
import sqlite3
import sys
import tempfile
import time
from pathlib import Path

import examples
import stores
import story
from released_support import (
    RELEASES,
    ROOT,
    cluster_support,
    decoder,
    scene_facts,
    serve,
    server_support,
    space_facts,
)

import syntity
from syntity.testing import Server

STORED = {("record", kind) for kind in (2, 3, 4, 16, 17, 18, 32, 33, 34)}


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def write_json(path: Path, value: object) -> None:
    write_lines(path, [json.dumps(value, indent=1, ensure_ascii=False)])


def need(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"Nothing was recorded: {fault}.")


def record_schemas(out: Path) -> None:
    for name in ("schemas.json", "sparse-scene.json"):
        shutil.copy(RELEASES[-1] / name, out)
    shutil.copy(ROOT / "schemas/spatial.json", out)
    normalised = server_support.cli("schemas", out / "schemas.json", out / "spatial.json").stdout
    (out / "normalised-schemas.json").write_text(normalised, encoding="utf-8")


def record_scenes(out: Path) -> None:
    world = syntity.Engine(out / "schemas.json").create_world()
    world.load_json(out / "sparse-scene.json")
    write_lines(out / "sparse-scene.txt", scene_facts(world.to_json()))
    world.create_entity("Avatar", lifetime="session").add_component("Memo", text="not shared")
    world.find_entity("Amp").add_component("Sampler", "third")
    disputed = {"key": 4, "type": "string", "value": "many", "disputed": True}
    entity = {"id": "d" * 32, "components": [{"typeId": 808, "properties": [disputed]}]}
    world.load_json({"format": "syntity-scene", "version": 1, "entities": [entity]})
    (out / "scene.json").write_text(world.to_json(), encoding="utf-8")
    cursor = world.create_entity("Cursor", lifetime="local")
    tip = world.create_entity("Tip", parent=cursor, lifetime="local")
    tip.add_component("Transform", position=(0, 0, -1))
    (out / "local-scene.json").write_text(cursor.to_json(), encoding="utf-8")


def check_folder(folder: Path) -> None:
    with contextlib.closing(sqlite3.connect(folder / "spaces.db")) as tables:
        commits: dict[int, bytes] = {}
        for sequence, part in tables.execute("SELECT sequence, bytes FROM parts ORDER BY 1, start"):
            commits[sequence] = commits.get(sequence, b"") + part
    reader = decoder.Decoder()
    for commit in commits.values():
        reader.commit(commit)
    need(len(commits) > 1 and commits[min(commits)][5], "the space is not a snapshot and a log")
    need(reader.seen >= STORED, f"the space has no {sorted(STORED - reader.seen)}")


def record_facts(file: Path, server: Server, live: list[str]) -> None:
    """What is expected of a store comes from loading it, so it is checked against a live peer."""
    facts = space_facts(file.parent, server)
    avatar = next(line[:32] for line in live if line.endswith(" session"))
    lost = {line for line in live if avatar not in line} - set(facts)
    need(not lost, f"the stored space lacks {sorted(lost)}")
    write_lines(file, facts)


def record_folder(out: Path, scratch: Path) -> None:
    live = story.tell(out, data=scratch / "data")
    stores.pack_folder(scratch / "data", out / "data.tar.gz")
    check_folder(scratch / "data")
    with serve(out, data=stores.unpack_folder(out, scratch)) as server:
        record_facts(out / "data.txt", server, live)


def record_cluster(out: Path) -> None:
    with cluster_support.Nats(1) as nats:
        live = story.tell(out, "--nats", nats.urls)
        write_json(out / "nats.json", stores.dump_stream(nats))
        time.sleep(4)  # For the killed server's lease to lapse.
        with serve(out, "--nats", nats.urls) as server:
            record_facts(out / "nats.txt", server, live)


def check_no_paths(out: Path) -> None:
    for file in out.iterdir():
        data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        for folder in (ROOT, Path(tempfile.gettempdir())):
            path = f"{folder}/".encode()
            need(
                path not in data and path.hex().encode() not in data, f"{file.name} names {folder}"
            )


def main(release: Path) -> None:
    need(not release.exists(), f"{release} exists")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "formats")
        out.mkdir()
        record_schemas(out)
        record_scenes(out)
        record_folder(out, Path(scratch))
        record_cluster(out)
        check_no_paths(out)
        shutil.copytree(out, release / "formats")
    examples.keep(ROOT, release / "manual")


if __name__ == "__main__":
    need(len(sys.argv) == 2, "name one new folder, such as tests/released/1.2.3")
    main(Path(sys.argv[1]))
