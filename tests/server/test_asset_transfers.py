"""The client's side of assets: uploading, fetching, exporting, importing, copying and moving."""

import hashlib
import json
import os
import random
import select
import socket
import subprocess
import sys
import time
import warnings
from urllib.request import ProxyHandler, build_opener

import pytest
from loopback import Listener, read_head
from server_support import add_note, cli, make_certificate, names, note_of

import syntity

MESH = random.Random(1).randbytes(1_000_001)
ABSENT = "asset:" + "7" * 64


def uri_of(data):
    return "asset:" + hashlib.sha256(data).hexdigest()


class Relay(Listener):
    """Notes each asset request, and passes the first large piece of a download to `meddle`."""

    def __init__(self, server, meddle=lambda piece: piece):
        self.methods = []
        self._port, self._meddle = server.port, meddle
        super().__init__(self._relay)

    def _relay(self, peer):
        head = read_head(peer)
        method, path, _ = head.decode().split(" ", 2)
        if "/assets/" in path:
            self.methods.append(method)
        meddles = method == "GET" and "/assets/" in path
        with socket.create_connection(("127.0.0.1", self._port)) as upstream:
            upstream.sendall(head)
            while True:
                source = select.select([peer, upstream], [], [])[0][0]
                data = source.recv(65536)
                if meddles and source is upstream and len(data) > 1000:
                    data, meddles = self._meddle(data), False
                if not data:
                    return
                (upstream if source is peer else peer).sendall(data)


def furnish(world):
    """Gives a space a model with dependencies, and gives all of their bytes."""
    texture = world.upload_asset(b"pixels", media_type="image/png")
    mesh = world.upload_asset(MESH, dependencies=[texture, world.upload_asset(b"")])
    model = world.upload_asset(b"{}", media_type="model/gltf+json", dependencies=[mesh])
    add_note(world, "Statue", text=f"see {model}#node")
    world.flush()
    return [b"pixels", b"", MESH, b"{}"]


def has_all(world, assets):
    return [world.fetch_asset(uri_of(data)) for data in assets] == assets


def facts_in(scene):
    return [item for item in json.loads(scene)["assets"] if isinstance(item, dict)]


@pytest.mark.parametrize("data", [b"", b"abc", MESH], ids=len)
def test_bytes_and_files_go_there_and_back(server, join, tmp_path, data):
    source, copy = tmp_path / "søurce", tmp_path / "cøpy"
    source.write_bytes(data)
    copy.write_bytes(b"old")
    assert syntity.asset_uri(data) == syntity.asset_uri(source) == uri_of(data)
    for space, given in (("bytes", data), ("file", source)):
        world = join(server.url(space))
        assert world.upload_asset(given) == uri_of(data)
        assert world.fetch_asset(uri_of(data)) == data
        world.fetch_asset(uri_of(data), to=copy)
        assert copy.read_bytes() == data
    assert sorted(tmp_path.iterdir()) == [copy, source]


def test_progress_rises_to_the_whole_in_each_step(server, join):
    world, seen = join(server.url()), []
    data = MESH * 8
    world.fetch_asset(world.upload_asset(data, on_progress=seen.append), on_progress=seen.append)
    for step in ("hashing", "uploading", "fetching"):
        amounts = [each.sent_bytes for each in seen if each.step == step]
        assert amounts == sorted(amounts)
        assert any(0 < amount < len(data) for amount in amounts), step
    assert (seen[-1].sent_bytes, seen[-1].total_bytes, seen[-1].fraction) == (len(data),) * 2 + (1,)


def test_what_the_space_has_is_not_sent_again_and_still_gains_facts(engine, server, join):
    with Relay(server) as relay, engine.connect(relay.url) as world:
        uri, other = world.upload_asset(MESH), world.upload_asset(b"other")
        relay.methods.clear()
        assert world.upload_asset(MESH, dependencies=[other]) == uri
        assert relay.methods == ["POST"]
        world.upload_asset(MESH, media_type="model/gltf-binary")
        add_note(world, "Statue", text=uri)
    assert facts_in(engine.export_space(server.url()))[-1] == {
        "uri": uri,
        "size": len(MESH),
        "mediaType": "model/gltf-binary",
        "dependencies": [other],
    }


@pytest.mark.parametrize(
    ("meddle", "status"),
    [
        (lambda piece: b"", "network"),
        (lambda piece: piece[:-1] + bytes([piece[-1] ^ 1]), "protocol"),
        (lambda piece: time.sleep(0.6), "timeout"),
    ],
)
def test_a_download_that_goes_wrong_leaves_the_old_file(engine, server, tmp_path, meddle, status):
    path = tmp_path / "mesh"
    path.write_bytes(b"old")
    with Relay(server, meddle) as relay, engine.connect(relay.url) as world:
        uri = world.upload_asset(MESH)
        for to in (path, None):
            with pytest.raises(syntity.Error, match=uri) as caught:
                world.fetch_asset(uri, to=to, timeout=0.2 if status == "timeout" else 30)
            assert caught.value.status == status
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_transfer_that_is_given_up_leaves_nothing(server, join, tmp_path):
    def give_up(progress):
        if progress.step != "hashing" and 0 < progress.fraction < 1:
            raise KeyboardInterrupt

    world, data = join(server.url()), MESH * 8
    with pytest.raises(KeyboardInterrupt):
        world.upload_asset(data, on_progress=give_up)
    with pytest.raises(syntity.NotFoundError):
        world.fetch_asset(uri_of(data), to=tmp_path / "absent")
    with pytest.raises(KeyboardInterrupt):
        world.fetch_asset(world.upload_asset(data), to=tmp_path / "cut", on_progress=give_up)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("changed", [MESH[::-1], MESH[:300_000]], ids=len)
def test_a_file_that_changes_meanwhile_gets_no_name(server, join, tmp_path, changed):
    def change(progress):
        if progress.step == "uploading" and progress.sent_bytes == 0:
            path.write_bytes(changed)

    world, path = join(server.url()), tmp_path / "mesh"
    path.write_bytes(MESH)
    with pytest.raises(syntity.ValidationError):
        world.upload_asset(path, on_progress=change)
    with pytest.raises(syntity.NotFoundError):
        world.asset_url(uri_of(MESH))


def test_mistakes_name_their_cause(engine, serve, join, tmp_path):
    server = serve("--max-asset", 1000)
    world, closed = join(server.url()), join(server.url())
    closed.disconnect()
    here = world.upload_asset(b"here")
    for kind, cause, attempt in [
        (syntity.StateError, "offline", lambda: engine.create_world().upload_asset(b"")),
        (syntity.StateError, "offline", lambda: engine.create_world().asset_url(ABSENT)),
        (syntity.StateError, "has left", lambda: closed.fetch_asset(ABSENT)),
        (syntity.ValidationError, "64 lower-case", lambda: world.fetch_asset("asset:../x")),
        (syntity.ValidationError, "64 lower", lambda: world.upload_asset(b"", dependencies=["a"])),
        (syntity.ValidationError, "media", lambda: world.upload_asset(b"", media_type="a/b\nC: d")),
        (syntity.ArgumentError, "bytes or a Path", lambda: world.upload_asset("mesh.glb")),
        (syntity.NotFoundError, "no such file", lambda: world.upload_asset(tmp_path / "absent")),
        (syntity.NotFoundError, "regular", lambda: syntity.asset_uri(tmp_path)),
        (
            syntity.StorageError,
            "no such folder",
            lambda: world.fetch_asset(here, to=tmp_path / "a/b"),
        ),
        (syntity.LimitError, "413", lambda: world.upload_asset(MESH)),
        (
            syntity.PermissionDeniedError,
            "write role",
            lambda: join(server.url(), role="visit").upload_asset(b""),
        ),
    ]:
        with pytest.raises(kind, match=cause):
            attempt()


def test_transfers_use_the_token_and_the_roots_of_the_connection(engine, serve, join, tmp_path):
    certificate, key = make_certificate(tmp_path, "ours")
    server = serve("--tls-cert", certificate, "--tls-key", key, secret=True)
    options = {"token": server.token("ada", "admin"), "ca_file": certificate}
    world = join(server.url(), **options)
    assets = furnish(world)
    engine.copy_space(server.url(), server.url("copy"), **options)
    assert has_all(join(server.url("copy"), **options), assets)
    world.set_token(server.token("ada", "admin", space="other"))
    with pytest.raises(syntity.PermissionDeniedError):
        world.fetch_asset(uri_of(MESH))


def test_a_url_opens_its_asset_and_holds_no_token(serve, join):
    server = serve(secret=True)
    uri = join(server.url(), token=server.token("ada")).upload_asset(MESH)
    token = server.token("bob", "read")
    url = join(server.url(), token=token).asset_url(uri)
    assert token.rpartition(".")[2] not in url
    with build_opener(ProxyHandler({})).open(url) as answer:
        assert answer.read() == MESH


def test_a_transfer_works_inside_a_transaction(server, join):
    world = join(server.url())
    with world.transaction():
        add_note(world, "Statue", text=world.upload_asset(MESH))
    assert world.fetch_asset(note_of(world, "Statue").text) == MESH


def test_a_large_file_streams_both_ways(server, tmp_path):
    program = """if True:
        import re, sys, syntity
        from pathlib import Path
        path = Path(sys.argv[2])
        world = syntity.Engine().connect(sys.argv[1])
        def peak():
            return int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
        before = peak()
        world.fetch_asset(world.upload_asset(path), to=path)
        print((peak() - before) / 1000)
    """
    path, size = tmp_path / "large", int(os.environ.get("SYNTITY_ASSET_MB", "80")) * 10**6
    path.touch()
    os.truncate(path, size)
    growth = float(subprocess.check_output([sys.executable, "-c", program, server.url(), path]))
    print(f"the peak grew by {growth} MB")
    assert path.stat().st_size == size
    path.unlink()
    assert growth < 50


# Exports and imports.


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_export_brings_a_whole_space_to_another_server(engine, serve, join, tmp_path, encoding):
    one, other, path = serve(), serve(), tmp_path / "backup.json"
    world = join(one.url())
    assets = furnish(world)
    world.upload_asset(b"nothing refers to this")
    scene = engine.export_space(one.url())
    assert {each["uri"] for each in facts_in(scene)} == set(map(uri_of, assets))
    path.write_text(scene, encoding)

    assert engine.import_space(other.url(), path, dry_run=True).created == 1
    with pytest.raises(syntity.NotFoundError):
        join(other.url()).fetch_asset(uri_of(MESH))
    for space, given in (("test", path), ("new", scene)):
        assert engine.import_space(other.url(space), given, replace=True).created == 1
        assert has_all(join(other.url(space)), assets)
        assert engine.export_space(other.url(space)) == scene


def test_an_export_of_a_version_has_the_assets_of_that_time(engine, server, join):
    world = join(server.url())
    assets = furnish(world)
    world.save_version("opening")
    note_of(world, "Statue").text = world.upload_asset(b"later")
    world.flush()
    scene = engine.export_space(server.url(), version="opening")
    assert {each["uri"] for each in facts_in(scene)} == set(map(uri_of, assets))
    engine.import_space(server.url("new"), scene)
    assert has_all(join(server.url("new")), assets)


def test_a_missing_asset_is_reported_and_the_rest_is_kept(engine, server, join):
    world = join(server.url())
    lost = "asset:" + "8" * 64
    add_note(world, "Broken", text=ABSENT)
    add_note(world, "Torn", text=world.upload_asset(b"torn", dependencies=[lost, uri_of(b"torn")]))
    world.flush()
    with pytest.warns(syntity.MissingAssetWarning) as caught:
        scene = engine.export_space(server.url())
        engine.import_space(server.url("imported"), scene)
        engine.copy_space(server.url(), server.url("copied"))
    assert sorted(each.message.uri for each in caught) == [ABSENT] * 3 + [lost] * 3
    assert {each.filename for each in caught} == {__file__}
    for space in ("imported", "copied"):
        assert join(server.url(space)).fetch_asset(uri_of(b"torn")) == b"torn"
    assert ABSENT in cli("export", server.url()).stderr


def test_a_scene_without_its_assets_needs_a_space_that_has_them(engine, server, join):
    furnish(join(server.url()))
    scene = engine.export_space(server.url(), omit_assets=True)
    assert "assets" not in json.loads(scene)
    assert cli("export", server.url(), "--omit-assets").stdout == scene
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        engine.import_space(server.url(), scene)
    with pytest.warns(syntity.MissingAssetWarning, match=uri_of(b"{}")):
        engine.import_space(server.url("new"), scene)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"e30="', '"e3E="', "not the bytes of"),
        ('"e30="', '"e30"', "not base64"),
        ('"e30="', '"e30g"', "more bytes than"),
        ('"e30="', '"ew=="', "lacks 1 of"),
        ('"e30="', '"e30=", "e30="', "an asset as an object"),
        ('"image/png"', '"image/png\\r\\nA: b"', "not a media type"),
    ],
)
def test_a_damaged_export_makes_no_space(engine, server, join, old, new, cause):
    furnish(join(server.url()))
    scene = engine.export_space(server.url()).replace(old, new)
    for dry_run in (True, False):
        with pytest.raises(syntity.SceneError, match=f"line .*{cause}"):
            engine.import_space(server.url("new"), scene, dry_run=dry_run)
    with pytest.raises(syntity.NotFoundError):
        engine.export_space(server.url("new"))


def test_a_world_loads_an_export_and_says_what_it_leaves(engine, server, join, caplog):
    furnish(join(server.url()))
    world = engine.create_world()
    world.load_json(engine.export_space(server.url()))
    world.poll()
    assert names(world) == ["Statue"]
    assert "only an import stores them" in caplog.text


def test_the_program_exports_and_imports_assets(serve, join, tmp_path):
    one, other, path = serve(), serve(), tmp_path / "backup.json"
    assets = furnish(join(one.url()))
    cli("export", one.url(), "--out", path, "--progress")
    assert "uploading assets" in cli("import", other.url(), path, "--progress").stderr
    assert has_all(join(other.url()), assets)


# Copies and moves.


def test_a_copy_replaces_a_space_on_another_server(engine, serve, join):
    draft, live = serve(), serve(secret=True, schemas=())
    admin, writer = live.token("ada", "admin"), live.token("bob")
    assets = furnish(join(draft.url()))
    visitor = join(live.url(), syntity.Engine(), token=writer)
    visitor.create_entity("Old")
    visitor.flush()

    copy = ("copy", draft.url(), live.url(), "--to-token")
    assert "admin" in cli(*copy, writer, status=1).stderr
    assert "1 added, 0 changed, 1 removed" in cli(*copy, admin, "--dry-run").stdout
    with pytest.raises(syntity.NotFoundError, match="the space to copy"):
        engine.copy_space(draft.url("misspelt"), live.url(), to_token=admin)
    with pytest.raises(syntity.NotFoundError):
        engine.copy_space(draft.url(), live.url("misspelt"), to_token=admin, must_exist=True)
    with pytest.raises(syntity.NotFoundError):
        visitor.fetch_asset(uri_of(MESH))
    visitor.sync()
    assert names(visitor) == ["Old"]

    cli(*copy, admin, "--progress")
    visitor.sync()
    assert names(visitor) == ["Statue"]
    assert has_all(visitor, assets)
    assert engine.export_space(live.url(), token=admin) == engine.export_space(draft.url())


def test_a_second_copy_moves_no_bytes(engine, server, join):
    furnish(join(server.url("draft")))
    with Relay(server) as relay:
        assert engine.copy_space(server.url("draft"), relay.url).is_new_space
        assert relay.methods.count("PUT") == 4
        assert engine.copy_space(server.url("draft"), relay.url).unchanged == 1
        assert relay.methods.count("PUT") == 4


def test_a_subtree_leaves_its_space_only_with_its_assets(engine, serve, join, caplog):
    here, there = join(serve().url()), join(serve().url())
    assets = furnish(here)
    wing = here.create_entity("Wing")
    here.find_entity("Statue").parent = wing
    with pytest.raises(syntity.StateError, match="copy its assets"):
        wing.move_to(there)
    wing.copy_assets_to(there)
    add_note(here, "Late", text=here.upload_asset(b"late")).entity.parent = wing
    with pytest.raises(syntity.StateError, match=uri_of(b"late")):
        wing.move_to(there)
    wing.copy_assets_to(there)
    moved = wing.move_to(there)
    here.flush()
    assert (names(here), names(there)) == ([], ["Late", "Statue", "Wing"])
    assert has_all(there, [*assets, b"late"])

    moved.move_to(engine.create_world())
    there.poll()
    assert "stays behind" in caplog.text
