"""Access rules on the wire: what reaches an outsider's socket, and what its edits come to.

Each protected text starts with MARK. Ada owns the protected data, and Bob and Eve are outsiders.
"""

import contextlib
import json
import struct

import pytest
from loopback import Recorder
from server_support import NOTE, cli, eventually, names, note_of, sign

import syntity
from syntity import Interest, PermissionDeniedError

MARK = "SECRET"
MARKED_NUMBER = 1234.56789012


def schema(type_id, name, **access):
    kinds = {"text": "", "cards": [], "notes": {}, "worth": 0}
    types = ["string", "string[]", "stringToStringMap", "double"]
    properties = [
        {"key": key, "name": each, "type": types[key], "defaultValue": default}
        for key, (each, default) in enumerate(kinds.items())
    ]
    rules = {"access": access} if access else {}
    return {"typeId": type_id, "name": name, "properties": properties} | rules


SCHEMAS = json.dumps(
    [
        NOTE,
        schema(901, "Hand", read="owner"),
        schema(902, "Plan", read="group:red"),
        schema(903, "Score", write="server"),
        schema(904, "Bag"),
    ]
)


@pytest.fixture(scope="module")
def engine():
    return syntity.Engine(SCHEMAS)


def token(user, role="write", *groups):
    return sign(sub=user, role=role, groups=list(groups))


ADMIN, ADA, BOB = token("root", "admin"), token("ada", "write", "red"), token("bob")


def protect(entity, owner="ada", **rules):
    return entity.add_component("Access", owner=owner, **rules)


class Table:
    """A public Seat with Ada's Hand, and below a public Room her hidden Vault with a Box."""

    def __init__(self, engine, server, join, inside, outside):
        self.engine, self.server, self.join = engine, server, join
        self.inside, self.outside = inside, outside
        self.marks = []
        self.admin = join(server.url(), token=ADMIN)
        self.ada = join(inside.url, token=ADA, events=True)
        self.bob = join(outside.url, token=BOB, events=True, run_scripts=True)
        self.eve = join(
            outside.url, token=token("eve", "visit", "blue"), interest=Interest(roots=True)
        )
        with self.admin.transaction():
            self.seat = self.admin.ensure_entity("Seat")
            protect(self.seat)
            self.seat.add_component("Note", text="public")
            self.hand = self.fill(self.seat, "Hand", "hand")
            self.room = self.admin.ensure_entity("Room")
            self.vault = self.admin.ensure_entity(self.mark("vault"), self.room)
            self.access = protect(self.vault, read=["owner"])
            self.box = self.admin.ensure_entity(self.mark("box"), self.vault)
            self.box.add_component("Transform")
            self.bag = self.fill(self.box, "Bag", "bag")
        # Ids of keys share no part with others, as those that one world makes do.
        self.hidden_ids = [self.vault.id, self.box.id]
        self.settle()

    def mark(self, label):
        self.marks.append(f"{MARK}<{label}>")
        return self.marks[-1]

    def fill(self, entity, kind, label):
        parts = ("name", "text", "card", "key", "value")
        name, text, card, key, value = (self.mark(f"{label} {part}") for part in parts)
        return entity.add_component(kind, name, text=text, cards=[card], notes={key: value})

    def settle(self):
        worlds = self.admin, self.ada, self.bob, self.eve
        for world in worlds:
            world.flush()
        for world in worlds:
            world.sync()

    def check(self):
        """Ada has been sent every mark, and no outsider any, live or in a snapshot or an export."""
        self.settle()
        assert "Seat" in names(self.join(self.outside.url, token=BOB))
        assert "Seat" in self.engine.export_space(self.outside.url, token=BOB, visible=True)
        inside, outside = self.inside.heard(), self.outside.heard()
        assert [mark for mark in self.marks if mark.encode() not in inside] == []
        assert b"public" in outside
        assert MARK.encode() not in outside
        for spelt in self.hidden_ids:
            halves = bytes.fromhex(spelt[:16]), bytes.fromhex(spelt[16:])
            forms = [spelt.encode(), *halves, *(half[::-1] for half in halves)]
            assert any(form in inside for form in forms)
            assert not any(form in outside for form in forms)


@pytest.fixture
def sit_down(engine, serve, join):
    with contextlib.ExitStack() as stack:

        def start(**options):
            server = serve(schemas=SCHEMAS, secret=True, **options)
            relays = [stack.enter_context(Recorder(server)) for _ in range(2)]
            return Table(engine, server, join, *relays)

        yield start


@pytest.fixture
def table(sit_down):
    return sit_down()


def kinds_heard(world, kind):
    return [event for event in world.read_events() if event.kind == kind]


# Reading.


def test_the_search_finds_a_mark_that_is_public(table):
    table.room.name = table.mark("in the open")
    with pytest.raises(AssertionError):
        table.check()
    assert table.marks[-1].encode() in table.outside.heard()


def test_changes_merges_and_transactions(table):
    for component in (table.hand, table.bag):
        label = component.type.name
        component.text = table.mark(f"{label} changed")
        table.settle()
        component.append("cards", table.mark(f"{label} appended"))
        component.remove_at("cards", 0)
        component.notes = {table.mark(f"{label} new key"): ""}
        component.increment("worth", MARKED_NUMBER)
        table.settle()
        with table.admin.transaction():
            component.require("text")
            component.entity.require()
            component.text = table.mark(f"{label} in a transaction")
            note_of(table.admin, "Seat").count += 1
    table.box.name = table.mark("renamed")
    table.fill(table.room, "Plan", "plan")
    note_of(table.ada, "Seat").entity.get_component("Hand").append("cards", table.mark("her own"))
    table.settle()
    table.hand.remove()
    table.box.destroy()
    table.marks.pop()  # The server need not tell Ada what she wrote.
    table.check()
    assert note_of(table.bob, "Seat").count == 2
    number = struct.pack("<d", MARKED_NUMBER)
    assert number in table.inside.heard()
    assert number not in table.outside.heard()


def test_interest_and_search(table):
    interests = [
        Interest(types=["Hand", "Bag", "Access", "Transform"]),
        Interest(near=(0, 0, 0), radius=100),
        Interest(subtrees="Room"),
        Interest(roots=True, depth=1),
        None,
    ]
    for index, interest in enumerate(interests):
        table.bob.set_interest(interest)
        table.bag.text = table.mark(f"under interest {index}")
        table.settle()
    assert table.bob.search(MARK[:-1]).total == 0
    assert table.ada.search(MARK[:-1]).total == 2
    assert table.bob.list_children("Room").total == 0
    assert {match.child_count for match in table.bob.list_children()} == {0}
    table.bob.set_interest(Interest(types="Hand"))
    assert names(table.bob) == []
    table.check()


def test_knowing_a_hidden_id_gives_nothing(table):
    def learn(entity):
        table.bob.set_interest(Interest(subtrees=entity, near=entity, radius=10))
        with pytest.raises(syntity.NotFoundError) as refusal:
            table.bob.list_children(entity)
        reason = str(refusal.value).replace(entity, "")
        return names(table.bob), table.bob.search(entity).total, reason

    for entity in (table.vault, table.admin.create_entity("Beside the vault")):
        entity.add_component("Transform", position=(1000, 0, 0))
    table.settle()
    for hidden in table.hidden_ids:
        assert learn(hidden) == learn("1" * 32)
    table.hidden_ids.clear()  # A refusal repeats the id that it was asked about.
    table.check()


def test_clones_prefabs_scene_loads_and_moves_between_worlds(table):
    def scene(label):
        world = table.engine.create_world()
        root = world.create_entity(label)
        protect(root)
        table.fill(root, "Hand", f"{label} hand")
        child = world.create_entity(table.mark(f"{label} child"), root)
        protect(child, read=["owner"])
        table.fill(child, "Bag", f"{label} bag")
        return root

    table.vault.clone()
    table.seat.clone().name = "Copy"
    table.admin.instantiate(scene("prefab").to_json())
    table.admin.load_json(scene("load").to_json())
    scene("move").move_to(table.admin)
    table.settle()
    copy = table.bob.find_entity("Room").clone()
    table.settle()
    assert table.admin.find_entity_by_id(copy.id).children == []
    table.vault.move_to(table.engine.create_world())
    table.check()
    assert {"Copy", "prefab", "load", "move"} < set(names(table.bob))


def test_rights_that_come_and_go(table):
    """What is written while Bob has no right stays unknown to him, also once he has it again."""
    chest = table.admin.create_entity("Chest")
    bag = chest.add_component("Bag", text="public")
    table.settle()
    with table.admin.transaction():
        bag.text = table.mark("as it is hidden")
        chest.parent = table.vault
    table.settle()
    assert "Chest" not in names(table.bob)
    bag.text = table.mark("while it is hidden")
    table.settle()
    with table.admin.transaction():
        chest.parent = None
        bag.text = "public again"
    table.check()
    assert table.bob.find_entity("Chest").get_component("Bag").text == "public again"


def test_claims_and_messages(table):
    box = table.ada.find_entity_by_id(table.box.id)
    box.claim("Bag")
    table.ada.find_entity("Seat").claim("Hand")
    table.box.post_message(table.mark("message"), table.mark("parameters"), to="all")
    table.seat.post_message("public", to="all")
    table.settle()
    assert [event.name for event in kinds_heard(table.bob, "message")] == ["public"]
    assert table.bob.find_entity("Seat").get_holder("Hand") is None
    with pytest.raises(PermissionDeniedError):
        box.transfer("Bag", table.bob.connection.peer)
    with pytest.raises(PermissionDeniedError):
        table.box.assign("Bag", table.bob.connection.peer)
    box.release("Bag")
    table.check()


def test_errors_of_a_players_scripts(table):
    table.box.add_component("Script", scriptSource=f"throw new Error('{table.mark('source')}');")
    table.settle()
    runner = table.join(table.inside.url, token=ADA, run_scripts=True)  # Bob offered first.
    errors = []

    def has_failed():
        for world in (runner, table.bob):
            world.tick(0.01)
        errors.extend(kinds_heard(table.ada, "script_error"))
        return errors

    eventually(has_failed, table.ada)
    assert MARK in errors[0].text
    table.check()


def test_trusted_scripts_and_their_errors(sit_down):
    table = sit_down(run_scripts=True)
    table.admin.record_events(["script_error"])
    source = """
        var hand = ThisEntity.getHandComponents()[0];
        var nobody = TheEntitySystem.getEntityByName("Room").owner;
        hand.append("cards", hand.text + " dealt to " + ThisEntity.owner + ", not " + nobody);
        setTimeout(function () { throw new Error(hand.text); }, 0);
    """
    table.marks.append(f"{table.hand.text} dealt to ada, not null")
    table.seat.add_component("Script", scriptSource=source)
    errors = []
    eventually(lambda: errors.extend(table.admin.read_events()) or errors, table.admin)
    assert table.hand.text in errors[0].text
    table.check()


CALLED = """
var hand = ThisEntity.getHandComponents()[0];
ThisEntity.onCall("deal", function (card, caller) {
  hand.append("cards", hand.text + card);
  return caller.user === ThisEntity.owner ? hand.text + " as a result" : "public";
});
ThisEntity.onCall("blunder", function () {
  var vault = TheEntitySystem.getEntityByName("Room").getChildren()[0];
  vault.parentId = vault.getChildren()[0].id;
});
"""


def test_calls(sit_down):
    table = sit_down(run_scripts=True)
    chest = table.admin.create_entity("Chest")
    chest.add_component("Hand", text=table.mark("in the chest"))
    for entity in (table.seat, chest):
        entity.add_component("Script", scriptSource=CALLED)
    table.settle()
    hers, his = (world.find_entity("Seat") for world in (table.ada, table.bob))
    table.marks += [hers.call("deal", table.mark("parameter")), f"{table.hand.text} from Bob"]
    assert his.call("deal", " from Bob") == "public"
    with pytest.raises(syntity.Error, match=MARK):
        table.seat.call("blunder")
    with pytest.raises(syntity.Error, match="blunder"):
        his.call("blunder")

    stale = table.bob.find_entity("Chest")
    chest.parent = table.vault
    table.admin.flush()
    with pytest.raises(syntity.NotFoundError):
        stale.call("deal", "")
    table.check()
    assert not chest.get_component("Hand").cards


def test_refusals_and_failed_conditions(table):
    """Bob edits what he could read a moment ago."""
    chest = table.admin.create_entity("Chest")
    bag = chest.add_component("Bag", cards=["public"])
    seat = table.admin.create_entity("Bob's seat")
    access, hand = protect(seat, "bob"), seat.add_component("Hand", cards=["public"])
    table.settle()
    stale = [
        table.bob.find_entity("Chest").get_component("Bag"),
        table.bob.find_entity("Bob's seat").get_component("Hand"),
    ]
    with table.admin.transaction():
        chest.parent, chest.name, access.owner = table.vault, table.mark("chest"), "ada"
        for each in (bag, hand):
            each.set_properties(text=table.mark("new text"), cards=[table.mark("new card")])
    table.admin.flush()

    for each in stale:
        with table.bob.transaction():
            each.require("text")
            note_of(table.bob, "Seat").count += 1
        with table.bob.transaction():
            each.increment("worth", 1)
        with table.bob.transaction():
            each.remove_at("cards", 0)
    table.bob.find_entity("Room").destroy()
    with pytest.raises(syntity.Error):
        table.bob.flush()
    assert len(kinds_heard(table.bob, "refused")) == 7
    table.check()
    assert (note_of(table.admin, "Seat").count, bag.worth, hand.worth) == (0, 0, 0)


def test_export_import_and_restore(table):
    engine, url = table.engine, table.server.url()
    with pytest.raises(PermissionDeniedError, match="--visible"):
        engine.export_space(table.outside.url, token=BOB)
    assert "--visible" in cli("export", url, "--token", BOB, status=1).stderr
    visible = cli("export", url, "--token", BOB, "--visible").stdout
    assert visible == engine.export_space(url, token=BOB, visible=True)
    assert engine.import_space(table.outside.url, visible, token=BOB).changed == 0

    backup = engine.export_space(url, token=ADMIN)
    assert all(mark in backup for mark in table.marks)
    for replace in (False, True):
        scene = backup.replace(f"{MARK}<bag text>", table.mark(f"imported {replace}"))
        engine.import_space(url, scene, token=ADMIN, replace=replace)
        table.settle()
    engine.import_space(url, visible, token=ADMIN, replace=True)
    table.settle()
    engine.import_space(url, backup, token=ADMIN, replace=True)
    table.check()


def test_publication(table):
    bag = table.seat.add_component("Bag", text="public")
    table.settle()
    table.admin.publish_schemas(
        json.dumps([schema(904, "Bag", read="owner"), schema(905, "Diary", read="owner")])
    )
    bag.text = table.mark("after the rule")
    table.fill(table.seat, "Diary", "diary")
    table.check()
    assert table.bob.find_entity("Seat").get_component("Bag") is None


def test_reconnection_and_restart(table):
    table.outside.cut()
    table.hand.text = table.mark("while cut off")
    table.box.name = table.mark("renamed while cut off")
    table.check()
    avatar = table.ada.create_entity("Avatar", lifetime="session")
    avatar.add_component("Hand", text=table.mark("made again"))
    table.settle()
    table.server.restart()
    table.bag.text = table.mark("after the restart")
    table.settle()
    table.join(table.inside.url, token=ADA)
    table.check()
    assert "Avatar" in names(table.bob)


@pytest.mark.parametrize("before", [token("bob", "write", "red"), token("bob", "admin")])
def test_token_renewal(table, before):
    plan = table.seat.add_component("Plan", text="public")
    table.settle()
    with Recorder(table.server) as relay:
        bob = table.join(relay.url, token=before)
        assert bob.find_entity("Seat").get_component("Plan").text == "public"
        bob.set_token(BOB)
        bob.wait_until(lambda: bob.find_entity("Seat").get_component("Plan") is None)
        plan.text = table.mark("after the renewal")
        table.check()
        bob.sync()
        assert plan.text.encode() not in relay.heard()
        bob.close()


def test_an_export_keeps_the_rules_of_a_session_entitys_child(table):
    with table.ada.transaction():
        avatar = table.ada.create_entity("Avatar", lifetime="session")
        protect(avatar, "", read=["owner"])
        diary = table.ada.create_entity(table.mark("diary"), avatar)
    table.settle()
    backup = table.engine.export_space(table.server.url(), token=ADMIN)
    assert "Avatar" not in backup
    table.engine.import_space(table.server.url("copy"), backup, token=sign(role="admin", space="*"))
    ada, bob = (
        table.join(table.server.url("copy"), token=sign(sub=user, space="*"))
        for user in ("ada", "bob")
    )
    assert (ada.find_entity_by_id(diary.id).owner, bob.find_entity_by_id(diary.id)) == ("ada", None)
    table.ada.close()
    table.ada = table.join(table.inside.url, token=ADA)
    table.check()


# A rule that the space lacks.


@pytest.mark.parametrize("space_has_the_type", [False, True])
def test_a_client_sends_nothing_whose_rule_the_space_lacks(serve, join, space_has_the_type):
    server = serve(schemas=json.dumps([NOTE, schema(901, "Hand")][: 1 + space_has_the_type]))
    admin = join(server.url(), syntity.Engine(json.dumps([NOTE])))
    engine = syntity.Engine(SCHEMAS)
    with Recorder(server) as relay, engine.create_world() as world:
        held = world.create_entity("Held", lifetime="local")
        held.add_component("Hand", text=f"{MARK} held")
        world.connect(relay.url, user="ada", wait=False)

        # Until the space has loaded, the world cannot know what it lacks.
        with pytest.raises(syntity.StateError, match="until the space has loaded"):
            world.create_entity("Early", lifetime="session").add_component("Hand", text=MARK)
        world.flush()

        avatar = world.create_entity("Avatar", lifetime="session")
        avatar.add_component("Note", text="public")
        source = engine.create_world().create_entity("Source", lifetime="session")
        source.add_component("Hand", text=MARK)
        for attempt in (
            lambda: avatar.add_component("Hand", text=MARK),
            lambda: world.instantiate(source.to_json()),
            lambda: world.load_json(source.to_json()),
            lambda: source.move_to(world),
        ):
            with pytest.raises(PermissionDeniedError, match="publish"):
                attempt()
        held.clone()
        world.flush()
        server.restart()
        world.flush()
        world.sync()
        admin.sync()
        assert "Avatar" in names(admin)
        assert b"public" in relay.said()
        assert MARK.encode() not in relay.said()
        world.disconnect()


@pytest.mark.parametrize("role", ["visit", "admin"])
def test_a_client_sends_nothing_to_a_space_that_has_lost_the_rule(serve, join, role):
    first, second = serve(schemas=SCHEMAS), serve()
    with Recorder(first) as relay:
        world = join(relay.url, user="ada", role=role)
        world.create_entity("Avatar", lifetime="session").add_component("Hand", text=MARK)
        world.flush()
        assert relay.said().count(MARK.encode()) == 1
        relay.server = second
        relay.cut()
        world.wait_until(lambda: world.connection.state == "closed", 5)
        assert "publish the schema" in str(world.connection.error)
        assert relay.said().count(MARK.encode()) == 1


def test_an_import_sends_nothing_whose_rule_the_space_lacks(serve, join, engine):
    server = serve(schemas=json.dumps([schema(901, "Hand")]))
    join(server.url(), syntity.Engine())
    source = engine.create_world().create_entity("Source")
    protect(source)
    source.add_component("Hand", text=MARK)
    with Recorder(server) as relay:
        for role in ("write", "admin"):
            with pytest.raises(PermissionDeniedError, match="publish"):
                engine.import_space(relay.url, source.to_json(), user="ada", role=role)
        assert b"ada" in relay.said()
        assert MARK.encode() not in relay.said()


@pytest.mark.parametrize(
    ("flags", "types", "route"),
    [(["--strict"], [], "import"), ([], [77], "import"), ([], [77], "edit")],
)
def test_an_admins_data_is_refused_where_its_rule_cannot_be_published(
    serve, join, engine, flags, types, route
):
    server = serve(*flags, schemas=json.dumps([schema(each, "Hand") for each in types]))
    admin = join(server.url())
    source = engine.create_world().create_entity("Source")
    source.add_component("Hand", text=MARK)
    if route == "edit":
        admin.load_json(source.to_json())
        with pytest.raises(PermissionDeniedError, match="typeId 901 has an access rule"):
            admin.flush()
    for dry_run in (True, False) if route == "import" else ():
        with pytest.raises(PermissionDeniedError, match="typeId 901 has an access rule"):
            engine.import_space(server.url(), source.to_json(), dry_run=dry_run)
    assert MARK not in engine.export_space(server.url())


# Writing.


def renamed(entity):
    return entity.to_json().replace('"Crate"', '"Mine"')


def in_transaction(crate):
    with crate.world.transaction():
        crate.world.create_entity("Allowed")
        crate.get_component("Bag").text = "mine"


def move_in(crate):
    crate.world.engine.create_world().create_entity("Mine").move_to(crate.world, crate)


EDITS = {
    "write": lambda crate: crate.get_component("Bag").set_property("text", "mine"),
    "map": lambda crate: crate.get_component("Bag").set_property("notes", {"a": "b"}),
    "append": lambda crate: crate.get_component("Bag").append("cards", "ace"),
    "remove_at": lambda crate: crate.get_component("Bag").remove_at("cards", 0),
    "increment": lambda crate: crate.get_component("Bag").increment("worth", 1),
    "transaction": in_transaction,
    "add": lambda crate: crate.add_component("Note"),
    "ensure": lambda crate: crate.ensure_component("Note", text="mine"),
    "remove": lambda crate: crate.get_component("Bag").remove(),
    "rename": lambda crate: setattr(crate, "name", "Mine"),
    "take out": lambda crate: setattr(crate, "parent", None),
    "put in": lambda crate: setattr(crate.world.find_entity("Ball"), "parent", crate),
    "child": lambda crate: crate.world.create_entity("Mine", crate),
    "session child": lambda crate: crate.world.create_entity("Mine", crate, lifetime="session"),
    "destroy": lambda crate: crate.destroy(),
    "clone": lambda crate: crate.clone(),
    "prefab": lambda crate: crate.world.instantiate(crate.to_json(), crate),
    "scene load": lambda crate: crate.world.load_json(renamed(crate.parent)),
    "move out": lambda crate: crate.move_to(crate.world.engine.create_world()),
    "move in": move_in,
    "claim": lambda crate: crate.claim("Bag"),
}


def test_forbidden_edits_are_refused_by_the_server_and_then_at_once(table):
    shed = table.admin.create_entity("Shed")
    access = protect(shed)
    table.admin.create_entity("Crate", shed).add_component("Bag", cards=["two"])
    table.admin.create_entity("Ball")
    accepted = []
    for name, edit in EDITS.items():
        access.set_properties(owner="bob", write=["owner"])
        table.settle()
        access.owner = "ada"
        table.admin.flush()
        before = table.admin.to_json()

        # Bob has not heard of the new owner, so his own checks pass the first time.
        for reaches_server in (True, False):
            crate = table.bob.find_entity("Crate")
            assert crate.can("write", "Bag") == reaches_server
            with contextlib.suppress(PermissionDeniedError):
                edit(crate)
                table.bob.flush()
                accepted.append(name)
            table.settle()
        assert table.admin.to_json() == before, name
    assert accepted == []
    table.check()


def test_forbidden_imports_publications_and_types(table):
    engine, url = table.engine, table.outside.url
    table.room.add_component("Score", text="0:1")
    table.settle()
    before = engine.export_space(table.server.url(), token=ADMIN)
    visible = engine.export_space(url, token=BOB, visible=True)
    seat, room = table.bob.find_entity("Seat"), table.bob.find_entity("Room")
    for attempt in (
        lambda: engine.import_space(url, visible.replace("0:1", "9:0"), token=BOB),
        lambda: engine.import_space(url, visible.replace('"ada"', '"bob"'), token=BOB),
        lambda: engine.import_space(url, visible, token=BOB, replace=True),
        lambda: table.bob.publish_schemas(json.dumps([schema(901, "Hand")]), loosen=True),
        lambda: table.bob.purge("Hand"),
        lambda: room.get_component("Score").increment("worth", 1),
        lambda: room.clone(),
        lambda: seat.add_component("Hand"),
        lambda: seat.get_component("Access").remove(),
        lambda: table.eve.find_entity("Seat").add_component("Note"),
    ):
        with pytest.raises(PermissionDeniedError):
            attempt()
    table.check()
    assert engine.export_space(table.server.url(), token=ADMIN) == before


def test_a_peer_asks_what_it_may_do(table):
    hers, his = (world.find_entity("Seat") for world in (table.ada, table.bob))
    assert (his.owner, table.room.owner) == ("ada", None)
    assert (hers.can("read", "Hand"), his.can(syntity.Deed.READ, "Hand")) == (True, False)
    assert 'gives "write" to server' in hers.why_not("write", "Score")
    assert [his.why_not(deed) for deed in ("rename", "move", "destroy", "add_child")] == [None] * 4
    assert not table.eve.find_entity("Seat").can("rename")
    for mistake in (("write",), ("rename", "Hand"), ("eat",)):
        with pytest.raises(syntity.ArgumentError):
            his.can(*mistake)
