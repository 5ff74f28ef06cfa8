import copy
import json
import os
import pickle
from pathlib import Path

import pytest
from support import EFFECTS, refused

import syntity

BAD_TYPE = """[{"typeId": 900, "name": "Bad", "properties": [
  {"key": 0, "name": "size", "type": "flaot", "defaultValue": 0}]}]"""


def test_every_form_of_a_document_gives_the_same_engine():
    text = EFFECTS.read_text()
    parsed = json.loads(text)
    forms = (EFFECTS, text, text.encode("utf-16"), parsed, [parsed], parsed[0], iter([text]))
    assert {syntity.Engine(form).to_json() for form in forms} == {syntity.Engine(text).to_json()}
    assert syntity.Engine(text).to_json() != syntity.Engine().to_json()


def test_a_file_becomes_text_by_its_byte_order_mark(tmp_path):
    file = tmp_path / "a.js"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        file.write_bytes("é🎸\r\n".encode(encoding))
        assert syntity.decode_text(file) == syntity.decode_text(file.read_bytes()) == "é🎸\r\n"
    file.write_bytes("café".encode("cp1252"))
    with refused("value", "a.js:1:4: error: the text is not valid UTF-8", syntity.ValidationError):
        syntity.decode_text(file)
    with refused("argument", "a Path or bytes", syntity.ArgumentError):
        syntity.decode_text("a.js")


def test_a_schema_error_has_every_diagnostic(tmp_path):
    with refused("schema", "flaot", syntity.SchemaError) as caught:
        syntity.Engine(schemas=[BAD_TYPE, tmp_path / "absent.json"])
    first, second = caught.value.diagnostics
    assert (first.severity, first.file, first.line) == ("error", "schemas[0]", 2)
    assert first.path == "[0].properties[0].type"
    assert second.file.endswith("absent.json")
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics == (first, second)


def test_skip_invalid_warns_and_keeps_the_rest():
    with pytest.warns(syntity.SchemaWarning, match="flaot"):
        engine = syntity.Engine(schemas=[BAD_TYPE, EFFECTS], skip_invalid=True)
    assert [kind.type_id for kind in engine.types] == [1, 13, 808, 60100, 60101]
    assert [each.severity for each in engine.diagnostics] == ["error"]


@pytest.mark.parametrize(
    ("given", "hint"), [("effects.json", r"Path\("), ("ws://127.0.0.1:1", r"syntity\.Url\(")]
)
def test_a_name_given_as_a_str_is_explained(given, hint):
    with refused("schema", hint):
        syntity.Engine(schemas=[given])


def test_a_file_name_need_not_be_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.json")
    with refused("schema", "caf"):
        syntity.Engine(schemas=[path])
    path.write_bytes(EFFECTS.read_bytes())
    assert syntity.Engine(schemas=[path]).find_type(808)


def test_a_path_is_not_cut_at_a_nul():
    with pytest.raises(syntity.Error):
        syntity.Engine(schemas=[Path(f"{EFFECTS}\0more")])


def test_reflection_gives_each_types_lanes(engine):
    properties = engine.get_type("org.example.tests/Everything").properties
    assert {p.type: (p.element_type, p.lane_count, p.packed_size) for p in properties} == {
        "bool": ("bool", 1, 1),
        "int": ("int", 1, 8),
        "float": ("float", 1, 4),
        "string": ("string", 1, 0),
        "vec2": ("float", 2, 8),
        "vec3": ("float", 3, 12),
        "vec4": ("float", 4, 16),
        "stringToStringMap": ("stringToStringMap", 1, 0),
    }


def test_reflection(engine):
    bounded = engine.get_type("Bounded")
    gain, steps, mode, _, _, code, secret, _ = bounded.properties
    assert (gain.key, gain.name, gain.type, gain.default_value) == (0, "gain", "float", 0)
    assert (steps.minimum, steps.maximum) == (-3, 9007199254740993)
    assert [(each.name, each.value) for each in mode.options] == [("Vintage", 0), ("Modern", 5)]
    assert (code.max_bytes, gain.max_bytes, secret.scriptable) == (4, None, False)
    (emitter,) = engine.get_type("Light").interfaces
    assert emitter is engine.get_type("Emitter")
    assert emitter.interfaces == ()
    assert [each.name for each in engine.interfaces] == ["Emitter", "Pose"]
    assert engine.get_type("Transform").built_in
    assert engine.get_type("Transform").properties[1].format == "quaternion"
    everything = engine.get_type("org.example.tests/Everything")
    assert everything.properties[-1].default_value == {"a": "b"}
    assert {everything: 1}[engine.get_type(100)] == 1


def test_reflection_keeps_descriptions_and_extras():
    schema = {"typeId": 900, "name": "Note", "description": "Ünï", "x-ui": [1], "properties": []}
    engine = syntity.Engine(schema)
    assert engine.get_type("Note").extras == {"x-ui": [1]}
    assert engine.create_world().create_entity().add_component("Note").__doc__ == "Ünï"


def test_an_unknown_type(engine):
    assert engine.find_type("Lihgt") is None
    assert engine.find_type(12345) is None
    with refused("not_found", "Light", LookupError):
        engine.get_type("Lihgt")


def test_an_engine_is_pickled_as_its_schemas(engine):
    assert pickle.loads(pickle.dumps(engine)).types == engine.types
    assert copy.deepcopy(engine).to_json() == engine.to_json()


def test_a_type_is_pickled_and_hashed_with_its_interfaces(engine):
    light = engine.get_type("Light")
    copied = pickle.loads(pickle.dumps(light))
    assert {light: 1}[copied] == 1
    assert copied.interfaces == (engine.get_type("Emitter"),)


def test_engines_share_nothing():
    def schema(type_id):
        flag = {"key": type_id, "name": "on", "type": "bool", "defaultValue": type_id % 2 == 0}
        return {"typeId": type_id, "name": "Switch", "properties": [flag]}

    switches = [
        syntity.Engine(schema(type_id)).create_world().create_entity().add_component("Switch")
        for type_id in range(100, 200)
    ]
    assert [switch.on for switch in switches] == [True, False] * 50
