"""A NATS that refuses us, does not sync, forgets or is full; and what must not stay in it."""

import base64
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import threading

import pytest
from cluster_support import Nats, find_nats
from server_support import (
    NOTE,
    SECRET,
    add_note,
    cli,
    eventually,
    fetch,
    metric,
    names,
    note_of,
    sign,
)

import syntity
from syntity.testing import find_program

pytestmark = pytest.mark.skipif(
    not find_nats() and os.environ.get("CI") != "true", reason="nats-server is not installed"
)


@pytest.fixture
def nats():
    with Nats(1) as started:
        yield started


def save(world, name, **values):
    add_note(world, name, **values)
    world.flush()


def account(user="", limits=""):
    return f"""accounts {{ours {{
        jetstream: enabled
        users: [{{user: ada, {user or "password: sesame"}}}]
        limits {{{limits}}}
    }}}}"""


def without_subscription(subject):
    return account(f'password: sesame, permissions {{subscribe {{deny: "{subject}"}}}}')


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (account("password: other"), "keeps trying: .*Authorization Violation"),
        (account(limits="max_subscriptions: 1"), "closed the connection: maximum subscriptions"),
        (without_subscription("_INBOX.>"), "Permissions Violation for Subscription"),
        (without_subscription("syntity.node.*"), "Permissions Violation for Subscription"),
    ],
    ids=["password", "limit", "answers", "relay"],
)
def test_a_server_says_why_nats_refuses_it_and_recovers(serve, join, tmp_path, settings, cause):
    (tmp_path / "password").write_text("sesame")
    with Nats(1, account()) as nats:
        flags = ["--nats", nats.urls, "--nats-user", "ada", "--nats-password-file"]
        owner = serve(*flags, tmp_path / "password")
        world = join(owner.url())
        save(world, "before")
        nats.kill(0)
        nats.configure(settings)
        nats.start(0)
        eventually(lambda: re.search(cause, owner.log) and "has no lease" in owner.log, world)

        nats.kill(0)
        nats.configure(account())
        nats.start(0)
        save(world, "after")
        assert fetch(owner, "/health").status == 200
        other = serve(*flags, tmp_path / "password")
        assert names(join(other.url())) == ["after", "before"]
        assert metric(other, "relayed_connections") == 1
        assert "has its lease again" in owner.log
        assert "sesame" not in owner.log
        assert [owner.stop(), other.stop()] == [0, 0]


# Syncing. A server behind a proxy counts as beyond loopback, which lets these tests stay on it.

PUBLIC = ("--allow-host", "spaces.example.com")


def refusal(nats):
    words = ["serve", "--listen", "127.0.0.1:0", "--nats", nats.urls, *PUBLIC]
    return cli(*words, status=1, env={**os.environ, "SYNTITY_SECRET": SECRET}).stderr


def test_a_public_server_refuses_a_nats_that_does_not_sync(nats, serve):
    said = refusal(nats)
    assert re.search("node n0, of version 2.9.* before they are on disk", said)
    assert "--nats-accept-unsynced" in said
    assert serve("--nats", nats.urls, *PUBLIC, "--nats-accept-unsynced", secret=True).stop() == 0


@contextlib.contextmanager
def later_nodes(nats, subject, *answers):
    """Answers for NATS nodes of a later version than the one that is installed."""

    def answer():
        for line in lines:
            if line.startswith(b"PING"):
                link.sendall(b"PONG\r\n")
            for body in map(json.dumps, answers if line.startswith(b"MSG") else ()):
                link.sendall(b"PUB %s %d\r\n%s\r\n" % (line.split()[3], len(body), body.encode()))

    with socket.create_connection(("127.0.0.1", nats.ports[0])) as link:
        lines = link.makefile("rb")
        link.sendall(f'CONNECT {{"verbose":false}}\r\nSUB {subject} 1\r\nPING\r\n'.encode())
        next(line for line in lines if line.startswith(b"PONG"))
        thread = threading.Thread(target=answer)
        thread.start()
        try:
            yield
        finally:
            link.shutdown(socket.SHUT_RDWR)
            thread.join()
            lines.close()


def test_each_later_node_is_judged_by_the_settings_that_it_shows(serve):
    def node(name, **data):
        return {"server": {"name": name, "ver": "2.10.4", "jetstream": True}, "data": data}

    def log_of_a_start():
        server = serve("--nats", nats.urls, *PUBLIC, secret=True)
        assert server.stop() == 0
        return server.log

    syncs = node("a", config={"sync_interval": 120 * 10**9, "sync_always": True})
    lags = node("b", config={"sync_interval": 120 * 10**9})
    # The mapping keeps the installed node from answering too.
    with Nats(1, 'mappings {"$SYS.REQ.ACCOUNT.PING.CONNZ": version}') as nats:
        with later_nodes(nats, "$SYS.REQ.SERVER.PING.JSZ", syncs, lags, syncs):
            assert "node b, of version 2.10.4" in refusal(nats)
        with later_nodes(nats, "$SYS.REQ.SERVER.PING.JSZ", syncs):
            assert "sync" not in log_of_a_start()
        with later_nodes(nats, "version", node("a")):
            assert "NATS does not show whether" in log_of_a_start()


# Lost commits.


def reported_loss(join, server):
    with pytest.raises(syntity.StorageError, match="saved edits are lost") as caught:
        join(server.url())
    return re.search(r"--nats-accept-loss (test:\d+)", str(caught.value))[1]


def tally_is_current(nats):
    log = nats.last_message("syntity.log.test")
    tally = nats.last_message("syntity.tally.test", "SYNTITY_TALLY")
    return tally and base64.b64decode(tally["data"])[9:17] == base64.b64decode(log["data"])[18:26]


@contextlib.contextmanager
def forgotten(nats, tmp_path, folder="."):
    """NATS crashes after the block, and comes back with that folder as it was before it."""
    shutil.copytree(nats.data() / folder, tmp_path / "earlier")
    yield
    nats.kill(0)
    shutil.rmtree(nats.data() / folder)
    shutil.move(tmp_path / "earlier", nats.data() / folder)
    nats.start(0)


def test_no_server_serves_a_space_whose_end_nats_forgot(nats, serve, join, tmp_path):
    owner, other = (serve("--nats", nats.urls) for _ in range(2))
    world, neighbour = join(owner.url()), join(owner.url("neighbour"))
    save(world, "kept")
    save(neighbour, "whole")
    eventually(lambda: tally_is_current(nats))
    with forgotten(nats, tmp_path):
        save(world, "lost")
    add_note(world, "waiting")
    eventually(lambda: "saved edits are lost" in str(world.connection.error), world, neighbour)
    assert names(world) == ["kept", "lost", "waiting"]
    loss = reported_loss(join, other)
    assert f"--nats-accept-loss {loss}" in owner.log
    assert names(join(other.url("neighbour"))) == ["whole"]

    assert "changes nothing" in serve("--nats", nats.urls, "--nats-accept-loss", "test:99").log
    assert reported_loss(join, owner) == loss
    assert "goes on from commit" in serve("--nats", nats.urls, "--nats-accept-loss", loss).log
    world.flush()
    assert names(world) == names(join(owner.url())) == ["kept", "waiting"]


def test_a_server_that_has_unloaded_a_space_still_tells_the_others(nats, serve, join, tmp_path):
    former, other = (serve("--nats", nats.urls, "--unload-after", 0) for _ in range(2))
    with forgotten(nats, tmp_path):
        with join(former.url()) as world:
            save(world, "lost")
        eventually(lambda: metric(former, "spaces") == 0 and tally_is_current(nats))
    eventually(lambda: nats.last_message("syntity.tally.test", "SYNTITY_TALLY"))
    reported_loss(join, other)


def test_a_loss_is_found_after_every_server_has_restarted(nats, serve, join, tmp_path):
    server = serve("--nats", nats.urls)
    world = join(server.url())
    save(world, "kept")
    with forgotten(nats, tmp_path, "jetstream/$G/streams/SYNTITY_SPACES"):
        save(world, "lost")
        world.close()
        server.stop()
    loss = reported_loss(join, server.start())
    server.stop()

    # A flag that is left in place accepts no later loss.
    server = serve("--nats", nats.urls, "--nats-accept-loss", loss)
    world = join(server.url())
    assert names(world) == ["kept"]
    with forgotten(nats, tmp_path, "jetstream/$G/streams/SYNTITY_SPACES"):
        for index in range(5):
            save(world, f"lost {index}")
        world.close()
        server.stop()
    assert reported_loss(join, server.start()) != loss
    server.stop()

    # As after restoring a backup.
    assert nats.ask("STREAM.DELETE.SYNTITY_TALLY")["success"]
    assert names(join(server.start().url())) == ["kept"]


def test_what_precedes_a_deleted_last_message_is_kept(nats, serve, join):
    server = serve("--nats", nats.urls)
    world = join(server.url())
    for name in ("A", "B", "C", "lost"):
        save(world, name)
    eventually(lambda: tally_is_current(nats))
    server.stop()
    last = json.dumps({"seq": nats.last_message("syntity.log.test")["seq"]})
    assert nats.ask("STREAM.MSG.DELETE.SYNTITY_SPACES", last)["success"]
    loss = reported_loss(join, server.start())
    server.stop()
    server = serve("--nats", nats.urls, "--nats-accept-loss", loss)
    save(join(server.url()), "D")
    assert names(join(server.restart().url())) == ["A", "B", "C", "D"]


# No room.

ROOM = 300_000


def exported(server, space):
    return sorted(
        each["name"] for each in json.loads(cli("export", server.url(space)).stdout)["entities"]
    )


def stored_bytes(nats):
    return nats.stream()["state"]["bytes"]


def limit_room(nats, limit, room):
    if limit == "stream":
        nats.update_stream(max_bytes=room)
        return
    nats.kill(0)
    if limit == "account":
        ours = f"ours {{jetstream {{max_file: {room}}}, users: [{{user: ada}}]}}"
        nats.configure(f"accounts {{{ours}}}\nno_auth_user: ada")
    else:
        nats.configure("", jetstream=f"max_file_store: {room}")
    nats.start(0)


@pytest.mark.parametrize("limit", ["stream", "account", "node"])
def test_every_space_is_read_while_nats_is_full(serve, join, limit):
    with Nats(1) as nats:
        if limit != "stream":
            limit_room(nats, limit, ROOM)
        first = serve("--nats", nats.urls)
        for space in ("a", "b"):
            with join(first.url(space)) as world:
                save(world, f"in {space}")
        first.stop()
        if limit == "stream":
            limit_room(nats, limit, stored_bytes(nats))
        for size in (50_000, 5000, 500, 50, 1):
            while "error" not in nats.request("syntity.part.filler", "x" * size):
                pass

        servers = [first.start(), serve("--nats", nats.urls)]
        for server in servers:
            assert [exported(server, space) for space in "ab"] == [["in a"], ["in b"]]
        assert "there is no space" in cli("export", first.url("c"), status=1).stderr
        reader, writer = (join(server.url("a")) for server in servers)
        add_note(writer, "waiting")
        saved = writer.flush(wait=False)
        eventually(lambda: writer.connection.error, reader, writer)
        assert not saved.done

        limit_room(nats, limit, 10 * ROOM)
        eventually(lambda: saved.done, reader, writer)
        saved.wait()
        assert [exported(server, "a") for server in servers] == [["in a", "waiting"]] * 2
        eventually(lambda: names(reader) == ["in a", "waiting"], reader, writer)
        for each in (reader, writer):
            each.close()
        assert [server.stop() for server in servers] == [0, 0]


def test_an_export_from_a_full_stream_does_not_make_later_ones_stale(nats, serve, join):
    one, other = (serve("--nats", nats.urls) for _ in range(2))
    with join(other.url()) as world:
        save(world, "A")
    other.stop()
    nats.update_stream(max_bytes=stored_bytes(nats))
    assert exported(one, "test") == ["A"]
    nats.update_stream(max_bytes=-1)
    save(join(other.start().url()), "B")
    assert exported(one, "test") == ["A", "B"]


def test_a_message_that_only_just_fails_to_fit_pushes_out_no_other(nats, serve, join):
    """NATS would admit it, and then delete the oldest messages."""
    server = serve("--nats", nats.urls)
    join(server.url("old")).close()
    server.stop()
    claim = nats.ask("STREAM.MSG.GET.SYNTITY_SPACES", json.dumps({"seq": 1}))["message"]
    body = sum(len(base64.b64decode(claim[field])) for field in ("data", "hdrs"))
    nats.update_stream(max_bytes=stored_bytes(nats) + body + 10)
    join(server.start().url("new"))
    assert nats.stream()["state"]["first_seq"] == 1
    assert exported(server, "old") == []


def test_servers_take_turns_near_the_cap(nats, serve, join):
    servers = [serve("--nats", nats.urls) for _ in range(2)]
    nats.update_stream(max_bytes=10 * ROOM)
    worlds = [join(servers[index % 2].url(f"s{index}")) for index in range(8)]
    for turn in range(20):
        for world in worlds:
            add_note(world, f"{turn:02}")
        for ticket in [world.flush(wait=False) for world in worlds]:
            ticket.wait()
    assert [metric(server, "storage_failures_total") for server in servers] == [0, 0]
    assert exported(servers[0], "s7") == [f"{turn:02}" for turn in range(20)]


def test_an_edit_that_does_not_fit_leaves_the_room_to_other_spaces(nats, serve, join):
    server = serve("--nats", nats.urls)
    nats.update_stream(max_bytes=2 * ROOM)
    greedy, modest = join(server.url("greedy")), join(server.url("modest"))
    add_note(greedy, "Large", text="x" * 4 * ROOM)
    greedy.flush(wait=False)
    eventually(lambda: "raise its max_bytes" in str(greedy.connection.error), greedy)
    save(modest, "Fits", text="y" * ROOM)
    assert [exported(server, space) for space in ("greedy", "modest")] == [[], ["Fits"]]
    nats.update_stream(max_bytes=-1)
    greedy.flush()
    assert exported(server, "greedy") == ["Large"]


# Backups.


def test_commands_that_only_read_leave_nothing_in_nats(nats, serve, join, engine):
    one, other = (serve("--nats", nats.urls) for _ in range(2))
    for words in (("export", one.url()), ("watch", one.url()), ("purge", one.url(), 900)):
        assert "there is no space" in cli(*words, status=1).stderr
    cli("import", one.url(), "-", "--dry-run", input=engine.create_world().to_json())
    for stream in ("SYNTITY_SPACES", "SYNTITY_TALLY"):
        assert nats.stream(stream)["state"]["last_seq"] == 0

    # The server that found nothing must not go on saying so.
    save(join(other.url()), "A")
    assert exported(one, "test") == ["A"]


def test_a_reader_that_waits_on_one_server_sees_the_space_made_on_another(nats, serve, join):
    one, other = (serve("--nats", nats.urls, secret=True) for _ in range(2))
    assert "no space" in cli("export", one.url(), "--token", sign(), status=1).stderr
    reader = join(one.url(), token=sign(role="read"))
    save(join(other.url(), token=sign()), "A")
    reader.sync()
    assert names(reader) == ["A"]


def test_so_does_a_reader_that_arrives_while_a_lookup_of_the_space_ends(nats, serve, join):
    one, other = (serve("--nats", nats.urls, secret=True) for _ in range(2))
    for space in map("space{}".format, range(40)):
        with pytest.raises(syntity.NotFoundError):
            join(one.url(space), token=sign(space=space), must_exist=True)
        reader = join(one.url(space), token=sign(space=space, role="read"))
        save(join(other.url(space), token=sign(space=space)), "A")
        reader.sync()
        assert names(reader) == ["A"], space


def test_all_that_is_stored_is_restored_through_a_relay_beyond_a_batch(nats, serve, join):
    flags = ("--nats", nats.urls, "--max-batch", 1 << 20)
    server = serve(*flags)
    with join(server.url()) as world:
        for index in range(8):
            save(world, f"N{index}", text=f"{index:04}" * 65536)
    server.stop()
    local = json.dumps([NOTE | {"replicate": False}])
    owner, other = (serve(*flags, schemas=local) for _ in range(2))
    backup = cli("export", other.url()).stdout
    assert "0007" * 65536 in backup
    join(owner.url("new")).close()
    cli("import", other.url("new"), "-", input=backup)
    owner.stop()
    assert cli("export", other.url("new")).stdout == backup


# Purging.


def test_purged_values_leave_the_files_of_nats(nats, serve, join):
    server = serve("--nats", nats.urls, "--min-log", 10_000_000)
    world, other = join(server.url()), join(server.url("other"))
    note, kept = add_note(world, "A"), add_note(other, "B")
    for index in range(20):
        note.text = "PRIVATE" * (100_000 if index == 9 else 1 + index)
        kept.text = f"kept {index}"
        world.flush(), other.flush()
    assert nats.files_with("PRIVATE")
    cli("purge", server.url(), 900)
    assert nats.files_with("PRIVATE") == []
    world.close(), other.close()
    server.stop()
    nats.kill(0)
    nats.start(0)
    assert names(join(server.start().url())) == ["A"]
    assert note_of(join(server.url("other")), "B").text == "kept 19"


def test_an_erasure_that_is_cut_short_is_finished_before_the_space_is_served(serve, join):
    def user(permissions=""):
        return f"authorization {{users: [{{user: ada, {permissions}}}]}}\nno_auth_user: ada"

    with Nats(1, user('permissions {publish {deny: "$JS.API.STREAM.MSG.DELETE.>"}}')) as nats:
        server = serve("--nats", nats.urls)
        with join(server.url()) as world:
            save(world, "A", text="PRIVATE")
        with subprocess.Popen([find_program(), "purge", server.url(), "900"]) as purge:
            eventually(lambda: "failed to erase" in server.log or purge.poll() is not None)
            purge.kill()
        assert purge.returncode != 0
        server.kill()
        assert nats.files_with("PRIVATE")
        nats.kill(0)
        nats.configure(user())
        nats.start(0)
        assert exported(server.start(), "test") == ["A"]
        assert nats.files_with("PRIVATE") == []
        assert server.stop() == 0
