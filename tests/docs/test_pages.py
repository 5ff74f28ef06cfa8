"""The manual's links lead somewhere, and the examples of its general pages run."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from syntity.testing import Server

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found
    return found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", ["docs/worlds.md", "docs/systems.md"])
def test_python_examples_check_themselves(page):
    program = "\n".join(examples(page, "python"))
    subprocess.run([sys.executable, "-c", program], cwd=ROOT / "samples", check=True)


def test_the_readme_saves_a_gain_with_its_own_schema(tmp_path):
    (tmp_path / "effects.json").write_text(examples("README.md", "json")[0])
    with Server() as server:
        program = examples("README.md", "python")[0].replace("ws://127.0.0.1:7420", server.address)
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
        server.restart()
        scene = subprocess.check_output(["syntity", "export", server.url("studio")], text=True)
    assert '"Amp"' in scene
    assert "0.5" in scene


@pytest.mark.parametrize("page", ["docs/c.md", "docs/systems.md"])
def test_c_examples_come_from_the_samples(page):
    samples = " ".join(" ".join(path.read_text().split()) for path in ROOT.glob("samples/c/*.c"))
    for example in examples(page, "c"):
        assert " ".join(example.split()) in samples


def test_the_rain_sample():
    program = Path(os.environ["SYNTITY_BUILD_DIR"]) / "samples" / "rain"
    assert subprocess.check_output([program], text=True) == "1000 drops fell to -4.5\n"
