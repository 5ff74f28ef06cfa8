"""Limits, big state, and peers that are slow, silent or faulty."""

import contextlib
import random
import socket
import time

import pytest
from loopback import HELLO, PING, PONG, TEXT, BareClient, frame, read_frame
from server_support import add_note, eventually, metric, names, note_of, resident_bytes

import syntity

MIB = 1 << 20


def assert_serves(server, join):
    world = join(server.url())
    add_note(world, "Still here")
    world.flush()


def test_big_state_matches_either_side_of_every_boundary(server, join):
    """The sweeps below a framing limit are wide enough to cover the protocol's own bytes."""
    writer, reader = join(server.url()), join(server.url())
    note = add_note(writer, "A")
    sizes = [*range(70, 130), *range(65480, 65540), *range(MIB - 48, MIB + 2, 7)]
    sizes += [(1 << bits) + step for bits in range(1, 22) for step in (-1, 0, 1)] + [4 * MIB]
    letters = random.Random(1).randbytes(2 * MIB + 500).hex()
    for start, size in enumerate(sizes):
        note.text = letters[start : start + size]
        writer.flush()
        reader.sync()
        assert note_of(reader, "A").text == note.text, size
    assert join(server.restart().url()).to_json() == writer.to_json() == reader.to_json()


def test_a_slow_peer_costs_bounded_memory_and_catches_up(serve, join, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=1")
    server = serve("--max-backlog", MIB)
    writer, slow, quick = (join(server.url()) for _ in range(3))
    note = writer.create_entity("A", lifetime="session").add_component("Note")
    for index in range(300):
        if index == 50:
            before = resident_bytes(server.pid)
        note.text = f"{index:4}" * 62_500
        writer.flush()
        quick.sync()
        assert note_of(quick, "A").text == note.text
    assert resident_bytes(server.pid) - before < 16 * MIB
    assert metric(server, "backlog_bytes") < 2 * MIB
    slow.sync()
    assert slow.to_json() == writer.to_json()
    assert metric(server, "resyncs_total") == 1


def test_peers_in_a_space_are_limited(serve, join):
    server = serve("--max-peers", 2)
    first, _ = join(server.url()), join(server.url())
    with pytest.raises(syntity.LimitError, match="2"):
        join(server.url())
    join(server.url("other"))
    first.close()
    eventually(lambda: metric(server, "sessions") == 2)
    assert_serves(server, join)


@pytest.mark.threads
def test_spaces_in_use_are_limited_and_an_idle_one_makes_way(serve, join):
    server = serve("--max-spaces", 2)
    first, _ = join(server.url("a")), join(server.url("b"))
    with pytest.raises(syntity.LimitError, match="limit of 2 spaces"):
        join(server.url())
    first.close()

    def admitted():
        with contextlib.suppress(syntity.LimitError):
            return join(server.url())

    eventually(admitted)
    assert metric(server, "spaces") == 2


def test_connections_are_limited(serve, join):
    server = serve("--max-connections", 2)
    first, _ = join(server.url()), join(server.url())
    with pytest.raises(syntity.NetworkError, match="503: too many connections"):
        join(server.url())
    first.close()

    def admitted():
        with contextlib.suppress(syntity.NetworkError):
            return join(server.url())

    eventually(admitted)


def test_a_batch_over_the_limit_is_refused_and_the_session_goes_on(serve, join):
    server = serve("--max-batch", 100_000)
    world = join(server.url())
    note = add_note(world, "A")
    world.flush()
    with pytest.raises(syntity.LimitError, match="100000"):
        note.text = "x" * 200_000
        world.flush()
    note.count = 1
    world.flush()
    assert note_of(join(server.url()), "A").get_properties() == {"text": "", "count": 1}


def test_a_fast_sender_is_held_back_and_loses_nothing(serve, join):
    server = serve("--max-message-rate", 100)
    fast, other = join(server.url()), join(server.url())
    for index in range(250):
        fast.create_entity(str(index))
        fast.poll()
    other.sync()
    assert len(other.entities) < 250
    fast.flush()
    other.sync()
    assert len(other.entities) == 250
    assert fast.connection.error is None


def test_silent_peers_are_ended_with_a_reason(serve, join):
    server = serve("--hello-timeout", 1, "--silence-timeout", 1, "--grace", 0)
    silent, lively = join(server.url()), join(server.url())
    silent.create_entity("Avatar", lifetime="session")
    silent.flush()
    lively.sync()
    with BareClient(server) as mute:
        eventually(lambda: names(lively) == [], lively)
        assert b"hello" in mute.farewell()[1]
    eventually(lambda: silent.connection.error, silent)
    assert "no message came" in str(silent.connection.error)
    eventually(lambda: names(lively) == ["Avatar"], silent, lively)
    assert lively.connection.error is None


@pytest.mark.threads
def test_faulty_peers_are_ended_and_cost_others_nothing(server, join):
    bystander = join(server.url())
    for data, code in [
        (frame(b"words", TEXT), 1003),
        (frame(bytes(MIB // 8)), 1000),
        (frame(bytes(MIB // 8 + 1)), 1009),
        (frame(HELLO) + frame(bytes(MIB + 1)), 1009),
        (frame(HELLO) + frame(b"\x09 is no batch"), 1000),
        (frame(HELLO) + frame(bytes(MIB), final=False) + frame(b"x", 0), 1009),
        (frame(b""), 1000),
        (frame(b"\x08 is no hello"), 1000),
    ]:
        with BareClient(server) as client:
            client.link.sendall(data)
            assert client.farewell()[0] == code
    with BareClient(server, protocol="chat") as client:
        assert client.status == 400
    choices = random.Random(1)
    for _ in range(20):
        with BareClient(server) as client:
            client.link.sendall(choices.randbytes(200))
        with socket.create_connection(("127.0.0.1", server.port)) as link:
            link.sendall(choices.randbytes(200))
    with socket.create_connection(("127.0.0.1", server.port)) as half_a_request:
        half_a_request.sendall(b"GET /health HTTP/1.1\r\n")
        assert_serves(server, join)
    bystander.sync()
    assert (names(bystander), bystander.connection.error) == (["Still here"], None)
    eventually(lambda: metric(server, "connections") == 2)


def test_a_message_may_arrive_in_fragments_around_a_ping(server):
    with BareClient(server) as client:
        client.link.sendall(frame(HELLO[:5], final=False) + frame(b"?", PING))
        assert read_frame(client.link) == (bytes([128 | PONG, 1]), b"?")
        for byte in frame(HELLO[5:], 0):
            client.link.sendall(bytes([byte]))
            time.sleep(0.001)
        welcome = 16
        assert read_frame(client.link)[1][0] == welcome
