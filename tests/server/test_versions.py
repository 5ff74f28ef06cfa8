"""Versions on a real server, in SQLite and in NATS."""

import json
import os
import time
from datetime import datetime, timedelta, timezone

import pytest
from server_support import NOTE, add_note, cli, eventually, names, note_of, sign

import syntity

LONG = "x" * 700_000  # Several parts in either storage.


def reasons(world):
    return [version.reason for version in world.versions()]


@pytest.mark.threads
def test_a_version_is_restored_under_peers_and_taken_back(storage, join, engine):
    server = storage.start()
    admin = join(server.url(), user="ada", role="admin")
    other = join(server.url())
    note = add_note(admin, "Wall", text=LONG)
    admin.create_entity("Picture", parent=note.entity)
    began = datetime.now(timezone.utc)
    admin.save_version("Opening day")
    opening = engine.export_space(server.url())

    (saved,) = admin.versions()
    assert (saved.id, saved.name, saved.user, saved.reason) == (1, "Opening day", "ada", "named")
    assert abs(saved.time - began) < timedelta(seconds=30)
    assert len(LONG) < saved.size == storage.version_bytes()

    other.sync()
    held = note_of(other, "Wall")
    avatar = other.create_entity("Avatar", lifetime="session", parent=held.entity)
    held.text = "painted over"
    other.find_entity("Picture").destroy()
    other.create_entity("Graffiti")
    other.flush()
    later = engine.export_space(server.url())

    admin.restore_version("Opening day")
    assert names(admin) == ["Avatar", "Picture", "Wall"]
    other.sync()
    assert (held.text, avatar.parent.name) == (LONG, "Wall")
    assert engine.export_space(server.url()) == opening

    admin.close(), other.close()
    server.kill()
    admin = join(server.start().url())
    replaced, _ = admin.versions()
    assert (replaced.id, replaced.name, replaced.user, replaced.reason) == (2, "", "ada", "restore")
    assert engine.export_space(server.url(), version=replaced) == later
    assert engine.export_space(server.url(), version="Opening day") == opening
    admin.restore_version(replaced)
    assert engine.export_space(server.url()) == later


def test_a_replacing_import_leaves_a_version_and_a_dry_run_none(server, join, engine):
    empty = '{"format": "syntity-scene", "version": 1, "entities": []}'
    engine.import_space(server.url(), empty, replace=True)
    admin = join(server.url())
    add_note(admin, "Kept")
    admin.flush()
    engine.import_space(server.url(), empty, replace=True, dry_run=True)
    assert admin.versions() == []
    engine.import_space(server.url(), empty, replace=True)
    (replaced,) = admin.versions()
    assert names(admin) == []
    admin.restore_version(replaced.id)
    assert names(admin) == ["Kept"]


def test_a_restore_keeps_the_schema_and_the_old_values(serve, join):
    url = serve(schemas=[]).url()
    admin = join(url, syntity.Engine())
    text, count = NOTE["properties"]
    admin.publish_schemas(json.dumps([NOTE]))
    add_note(admin, "A", count=50)
    admin.save_version("old")
    added = {"key": 2, "name": "stars", "type": "int", "defaultValue": 3}
    changed = [text | {"defaultValue": "new"}, count | {"range": {"min": 0, "max": 9}}, added]
    admin.publish_schemas(
        json.dumps([NOTE | {"properties": changed, "access": {"read": "server"}}])
    )
    admin.find_entity("A").destroy()
    admin.restore_version("old")
    note = note_of(admin, "A")
    assert (note.text, note.count, note.stars) == ("", 50, 3)
    assert note_of(join(url, syntity.Engine(), role="write"), "A") is None


def test_restored_read_rules_hide_at_once(server, join):
    admin = join(server.url())
    secret = add_note(admin, "Secret", text="hidden").entity
    secret.add_component("Access", read=["server"])
    admin.save_version("private")
    secret.destroy()
    admin.close()
    server.stop()
    player = join(server.start().url(), role="write")
    join(server.url()).restore_version("private")
    player.sync()
    assert names(player) == []
    assert names(join(server.url())) == ["Secret"]


@pytest.mark.parametrize("role", ["read", "visit", "write"])
def test_only_admins_learn_anything(serve, join, engine, role):
    url = serve(secret=True).url()
    admin = join(url, token=sign(role="admin"))
    admin.save_version("merger")
    token = sign(role=role)
    other = join(url, token=token)
    calls = [other.save_version, other.restore_version, other.delete_version]
    calls.append(lambda name: engine.export_space(url, token=token, version=name))
    calls.append(lambda name: other.versions())
    for call in calls:
        messages = set()
        for name in ("merger", "absent"):
            with pytest.raises(syntity.PermissionDeniedError) as refusal:
                call(name)
            messages.add(str(refusal.value))
        assert len(messages) == 1
    assert [version.name for version in admin.versions()] == ["merger"]


def test_bad_names_and_limits_are_refused_with_the_cause(serve, join, engine):
    url = serve("--max-version-bytes", 100_000).url()
    admin = join(url)
    admin.save_version("taken")
    for name, error, words in [
        ("", syntity.ValidationError, "empty"),
        ("12", syntity.ValidationError, "stand for an id"),
        ("a\nb", syntity.ValidationError, "control character"),
        ("n" * 129, syntity.ValidationError, "128"),
        ("taken", syntity.ConflictError, "delete it"),
    ]:
        with pytest.raises(error, match=words):
            admin.save_version(name)
    for call in (admin.restore_version, admin.delete_version):
        with pytest.raises(syntity.NotFoundError, match='no version "7"'):
            call(7)
    with pytest.raises(syntity.NotFoundError, match='no version "other"'):
        engine.export_space(url, version="other")
    note = add_note(admin, "Large", text=LONG)
    with pytest.raises(syntity.LimitError, match="--max-version-bytes"):
        admin.save_version("large")
    note.entity.destroy()
    assert [version.name for version in admin.versions()] == ["taken"]
    with pytest.raises(syntity.StateError, match="offline"):
        engine.create_world().versions()


def test_an_edit_makes_one_automatic_version_and_an_idle_space_none(storage, join, engine):
    server = storage.start("--version-after", 1)
    admin = join(server.url())
    add_note(admin, "A", text="first")
    admin.flush()
    eventually(admin.versions)
    admin.create_entity("Avatar", lifetime="session")
    admin.flush()
    time.sleep(1.2)
    (version,) = admin.versions()
    assert (version.name, version.user, version.reason) == ("", "", "automatic")
    assert '"first"' in engine.export_space(server.url(), version=version)


def test_the_bytes_stay_within_the_limit(storage, join):
    admin = join(storage.start("--max-version-bytes", 350_000).url())
    note = add_note(admin, "A", text="a" * 100_000)
    admin.save_version("base")
    for letter in "bcde":
        note.text = letter * 100_000
        admin.restore_version("base")
    assert reasons(admin) == ["restore", "restore", "named"]
    assert storage.version_bytes() == sum(version.size for version in admin.versions())
    for version in admin.versions():
        admin.delete_version(version)
    assert storage.version_bytes() == 0


@pytest.mark.threads
def test_a_purge_erases_from_every_version_and_keeps_the_rest(storage, join, engine):
    server = storage.start("--min-log", 2**30)  # NATS's files keep what a snapshot has replaced.
    admin = join(server.url())
    note = add_note(admin, "A", text="FIRST SECRET", count=1)
    admin.save_version("first")
    note.text, note.count = "SECOND SECRET" + LONG, 2
    admin.save_version("second")
    note.entity.destroy()
    admin.flush()
    assert storage.holds("FIRST SECRET")
    assert storage.holds("SECOND SECRET")
    admin.purge("Note", 0)
    assert not storage.holds("SECRET")
    admin.close()
    server.kill()
    admin = join(server.start().url())
    assert [version.id for version in admin.versions()] == [2, 1]
    for version, count in ((1, 1), (2, 2)):
        assert "SECRET" not in engine.export_space(server.url(), version=version)
        admin.restore_version(version)
        assert (note_of(admin, "A").text, note_of(admin, "A").count) == ("", count)


def test_a_lost_version_changes_nothing_and_stops_no_purge(storage, join, engine):
    server = storage.start()
    admin = join(server.url())
    add_note(admin, "A")
    admin.save_version("lost")
    add_note(admin, "B")
    admin.flush()
    storage.lose_versions()
    with pytest.raises(syntity.StorageError, match="missing"):
        admin.restore_version("lost")
    with pytest.raises(syntity.StorageError, match="missing"):
        engine.export_space(server.url(), version="lost")
    assert (names(admin), reasons(admin)) == (["A", "B"], ["named"])
    admin.purge("Note")
    assert admin.versions() == []
    assert "a purge has deleted version 1" in server.log


def test_every_server_of_a_cluster_has_the_versions(small_nats, serve, join, engine):
    owner, other = serve("--nats", small_nats.urls), serve("--nats", small_nats.urls)
    with join(owner.url()) as world:
        add_note(world, "A", text=LONG)
        relayed = join(other.url())
        world.flush()
        relayed.save_version("one")
        relayed.close()
        world.find_entity("A").destroy()
    assert LONG in engine.export_space(other.url(), version="one")
    owner.stop()
    world = join(other.url())
    world.restore_version("one")
    assert note_of(world, "A").text == LONG


def test_the_commands(server, join):
    url = server.url()
    assert "no space" in cli("versions", url, status=1).stderr
    world = join(url)
    add_note(world, "Old")
    world.flush()
    cli("versions", url, "--save", "opening night", "--user", "ada", "--role", "admin")
    add_note(world, "New")
    world.flush()
    head, row = cli("versions", url).stdout.splitlines()
    assert head.split() == ["ID", "TIME", "BYTES", "REASON", "USER", "NAME"]
    number, when, size, *rest = row.split(maxsplit=5)
    assert (number, int(size), rest) == (
        "1",
        world.versions()[0].size,
        ["named", "ada", "opening night"],
    )
    assert "New" not in cli("export", url, "--version", "opening night").stdout

    assert cli("restore", url, "1").stdout == "to take this back, restore version 2\n"
    cli("restore", url, "2")
    world.sync()
    assert names(world) == ["New", "Old"]
    for version in ("2", "3"):
        cli("versions", url, "--delete", version)

    saved = world.versions()[0].time.replace(microsecond=0)
    assert when == f"{saved:%Y-%m-%dT%H:%M:%SZ}"
    east = saved.astimezone(timezone(timedelta(hours=5, minutes=30)))
    local = {"env": os.environ | {"TZ": "XXX-5:30"}}
    for spell in (datetime.isoformat, "{:%Y-%m-%d %H:%M:%S}".format):
        early = spell(east - timedelta(seconds=1))
        assert "no version from" in cli("restore", url, "--at", early, status=1, **local).stderr
        assert "restored version" in cli("restore", url, "--at", spell(east), **local).stdout
    for wrong in ("tuesday", "2027-02-29 10:00", "2027-01-05", "2027-01-05T10:00+1"):
        assert "--at takes a time" in cli("restore", url, "--at", wrong, status=2).stderr
    assert "either a version or --at" in cli("restore", url, status=2).stderr
