"""The native client: bad addresses, bad servers, and links that are cut."""

import base64
import hashlib
import re
import socket
from pathlib import Path

import pytest
from loopback import CLOSE, TEXT, Listener, Proxy, canned, frame
from server_support import SCHEMAS, add_note, eventually, names, note_of

import syntity


def accept(request, protocol=b"syntity"):
    key = re.search(rb"Sec-WebSocket-Key: (\S+)", request)[1]
    digest = hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest()
    return (
        b"HTTP/1.1 101 Switching Protocols\r\nupgrade: WebSocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Accept: %s\r\nSec-WebSocket-Protocol: %s\r\n\r\n"
    ) % (base64.b64encode(digest), protocol)


def response(status, body=b"", headers=b""):
    return b"HTTP/1.1 %d X\r\n%sContent-Length: %d\r\n\r\n%s" % (status, headers, len(body), body)


def threads_and_files():
    return [len(list(Path("/proc/self", kind).iterdir())) for kind in ("task", "fd")]


def test_nobody_listening_fails_once_and_names_the_address(join):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{reserved.getsockname()[1]}/test"
        with pytest.raises(syntity.NetworkError, match=f"cannot connect to {url}"):
            join(url)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (b"SSH-2.0-something else\r\n", "does not speak HTTP"),
        (response(502, b"<html>"), "HTTP status 502$"),
        (response(404, b"no such thing\n"), "404: no such thing$"),
        (b"HTTP/1.1 101 X\r\nUpgrade: websocket\r\n\r\n", "handshake is wrong"),
        (b"HTTP/1.1 101 X\r\n" + b"A: b\r\n" * 9000, "did not finish"),
        (lambda request: accept(request, b"chat"), "not a Syntity server"),
        (lambda request: accept(request) + frame(b"hi", TEXT, masked=False), "sent text"),
        (lambda request: accept(request) + frame(b"masked"), "malformed"),
        (lambda request: accept(request) + frame(bytes(2**20 + 1), masked=False), "size limit"),
        (lambda request: accept(request) + frame(b"\x03\xe9bye", CLOSE, masked=False), "1001.*bye"),
    ],
    ids=range(10),
)
def test_another_kind_of_server_is_named_as_such(join, answer, message):
    with canned(answer) as other, pytest.raises(syntity.Error, match=message):
        join(other.url)


@pytest.mark.parametrize("stage", ["ws", "wss", "upgraded"])
def test_a_world_closes_while_its_connection_stalls_and_leaves_nothing(stage):
    """The stall outlasts the test, so a close that waited for it would never return."""

    def stall(link):
        while link.recv(65536):
            pass

    with canned(accept) if stage == "upgraded" else Listener(stall) as stalling:
        before = threads_and_files()
        world = syntity.Engine(SCHEMAS).create_world()
        url = stalling.url.replace("ws:", "wss:") if stage == "wss" else stalling.url
        joined = world.connect(url, wait=False)
        with pytest.raises(syntity.WaitTimeoutError):
            joined.wait(0.1)
        eventually(lambda: stalling.accepted == 1, world)
        world.tick(0.01)
        world.close()
        eventually(lambda: threads_and_files() == before)


def test_a_cut_at_each_message_applies_every_edit_once(server, join):
    """A second application of a rename would undo the other peer's later one."""
    direct = join(server.url())
    with Proxy(server) as proxy:
        cut = join(proxy.url)
        for frames in range(6):
            proxy.frames_left = frames
            note = add_note(cut, f"mine {frames}", count=frames)
            saved = cut.flush(wait=False)
            eventually(lambda name=note.entity.name: direct.find_entity(name), cut, direct)
            direct.find_entity(f"mine {frames}").name = f"theirs {frames}"
            direct.flush()
            saved.wait()
            while proxy.frames_left is not None:
                cut.sync()
            cut.sync()
            assert (note.entity.name, len(note.entity.components)) == (f"theirs {frames}", 1)
        assert proxy.accepted == 7
        direct.sync()
        assert cut.to_json() == direct.to_json() == join(server.restart().url()).to_json()


def test_a_peer_that_was_away_hears_only_the_differences(server, join):
    direct = join(server.url())
    for name in ("changed", "deleted", "kept"):
        add_note(direct, name)
    direct.flush()
    with Proxy(server) as proxy:
        away = join(proxy.url, events=True)
        changed, kept = note_of(away, "changed"), note_of(away, "kept")
        proxy.down = True
        proxy.cut()
        eventually(lambda: away.connection.state == "reconnecting", away)
        assert proxy.url in str(away.connection.error)
        kept.count = 7
        away.read_events()
        note_of(direct, "changed").count = 1
        direct.find_entity("deleted").destroy()
        direct.flush()
        proxy.down = False
        away.flush()
        kinds = sorted(event.kind for event in away.read_events() if event.entity_id)
        assert kinds == ["component_removed", "entity_destroyed", "property_changed"]
        assert (changed.count, kept.count) == (1, 7)
    direct.sync()
    assert note_of(direct, "kept").count == 7


def test_attempts_back_off_and_a_wait_says_why_it_ended(server, join):
    with Proxy(server) as proxy:
        world = join(proxy.url)
        proxy.down = True
        proxy.cut()
        add_note(world, "A")
        with pytest.raises(syntity.WaitTimeoutError, match="reconnecting"):
            world.flush(timeout=0.7)
        assert proxy.accepted <= 6


def test_a_link_that_goes_quiet_is_replaced(serve, join):
    server = serve("--silence-timeout", 1)
    with Proxy(server) as proxy:
        world = join(proxy.url)
        proxy.silent = True
        add_note(world, "A")
        eventually(lambda: world.connection.error, world)
        proxy.silent = False
        proxy.cut()
        world.flush()
    assert names(join(server.url())) == ["A"]


def test_without_reconnect_a_lost_link_closes_the_world_with_its_reason(server, join):
    world = join(server.url(), reconnect=False)
    add_note(world, "A")
    world.flush()
    server.kill()
    eventually(lambda: world.connection.state == "closed", world)
    assert "the connection was lost" in str(world.connection.error)
    assert names(world) == ["A"]


def test_closing_sends_the_last_edits_and_ends_the_session(server, join):
    leaver, stayer = join(server.url()), join(server.url())
    leaver.create_entity("Avatar", lifetime="session")
    leaver.flush()
    leaver.create_entity("Last")
    leaver.close()
    eventually(lambda: names(stayer) == ["Last"] and len(stayer.peers) == 1, stayer, timeout=10)


def test_schemas_download_through_redirects_and_failures_are_reported(tmp_path):
    local = tmp_path / "note.json"
    local.write_text(SCHEMAS)

    def answer(request):
        path = request.split()[1]
        if path == b"/moved":
            return response(302, headers=b"Connection: close\r\nLocation: /note.json\r\n")
        if path == b"/elsewhere":
            return response(302, headers=f"Location: {local.as_uri()}\r\n".encode())
        bodies = {b"/note.json": SCHEMAS.encode(), b"/huge": b" " * (17 << 20), b"/bad": b"[1"}
        return response(200, bodies[path]) if path in bodies else response(404)

    with canned(answer) as site, canned(b"") as mute:
        base = f"http://127.0.0.1:{site.port}"
        assert syntity.Engine(syntity.Url(f"{base}/moved")).find_type("Note")
        for url, message in [
            (f"{base}/absent", "HTTP status 404"),
            (f"{base}/elsewhere", "not supported"),
            (f"{base}/huge", "longer than the limit"),
            (f"{base}/bad", "/bad:1:3"),
            (local.as_uri(), "must start with http://"),
        ]:
            with pytest.raises(syntity.SchemaError, match=message):
                syntity.Engine(syntity.Url(url))
        with pytest.raises(syntity.SchemaError, match="did not answer"):
            syntity.Engine(syntity.Url(mute.url, timeout=0.1))


def test_a_list_of_addresses_is_tried_in_turn(server, join):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        dead = f"ws://127.0.0.1:{reserved.getsockname()[1]}/test"
        both = f"{dead},{server.url()}"
        world = join(both, engine=syntity.Engine(syntity.Url(both)))
        add_note(world, "A")
        world.flush()
        assert names(join(server.url())) == ["A"]
        with pytest.raises(syntity.NetworkError, match=f"cannot connect to {dead}:"):
            join(f"{dead},{dead}")


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (",", "does not start with ws://"),
        (",ws://127.0.0.1:1/other", 'one space, but name "test" and "other"'),
        (",ws://ada:hid,den@127.0.0.1:1/test", "^the address of a space takes no user, password"),
    ],
)
def test_a_list_with_a_bad_address_is_refused_whole(server, join, rest, message):
    with pytest.raises(syntity.Error, match=message):
        join(server.url() + rest)
