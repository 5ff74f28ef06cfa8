"""`syntity diff`: the class of each kind of change, and the command around that."""

import copy
import json
import subprocess

import pytest
from typed_support import AWKWARD, BUILD, EFFECTS, syntity

OPTIONS = [{"name": "Vintage", "value": 0}, {"name": "Modern", "value": 1}]
GAIN = {
    "key": 0,
    "name": "gain",
    "type": "float",
    "defaultValue": 0.5,
    "range": {"min": 0, "max": 1},
}
LEVEL = {"key": 1, "name": "level", "type": "float", "defaultValue": 0}
MODE = {"key": 2, "name": "mode", "type": "int", "defaultValue": 0, "options": OPTIONS}
LABEL = {"key": 3, "name": "label", "type": "string", "defaultValue": "", "maxBytes": 8}
STUB = {"key": 4, "reserved": True}
TAGS = {"key": 40, "name": "tags", "type": "int[]", "defaultValue": [1], "maxItems": 3}
PROPERTIES = [GAIN, LEVEL, MODE, LABEL, STUB, TAGS]
AMP = {"typeId": 808, "name": "Amp", "implements": ["Loud"], "properties": PROPERTIES}
ECHO = {"typeId": 809, "name": "Echo", "id": "a/Echo", "properties": [LEVEL], "x-a": 1, "x-b": 2}
RETIRED = {"typeId": 810, "reserved": True}
LOUD = {"interface": "Loud", "properties": []}
QUIET = {"interface": "Quiet", "properties": [{"name": "level", "type": "float"}]}
VAULT = {
    "typeId": 820,
    "name": "Vault",
    "access": {"read": ["group:a", "group:b"]},
    "properties": [],
}
OLD = [AMP, ECHO, RETIRED, VAULT, LOUD, QUIET]


def replaced(items, old, *new):
    """Gives the list with `new` in the place of `old`. A member set to None is left out."""
    kept = [item for item in items if item is not old]
    return kept + [{key: value for key, value in each.items() if value is not None} for each in new]


def entry(old, *new):
    return replaced(OLD, old, *new)


def amp(old, *new):
    return entry(AMP, AMP | {"properties": replaced(PROPERTIES, old, *new)})


def options(**values):
    return amp(MODE, MODE | {"options": [{"name": n, "value": v} for n, v in values.items()]})


def vault(**access):
    return entry(VAULT, VAULT | {"access": access})


def gain_from(least, most):
    return amp(GAIN, GAIN | {"range": {"min": least, "max": most}})


SWAPPED = [GAIN | {"key": 1}, LEVEL | {"key": 0}, MODE, LABEL, STUB, TAGS]
CHANGES = [
    ("", OLD[::-1]),
    ("", entry(ECHO, dict(reversed(ECHO.items())))),
    ("", options(Modern=1, Vintage=0)),
    ("safe type_added", entry(None, {"typeId": 1000, "name": "New", "properties": []})),
    ("safe type_retired", entry(ECHO, {"typeId": 809, "reserved": True})),
    ("risky type_removed", entry(ECHO)),
    ("breaking type_moved, safe type_added", entry(ECHO, ECHO | {"typeId": 900})),
    ("breaking type_reused", entry(AMP, AMP | {"name": "Door", "properties": []})),
    ("risky renamed", entry(AMP, AMP | {"name": "Amplifier"})),
    ("risky hidden_from_scripts", entry(AMP, AMP | {"scriptable": False})),
    ("risky replication_changed", entry(AMP, AMP | {"replicate": False})),
    ("safe id_added", entry(AMP, AMP | {"id": "a/Amp"})),
    ("risky id_removed", entry(ECHO, ECHO | {"id": None})),
    ("breaking id_changed", entry(ECHO, ECHO | {"id": "b/Echo"})),
    ("safe notes_changed", entry(ECHO, ECHO | {"x-a": 3})),
    ("risky stub_removed", entry(RETIRED)),
    ("safe stub_added", entry(None, {"typeId": 811, "reserved": True})),
    ("breaking stub_reused", entry(RETIRED, {"typeId": 810, "name": "New", "properties": []})),
    ("risky interface_removed", entry(AMP, AMP | {"implements": None})),
    ("risky interface_removed", entry(QUIET)),
    ("safe interface_added", entry(ECHO, ECHO | {"implements": ["Quiet"]})),
    ("risky interface_changed", entry(QUIET, QUIET | {"properties": []})),
    ("safe property_added", amp(None, LEVEL | {"key": 9, "name": "tone"})),
    ("safe property_retired", amp(LEVEL, {"key": 1, "reserved": True})),
    ("risky property_removed", amp(LEVEL)),
    ("breaking property_moved, safe property_added", amp(LEVEL, LEVEL | {"key": 9})),
    ("breaking property_retyped", amp(LEVEL, LEVEL | {"type": "int"})),
    (
        "safe property_retired, safe property_added",
        amp(LEVEL, {"key": 1, "reserved": True}, LEVEL | {"key": 9, "type": "int"}),
    ),
    ("breaking key_reused", amp(LEVEL, LEVEL | {"name": "count", "type": "int"})),
    ("breaking key_reused, breaking key_reused", entry(AMP, AMP | {"properties": SWAPPED})),
    ("breaking stub_reused", amp(STUB, LEVEL | {"key": 4, "name": "tone"})),
    ("risky stub_removed", amp(STUB)),
    ("safe stub_added", amp(None, {"key": 9, "reserved": True})),
    ("risky renamed", amp(LEVEL, LEVEL | {"name": "volume"})),
    ("risky hidden_from_scripts", amp(LEVEL, LEVEL | {"scriptable": False})),
    ("risky default_changed", amp(LEVEL, LEVEL | {"defaultValue": 1})),
    ("safe notes_changed", amp(LEVEL, LEVEL | {"description": "How loud."})),
    ("risky format_changed", amp(LABEL, LABEL | {"format": "entity"})),
    ("safe loosened", gain_from(0, 2)),
    ("risky tightened", gain_from(0, 0.5)),
    ("risky tightened", gain_from(0.5, 2)),
    ("safe loosened", amp(GAIN, GAIN | {"range": None})),
    ("risky tightened", amp(LEVEL, LEVEL | {"range": {"min": 0, "max": 1}})),
    ("risky tightened", amp(LEVEL, LEVEL | {"options": OPTIONS})),
    ("safe loosened", amp(MODE, MODE | {"options": None})),
    ("safe loosened", amp(MODE, MODE | {"options": None, "range": {"min": 0, "max": 1}})),
    ("risky tightened", amp(MODE, MODE | {"options": None, "range": {"min": 0, "max": 0}})),
    ("risky tightened", amp(LABEL, LABEL | {"maxBytes": 7})),
    ("safe loosened", amp(LABEL, LABEL | {"maxBytes": None})),
    ("risky tightened", amp(TAGS, TAGS | {"maxItems": 2})),
    ("safe loosened", amp(TAGS, TAGS | {"maxItems": None})),
    ("risky tightened", amp(TAGS, TAGS | {"range": {"min": 0, "max": 1}})),
    ("risky default_changed", amp(TAGS, TAGS | {"defaultValue": [1, 1]})),
    ("breaking property_retyped", amp(TAGS, TAGS | {"type": "double[]"})),
    ("risky access_tightened", entry(AMP, AMP | {"access": {"read": "owner"}})),
    ("", entry(AMP, AMP | {"access": {"read": "all"}})),
    ("", vault(read=["group:b", "server", "group:a"])),
    ("risky access_tightened", vault(read="group:a")),
    ("risky access_loosened", vault(read="all")),
    ("risky access_loosened", vault(read=["group:a", "owner"])),
    ("risky access_left_out, risky access_tightened", vault(write="server")),
    ("safe type_retired", entry(VAULT, {"typeId": 820, "reserved": True})),
    (
        "safe type_retired, risky access_loosened",
        entry(VAULT, {"typeId": 820, "reserved": True, "access": {"read": "all"}}),
    ),
    ("risky access_tightened", entry(RETIRED, RETIRED | {"access": {"read": "server"}})),
    ("safe type_added", entry(None, {"typeId": 1000, "name": "Access", "properties": []})),
    ("safe option_added", options(Vintage=0, Modern=1, Future=2)),
    ("risky option_removed", options(Vintage=0)),
    ("safe option_renamed", options(Classic=0, Modern=1)),
    ("risky option_removed, safe option_added", options(Vintage=0, Modern=2)),
    ("breaking option_reused, safe option_added", options(Vintage=0, Middle=1, Modern=2)),
]


@pytest.fixture
def diff(tmp_path):
    def compare(new, *flags, status):
        (tmp_path / "old.json").write_text(json.dumps(OLD))
        arguments = ("diff", tmp_path / "old.json", "-", *flags)
        return syntity(*arguments, input=json.dumps(new), status=status)

    return compare


@pytest.mark.parametrize(("expected", "new"), CHANGES, ids=[case[0] for case in CHANGES])
def test_a_change_is_classed(diff, expected, new):
    breaks = "breaking" in expected
    report = json.loads(diff(new, "--json", status=int(breaks)).stdout)
    changes = report["changes"]
    assert ", ".join(f"{each['class']} {each['code']}" for each in changes) == expected
    assert report["ok"] is not breaks
    assert report["risky"] == expected.count("risky")
    assert all(each["hurts"] and each["instead"] for each in changes if each["class"] != "safe")


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("9007199254740992", "9007199254740993", False),
        ("[18446744073709551614]", "[18446744073709551615]", False),
        ("0.1", "0.10000000000000000001", False),
        ("15", "1.5", False),
        ("15", "-15", False),
        ("15", "151", False),
        ("0", "1e-400", False),
        ("1", '"1"', False),
        ("[1, 2]", "[2, 1]", False),
        ('{"a": 1}', '{"b": 1}', False),
        ("1500", "1.50E+3", True),
        ("0.015", "15e-3", True),
        ("10.01", "1001e-2", True),
        ("0", "-0.0e5", True),
        ('{"a": 1, "b": [null, "c"]}', '{"b": [null, "c"], "a": 1.0}', True),
    ],
)
def test_notes_are_compared_by_their_exact_values(tmp_path, old, new, is_same):
    document = '{"typeId": 808, "name": "Amp", "properties": [], "x-a": %s}'
    (tmp_path / "old.json").write_text(document % old)
    result = syntity("diff", tmp_path / "old.json", "-", "--json", input=document % new)
    codes = [each["code"] for each in json.loads(result.stdout)["changes"]]
    assert codes == ([] if is_same else ["notes_changed"])


def test_strict_fails_on_risk_alone(diff):
    diff(amp(LEVEL), "--strict", status=1)
    diff(gain_from(0, 2), "--strict", status=0)


def test_the_text_says_where_who_and_what_instead(diff):
    lines = diff(amp(LEVEL), status=0).stdout.splitlines()
    assert lines[0] == (
        "risky: Amp.level (typeId 808, key 1): "
        'removed without the stub {"key": 1, "reserved": true}'
    )
    assert lines[1].startswith("  hurts: scripts")
    assert lines[2:] == [
        "  instead: leave a reserved stub in its place",
        "0 breaking, 1 risky, 0 safe",
    ]


def test_awkward_names_stay_text():
    assert syntity("diff", AWKWARD, AWKWARD).stdout == "no changes\n"
    changes = json.loads(syntity("diff", "--json", AWKWARD, EFFECTS).stdout)["changes"]
    assert '*/"\n' in [each.get("type") for each in changes]


def test_a_faulty_side_fails_with_its_errors(diff):
    broken = copy.deepcopy(OLD)
    broken[0]["properties"][0]["type"] = "flaot"
    result = diff(broken, "--json", status=1)
    assert 'did you mean "float"' in result.stderr and not result.stdout
    assert "only one side" in syntity("diff", "-", "-", status=2).stderr


def test_either_side_may_be_a_server(tmp_path):
    if "  serve" not in syntity("--help").stdout:
        pytest.skip("this build has no server")
    serve = ["serve", "--listen", "127.0.0.1:0", "--data", tmp_path, "--schemas", EFFECTS]
    with subprocess.Popen([BUILD / "bin/syntity", *serve], stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().decode().strip()
            assert syntity("diff", address, EFFECTS).stdout == "no changes\n"
            assert "safe: DistortionAudio" in syntity("diff", "-", f"{address}/", input="[]").stdout
            retyped = EFFECTS.read_text().replace('"int"', '"float"')
            assert "int to float" in syntity("diff", address, "-", input=retyped, status=1).stdout
        finally:
            server.terminate()
    assert "cannot get the server's schemas" in syntity("diff", address, EFFECTS, status=1).stderr
