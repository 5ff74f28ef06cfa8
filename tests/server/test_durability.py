"""A flushed write survives, and a disk that fails never gives a false acknowledgement."""

import contextlib
import random
import resource
import sqlite3
import threading

import pytest
from loopback import HELLO, BareClient, frame, read_frame
from server_support import add_note, cli, eventually, fetch, metric, names, note_of

import syntity


def database(server):
    return contextlib.closing(sqlite3.connect(server.data / "spaces.db", isolation_level=None))


def fill(server, join, space="test", count=5):
    world = join(server.url(space))
    for index in range(count):
        add_note(world, f"N{index}", text=f"the text of note {index} in {space}")
        world.flush()
    world.close()


def test_sigkill_under_writes_loses_nothing_that_was_flushed(serve, join, pytestconfig):
    """Each round's writers are closed before the restart, so that they cannot send again."""
    server = serve("--min-log", 4096)
    choices = random.Random(1)
    flushed = {"a": 0, "b": 0}
    for _ in range(pytestconfig.getoption("--kills")):
        worlds = {space: join(server.url(space), reconnect=False) for space in flushed}
        notes = {}
        for space, world in worlds.items():
            pair = [world.ensure_entity(name).ensure_component("Note") for name in "XY"]
            assert flushed[space] <= pair[0].count == pair[1].count <= flushed[space] + 1
            assert pair[0].text == pair[1].text
            world.flush()
            notes[space] = pair
        killer = threading.Timer(choices.uniform(0.05, 0.25), server.kill)
        killer.start()
        with pytest.raises((syntity.NetworkError, syntity.StateError)):
            while True:
                tickets = {}
                for space, world in worlds.items():
                    flushed[space] = notes[space][0].count
                    text = str(flushed[space] % 10) * choices.choices([9, 1_500_000], [30, 1])[0]
                    with world.transaction():
                        for note in notes[space]:
                            note.update(count=flushed[space] + 1, text=text)
                    tickets[space] = world.flush(wait=False)
                    world.poll()
                for space, ticket in tickets.items():
                    ticket.wait()
                    flushed[space] += 1
        killer.join()
        for world in worlds.values():
            world.close()
        server.start()
    print(f"flushed writes: {flushed}")
    for space, count in flushed.items():
        assert 0 < count <= note_of(join(server.url(space)), "X").count


def test_a_log_is_trimmed_behind_snapshots(serve, join):
    server = serve("--min-log", 8192)
    world = join(server.url())
    note = add_note(world, "A")
    for index in range(100):
        note.text = str(index) * 1000
        world.flush()
    server.kill()
    with database(server) as tables:
        [(stored,)] = tables.execute("SELECT sum(length(bytes)) FROM parts")
    assert stored < 20_000
    assert note_of(join(server.start().url()), "A").text == "99" * 1000


def test_a_full_disk_acknowledges_nothing_and_loses_nothing(server, join):
    """A limit on the size of the server's files stands in for the disk."""
    writer, reader = join(server.url()), join(server.url())
    add_note(writer, "before")
    writer.flush()
    roomy = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (500_000, roomy[1]))

    add_note(writer, "during", text="x" * 2_000_000)
    saved = writer.flush(wait=False)
    eventually(lambda: writer.connection.error and reader.connection.error, writer, reader)
    assert isinstance(writer.connection.error, syntity.StorageError)
    assert 'cannot save the space "test"' in str(writer.connection.error)
    assert "cannot save" in server.log
    eventually(lambda: fetch(server, "/health").status == 503, writer)
    eventually(lambda: metric(server, "storage_failures_total") >= 2, writer, reader)
    assert not saved.done
    assert names(reader) == ["before"]

    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, roomy)
    saved.wait()
    assert fetch(server, "/health").status == 200
    assert names(join(server.restart().url())) == ["before", "during"]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE parts SET bytes = CAST(replace(bytes, 'note 2', 'note 7') AS BLOB) WHERE {}",
        "UPDATE parts SET bytes = substr(bytes, 1, 9) WHERE sequence = 3 AND {}",
        "DELETE FROM parts WHERE sequence = 3 AND {}",
        "DELETE FROM parts WHERE sequence > 3 AND {}",
        "DELETE FROM parts WHERE {}",
        "DELETE FROM spaces WHERE name = 'test'",
    ],
)
def test_a_damaged_space_is_refused_and_left_as_it_is(server, join, damage):
    fill(server, join)
    fill(server, join, "other", 1)
    server.stop()
    everything = "SELECT sequence, CAST(bytes AS BLOB) FROM parts WHERE space = 'test'"
    with database(server) as tables:
        assert tables.execute(damage.format("space = 'test'")).rowcount > 0
        before = tables.execute(everything).fetchall()
    server.start()
    with pytest.raises(syntity.StorageError, match='cannot load the space "test"'):
        join(server.url())
    assert names(join(server.url("other"))) == ["N0"]
    with database(server) as tables:
        assert tables.execute(everything).fetchall() == before


def test_a_mended_space_loads_although_peers_never_stop_knocking(server, join):
    fill(server, join)
    server.stop()
    with database(server) as tables, contextlib.ExitStack() as knocking:
        tables.execute("UPDATE spaces SET last = last + 1")
        server.start()

        def is_welcomed():
            client = knocking.enter_context(BareClient(server))
            client.link.sendall(frame(HELLO))
            return b"cannot load" not in read_frame(client.link)[1]

        assert not is_welcomed()
        tables.execute("UPDATE spaces SET last = last - 1")
        eventually(is_welcomed, timeout=4)
    assert len(names(join(server.url()))) == 5


def test_a_damaged_foreign_or_later_database_stops_the_start(server, join):
    fill(server, join)
    server.stop()
    path = server.data / "spaces.db"
    good = path.read_bytes()
    for contents, message in [
        (b"", "damaged"),
        (good[: len(good) // 2], "damaged"),
        (b"junk" * 2000, "damaged"),
        (good[:60] + (2).to_bytes(4, "big") + good[64:], "has format 2"),
        (good[:68] + b"ELSE" + good[72:], "another program"),
    ]:
        path.write_bytes(contents)
        words = ("serve", "--listen", "127.0.0.1:0", "--data", server.data)
        assert message in cli(*words, status=1).stderr
        assert path.read_bytes() == contents
    path.write_bytes(good)
    assert len(names(join(server.start().url()))) == 5


def test_a_stalled_commit_holds_back_no_traffic_that_needs_no_disk(server, join):
    saver, mover, watcher = join(server.url("a")), join(server.url("b")), join(server.url("b"))
    avatar = mover.create_entity("Avatar", lifetime="session").add_component("Note")
    mover.flush()
    watcher.sync()
    with database(server) as tables:
        tables.execute("BEGIN IMMEDIATE")
        add_note(saver, "A")
        saved = saver.flush(wait=False)
        avatar.count = 1
        eventually(lambda: note_of(watcher, "Avatar").count == 1, saver, mover, watcher)
        assert fetch(server, "/health").status == 200
        saver.poll()
        assert not saved.done
        tables.execute("ROLLBACK")
    saved.wait()
    assert metric(server, "storage_failures_total") == 0


def test_a_running_server_can_be_backed_up_by_sqlite(server, serve, join, tmp_path):
    fill(server, join)
    copy = sqlite3.connect(tmp_path / "spaces.db")
    with database(server) as tables, contextlib.closing(copy):
        tables.backup(copy)
    assert len(names(join(serve(data=tmp_path).url()))) == 5
