"""A NATS that refuses us, does not sync, forgets, or is full."""

import base64
import contextlib
import json
import os
import re
import shutil
import socket
import threading

import pytest
from cluster_support import Nats, find_nats
from server_support import SECRET, add_note, cli, eventually, fetch, metric, names

import syntity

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
