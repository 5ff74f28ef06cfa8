"""Doubles, bytes and lists: in Python, in scripts, and across a real server."""

import json
import subprocess

import numpy as np
import pytest
from support import ROOT, narrow, refused

import syntity
import syntity.testing
from syntity import _native

INVENTORY = ROOT / "tests/support/inventory.json"
VALUES = {
    "longitude": -0.127758312345,
    "icon": b"\0\x80\xff",
    "tags": ["", "🎸"],
    "slots": [3, 4, 5],
    "path": [(1.0, 2.0, 3.0), (4.0, 5.0, 6.0)],
    "flags": [True, False],
    "weights": [0.5],
    "times": [0.1, 1e300],
    "serials": [-(2**63), 2**53 + 1],
    "outline": [],
}


@pytest.fixture(scope="module")
def engine():
    return syntity.Engine(schemas=INVENTORY)


@pytest.fixture
def bag(world):
    return world.create_entity("Bag").add_component("Inventory")


def values_of(component):
    return {name: component[name] for name in VALUES}


def test_each_reads_back_as_it_was_written(bag):
    bag.set_properties(VALUES)
    assert repr(values_of(bag)) == repr(VALUES)
    bag.tags.append("only in the copy")
    assert bag.tags == VALUES["tags"]


def test_other_sequences_and_buffers_serve(bag):
    bag.set_properties(slots=range(6), path=np.ones((2, 3)), weights=(np.float32(1), 0.1))
    assert (bag.slots, bag.path) == ([0, 1, 2, 3, 4, 5], [(1, 1, 1)] * 2)
    assert bag.weights == [1, narrow(0.1)]
    bag.set_properties(icon=bytearray(b"a"), payload=memoryview(b"bc"))
    assert (bag.icon, bag.payload) == (b"a", b"bc")


@pytest.mark.parametrize(
    ("name", "value", "status", "words"),
    [
        ("slots", [1, 10], "range", "item 1: 10 is outside"),
        ("slots", [True], "type", "item 0: true is a bool"),
        ("slots", b"ab", "type", r"not an int\[\]"),
        ("tags", "abc", "type", r"not a string\[\]"),
        ("tags", ["a", None], "type", r"is not of type string\[\]"),
        ("tags", ["a"] * 4, "value", "maxItems of 3"),
        ("path", [(1, 2)], "type", "item 0: .* is a vec2, not a vec3"),
        ("path", (1, 2, 3), "type", "item 0"),
        ("icon", "text", "type", "is a string"),
        ("longitude", float("inf"), "value", "not finite"),
    ],
)
def test_a_refusal_says_why(bag, name, value, status, words):
    before = bag[name]
    with refused(status, words, syntity.ValidationError):
        bag[name] = value
    assert bag[name] == before


def test_reflection(bag):
    found = {each.name: each for each in bag.type.properties}
    tags, path = found["tags"], found["path"]
    assert (tags.type, tags.item_type, tags.max_items) == ("string[]", "string", 3)
    assert (path.default_value, path.lane_count, path.packed_size) == ([(1, 2, 3)], 3, 0)
    assert (found["icon"].default_value, found["icon"].item_type) == (b"\0\xff", None)


def test_overrides(world, bag):
    overrides = {f"Inventory.{name}": value for name, value in VALUES.items()}
    made = world.instantiate(bag.entity.to_json(), overrides=overrides)
    assert values_of(made.get_component("Inventory")) == VALUES


def test_doubles_in_bulk(world, bag):
    column = world.list_components([bag])
    column.write("longitude", np.array([0.123456789012]))
    assert column.read_array("longitude").tolist() == [0.123456789012]


def test_the_typed_functions_of_the_wrapper(bag):
    target = (bag._resource, bag._handle)
    for key, form, value in ((0, "double", 0.3), (1, "bytes", b"\0"), (2, "list", ["a"])):
        getattr(_native, f"syn_set_{form}")(*target, key, value)
        assert getattr(_native, f"syn_get_{form}")(*target, key) == value
    assert _native.syn_list_next((_native.SYN_VALUE_STRING_LIST, b"a\0b\0"), 2) == [4, "b"]


def test_a_script_reads_and_writes_them(world, bag):
    source = """
        var bag = ThisEntity.getInventoryComponents()[0];
        bag.longitude += 0.2;
        bag.payload = new Uint8Array([bag.icon[1], bag.icon.length]);
        bag.path = bag.path.concat([[4, 5, 6]]);
        bag.times = new Float64Array([0.1, 0.2]);
        bag.flags = [Array.isArray(bag.slots)];
        bag.tags = bag.tags.concat("🎸", "a" + bag.slots);
        var refusals = [];
        try { bag.slots = [1, null]; } catch (error) { refusals.push(error.message); }
        try { bag.icon = new Float32Array(1); } catch (error) { refusals.push(error.message); }
        bag.held = refusals;
    """
    bag.entity.add_component("Script", scriptSource=source)
    world.tick(0)
    assert (bag.longitude, bag.payload, bag.times) == (0.1 + 0.2, b"\xff\2", [0.1, 0.2])
    assert (bag.path, bag.flags) == ([(1, 2, 3), (4, 5, 6)], [True])
    assert bag.tags == ["new", "🎸", "a1,2"]
    assert bag.held == [
        "Inventory.slots: item 1: null is not of type int",
        "Inventory.icon: an array of length 1 is not of type bytes",
    ]


def test_they_cross_a_server_and_outlast_it(join):
    with syntity.testing.Server(schemas=INVENTORY) as server:
        ann = join(server.url(), reconnect=False)
        ann.create_entity("Bag").add_component("Inventory").set_properties(VALUES)
        ann.create_entity("Plain").add_component("Inventory")
        ann.flush()
        server.restart()
        bob = join(server.url())
        assert values_of(bob.find_entity("Bag").get_component("Inventory")) == VALUES
        assert bob.to_json() == ann.to_json()

        command = [syntity.testing.find_program(), "watch", server.url()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as watcher:
            events = map(json.loads, watcher.stdout)
            shown = next(
                each for each in events if each.get("entity") == "Bag" and "values" in each
            )
            watcher.terminate()
        assert (shown["values"]["icon"], shown["values"]["times"]) == ("AID/", [0.1, 1e300])


def test_they_are_kept_without_their_schema(world, bag):
    bag.set_properties(VALUES)
    scene = json.loads(world.to_json())
    with syntity.Engine().create_world() as bare:
        bare.load_json(scene)
        with world.engine.create_world() as again:
            again.load_json(bare.to_json())
            assert values_of(again.find_entity("Bag").get_component("Inventory")) == VALUES
