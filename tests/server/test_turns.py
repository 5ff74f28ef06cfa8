"""One thread serves all spaces, so a peer's work must leave turns for the others."""

import contextlib
import json
import os
import signal

import pytest
from server_support import NOTE, eventually, metric, sign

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


def send_costly_batches(world, count):
    """For each, the server looks through every Note for the value that it claims to copy."""
    with world.engine.create_world() as offline:
        offline.create_entity().add_component("Note", count=2)
        prefab = offline.to_json()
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
