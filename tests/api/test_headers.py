"""Each public header stands alone, in strict C and in strict C++."""

import os
import subprocess
from pathlib import Path

import pytest

INCLUDE = Path(__file__).resolve().parents[2] / "capi/include"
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


def test_one_header_includes_all_the_others():
    text = (INCLUDE / "syntity/syntity.h").read_text()
    assert [name for name in HEADERS if f'"syntity/{name}"' not in text] == ["syntity.h"]
