"""Each public header stands alone, in strict C and in strict C++."""

import os
import re
import subprocess
from pathlib import Path

import pytest

INCLUDE = Path(__file__).resolve().parents[2] / "capi/include"
VERSION = re.search(r'#define SYN_VERSION "(.*)"', (INCLUDE / "syntity/base.h").read_text())[1]
HEADERS = sorted(path.name for path in (INCLUDE / "syntity").glob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wundef", "-Werror"]
COMPILERS = {
    "c": [os.environ.get("CC", "cc"), "-std=c11", "-Wstrict-prototypes"],
    "c++": [os.environ.get("CXX", "c++"), "-std=c++11"],
}


@pytest.mark.parametrize("language", COMPILERS)
@pytest.mark.parametrize("header", HEADERS)
def test_header_compiles_alone_and_twice(header, language):
    subprocess.run(
        [*COMPILERS[language], *STRICT, f"-I{INCLUDE}", "-fsyntax-only", "-x", language, "-"],
        input=f"#include <syntity/{header}>\n" * 2,
        text=True,
        check=True,
    )


@pytest.mark.parametrize("header", HEADERS)
def test_every_declaration_has_its_contract(header):
    text = (INCLUDE / "syntity" / header).read_text()
    assert re.findall(r"(?<!\*/\n)^(?:SYN_API|typedef) .*", text, re.MULTILINE) == []


def check_syntax(source, *options):
    command = [*COMPILERS["c"], *options, f"-I{INCLUDE}", "-fsyntax-only", "-x", "c", "-"]
    source = f"#include <syntity/syntity.h>\n{source}"
    return subprocess.run(command, input=source, text=True, capture_output=True)


def test_the_version_has_its_parts():
    parts = zip(("MAJOR", "MINOR", "PATCH"), VERSION.split("."), strict=True)
    checks = (f'_Static_assert(SYN_VERSION_{name} == {part}, "");' for name, part in parts)
    assert check_syntax("\n".join(checks)).stderr == ""


def test_short_enums_are_refused():
    assert "syn_enums_need_32_bits" in check_syntax("", "-fshort-enums").stderr


def test_one_header_includes_all_the_others():
    text = (INCLUDE / "syntity/syntity.h").read_text()
    assert [name for name in HEADERS if f'"syntity/{name}"' not in text] == ["syntity.h"]
