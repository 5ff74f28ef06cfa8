"""Reading the types and keys that an engine has no schema for."""

import json

import pytest

import syntity
from syntity import UnknownComponent, UnknownValue


def test_values_are_copied_with_their_types(world):
    later = {"key": 9, "type": 300, "value": "00ff"}
    disputed = {"key": 0, "type": "int", "value": 2**63 - 1, "disputed": True}
    components = [
        {"typeId": 1, "properties": [disputed]},
        {"typeId": 13},
        {"typeId": 4000, "name": "odd", "properties": [later]},
        {"typeId": 4001},
    ]
    entities = [{"id": f"{1:032}", "name": "A", "components": components}]
    world.load_json({"format": "syntity-scene", "version": 1, "entities": entities})
    big = UnknownValue(0, "int", 2**63 - 1, str(2**63 - 1), disputed=True)
    assert world.find_entity("A").get_unknown_components() == [
        UnknownComponent(1, world.engine.get_type("Transform"), 0, "", (big,)),
        UnknownComponent(4000, None, 2, "odd", (UnknownValue(9, 300, None, '"00ff"', False),)),
        UnknownComponent(4001, None, 3, "", ()),
    ]


@pytest.mark.parametrize("unknown_events", [False, True])
def test_a_peer_with_no_schema_follows_every_value(join, url, unknown_events):
    kinds = ["component_added", "property_changed"]
    bare = join(url, syntity.Engine(), events=kinds, unknown_events=unknown_events)
    writer = join(url)
    # Otherwise its first use would give the space the type.
    writer.publish_schemas({"typeId": writer.get_type("Everything").type_id, "reserved": True})
    everything = writer.create_entity("Box").add_component("Everything")
    for count in (1, 2):
        everything.count = count
        writer.flush()
        bare.sync()
    [component] = bare.find_entity("Box").get_unknown_components()
    values = {each.key: each for each in component.values}
    for declared in everything.type.properties:
        found = values.pop(declared.key)
        assert (found.type, found.value) == (declared.type, everything[declared.key])
        json.loads(found.json)
    assert values == {}
    events = [(each.kind, each.type_id, each.key, each.component) for each in bare.read_events()]
    type_id = everything.type.type_id
    expected = [(kinds[0], type_id, None, None), (kinds[1], type_id, 1, None)]
    assert events == (expected if unknown_events else [])
