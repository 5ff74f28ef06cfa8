"""Records this build's formats and listings in FOLDER/formats, for `./dev record-release`."""

import argparse
import contextlib
import gzip
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import listings
import stores
import story
from released_support import (
    HERE,
    ROOT,
    cluster_support,
    decoder,
    scene_facts,
    serve,
    server_support,
)
from wire import spell_bytes

import syntity
from syntity.testing import Server

SOURCE = HERE / "source"
cli = server_support.cli

MESSAGES = {("message", kind) for kind in (1, 2, 3, 4, 8, 9, 10, 11, 12, 13, 16, 17, 18, 19)}
RECORDS = {("record", kind) for kind in (1, 2, 3, 4, 8, 9, 10, 16, 17, 18, 19, *range(24, 30))}
OPERATIONS = {("operation", code) for code in (*range(1, 13), 16, 64)}
STORED = {("record", kind) for kind in (2, 3, 4, 16, 17, 18, 32, 33, 34)}


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def write_json(path: Path, value: object) -> None:
    write_lines(path, [json.dumps(value, indent=1, ensure_ascii=False)])


def need(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"Nothing was recorded: {fault}.")


def record_sources(out: Path) -> None:
    for name in ("schemas.json", "sparse-scene.json", "tour.js"):
        shutil.copy(SOURCE / name, out)
    for name in ("schemas/spatial.json", "tests/typed/awkward.json", "tests/sync/decoder.py"):
        shutil.copy(ROOT / name, out)
    with (out / "door.es5.js").open("wb") as script:
        subprocess.run([*listings.COMPILER, "door.ts"], cwd=SOURCE, stdout=script, check=True)
    normalised = cli("schemas", out / "schemas.json", out / "spatial.json").stdout
    (out / "normalised-schemas.json").write_text(normalised, encoding="utf-8")
    for language in ("c", "csharp", "python", "typescript"):
        cli("gen", "--lang", language, "--out", out, out / "schemas.json")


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


def check_traffic(entries: list[story.Entry]) -> None:
    readers = {(each.peer, each.way): decoder.Decoder() for each in entries}
    for each in entries:
        if each.data:
            readers[each.peer, each.way].message(each.data)
    seen = set().union(*(reader.seen for reader in readers.values()))
    missing = (MESSAGES | RECORDS | OPERATIONS) - seen
    need(not missing, f"the traffic has no {sorted(missing)}")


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


def record_stored(
    out: Path, name: str, server: Server, entries: list[story.Entry], live: list[str]
) -> None:
    """What is expected of a store comes from loading it, so it is checked against a live peer."""
    hello = stores.guest_hello(entries)
    facts = stores.stored_facts(server, hello)
    avatar = next(line[:32] for line in live if line.endswith(" session"))
    lost = {line for line in live if avatar not in line} - set(facts)
    need(not lost, f"the stored space lacks {sorted(lost)}")
    write_lines(out / f"{name}.txt", [hello.hex(), *facts])


def record_story(out: Path, scratch: Path) -> None:
    entries, views, live = story.tell(out, data=scratch / "data")
    check_traffic(entries)
    write_lines(
        out / "traffic.txt", [" ".join([*each[:3], spell_bytes(each.data)]) for each in entries]
    )
    write_json(out / "guest-views.json", views)
    stores.pack_folder(scratch / "data", out / "data.tar.gz")
    check_folder(scratch / "data")
    with serve(out, data=stores.unpack_folder(out, scratch)) as server:
        record_stored(out, "data", server, entries, live)


def record_cluster(out: Path) -> None:
    with cluster_support.Nats(1) as nats:
        entries, _, live = story.tell(out, "--nats", nats.urls)
        write_json(out / "nats.json", stores.dump_stream(nats))
        time.sleep(4)  # For the killed server's lease to lapse.
        with serve(out, "--nats", nats.urls) as server:
            record_stored(out, "nats", server, entries, live)


def record_listings(out: Path) -> None:
    for name in listings.LISTINGS:
        write_lines(out / f"{name}.txt", listings.listing(name, out))
    write_lines(out / "tour.txt", listings.run_script(out, (out / "tour.js").read_text()))


def check_no_paths(out: Path) -> None:
    for file in out.iterdir():
        data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        for folder in (ROOT, Path(tempfile.gettempdir())):
            path = f"{folder}/".encode()
            need(
                path not in data and path.hex().encode() not in data, f"{file.name} names {folder}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="such as tests/released/0.1.0")
    parser.add_argument("--replace", action="store_true", help="record this version again")
    arguments = parser.parse_args()
    target = arguments.folder / "formats"
    if target.exists() and not arguments.replace:
        sys.exit(f"{target} is recorded. Only if it was never released, add --replace.")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "formats")
        out.mkdir()
        record_sources(out)
        record_scenes(out)
        record_listings(out)
        record_story(out, Path(scratch))
        record_cluster(out)
        check_no_paths(out)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(out, target)
    print(f"Recorded {target}")


if __name__ == "__main__":
    main()
