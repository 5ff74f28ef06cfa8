"""schemas/components.schema.json gives the parser's verdict, wherever it can express the rule."""

import copy
import json
import re
import warnings

import jsonschema
import pytest
from typed_support import AWKWARD, CSP, EFFECTS, ROOT, SPATIAL

import syntity

SCHEMA = json.loads((ROOT / "schemas/components.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
CASES = json.loads((ROOT / "tests/schema/schema-cases.json").read_text())

# Rules that compare one value with another, or with another document, or that count bytes.
BEYOND_JSON_SCHEMA = re.compile(
    r"pick another name|is taken|also named|is reserved|declared again|is above max"
    r"|change the default or the rule|raise maxBytes|is in use by|has other properties"
)

ABSENT = object()
VALUES = [
    *(ABSENT, None, True, False, -1, 0, 1, 2.0, 0.5, 60000, 60999, 61000, 64510, 64511),
    *(4194304, 4194305, 2**53 - 1, 2**53, 2**63 - 1, 2**63, -(2**63), -(2**63) - 1),
    *(3.4028235e38, -3.4028236e38, "", "a", "a\0", "n" * 1024, "n" * 1025, "Pose"),
    *("a/b", "/b", "a/", "a/b/", "a b/c", "a/b\n", "syntity/a", "color", "quaternion", "uri"),
    *("entity", "bool", "int", "float", "string", "vec2", "vec3", "vec4", "stringToStringMap"),
    *([], [1], [1, 2], [1, 2, 3], [1, 2, 3, 4], [1, "2"], ["Pose", "Pose"], [{}], {}),
    *("AA==", "AAA=", "A===", [True], [[1, 2]], [[1, 2, 3]], "int[]", "bytes[]"),
    *({"a": "b"}, {"a": 1}, {"a\0": ""}, {"min": 0, "max": 1}, [{"name": "A", "value": 0}]),
]
DEFAULTS = {"bool": True, "int": 0, "float": 0, "string": "", "stringToStringMap": {}}
DEFAULTS |= {f"vec{count}": [0] * count for count in (2, 3, 4)}
DEFAULTS |= {"double": 0}
LISTS = {f"{kind}[]": [] for kind in DEFAULTS if kind != "stringToStringMap"}
DEFAULTS |= {"bytes": ""} | LISTS
ENTRY_MEMBERS = "typeId name formerNames id description scriptable replicate reserved properties"
ENTRY_MEMBERS += " access"
PROPERTY_MEMBERS = "key name formerNames type description scriptable reserved"
TYPED_MEMBERS = "defaultValue range options maxBytes format"


def component(kind="int", **more):
    first = {"key": 0, "name": "depth", "type": kind, "defaultValue": DEFAULTS[kind], **more}
    return {"typeId": 7, "name": "Pool", "properties": [first]}


def starting_points():
    """Gives valid entries, each with the path of an object in it and members to vary there."""
    first = ("properties", 0)
    interface = {"interface": "Wet", "properties": [{"name": "depth", "type": "int"}]}
    yield component(), (), ENTRY_MEMBERS + " interface other"
    yield component() | {"typeId": 60000, "id": "syntity.pack/Pool"}, (), "id"
    pose = {"position": "vec3", "rotation": "vec4", "scale": "vec3"}
    posed = [
        {"key": key, "name": name, "type": kind, "defaultValue": DEFAULTS[kind]}
        for key, (name, kind) in enumerate(pose.items())
    ]
    yield component() | {"properties": posed}, (), "implements"
    yield (
        {"typeId": 7, "reserved": True},
        (),
        "typeId name id implements reserved properties access",
    )
    yield component() | {"access": {}}, ("access",), "read x-read"
    yield interface, (), "interface description properties typeId reserved"
    yield interface, first, "name type description key"
    yield component(), first, PROPERTY_MEMBERS
    yield component(reserved=True), first, "key name reserved defaultValue"
    for kind in DEFAULTS:
        yield component(kind), first, TYPED_MEMBERS
    for kind in ("string", "string[]"):
        yield component(kind), first, "maxItems max_items"
    for kind in ("int", "float", "double", "int[]"):
        yield component(kind, range={"min": 0, "max": 0}), (*first, "range"), "min max"
        yield component(kind, range={"min": 0, "max": 0}), first, "options"
    for kind in ("int", "float", "string"):
        options = [{"name": name, "value": DEFAULTS[kind]} for name in "AB"]
        yield component(kind, options=options), (*first, "options", 1), "name value description"


def variations():
    for entry, path, members in starting_points():
        for member in members.split():
            for value in VALUES:
                changed = target = copy.deepcopy(entry)
                for step in path:
                    target = target[step]
                target.pop(member, None)
                if value is not ABSENT:
                    target[member] = value
                yield changed
    for value in VALUES[1:]:
        yield from (value, [value], component() | {"properties": [value]})
    audiences = ["all", "owner", "server", "group:a", "group:\n", "group:", "Owner"]
    for rule in [*audiences, *([each] for each in audiences), ["all"] * 256, ["all"] * 257]:
        yield component() | {"access": {"write": rule}}
    for kind, default in DEFAULTS.items():
        yield component(
            kind, format="audience", defaultValue="all" if kind == "string" else default
        )
    for count in (1024, 1025):
        stubs = [{"key": key, "reserved": True} for key in range(count)]
        yield component() | {"properties": stubs}
        yield component(options=[{"name": str(n), "value": n} for n in range(count)])


def strays():
    """Gives valid entries, each with one more member: a known name in some place and some case."""
    known = f"{ENTRY_MEMBERS} {PROPERTY_MEMBERS} {TYPED_MEMBERS} interface min max value".split()
    known += ["read", "write"]
    names = set(known)
    for name in known:
        words = re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name)
        names |= {name.upper(), name.lower(), words, words.replace("_", "-")}
        names |= {f"x-{name}", f"_{name}"}
    names.remove("_access")  # A misspelling, which only the parser finds.
    first = ("properties", 0)
    interface = {"interface": "Wet", "properties": [{"name": "depth", "type": "int"}]}
    for entry, path in [
        (component(), ()),
        (component(), first),
        ({"typeId": 7, "reserved": True}, ()),
        (component(reserved=True), first),
        (component(range={"min": 0, "max": 0}), (*first, "range")),
        (component(options=[{"name": "A", "value": 0}]), (*first, "options", 0)),
        (interface, ()),
        (interface, first),
    ]:
        for name in sorted(names):
            changed = target = copy.deepcopy(entry)
            for step in path:
                target = target[step]
            target.setdefault(name, "a/b")
            yield changed


def errors_of(texts):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", syntity.SchemaWarning)
        try:
            syntity.Engine(texts)
        except syntity.SchemaError as error:
            return [each.message for each in error.diagnostics if each.severity == "error"]
    return []


def disagreement(document, earlier=()):
    errors = errors_of([*earlier, json.dumps(document)])
    if VALIDATOR.is_valid(document):
        missed = [error for error in errors if not BEYOND_JSON_SCHEMA.search(error)]
        return missed and f"only the parser refuses {json.dumps(document)[:300]}: {missed}"
    return not errors and f"only the JSON Schema refuses {json.dumps(document)[:300]}"


def test_it_is_a_json_schema():
    jsonschema.Draft7Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("path", [ROOT / "schemas/builtin.json", SPATIAL, EFFECTS, AWKWARD, CSP])
def test_real_documents_pass(path):
    if not path.exists():
        pytest.skip(f"{path.name} is not beside the checkout")
    VALIDATOR.validate(json.loads(path.read_text()))


def test_it_has_the_value_types_of_the_library():
    """The parser's refusal lists them from its table. With DEFAULTS, the next test tries each."""
    (refusal,) = errors_of([json.dumps(component(type="?"))])
    names = re.split(", | or ", re.search(r"is not a type; use ([^;.]+)", refusal)[1])
    names += LISTS
    assert sorted(SCHEMA["definitions"]["type"]["enum"]) == sorted(names)
    assert sorted(DEFAULTS) == sorted(names) == sorted(syntity.ValueType)


def test_it_agrees_on_every_member_with_every_value():
    assert list(filter(None, map(disagreement, variations()))) == []


def test_it_agrees_on_members_in_the_wrong_place_or_case():
    assert list(filter(None, map(disagreement, strays()))) == []
    assert not VALIDATOR.is_valid(component(replicate=False))


def test_it_agrees_on_the_pinned_cases():
    found = []
    for case in CASES:
        try:
            document = json.loads(case["document"])
        except ValueError:
            continue  # JSON Schema starts where the syntax is right.
        found.append(disagreement(document, [case["base"]] if "base" in case else []))
    assert len(found) > 60
    assert list(filter(None, found)) == []
