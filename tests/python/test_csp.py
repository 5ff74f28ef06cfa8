"""The components of the Connected Spaces Platform: real schemas that nobody here designed."""

import json

import pytest
from support import ROOT

import syntity
import syntity.testing

CSP = ROOT.parent / "shared/data/csp-components.json"

pytestmark = [
    pytest.mark.skipif(not CSP.exists(), reason="csp-components.json is not beside the checkout"),
    pytest.mark.filterwarnings("ignore::syntity.SchemaWarning"),
]


def other_value(property):
    """A valid value that is not the default, and differs from key to key where it can."""
    if property.options:
        return next(each.value for each in property.options if each.value != property.default_value)
    if property.minimum is not None:
        return property.minimum if property.minimum != property.default_value else property.maximum
    number = property.key + 1000.5
    return {
        "bool": not property.default_value,
        "int": 2**53 + 1 + property.key,
        "float": number,
        "string": f"// 🎸 {property.key}",
        "vec2": (number, 2),
        "vec3": (number, 2, 3),
        "vec4": (number, 2, 3, 4),
        "stringToStringMap": {"🎸": str(property.key)},
    }[property.type]


def values_in(world):
    components = world.find_entity("All").components
    return {
        (c.type.name, name): value for c in components for name, value in c.get_properties().items()
    }


def test_every_property_is_written_replicated_saved_and_read_back(join):
    engine = syntity.Engine(schemas=[CSP])
    types = [engine.get_type(each["typeId"]) for each in json.loads(CSP.read_text())]
    wanted = {
        (kind.name, each.name): other_value(each) for kind in types for each in kind.properties
    }
    assert (len(types), len(wanted)) == (25, 256)

    with syntity.testing.Server(schemas=[CSP]) as server:
        writer, reader = join(server.url(), engine), join(server.url(), engine)
        entity = writer.create_entity("All")
        components = {kind.name: entity.add_component(kind) for kind in types}
        writer.flush()
        reader.sync()
        defaults = values_in(reader)
        assert all(defaults[place] != value for place, value in wanted.items())

        for (type, name), value in wanted.items():
            setattr(components[type], name, value)
        writer.flush()
        reader.sync()
        assert values_in(writer) == values_in(reader) == wanted
        assert values_in(join(server.restart().url(), engine)) == wanted
