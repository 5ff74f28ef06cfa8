"""A space's schema, through the program: publish, gen, diff, run and serve."""

import codecs
import json

import pytest
from server_support import NOTE, add_note, cli, eventually, note_of, running, sign

import syntity

MOOD = {"key": 2, "name": "mood", "type": "string", "defaultValue": "calm"}


def note_with(*properties):
    return NOTE | {"properties": [*NOTE["properties"], *properties]}


def counting_to(most):
    count = NOTE["properties"][1] | {"range": {"min": 0, "max": most}}
    return NOTE | {"properties": [count]}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "note.json").write_text(json.dumps(note_with(MOOD)))
    return tmp_path / "note.json"


def changes(server, file, *words):
    return json.loads(cli("diff", "--json", server.url(), file, *words).stdout)["changes"]


def test_a_bare_server_validates_what_an_admin_has_used(serve, join):
    server = serve(schemas=())
    first = join(server.url(), syntity.Engine(counting_to(10)))
    add_note(first, "A")
    first.flush()
    loose = join(server.restart().url(), syntity.Engine(counting_to(500)))
    with pytest.raises(syntity.ValidationError, match="space"):
        note_of(loose, "A").count = 200


def test_a_publication_is_printed_saved_and_followed(server, join, file):
    world = join(server.url())
    add_note(world, "A")
    world.flush()
    assert "safe: Note.mood (typeId 900, key 2): added" in cli("publish", server.url(), file).stdout
    assert cli("publish", server.url(), "-", input=file.read_text()).stdout == "no changes\n"
    world.sync()
    assert '"calm"' in world.to_json()
    assert changes(server.restart(), file) == []
    # The address of the server still stands for its files.
    assert "mood" in cli("diff", server.address, file).stdout


def test_a_bad_file_gets_the_findings_of_check_and_makes_no_space(server, file, tmp_path):
    file.write_text(json.dumps(note_with(MOOD | {"type": "strng"})))
    huge = tmp_path / "huge.json"
    huge.write_text(" " * (16 * 2**20 + 1))
    for bad in (file, huge, tmp_path / "absent.json"):
        found = cli("publish", server.url(), bad, status=1).stderr
        assert found == cli("check", bad, status=1).stderr
    assert "no space" in cli("gen", "--lang=c", "--out", tmp_path, server.url(), status=1).stderr


def test_a_publication_over_the_servers_limit_changes_nothing(serve, file):
    server = serve("--max-batch", 65536)
    file.write_text(json.dumps(note_with(MOOD | {"description": "x" * 70000})))
    assert "accepts 65536" in cli("publish", server.url(), file, status=1).stderr
    assert [change["code"] for change in changes(server, file)] == ["property_added"]


@pytest.mark.threads
def test_a_breaking_change_waits_for_a_purge(server, file):
    cli("publish", server.url(), file)
    file.write_text(json.dumps(note_with(MOOD | {"type": "int", "defaultValue": 0})))
    assert "`syntity purge URL 900 --key 2`" in cli("publish", server.url(), file, status=1).stderr
    cli("purge", server.url(), 900, "--key", 2)
    cli("publish", server.url(), file)
    assert changes(server, file) == []


@pytest.mark.parametrize("role", ["admin", "write"], ids=["defined", "undefined"])
def test_the_refusal_of_a_keys_new_type_names_the_purge_that_frees_it(serve, join, role):
    url, token = serve(schemas=(), secret=True).url(), sign(role=role)
    first = join(url, syntity.Engine(note_with(MOOD)), token=token)
    add_note(first, "A", mood="glad")
    first.flush()
    first.find_entity("A").destroy()
    first.flush()
    retyped = syntity.Engine(note_with(MOOD | {"type": "int", "defaultValue": 0}))
    world = join(url, retyped, token=token)
    with pytest.raises(syntity.ConflictError, match="`syntity purge URL 900 --key 2`"):
        add_note(world, "B", mood=7)
    cli("purge", url, 900, "--key", 2, "--token", sign(role="admin"))
    world.sync()
    add_note(world, "C", mood=7)
    world.flush()
    assert note_of(join(url, retyped, token=token), "C").mood == 7


def test_sharing_a_local_type_needs_loosen(server, file):
    cli("publish", server.url(), "-", input=json.dumps(NOTE | {"replicate": False}))
    assert "--loosen" in cli("publish", server.url(), file, status=1).stderr
    assert "now replicated" in cli("publish", server.url(), file, "--loosen").stdout


def test_only_an_admin_publishes(serve, file):
    url = serve(secret=True).url()
    for flags in ((), ("--watch",)):
        assert "admin role" in cli("publish", url, file, "--token", sign(), *flags, status=1).stderr
    cli("publish", url, file, "--token", sign(role="admin"))


def test_a_file_from_windows_gives_the_same_schema(server, file):
    cli("publish", server.url(), file)
    text = json.dumps(json.loads(file.read_text()), indent="\t").replace("\n", "\r\n")
    for data in (codecs.BOM_UTF8 + text.encode(), text.encode("utf-16")):
        file.write_bytes(data)
        assert cli("publish", server.url(), file).stdout == "no changes\n"


def test_watching_follows_saves_past_a_bad_one_and_a_restart(server, join, file):
    world = join(server.url())
    add_note(world, "A")
    world.flush()
    with running("publish", server.url(), file, "--watch") as watcher:
        eventually(lambda: '"calm"' in world.to_json(), world)
        file.write_text("{")
        assert "note.json:1:" in watcher.stderr.readline()
        server.restart()
        saved = file.with_suffix(".tmp")
        saved.write_text(json.dumps(note_with(MOOD | {"key": 3, "name": "tone"})))
        saved.replace(file)
        eventually(lambda: world.to_json().count('"tone"'), world)


def test_gen_takes_a_space(server, file, tmp_path):
    cli("publish", server.url(), file)
    cli("gen", "--lang=python", "--out", tmp_path, server.url())
    cli("gen", "--lang=python", "--out", tmp_path, "--check", file)
    cli("gen", "--lang=python", "--out", tmp_path, server.url(), file, status=2)


def test_a_stored_script_outlives_a_renaming(server, join, file):
    world = join(server.url())
    source = "ThisEntity.getNoteComponents()[0].count = 7;"
    add_note(world, "A").entity.add_component("Script", scriptSource=source)
    world.flush()
    renamed = {**NOTE["properties"][1], "name": "tally"}
    file.write_text(
        json.dumps(NOTE | {"name": "Memo", "properties": [NOTE["properties"][0], renamed]})
    )
    cli("publish", server.url(), file)
    with running("run", server.url(), "--strict"):
        eventually(lambda: note_of(world, "A").count == 7, world)
