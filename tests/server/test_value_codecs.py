"""Doubles, bytes and lists on the wire, as a client that follows docs/protocol.md sends them."""

import struct

import pytest
from test_later_types import NewerClient, note_batch, notes_in


@pytest.mark.parametrize(
    ("number", "packed", "name", "value"),
    [
        (65536, struct.pack("<d", 0.1), "double", 0.1),
        (65537, b"\0\xff", "bytes", b"\0\xff"),
        (65539, struct.pack("<2q", -1, 2), "int[]", [-1, 2]),
        (65541, b"a\0\0", "string[]", ["a", ""]),
        (10, b"\xff", 10, None),
    ],
)
def test_the_newest_types_are_read_without_a_schema(server, join, number, packed, name, value):
    with NewerClient(server) as newer:
        newer.write(note_batch(packed, number))
    (note,) = join(server.url()).find_entity("New").get_unknown_components()
    assert [(each.type, each.value) for each in note.values if each.key == 8] == [(name, value)]


def test_a_malformed_list_or_double_is_refused(server):
    with NewerClient(server) as newer:
        assert b"3 bytes are not 0 packed items" in newer.write(note_batch(b"abc", 65539))
    with NewerClient(server) as newer:
        newer.send(note_batch(b"abc", 65536))
        assert b"malformed" in newer.farewell()[1]
    assert notes_in(server) == []
