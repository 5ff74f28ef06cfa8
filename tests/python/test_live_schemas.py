"""A world follows its space's schema, and publishes to it."""

import gc
import json
import runpy
import subprocess
import weakref

import numpy
import pytest
from support import refused

import syntity
from syntity import typed


def number(key, name, default=0.5, **more):
    return {"key": key, "name": name, "type": "float", "defaultValue": default, **more}


def dial(*properties, name="Dial", **more):
    return {"typeId": 900, "name": name, "properties": list(properties), **more}


FIRST = dial(number(0, "gain"))


class Dial(typed.TypedComponent):
    """As `syntity gen` writes it for FIRST."""

    TYPE_ID = 900
    gain = typed.Float(0)


@pytest.fixture
def admin(url, join):
    world = join(url, syntity.Engine())
    world.publish_schemas(FIRST)
    world.create_entity("Amp").add_component("Dial")
    world.flush()
    return world


@pytest.fixture
def peer(admin, url, join):
    world = join(url, syntity.Engine(), events=True)
    world.read_events()
    return world


@pytest.fixture
def held(peer):
    return peer.find_entity("Amp").get_component("Dial")


@pytest.fixture
def publish(admin, peer):
    def publish(document):
        admin.publish_schemas(document)
        peer.sync()

    return publish


def test_an_empty_engine_reads_every_component_by_name(peer, held):
    assert held.get_properties() == {"gain": 0.5}
    assert held.type == peer.get_type("Dial") == peer.find_type(900)
    assert held.type in peer.types
    assert peer.engine.find_type("Dial") is None
    assert "Pose" in [each.name for each in peer.interfaces]
    with refused("not_found", '"Dial"'):
        peer.get_type("Dail")
    with peer.reflect().create_world() as other:
        assert other.create_entity().add_component("Dial").gain == 0.5


def test_a_held_component_gains_a_property(admin, peer, held, publish):
    assert not hasattr(held, "tone")
    publish(dial(number(0, "gain"), number(1, "tone", 0.25, range={"min": 0, "max": 1})))
    held.tone += 0.5
    with refused("range"):
        held.tone = 2
    assert repr(held) == "<Dial gain=0.5 tone=0.75>"
    schema, change = peer.read_events()
    assert (schema.kind, change.property.name, change.component) == ("schema_changed", "tone", held)
    peer.flush()
    admin.sync()
    assert admin.find_entity("Amp").get_property_at("Dial.tone") == 0.75


def test_both_names_work_after_a_rename(peer, held, publish):
    generated = peer.find_entity("Amp").get_component(Dial)
    rows = peer.query("Dial")
    seen = []

    def look(step):
        seen.extend((row.Dial.gain, row.Knob.drive) for row in step.rows)

    peer.add_system(look, syntity.Query(read="Dial"))
    publish(dial(number(0, "drive"), name="Knob", formerNames=["Dial"]))
    held.drive = 0.25
    assert (held.gain, held["gain"], generated.gain, generated.drive) == (0.25,) * 4
    assert (held.type.name, held.type.former_names) == ("Knob", ("Dial",))
    assert held.type.properties[0].former_names == ("gain",)
    assert held.get_properties() == {"drive": 0.25}
    rows.write("Dial.gain", numpy.array([0.75]))
    assert rows.read_array("Knob.drive").tolist() == rows.read_array("Dial.gain").tolist() == [0.75]
    peer.tick(0)
    assert seen == [(0.75, 0.75)]


def test_renaming_a_type_with_all_its_properties_asks_for_former_names(admin):
    with refused("conflict", "formerNames"):
        admin.publish_schemas(dial(number(0, "drive"), name="Knob"))
    admin.publish_schemas(dial(number(0, "drive", formerNames=["gain"]), name="Knob"))
    assert admin.find_entity("Amp").get_property_at("Dial.gain") == 0.5


def test_a_default_that_the_space_refuses_is_warned_of_once(admin, url, join, caplog):
    admin.publish_schemas(dial(number(0, "gain", range={"min": 0, "max": 1})))
    edited = join(url, syntity.Engine(dial(number(0, "gain", 50))))
    edited.publish_schemas(dial(number(1, "tone")))
    assert edited.create_entity().add_component("Dial").gain == 0.5
    [warning] = caplog.messages
    assert 'the default 50 of "gain" in "Dial", so new components get 0.5' in warning


def test_a_name_that_moves_to_another_key_is_followed(held, publish):
    publish(dial(number(0, "drive")))
    publish(dial(number(0, "drive"), number(1, "gain", 0.125)))
    held.gain *= 2
    assert (held[0], held[1]) == (0.5, 0.25)


def test_an_older_engine_keeps_its_generated_code(admin, url, join, tmp_path):
    (tmp_path / "dial.json").write_text(json.dumps(FIRST))
    words = ["syntity", "gen", "--lang", "python", "--out", ".", "dial.json"]
    subprocess.run(words, cwd=tmp_path, check=True)
    code = runpy.run_path(str(tmp_path / "components.py"))
    old = join(url, syntity.Engine(code["SCHEMAS"]))
    generated = old.find_entity("Amp").get_component(code["Dial"])
    admin.publish_schemas(
        dial(number(0, "drive"), number(1, "tone"), name="Knob", formerNames=["Dial"])
    )
    old.sync()
    generated.gain = generated.tone = 1
    old.flush()
    admin.sync()
    assert admin.find_entity("Amp").get_component("Knob").get_properties() == {
        "drive": 1,
        "tone": 1,
    }
    assert not hasattr(old.engine.create_world().create_entity().add_component(Dial), "tone")


def test_what_is_retired_leaves_no_event_without_its_subject(peer, held, publish):
    held.gain = 1
    peer.flush()
    publish(dial({"key": 0, "reserved": True}))
    assert not hasattr(held, "gain")
    assert [event.kind for event in peer.read_events()] == ["schema_changed"]
    publish({"typeId": 900, "reserved": True})
    removal = peer.read_events()[-1]
    assert (removal.cause, removal.component, removal.type.name) == ("schema", held, "Dial")
    assert peer.find_type("Dial") is None


def test_a_failed_publication_says_why_and_changes_nothing(admin, world):
    with refused("schema", r"documents\[1\]:1:\d+", syntity.SchemaError) as caught:
        admin.publish_schemas([dial(number(0, "drive")), '{"typeId": 901}'])
    assert caught.value.diagnostics[0].file == "documents[1]"
    with refused("conflict", "gain"):
        admin.publish_schemas(dial(number(0, "gain", "loud", type="string")))
    assert [each.name for each in admin.get_type("Dial").properties] == ["gain"]
    with refused("state", "offline"):
        world.publish_schemas(FIRST)


def test_loosening_is_asked_for_and_warnings_are_given(admin):
    local = {"typeId": 901, "name": "Note", "replicate": False, "properties": []}
    ticket = admin.publish_schemas(local, wait=False)
    ticket.wait()
    with refused("conflict", "loosen"):
        admin.publish_schemas({**local, "replicate": True})
    with pytest.warns(syntity.SchemaWarning, match="descripton"):
        admin.publish_schemas({**local, "replicate": True, "descripton": ""}, loosen=True)
    assert admin.get_type("Note").replicate


def test_its_classes_do_not_keep_a_world(admin, url):
    world = syntity.Engine().connect(url)
    assert [row.Dial.gain for row in world.query(Dial)] == [0.5]
    reference = weakref.ref(world)
    gc.disable()
    try:
        del world
        assert reference() is None
    finally:
        gc.enable()
