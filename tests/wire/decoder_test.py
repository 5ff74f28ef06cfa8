"""Holds docs/protocol.md to the simulator's traffic. Usage: decoder_test.py SIMULATOR"""

import collections
import json
import re
import subprocess
import sys
from pathlib import Path

from decoder import Decoder
from scenes import in_full

SEEDS = 90
# Renewals need a token, which the simulator has no use for.
EXPECTED = (
    {("message", kind) for kind in (1, 2, 3, 4, 8, 9, 10, *range(12, 22), 24, 25, 26)}
    | {("record", kind) for kind in (1, 2, 3, 4, 8, 9, 10, 16, 17, 18, 19, 24, 25, 26, 27, 28)}
    | {("record", kind) for kind in (20, 21, 22, 23, 29, 30, 31, 32, 33, 34, 35, 64, 65, 66)}
    | {("record", kind) for kind in (36, 38, 41, 42, 50)}
    | {("view", change) for change in range(1, 8)}
    | {("operation", code) for code in (*range(1, 17), *range(24, 31), 64)}
)


def entities_of(scene):
    return {
        int(entity["id"], 16): {
            "is_session": entity.get("lifetime") == "session",
            "name": entity["name"],
            "parent": entity["parent"] and int(entity["parent"], 16),
            "components": {
                (component["typeId"], component["number"]): {
                    "number": component["number"],
                    "name": component.get("name", ""),
                    "values": {item["key"]: item["value"] for item in component["properties"]},
                }
                for component in entity["components"]
            },
        }
        for entity in in_full(scene)["entities"]
    }


def by_number(entities):
    """A scene leaves out the component ids that derive from names, so numbers stand for them."""
    return {
        key: {
            **entity,
            "components": {
                (type_id, component["number"]): component
                for (type_id, _), component in entity["components"].items()
            },
        }
        for key, entity in entities.items()
    }


def as_stored(entities):
    """Drops session entities."""
    kept = {key: entity for key, entity in entities.items() if not entity["is_session"]}
    for entity in kept.values():
        if entity["parent"] not in kept:
            entity["parent"] = None
    return kept


def check_seed(simulator, seed):
    command = [simulator, "--first", str(seed), "--seeds", "1", "--traffic"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    decoders = {"stored": Decoder()}
    batches = collections.defaultdict(dict)
    connected = []
    for label, peer, digits in re.findall(r"^([a-z]+) (\d+) ([0-9a-f]*)$", output, re.MULTILINE):
        data = bytes.fromhex(digits)
        if label in ("up", "down"):
            decoders.setdefault((label, peer), Decoder(batches[peer])).message(data)
        elif label == "stored":
            decoders[label].commit(data)
        elif label == "connected":
            connected.append(decoders["down", peer])
        else:
            expected = entities_of(json.loads(data))
    for decoder in connected:
        due = {key: expected[key] for key in decoder.entities} if decoder.is_partial else expected
        assert by_number(decoder.entities) == due, f"seed {seed}: the traffic differs"
    assert connected, f"seed {seed}: nobody is left"
    assert not decoders["stored"].carried, f"seed {seed}: a restart left an entity carried"
    stored = by_number(decoders["stored"].entities)
    assert stored == as_stored(expected), f"seed {seed}: the disk differs"
    return set().union(*(decoder.seen for decoder in decoders.values()))


def check_example():
    page = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8")
    decoder = Decoder()
    decoder.prefixes.append(0)
    decoder.columns.append((100, 0, 3, 1))
    decoder.create(9999, False, "", None)
    decoder.add(9999, (100, {}), 0, 0, "")
    decoder.message(bytes.fromhex(re.search(r"^(15 .*)$", page, re.MULTILINE)[1]))
    assert decoder.entities[9999]["components"][100, 0]["values"] == {0: 1.0}
    assert decoder.time == 16


if __name__ == "__main__":
    check_example()
    seen = set().union(*(check_seed(sys.argv[1], seed) for seed in range(1, SEEDS + 1)))
    assert seen >= EXPECTED, f"the traffic had no {sorted(EXPECTED - seen)}"
    print(f"The traffic and the disks of {SEEDS} seeds decode to their scenes.")
