"""What was compiled against a release's headers works with this build's shared library."""

import os
import re
import subprocess
from pathlib import Path

import list_c
import pytest
from releases import INCLUDE, RECORDED

from syntity.testing import Server

LIBRARIES = Path(os.environ["SYNTITY_BUILD_DIR"]) / "lib"
CC = os.environ.get("CC", "cc")

pytestmark = pytest.mark.parametrize("api", RECORDED.values(), ids=list(RECORDED))


def growing_structs(include):
    structs = {name: each for name, each in list_c.structs(include).items() if list_c.grows(each)}
    assert "syn_event" in structs
    return structs


def test_the_program_runs(api, tmp_path):
    program = tmp_path / "program"
    link = [f"-L{LIBRARIES}", f"-Wl,-rpath,{LIBRARIES}", "-lsyntity", "-o", program]
    subprocess.run([CC, "-std=c11", f"-I{api}/include", api / "program.c", *link], check=True)
    with Server() as server:
        assert subprocess.check_output([program, server.url()], text=True) == "all is well\n"


def test_the_program_uses_every_struct_that_may_grow(api):
    used = set(re.findall(r"GUARDED\((syn_\w+),", (api / "program.c").read_text()))
    assert used == set(growing_structs(api / "include"))


@pytest.mark.parametrize("compiler", [CC, "emcc"], ids=["native", "32 bits"])
def test_a_struct_grows_only_past_its_released_size(api, compiler):
    """A field in what was padding would leave `size` as it was, and be read from rubbish."""
    source = ["#include <stddef.h>", "#include <syntity/syntity.h>"]
    current = list_c.structs(INCLUDE)
    for name, fields in growing_structs(api / "include").items():
        source.append(f"struct old_{name} {{ {'; '.join(fields)}; }};")
        for declaration in current[name]:
            field = re.search(r"(\w+)(\[.*)?$", declaration)[1]
            old = f"struct old_{name}"
            place = f"== offsetof({old}, {field})" if declaration in fields else f">= sizeof({old})"
            source.append(f'_Static_assert(offsetof({name}, {field}) {place}, "{name}.{field}");')
    command = [compiler, "-std=c11", f"-I{INCLUDE}", "-fsyntax-only", "-x", "c", "-"]
    subprocess.run(command, input="\n".join(source), text=True, check=True)
