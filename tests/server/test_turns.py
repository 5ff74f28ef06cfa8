"""Spaces take turns on the server's threads, and a peer's work must leave turns for the others."""

import contextlib
import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from loopback import HELLO, BareClient, frame
from server_support import NOTE, add_note, cli, eventually, metric, names, note_of, sign

import syntity


@pytest.fixture
def server(serve):
    """Its Notes count to 1, and those of its peers count without end."""
    text, count = NOTE["properties"]
    note = NOTE | {"properties": [text, count | {"range": {"min": 0, "max": 1}}]}
    return serve(schemas=json.dumps([note]), secret=True)


@pytest.fixture
def world(server, join):
    world = join(server.url(), token=sign())
    world.create_entities(400_000, "Note")
    world.flush(timeout=120)
    return world


def figure(server, name):
    return metric(server, name, Authorization=f"Bearer {sign(space='*', role='admin')}")


@contextlib.contextmanager
def in_one_read(server):
    os.kill(server.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(server.pid, signal.SIGCONT)


def costly_prefab(world):
    """For each copy, the server looks through every Note for the value that it claims to have."""
    with world.engine.create_world() as offline:
        offline.create_entity().add_component("Note", count=2)
        return offline.to_json()


def send_costly_batches(world, count):
    prefab = costly_prefab(world)
    for _ in range(count):
        world.instantiate(prefab)
        world.poll()


def test_a_burst_of_costly_batches_leaves_turns_for_others(server, world):
    with in_one_read(server):
        send_costly_batches(world, 200)
    assert figure(server, "groups_refused_total") < 200
    with pytest.raises(syntity.ValidationError):
        world.flush(timeout=120)
    assert figure(server, "groups_refused_total") == 200
    assert world.connection.error is None


def test_a_peer_that_closes_behind_a_burst_is_heard_to_the_end(server, world):
    with in_one_read(server):
        send_costly_batches(world, 20)
        world.create_entity("Last")
        with pytest.raises(syntity.OutcomeUnknownError):
            world.close(timeout=0)
    eventually(lambda: figure(server, "connections") == 0)
    assert (figure(server, "sessions"), figure(server, "entities")) == (0, 400_001)


def test_one_long_batch_delays_no_other_space(server, world, join):
    quiet = join(server.url("quiet"), token=sign(space="quiet"))
    prefab = costly_prefab(world)
    for _ in range(400):
        world.instantiate(prefab)
    world.poll()
    for index in range(5):
        add_note(quiet, str(index))
        quiet.flush()
    assert figure(server, "groups_refused_total") == 0
    with pytest.raises(syntity.ValidationError):
        world.flush(timeout=120)
    assert figure(server, "groups_refused_total") == 400


@pytest.mark.threads
def test_what_waits_for_a_space_is_bounded(serve):
    """The sockets' own buffers hold a few MiB."""
    pings = frame(bytes([10, 0])) * (1 << 17)
    with BareClient(serve("--max-message-rate", 10)) as client:
        client.link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 16)
        client.link.sendall(frame(HELLO))
        client.link.settimeout(2)
        with pytest.raises(TimeoutError):
            for _ in range(32):
                client.link.sendall(pings)


@pytest.mark.parametrize("flags", [(), ("--threads", 1), ("--threads", 4, "--send-interval", 5)])
@pytest.mark.threads
def test_spaces_load_work_and_unload_side_by_side(serve, engine, flags):
    server = serve("--unload-after", 0, "--min-log", 0, *flags)

    def visit(space):
        for visits in range(5):
            with engine.connect(server.url(space)) as one, engine.connect(server.url(space)) as two:
                assert len(one.entities) == 300 * visits + min(visits, 1)
                one.create_entities(300, "Note")
                note = note_of(one, "Count") if visits else add_note(one, "Count")
                for _ in range(5):
                    note.count += 1
                    one.flush()
                    two.sync()
                    assert note_of(two, "Count").count == note.count

    spaces = [f"space-{index}" for index in range(6)]
    with ThreadPoolExecutor(len(spaces)) as pool:
        list(pool.map(visit, spaces))
    eventually(lambda: metric(server, "spaces") == 0)
    assert [metric(server, name) for name in ("entities", "sessions", "backlog_bytes")] == [0] * 3
    server.restart()
    for space in spaces:
        with engine.connect(server.url(space)) as world:
            assert note_of(world, "Count").count == 25


@pytest.mark.threads
def test_a_stop_acknowledges_what_a_space_has_gathered(serve, join):
    server = serve("--send-interval", 1000)
    world = join(server.url())
    add_note(world, "First")
    world.flush()
    add_note(world, "Gathered")
    eventually(lambda: metric(server, "entities") == 2, world)
    assert server.stop() == 0
    world.flush(timeout=5)
    assert names(world) == ["First", "Gathered"]


def test_there_is_a_thread_for_each_core_unless_told_otherwise(serve):
    def count_threads(*flags):
        server = serve(*flags)
        metric(server, "spaces")
        return len(list(Path(f"/proc/{server.pid}/task").iterdir()))

    others = count_threads("--threads", 1) - 1
    assert count_threads("--threads", 7) == others + 7
    assert count_threads() == others + len(os.sched_getaffinity(0))
    assert "--threads" in cli("serve", "--threads", 0, status=2).stderr
