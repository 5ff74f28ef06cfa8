import dataclasses
import json
import logging

import pytest
from support import refused

import syntity


def test_handles_compare_and_hash_by_what_they_name(world, engine):
    amp = world.create_entity("Amp")
    assert {amp: 1}[world.find_entity_by_id(amp.id)] == 1
    assert amp != world.create_entity("Amp")
    assert amp != engine.create_world().create_entity("Amp")
    assert amp != "Amp"


def test_lists_of_any_length(world):
    root = world.create_entity("Root")
    children = {world.create_entity(parent=root) for _ in range(100)}
    assert set(root.children) == children
    assert set(world.entities) == children | {root}
    assert world.roots == [root]


def test_lifetimes(world):
    assert world.create_entity().lifetime is syntity.Lifetime.PERSISTENT
    assert world.create_entity(lifetime="local").lifetime == "local"
    with refused("argument", "'persistent', 'session', 'local'"):
        world.create_entity(lifetime="forever")


def test_an_entity_takes_no_new_attributes(world):
    entity = world.create_entity()
    with pytest.raises(AttributeError, match="did you mean 'name'"):
        entity.nmae = "Amp"
    with pytest.raises(AttributeError, match="read-only"):
        entity.id = "0" * 32


def test_an_exception_undoes_a_transaction(world, fx):
    with pytest.raises(ZeroDivisionError), world.transaction():
        made = world.create_entity("Made")
        fx.entity.destroy()
        _ = 1 / 0
    assert (made.is_alive, fx.is_alive) == (False, True)


def test_a_caught_refusal_still_fails_its_transaction(world, fx):
    with refused("type", "None"), world.transaction():
        fx.level = 1
        with pytest.raises(syntity.ValidationError):
            fx.gain = None
    assert fx.level == 0.5


@pytest.fixture
def lamp(engine):
    workshop = engine.create_world()
    lamp = workshop.create_entity("Lamp")
    workshop.create_entity("Bulb", lamp).add_component("Light")
    return lamp.to_json()


def test_a_prefab_with_overrides(world, lamp):
    room = world.create_entity("Room")
    plain = world.instantiate(lamp)
    wide = world.instantiate(lamp, room, name="Wide", overrides={"Bulb/Light.range": 20})
    assert (
        plain.get_property_at("Bulb/Light.range"),
        wide.get_property_at("Bulb/Light.range"),
    ) == (5, 20)
    assert (plain.name, wide.name, wide.parent) == ("Lamp", "Wide", room)


@pytest.mark.parametrize(
    ("path", "status"), [("Bulb/Light.intensity", "range"), ("Blub/Light.range", "not_found")]
)
def test_a_refused_override_makes_nothing(world, lamp, path, status):
    with refused(status):
        world.instantiate(lamp, overrides={path: 99})
    assert world.entities == []


def test_every_form_of_a_scene(engine, lamp, tmp_path):
    path = tmp_path / "lamp.json"
    path.write_text(lamp, encoding="utf-16")
    for form in (lamp, lamp.encode(), json.loads(lamp), path):
        world = engine.create_world()
        world.load_json(form)
        assert world.to_json() == lamp
    with refused("scene", "absent"):
        world.load_json(tmp_path / "absent.json")
    with refused("scene", kind=syntity.SceneError):
        world.load_json(lamp[:-9])


def test_events_are_opt_in(world, fx):
    with refused("state", "events=True"):
        world.read_events()
    world.record_events("property_changed")
    fx.level = 1
    fx.remove()
    (event,) = world.read_events()
    assert event.kind is syntity.EventKind.PROPERTY_CHANGED
    assert (event.component, event.type, event.property.name) == (fx, fx.type, "level")
    assert (event.entity_id, event.origin, event.cause) == (event.entity.id, "local", "edit")
    assert "property_changed" in repr(event)
    assert world.read_events() == []


def test_too_many_unread_events_overflow(engine):
    world = engine.create_world(events=True, max_events=4)
    world.create_entities(10)
    assert "overflow" in [event.kind for event in world.read_events()]


def test_messages_and_actions_carry_json(world, fx):
    world.record_events(["message", "action"])
    world.post_message("hello", {"to": "🎸"})
    fx.entity.post_message("raw", "not JSON")
    fx.invoke_action("stomp")
    hello, raw, stomp = world.read_events()
    assert (hello.name, hello.json(), hello.entity) == ("hello", {"to": "🎸"}, None)
    assert (raw.text, raw.entity) == ("not JSON", fx.entity)
    assert (stomp.kind, stomp.json(), stomp.component) == ("action", None, fx)
    for unwritable in ({1, 2}, float("nan")):
        with refused("argument", "JSON"):
            world.post_message("hello", unwritable)


def test_scripts_log_through_logging(world, caplog):
    caplog.set_level(logging.INFO, "syntity")
    world.record_events("script_error")
    source = 'CSP.Log("100%s"); throw new Error("boom")'
    script = world.create_entity("Noisy").add_component("Script", scriptSource=source)
    world.tick(0)
    printed, failed = caplog.records
    assert (printed.levelname, failed.levelname) == ("INFO", "ERROR")
    assert "100%s" in printed.message
    assert "boom" in failed.message
    (event,) = world.read_events()
    assert event.component == script
    assert isinstance(event.error, syntity.ScriptError)


def test_script_limits(world):
    before = world.script_limits
    world.set_script_limits(call_ms=5)
    assert world.script_limits == dataclasses.replace(before, call_ms=5)
    for wrong in ({"call_ms": 0}, {"call_ms": None}, {"call_ms": -1}, {"calls": 5}):
        with refused("argument"):
            world.set_script_limits(**wrong)
    world.record_events("script_error")
    world.create_entity().add_component("Script", scriptSource="for (;;) {}")
    world.tick(0)
    assert [event.error.status for event in world.read_events()] == ["limit"]


def test_offline_requests_are_granted_at_once(world, fx):
    assert world.flush(wait=False).done
    fx.entity.claim("DistortionAudioEffect")
    assert fx.entity.get_holder("DistortionAudioEffect") is None
    assert fx.entity.has_authority("DistortionAudioEffect")
    assert (world.connection.state, world.peers) == ("offline", [])
    with refused("state", "not connected"):
        world.wait_until(lambda: False)
