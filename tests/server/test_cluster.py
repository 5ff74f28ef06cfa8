"""Several servers on real NATS: they act as one, and a failure loses nothing."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from cluster_support import Nats, cluster, find_nats, urls
from server_support import (
    SCHEMAS,
    add_note,
    cli,
    eventually,
    fetch,
    make_certificate,
    metric,
    names,
    note_of,
    sign,
)

import syntity
from syntity.testing import find_program

PATIENCE = 90

pytestmark = pytest.mark.skipif(
    not find_nats() and os.environ.get("CI") != "true", reason="nats-server is not installed"
)


@pytest.fixture(scope="module")
def lone_nats():
    """With the least payload that we accept, so that everything long is cut up."""
    with Nats(1, "max_payload: 65536") as nats:
        yield nats


@pytest.fixture
def space(request):
    return request.node.name


@contextlib.contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


class Writers:
    """Peers on each server that write without pause, in a way that shows a loss or a repeat.

    Each write makes two entities. One stays, and would be missed if the write were lost. The peer's
    neighbour destroys the other, which would come back if the write were applied again.
    """

    def __init__(self, worlds):
        self.worlds = worlds
        self.made = [0] * len(worlds)
        self.flushed = [0] * len(worlds)
        self.collected = [0] * len(worlds)
        self.tickets = [None] * len(worlds)
        self.counters = [add_note(world, f"count {index}") for index, world in enumerate(worlds)]

    def collect(self, index):
        neighbour = (index + 1) % len(self.worlds)
        world = self.worlds[index]
        while entity := world.find_entity(f"passing {neighbour} {self.collected[neighbour] + 1}"):
            entity.destroy()
            self.collected[neighbour] += 1

    def step(self):
        for index, world in enumerate(self.worlds):
            world.poll()
            self.collect(index)
            self.made[index] += 1
            with world.transaction():
                world.create_entity(f"lasting {index} {self.made[index]}")
                world.create_entity(f"passing {index} {self.made[index]}")
                self.counters[index].count = self.made[index]
            if self.tickets[index] and self.tickets[index][0].done:
                ticket, self.flushed[index] = self.tickets[index]
                ticket.wait()
                self.tickets[index] = None
            self.tickets[index] = self.tickets[index] or (world.flush(wait=False), self.made[index])
        time.sleep(0.01)

    def await_progress(self, what):
        """Goes on until each has flushed writes that it has yet to make."""
        began, goals = time.monotonic(), [count + 20 for count in self.made]
        while any(done < goal for done, goal in zip(self.flushed, goals, strict=True)):
            assert time.monotonic() - began < PATIENCE, f"no progress after {what}"
            self.step()
        print(f"{what}: every peer flushed again after {time.monotonic() - began:.1f} s")

    def settle(self):
        for _ in range(3):
            for index, world in enumerate(self.worlds):
                self.collect(index)
                tickets = [world.flush(wait=False), world.sync(wait=False)]
                eventually(lambda t=tickets: all(each.done for each in t), *self.worlds)
                for ticket in tickets:
                    ticket.wait()


def test_no_flushed_write_is_lost_or_repeated_through_failures(engine):
    def owner():
        def holders():
            return [server for server in servers if server.pid and metric(server, "spaces")]

        deadline = time.monotonic() + PATIENCE
        while len(found := holders()) != 1:
            assert time.monotonic() < deadline
            writers.step()
        return found[0]

    with contextlib.ExitStack() as stack:
        nats = stack.enter_context(Nats())
        servers = stack.enter_context(cluster(nats, SCHEMAS, "--min-log", "20000"))
        assert nats.stream()["config"]["num_replicas"] == 3
        worlds = [stack.enter_context(engine.connect(urls(servers, "s", n))) for n in range(3)]
        writers = Writers(worlds)
        writers.await_progress("the start")

        killed = owner()
        killed.kill()
        writers.await_progress("killing the owner")
        killed.start(timeout=PATIENCE)

        with frozen(owner().pid):
            writers.await_progress("freezing the owner")
        writers.await_progress("resuming it")
        owner()  # The resumed one has let go.

        nats.kill(nats.leader())
        writers.await_progress("killing the NATS leader")

        writers.settle()
        lasting = [f"lasting {n} {each + 1}" for n in range(3) for each in range(writers.made[n])]
        assert names(worlds[0]) == sorted(["count 0", "count 1", "count 2", *lasting])
        scene = worlds[0].to_json()
        assert [world.to_json() for world in worlds] == [scene] * 3
        assert [note_of(worlds[0], f"count {n}").count for n in range(3)] == writers.made

        # What the peers agree on must also be what is stored.
        for world in worlds:
            world.close()
        assert [server.stop() for server in servers] == [0, 0, 0]
        assert "Sanitizer" not in "".join(server.log for server in servers)
        with engine.connect(servers[0].start(timeout=PATIENCE).url("s")) as world:
            assert world.to_json() == scene


@pytest.mark.parametrize("name", ["server_storage_test", "fencing"])
def test_the_suites_in_c_pass_on_nats(lone_nats, name):
    program = Path(find_program().parent.parent, "tests", "bin", name)
    environment = {**os.environ, "SYNTITY_TEST_NATS": lone_nats.urls}
    subprocess.run([program], env=environment, check=True, timeout=PATIENCE)


@pytest.mark.threads
def test_any_server_reaches_the_owner_with_messages_of_any_size(lone_nats, serve, join, space):
    owner, other = (serve("--nats", lone_nats.urls, "--min-log", 0) for _ in range(2))
    near, far = join(owner.url(space)), join(other.url(space))
    assert [metric(server, "spaces") for server in (owner, other)] == [1, 0]
    assert [metric(server, "relayed_connections") for server in (owner, other)] == [0, 1]
    stored = lone_nats.stream()["state"]["bytes"]
    note = add_note(far, "A")
    for letter in "abcdef":
        note.text = letter * 2_500_000
        far.flush()
        near.sync()
        assert note_of(near, "A").text == note.text
    assert note_of(join(other.url(space)), "A").text == "f" * 2_500_000
    assert lone_nats.stream()["state"]["bytes"] - stored < 8_000_000, "old parts were kept"

    far.create_entity("Avatar", lifetime="session")
    far.flush()
    add_note(far, "last words")
    far.close()
    eventually(lambda: names(near) == ["A", "last words"], near, timeout=20)


def test_a_relayed_peer_has_the_rights_that_the_owner_gives(lone_nats, serve, join, space):
    owner, lax = serve("--nats", lone_nats.urls, secret=True), serve("--nats", lone_nats.urls)
    join(owner.url(space), token=sign(space=space))
    with pytest.raises(syntity.Error, match="token"):
        join(lax.url(space))
    assert names(join(lax.url(space), token=sign(space=space))) == []


def test_an_identity_reaches_the_owner_through_a_relay(lone_nats, serve, join, space):
    owner, relay = (serve("--nats", lone_nats.urls, secret=True) for _ in range(2))
    admin = sign(space=space, role="admin")
    join(owner.url(space), token=admin)
    visitor = join(relay.url(space), token=sign(space=space, role="visit", groups=["red"]))
    assert (visitor.connection.role, visitor.connection.groups) == ("visit", ("red",))
    acting = join(relay.url(space), token=admin, user="bob", groups=["blue"]).connection
    assert (acting.user, acting.role, acting.groups) == ("bob", "write", ("blue",))
    with pytest.raises(syntity.PermissionDeniedError, match="only an admin's token"):
        join(relay.url(space), token=sign(space=space), user="bob")


def test_an_owner_with_no_secret_makes_no_admin_of_a_relayed_reader(lone_nats, serve, join, space):
    lax, public = serve("--nats", lone_nats.urls), serve("--nats", lone_nats.urls, secret=True)
    join(lax.url(space))
    with pytest.raises(syntity.PermissionDeniedError, match="the same secret"):
        join(public.url(space), token=sign(space=space, role="read"))


@pytest.mark.threads
def test_a_stopping_or_idle_server_hands_its_spaces_on(lone_nats, serve, join, space):
    servers = [serve("--nats", lone_nats.urls, "--unload-after", 0) for _ in range(2)]
    world = join(urls(servers, space))
    add_note(world, "before")
    world.flush()
    assert servers[0].stop() == 0
    add_note(world, "after")
    world.flush()
    world.close()
    eventually(lambda: metric(servers[1], "spaces") == 0)
    assert names(join(servers[0].start().url(space))) == ["after", "before"]
    assert [metric(server, "spaces") for server in servers] == [1, 0]


def test_scripts_run_on_the_owner_and_follow_a_takeover(lone_nats, serve, join, space):
    servers = [serve("--nats", lone_nats.urls, secret=True, run_scripts=True) for _ in range(2)]
    with join(servers[0].url(space), token=sign(space=space, role="admin")) as author:
        add_note(author, "Game").entity.add_component(
            "Script",
            scriptSource="""var note = ThisEntity.getNoteComponents()[0];
            note.text += "started ";
            ThisEntity.subscribeToMessage("add", function () { note.count++; });""",
        )
        author.flush()
        player = join(servers[1].url(space), token=sign(space=space), run_scripts=True)
    note = note_of(player, "Game")

    def add_after(text):
        eventually(lambda: player.tick(0.01) or note.text == text, timeout=PATIENCE)
        count = note.count
        note.entity.post_message("add")
        eventually(lambda: player.tick(0.01) or note.count == count + 1)
        assert (note.entity.runner, note.text) == (syntity.SERVER_PEER, text)

    def runners(server):
        return metric(
            server, "script_runners", Authorization=f"Bearer {sign(space='*', role='admin')}"
        )

    add_after("started ")
    assert list(map(runners, servers)) == [1, 0]
    servers[0].kill()
    add_after("started started ")
    assert runners(servers[1]) == 1


@pytest.mark.threads
def test_nothing_is_acknowledged_while_nats_is_away(serve, join):
    with Nats(1) as nats:
        server = serve("--nats", nats.urls)
        writer, reader, idler = join(server.url()), join(server.url()), join(server.url("idle"))
        nats.kill(0)
        add_note(writer, "kept")
        saved = writer.flush(wait=False)
        eventually(lambda: idler.connection.error, writer, reader, idler)
        assert "lease has lapsed" in str(idler.connection.error)
        assert fetch(server, "/health").status == 503
        assert not saved.done
        assert (names(writer), names(reader)) == (["kept"], [])

        nats.start(0)
        eventually(lambda: saved.done and names(reader) == ["kept"], writer, reader)
        saved.wait()
        assert fetch(server, "/health").status == 200


def test_a_space_with_a_missing_message_is_refused(lone_nats, serve, join, space):
    server = serve("--nats", lone_nats.urls)
    world = join(server.url(space))
    add_note(world, "A")
    world.flush()
    lost = lone_nats.stream()["state"]["last_seq"]
    add_note(world, "B")
    world.flush()
    world.close()
    server.stop()
    assert lone_nats.ask("STREAM.MSG.DELETE.SYNTITY_SPACES", json.dumps({"seq": lost}))["success"]
    with pytest.raises(syntity.StorageError, match=f"message {lost} of SYNTITY_SPACES is missing"):
        join(server.start().url(space))


def test_export_and_import_move_a_space_both_ways(lone_nats, serve, join, space, tmp_path):
    nodes = [serve("--nats", lone_nats.urls) for _ in range(2)]
    before, after = serve(), serve()
    world = join(before.url())
    add_note(world, "A", text="x" * 300_000)
    world.flush()
    nodes[0].stop()
    file = tmp_path / "space.json"
    for source, target in [(before.url(), urls(nodes, space)), (urls(nodes, space), after.url())]:
        cli("export", source, "--out", file)
        cli("import", target, file)
        assert join(target).to_json() == world.to_json()


def test_nats_is_reached_with_a_password_over_verified_tls(serve, join, tmp_path):
    certificate, key = make_certificate(tmp_path, "localhost", "DNS:localhost")
    stranger, _ = make_certificate(tmp_path, "stranger", "DNS:localhost")
    password = tmp_path / "password"
    password.write_text("sesame\r\n", encoding="utf-16")
    settings = f"""
        tls {{cert_file: "{certificate}", key_file: "{key}"
             ca_file: "{certificate}", verify: true}}
        authorization {{user: ada, password: sesame}}"""
    with Nats(1, settings) as nats:
        good = {
            "--nats": f"tls://localhost:{nats.ports[0]}",
            "--nats-ca-file": certificate,
            "--nats-cert": certificate,
            "--nats-key": key,
            "--nats-user": "ada",
            "--nats-password-file": password,
        }

        def words(change):
            return [word for pair in (good | change).items() for word in pair]

        for change in (
            {"--nats-user": "eve"},
            {"--nats-ca-file": stranger},
            {"--nats": f"tls://127.0.0.1:{nats.ports[0]}"},
        ):
            said = cli("serve", "--listen", "127.0.0.1:0", *words(change), status=1).stderr
            assert "NATS failed to connect" in said
            assert "sesame" not in said
        server = serve(*words({}))
        assert names(join(server.url())) == []
        assert server.stop() == 0


def test_a_wrong_setting_stops_the_start(serve):
    def refusal(*words, status=1):
        return cli("serve", "--listen", "127.0.0.1:0", *words, status=status).stderr

    with Nats(1) as nats:
        assert "not in both" in refusal("--nats", nats.urls, "--data", "folder", status=2)
        assert "--nats-user needs --nats" in refusal("--nats-user", "ada", status=2)
        assert "addresses like nats://" in refusal("--nats", f"{nats.urls},")
        assert "--nats-replicas" in refusal("--nats", nats.urls, "--nats-replicas", 3)
        serve("--nats", nats.urls).stop()
        assert "SPACE:COMMIT" in refusal("--nats", nats.urls, "--nats-accept-loss", "studio")
        nats.update_stream(max_age=10**12)
        assert "could lose data" in refusal("--nats", nats.urls)
        nats.update_stream(max_age=0, deny_delete=True)
        assert "from being erased" in refusal("--nats", nats.urls)
