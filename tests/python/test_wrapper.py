"""The generated wrapper, its stub and the package keep up with the C API."""

import os
import re
import struct
from pathlib import Path

import pytest
from support import ROOT

import syntity
from syntity import _enums, _errors, _native

HEADERS = "".join(path.read_text() for path in (ROOT / "capi/include/syntity").glob("*.h"))
PACKAGE = ROOT / "bindings/python/syntity"
WRAPPED = {name for name in dir(_native) if name.startswith("syn_")}


def test_every_export_is_wrapped_or_excluded():
    exported = set(re.findall(r"^SYN_API [\w *]+?(syn_\w+)\(", HEADERS, re.MULTILINE))
    listed = (ROOT / "generator/swig/excluded.i").read_text()
    for_every_language = re.sub(r"#ifdef SWIGXML.*?#endif", "", listed, flags=re.DOTALL)
    excluded = set(re.findall(r"%ignore (\w+);", for_every_language))
    assert (exported - excluded) | {"syn_refuse_value"} == WRAPPED


def test_the_private_function_is_wrapped_as_the_library_declares_it():
    """No compiler sees both declarations."""
    header = (ROOT / "capi/src/world/property.h").read_text()
    (declaration,) = re.findall(r"^syn_status syn_refuse_value\([^;]+;", header, re.MULTILINE)
    assert declaration in (ROOT / "generator/swig/syntity.i").read_text()
    assert "syn_refuse_value" not in HEADERS


def test_every_parameter_has_a_typemap():
    """Without one, SWIG asks for a pointer object that Python has no way to make."""
    build = os.environ.get("SYNTITY_BUILD_DIR") or Path(syntity.__file__).parents[2]
    wrapper = Path(build, "bindings/python/syntity_wrap.c").read_text()
    assert re.findall(r"SWIG_ConvertPtr\(swig_obj.*", wrapper) == []


def test_the_stub_declares_what_is_wrapped():
    stub = (PACKAGE / "_native.pyi").read_text()
    assert set(re.findall(r"^def (\w+)", stub, re.MULTILINE)) == WRAPPED
    assert set(re.findall(r"^(SYN_\w+):", stub, re.MULTILINE)) <= set(dir(_native))


def test_the_enumerations_are_whole():
    for kind, prefix in _enums.PREFIXES.items():
        in_c = set(re.findall(rf"\b{prefix}(\w+) =", HEADERS)) - {"NONE", "ITEMS"}
        assert in_c == set(kind.__members__), kind


def test_each_kind_of_event_has_its_name():
    for number, kind in _enums.members_by_number(syntity.EventKind).items():
        assert _native.syn_event_kind_name(number) == kind
    assert _native.syn_event_kind_name(len(syntity.EventKind)) == "unknown"


def test_every_status_has_its_exception():
    for status in re.findall(r"SYN_ERR_(\w+) =", HEADERS):
        name = _native.syn_status_name(getattr(_native, f"SYN_ERR_{status}"))
        error = _errors.error_for(name, "why")
        assert (error.status, str(error)) == (status.lower(), "why")
        # Only a system written in C can fail with "system".
        assert (type(error) is syntity.Error) == (name == "system")
        assert type(error).__name__ in syntity.__all__


def test_the_forms_that_the_package_does_not_use(everything):
    target = (everything._resource, everything._handle)
    for key, form, value in ((0, "bool", False), (1, "int", -(2**63)), (2, "float", 0.5)):
        getattr(_native, f"syn_set_{form}")(*target, key, value)
        assert getattr(_native, f"syn_get_{form}")(*target, key) == value
    _native.syn_set_property(*target, 3, "🎸")
    assert _native.syn_get_string(*target, 3) == "🎸"
    lanes = bytearray(8)
    _native.syn_set_vector(*target, 4, struct.pack("2f", 3, 4))
    _native.syn_get_vector(*target, 4, lanes)
    assert struct.unpack("2f", lanes) == (3, 4)
    assert _native.syn_get_map(*target, everything.type.properties[-1].key) == {"a": "b"}
    with pytest.raises(syntity.ValidationError, match="has type string"):
        _native.syn_get_map(*target, 3)
    assert _native.syn_map_next(b"a\0b\0", 0) == [4, "a", "b"]
    assert _native.syn_map_next(b"a\0b\0", 4) is None
    assert _native.syn_engine_options_init() == (False,)


def test_a_destroyed_resource_is_not_used_again():
    report = _native.syn_report_create()
    _native.syn_report_destroy(report)
    with pytest.raises(syntity.ClosedError):
        _native.syn_report_get_count(report)
