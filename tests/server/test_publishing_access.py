"""How a type's `access` reaches a space, and what keeps it there."""

import json

import pytest
from server_support import NOTE, add_note, cli, sign

import syntity

STUB = {"typeId": 900, "reserved": True}
PRIVATE = {"read": "owner", "write": "server"}
RETYPED = [NOTE["properties"][0], NOTE["properties"][0] | {"key": 1, "name": "count"}]


def note(**access):
    return NOTE | {"access": access}


def publish(url, document, *flags, status=0):
    done = cli("publish", url, "-", *flags, input=json.dumps(document), status=status)
    return done.stderr if status else done.stdout


def access_in(url, *flags):
    """What a backup of the space says of typeId 900."""
    types = json.loads(cli("export", url, *flags).stdout)["types"]
    return next(each for each in types if each.get("typeId") == 900).get("access")


def test_each_rule_that_is_left_out_is_kept(server):
    url = server.url()
    assert "read access is tightened from all to owner" in publish(url, note(read="owner"))
    publish(url, note(write="server"))
    assert publish(url, NOTE, "--loosen") == "no changes\n"
    assert access_in(server.restart().url()) == PRIVATE


@pytest.mark.parametrize("entry", [NOTE, STUB], ids=["type", "stub"])
@pytest.mark.parametrize("wider", ["all", "group:red", ["owner", "group:red"]])
def test_loosening_needs_the_flag(server, entry, wider):
    url = server.url()
    publish(url, note(**PRIVATE))
    publish(url, entry)
    for member in PRIVATE:
        refusal = publish(url, entry | {"access": {member: wider}}, status=1)
        assert f"only {PRIVATE[member]} may {member} it" in refusal and "--loosen" in refusal
    assert access_in(server.restart().url()) == PRIVATE
    assert "is loosened" in publish(url, entry | {"access": {"read": wider}}, "--loosen")
    assert access_in(url) == PRIVATE | {"read": wider}


def test_a_purge_of_the_type_takes_its_rules_and_one_of_a_key_does_not(serve):
    url = serve(schemas=()).url()
    publish(url, note(**PRIVATE))
    cli("purge", url, 900, "--key", 1)
    assert access_in(url) == PRIVATE
    cli("purge", url, 900)
    publish(url, NOTE)
    assert access_in(url) is None


def test_use_brings_the_rules_of_a_new_type_and_changes_none(serve, join):
    url = serve(schemas=()).url()
    first = join(url, syntity.Engine(note(**PRIVATE) | {"properties": []}))
    add_note(first, "A")
    first.flush()
    second = join(url, syntity.Engine(note(read="all", write="all")))
    add_note(second, "B", count=1)
    second.flush()
    kind = join(url, syntity.Engine()).get_type("Note")
    assert len(kind.properties) == 2
    assert (kind.read_audiences, kind.write_audiences) == (("owner",), ("server",))


@pytest.mark.parametrize("entry", [NOTE, STUB], ids=["type", "stub"])
def test_a_backup_carries_rules_and_a_restore_takes_none_back(serve, join, tmp_path, entry):
    server = serve(schemas=())
    url, backup = server.url(), tmp_path / "backup.json"
    publish(url, note(read="owner"))
    with join(url) as world:
        add_note(world, "A", text="secret")
    publish(url, entry)
    cli("export", url, "--out", backup)
    cli("import", server.url("copy"), backup)
    assert access_in(server.url("copy")) == {"read": "owner"}
    publish(url, entry | {"access": {"read": "server"}})
    cli("import", url, backup, "--replace")
    assert access_in(url) == {"read": "server"}


def test_a_type_of_ones_own_may_be_called_access(serve, join):
    url = serve(schemas=()).url()
    own = NOTE | {"name": "Access"}
    assert publish(url, own).endswith("0 breaking, 0 risky, 1 safe\n")
    assert join(url, syntity.Engine()).get_type("Access").type_id == 900
    user = join(serve(schemas=()).url(), syntity.Engine(own))
    user.create_entity().add_component("Access")
    user.create_entity().add_component("syntity.core/Access")
    user.flush()
    with syntity.Engine().create_world() as copy:
        copy.load_json(user.to_json())
        assert copy.get_type("Access").type_id == 900


@pytest.fixture
def change_files(serve, tmp_path):
    """Starts a server with the first schema, makes a space, and restarts it with the second."""

    def start(first, second):
        file = tmp_path / "note.json"
        file.write_text(json.dumps(first))
        server = serve("--schemas", file, schemas=(), secret=True)
        publish(server.url(), [], "--token", sign(role="admin"))
        file.write_text(json.dumps(second))
        return server.restart()

    return start


@pytest.mark.parametrize("entry", [NOTE, STUB], ids=["type", "stub"])
def test_a_file_of_the_server_tightens_and_never_loosens(change_files, join, entry):
    admin = "--token", sign(role="admin")
    server = change_files(note(read="owner"), entry | {"access": {"write": "server"}})
    assert access_in(server.url(), *admin) == PRIVATE

    server = change_files(note(read="owner"), entry | {"access": {"read": "all"}})
    assert access_in(server.url(), *admin) == {"read": "owner"}
    assert "of --schemas is not applied" in server.log and "--loosen" in server.log
    join(server.url(), token=sign())


def test_a_stub_of_the_server_is_taken_again_when_its_rule_changes(change_files):
    server = change_files(STUB, STUB | {"access": PRIVATE})
    assert access_in(server.url(), "--token", sign(role="admin")) == PRIVATE


@pytest.mark.parametrize("remedy", ["publish", "purge"])
def test_only_admins_join_while_a_tighter_rule_is_not_applied(change_files, join, remedy):
    server = change_files(NOTE, note(read="owner") | {"properties": RETYPED})
    url, admin = server.url(), ("--token", sign(role="admin"))
    for role in ("read", "write"):
        with pytest.raises(syntity.PermissionDeniedError, match=r"only admins may join.* 900"):
            join(url, token=sign(role=role))
    assert "only admins may join" in server.log
    join(server.url("new"), syntity.Engine(), token=sign(space="new"))
    if remedy == "publish":
        publish(url, note(read="owner"), *admin)
    else:
        cli("purge", url, 900, "--key", 1, *admin)
    assert join(url, syntity.Engine(), token=sign()).get_type("Note").read_audiences == ("owner",)
