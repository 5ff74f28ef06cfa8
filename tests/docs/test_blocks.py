"""Every code block is run by a test. A block that is no program is marked `text`."""

import re
from collections import Counter

import pytest
from manual import PAGES, ROOT, blocks, read

COMMANDS = "tests/docs/test_commands.py"
GENERAL = "tests/docs/test_pages.py"
CARDS = "tests/cards/cards.test.js"
CLUSTER = "tests/docs/test_cluster_page.py"
PLUGINS = "tests/plugin/test_guests.py"
ROOM = "tests/room/room.test.js"
TYPED = "tests/typed/test_languages.py"
C_PACKAGE = "tests/packages/test_c.py"
NPM_PACKAGE = "tests/packages/test_npm.py"
NUGET_PACKAGE = "tests/packages/test_nuget.py"
PYTHON_PACKAGE = "tests/packages/test_python.py"

# For a test that takes all of the page's blocks in that language, however many there are.
ALL = None
# The same, where there may be none.
ANY = object()

# For each page: a language, how many of its blocks a test file runs, and that file.
CLAIMS = {
    "CHANGELOG.md": [("diff", ANY, "tests/released/test_manual.py")],
    "README.md": [("json", 1, GENERAL), ("python", 1, GENERAL), ("sh", 1, COMMANDS)],
    "bindings/csharp/README.md": [("json", 1, NUGET_PACKAGE), ("csharp", 1, NUGET_PACKAGE)],
    "bindings/javascript/README.md": [("js", 1, NPM_PACKAGE)],
    "cli/starter/README.md": [("sh", 5, COMMANDS)],
    "docs/access.md": [("json", 1, GENERAL), ("python", 1, GENERAL)],
    "docs/architecture.md": [("mermaid", 1, "tests/api/test_layers.py")],
    "docs/assets.md": [("python", ALL, GENERAL)],
    "docs/backups.md": [("python", ALL, GENERAL)],
    "docs/c.md": [("c", ALL, GENERAL)],
    "docs/calls.md": [("python", ALL, GENERAL)],
    "docs/cli.md": [("sh", 16, COMMANDS)],
    "docs/cluster.md": [("sh", 2, CLUSTER), ("conf", 2, CLUSTER)],
    "docs/coming-from-csp.md": [("python", 1, "tests/python/test_examples.py")],
    "docs/csharp.md": [("csharp", ALL, "tests/csharp/DocumentationTests.cs")],
    "docs/game.md": [
        ("sh", 1, CARDS),
        ("json", ALL, CARDS),
        ("js", ALL, CARDS),
        ("ts", ALL, CARDS),
        ("csharp", ALL, CARDS),
    ],
    "docs/gltf.md": [
        ("sh", 1, "tests/python/test_gltf_files.py"),
        ("python", 1, "tests/python/test_gltf_files.py"),
        ("js", 1, "tests/gltf/viewer.test.js"),
    ],
    "docs/install.md": [
        ("sh", 1, PYTHON_PACKAGE),
        ("sh", 1, NPM_PACKAGE),
        ("sh", 1, NUGET_PACKAGE),
        ("sh", 2, C_PACKAGE),
        ("cmake", 2, C_PACKAGE),
    ],
    "docs/javascript.md": [
        ("js", ALL, "tests/javascript/docs.test.js"),
        ("ts", 1, "tests/javascript/docs.test.js"),
        ("jsx", 1, ROOM),
    ],
    "docs/large-worlds.md": [
        ("python", 1, GENERAL),
        ("csharp", ALL, "tests/csharp/DocumentationTests.cs"),
        ("c", 1, GENERAL),
        ("js", ALL, "tests/javascript/docs.test.js"),
    ],
    "docs/plugins.md": [(language, 1, PLUGINS) for language in ("json", "c", "sh", "python")],
    "docs/python.md": [("python", ALL, "tests/python/test_examples.py")],
    "docs/reference.md": [("c", ALL, "tests/docs/test_reference.py")],
    "docs/replication.md": [("python", 1, GENERAL)],
    "docs/development.md": [("sh", 1, COMMANDS)],
    "docs/scenes.md": [("json", 1, "tests/scene/scene_test.c"), ("json", 1, GENERAL)],
    "docs/schemas.md": [("sh", 1, COMMANDS), ("json", 1, "tests/scene/scene_test.c")],
    "docs/scripting.md": [
        ("json", 1, "tests/script/guide.test.js"),
        ("js", ALL, "tests/script/guide.test.js"),
        ("ts", ALL, "tests/script/guide.test.js"),
        ("sh", 2, COMMANDS),
    ],
    "docs/server.md": [("sh", 5, COMMANDS)],
    "docs/start.md": [
        ("sh", 2, PYTHON_PACKAGE),
        ("python", 1, PYTHON_PACKAGE),
        ("sh", 1, NPM_PACKAGE),
        ("html", 1, NPM_PACKAGE),
    ],
    "docs/systems.md": [("python", ALL, GENERAL), ("c", ALL, GENERAL)],
    "docs/undo.md": [("python", 1, GENERAL), ("js", ALL, "tests/javascript/docs.test.js")],
    "docs/typed-code.md": [
        ("sh", 1, COMMANDS),
        ("csharp", 1, TYPED),
        ("ts", 2, TYPED),
        ("python", 1, TYPED),
        ("c", 1, TYPED),
        ("cmake", 1, C_PACKAGE),
    ],
    "docs/unity.md": [("csharp", ALL, "tests/unity/suite/DocumentationTests.cs")],
    "docs/versions.md": [("python", ALL, GENERAL)],
    "docs/worlds.md": [("python", ALL, GENERAL)],
    "samples/museum/README.md": [("sh", 2, "tests/museum/museum.test.js")],
    "samples/plugins/README.md": [("sh", 2, PLUGINS)],
    "samples/room/README.md": [("js", 1, ROOM), ("python", 1, ROOM), ("sh", 1, ROOM)],
}


def unclaimed(page, text):
    """How many blocks of each language have no test. Below 0, a claim has outlived its block."""
    counts = Counter(language for _, language, _ in blocks(text) if language != "text")
    for language, count, _ in CLAIMS.get(page, ()):
        found = counts[language]
        counts[language] -= {ALL: max(found, 1), ANY: found}.get(count, count)
    return {language: count for language, count in counts.items() if count}


@pytest.mark.parametrize("page", sorted({*PAGES, *CLAIMS}))
def test_every_block_is_claimed(page):
    assert unclaimed(page, read(page)) == {}, "run the block in a test, and list it in CLAIMS"


@pytest.mark.parametrize("page", CLAIMS)
def test_a_claiming_test_reads_its_page(page):
    name = re.escape(page.rpartition("/")[2])
    for _, _, test in CLAIMS[page]:
        assert re.search(rf'{name}"', (ROOT / test).read_text(encoding="utf-8")), test


@pytest.mark.parametrize(
    ("block", "language"),
    [("```sh\nls\n```", "sh"), ("    ls", ""), ("1. Run:\n\n   ~~~rust\n   a()\n   ~~~", "rust")],
)
def test_a_new_block_is_noticed(block, language):
    assert unclaimed("docs/cli.md", f"{read('docs/cli.md')}\n{block}\n") == {language: 1}
