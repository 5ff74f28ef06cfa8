"""Values whose type is of a later version, between a mock of a newer client and today's parts."""

import contextlib
import json
import runpy
import sqlite3
from pathlib import Path

import pytest
from loopback import HELLO, BareClient, frame, read_frame
from server_support import NOTE, cli, note_of

Decoder = runpy.run_path(str(Path(__file__).parents[1] / "wire" / "decoder.py"))["Decoder"]

PREFIX, COLUMN, SHAPE, GROUP, ANSWER = 2, 3, 4, 8, 24
EVERY_BYTE = bytes(range(256))


def numbers(*values):
    out = bytearray()
    for value in values:
        rest = value
        while rest >= 128:
            out.append(rest & 127 | 128)
            rest >>= 7
        out.append(rest)
    return bytes(out)


def block(data):
    return numbers(len(data)) + data


def record(kind, fields):
    return bytes([kind]) + block(fields)


def note_batch(value, value_type=9):
    """Makes "New", whose Note has a default on key 7, `value` on key 8, and a count of 3."""
    note = NOTE["typeId"]
    create = numbers(18, 2) + block(b"New")
    add = numbers(5, 0, 0, 0, 0)
    values = numbers(64, 0) + block(value) + numbers(65, 0, 6)
    return (
        numbers(9, 1, 1, 0, 0)
        + record(PREFIX, bytes(range(1, 13)))
        + record(SHAPE, numbers(note, 0, 7, 300) + block(b"\xff\0"))
        + record(COLUMN, numbers(note, 8, value_type, 1))
        + record(COLUMN, numbers(note, 1, 2, 1))
        + record(GROUP, numbers(0) + create + add + values)
    )


class NewerClient(BareClient):
    def __init__(self, server):
        super().__init__(server)
        self.decoder = Decoder()
        self.link.sendall(frame(HELLO))
        self.read_until(("message", 16))

    def read_until(self, wanted):
        heard = b""
        while wanted not in self.decoder.seen:
            message = read_frame(self.link)[1]
            self.decoder.message(message)
            heard += message
        return heard

    def send(self, batch):
        """Sends in parts, since a batch may be longer than a message."""
        parts = [batch[start : start + 500_000] for start in range(0, len(batch), 500_000)]
        for index, part in enumerate([*parts, b""]):
            kind = 1 if index == 0 else 2 if part else 3
            self.link.sendall(frame(bytes([kind]) + part))

    def write(self, batch):
        """Gives all that the server said, up to its answer."""
        self.send(batch)
        return self.read_until(("record", ANSWER))


def notes_in(server):
    """The values of every Note, as a newer client that joins now reads them."""
    with NewerClient(server) as client:
        entities = client.decoder.entities.values()
        return [note["values"] for entity in entities for note in entity["components"].values()]


@pytest.mark.parametrize("from_snapshot", [False, True])
def test_they_survive_old_peers_a_restart_and_a_backup(serve, join, from_snapshot):
    server = serve("--min-log", 4096)
    old = join(server.url())
    with NewerClient(server) as newer:
        newer.write(note_batch(EVERY_BYTE))
    old.sync()
    old.find_entity("New").clone()
    if from_snapshot:
        note_of(old, "New").text = "x" * 10_000
        old.flush()
        note_of(old, "New").text = ""
    old.flush()
    old.close()
    server.kill()
    with contextlib.closing(sqlite3.connect(server.data / "spaces.db")) as tables:
        [(first,)] = tables.execute("SELECT bytes FROM parts ORDER BY sequence LIMIT 1")
    assert first[5] == from_snapshot
    expected = [{0: "", 1: 3, 7: b"\xff\0", 8: EVERY_BYTE}] * 2
    assert notes_in(server.start()) == expected

    scene = cli("export", server.url()).stdout
    saved = json.loads(scene)["entities"][0]["components"]["Note"]["$properties"]
    assert saved == [
        {"key": 7, "type": 300, "value": "ff00"},
        {"key": 8, "type": 9, "value": EVERY_BYTE.hex()},
    ]
    target = serve()
    cli("import", target.url(), "-", input=scene)
    assert notes_in(target) == expected


def test_they_have_the_size_limit_of_other_values(serve):
    most = EVERY_BYTE * (4 << 12)
    roomy, full = serve(), serve()
    with NewerClient(roomy) as newer:
        newer.write(note_batch(most))
    target = serve()
    cli("import", target.url(), "-", input=cli("export", roomy.url()).stdout)
    assert notes_in(target)[0][8] == most
    with NewerClient(full) as newer:
        assert b"4194305 bytes, over the limit" in newer.write(note_batch(most + b"!"))
    assert notes_in(full) == []


def test_a_type_beyond_the_range_is_malformed(server):
    with NewerClient(server) as newer:
        newer.send(note_batch(b"", value_type=131072))
        assert b"a definition is cut short or malformed" in newer.farewell()[1]
    assert notes_in(server) == []
