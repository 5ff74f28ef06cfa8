"""The C code includes only what the diagram in docs/architecture.md allows."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PARENTS = [ROOT / "capi/src", ROOT / "server"]
FOLDERS = {file.parent.name: file.parent for parent in PARENTS for file in parent.glob("*/*.c")}
DIAGRAM = re.search(r"```mermaid\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)[1]
ARROWS = {
    name: set(targets.split(" & "))
    for name, targets in re.findall(r"^ *(\w+) --> (.*)$", DIAGRAM, re.M)
}


def reached_from(name):
    direct = ARROWS.get(name, set())
    return direct.union(*map(reached_from, direct))


def included_by(name):
    text = "".join(file.read_text() for file in FOLDERS[name].rglob("*.[ch]"))
    return (set(re.findall(r'^#include "(\w+)/', text, re.M)) & FOLDERS.keys()) - {name}


def test_the_diagram_has_every_folder_and_no_cycle():
    assert set(TopologicalSorter(ARROWS).static_order()) == FOLDERS.keys()


@pytest.mark.parametrize("name", sorted(FOLDERS))
def test_a_folder_includes_only_what_its_arrows_lead_to(name):
    assert included_by(name) <= reached_from(name)


@pytest.mark.parametrize("name", sorted(ARROWS))
def test_each_arrow_is_in_the_code(name):
    assert ARROWS[name] <= included_by(name)


# Beside base/, what each part of the program may include of the library and the server.
PROGRAM_MAY_INCLUDE = {
    r"check\.c|files\.c|diff\.c": r"(schema|diff)/.*",  # They read schemas, and hold no world.
    r"network/(secret|token)\.[ch]": r"access/token\.h|net/url\.h",  # The server's own tokens.
}


def private_includes(name, text):
    allowed = [headers for part, headers in PROGRAM_MAY_INCLUDE.items() if re.fullmatch(part, name)]
    return [
        f"{name}: {header}"
        for header in re.findall(r'^ *# *include ["<](.*?)[">]', text, re.M)
        if FOLDERS.keys() & header.split("/")[:-1]
        and not re.fullmatch("|".join([r"base/.*", *allowed]), header)
    ]


def test_the_program_uses_the_public_api_for_worlds_and_connections():
    program = ROOT / "cli"
    texts = {file.relative_to(program).as_posix(): file for file in program.rglob("*.[ch]")}
    assert "network/import.c" in texts
    found = [private_includes(name, file.read_text()) for name, file in texts.items()]
    assert list(filter(None, found)) == []


@pytest.mark.parametrize("header", ["world/world.h", "schema/literal.h", "../capi/src/net/url.h"])
def test_a_private_include_in_the_program_is_noticed(header):
    assert private_includes("network/watch.c", f'#include "{header}"\n') != []


def test_only_one_file_of_the_library_asks_the_system_for_memory():
    call = re.compile(r"(?<![\w.>])(malloc|calloc|realloc|free|strdup)\(")
    files = (ROOT / "capi/src").rglob("*.[ch]")
    assert [file.name for file in files if call.search(file.read_text())] == ["memory.c"]
