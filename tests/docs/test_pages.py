"""The examples of the manual's general pages run."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from manual import ROOT, examples

import syntity
from syntity.testing import Server


@pytest.mark.parametrize("page", ["docs/worlds.md", "docs/systems.md", "docs/calls.md"])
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


def test_the_replication_page_edits_a_shop():
    shops = ROOT / "tests/support/shop.json"
    with Server(shops) as server, syntity.Engine(shops).connect(server.url()) as world:
        shop = world.create_entity().add_component("Shop")
        exec(examples("docs/replication.md", "python")[0], {"world": world, "shop": shop})
        assert (shop.visits, shop.stock, shop.goods) == (1, 0, ["gem", "sword"])
        assert shop.prices == {"sword": "30"}


def test_the_undo_page_skips_a_colleagues_change(capsys):
    with Server() as server:
        names = {"engine": syntity.Engine(), "url": server.url()}
        exec(examples("docs/undo.md", "python")[0], names)
    assert capsys.readouterr().out.startswith('entity "Amphora" has been renamed')


def test_the_assets_page_checks_itself():
    with Server(ROOT / "schemas/spatial.json") as server:
        program = "\n".join([f"url = {server.url()!r}", *examples("docs/assets.md", "python")])
        subprocess.run([sys.executable, "-c", program], check=True)


def test_the_backups_page_restores_and_purges():
    effects = ROOT / "samples/effects.json"
    with Server(effects) as server, syntity.Engine(effects).connect(server.url("studio")) as world:
        amp = world.create_entity("Amp")
        amp.add_component("DistortionAudioEffect")
        world.flush()
        program = "\n".join(
            [f"url = {server.url('studio')!r}", *examples("docs/backups.md", "python")]
        )
        subprocess.run([sys.executable, "-c", program], check=True)
        world.sync()
        assert (world.entities, amp.components) == ([amp], [])


def test_the_versions_page_restores_and_deletes():
    with Server() as server:
        program = "\n".join([f"url = {server.url()!r}", *examples("docs/versions.md", "python")])
        subprocess.run([sys.executable, "-c", program], check=True)
        assert "test: deleted" in server.log


@pytest.mark.parametrize("page", ["docs/c.md", "docs/large-worlds.md", "docs/systems.md"])
def test_c_examples_come_from_the_samples(page):
    samples = " ".join(" ".join(path.read_text().split()) for path in ROOT.glob("samples/c/*.c"))
    for example in examples(page, "c"):
        assert " ".join(example.split()) in samples


def test_the_value_of_a_later_version_survives_a_scene():
    scene, later = map(json.loads, examples("docs/scenes.md", "json"))
    scene["entities"][0]["components"]["Transform"]["$properties"] = [later]
    world = syntity.Engine(schemas=examples("docs/schemas.md", "json")).create_world()
    world.load_json(json.dumps(scene))
    assert json.loads(world.to_json())["entities"] == scene["entities"]


def test_the_rain_sample():
    program = Path(os.environ["SYNTITY_BUILD_DIR"]) / "samples" / "rain"
    assert subprocess.check_output([program], text=True) == "1000 drops fell to -4.5\n"


@pytest.fixture
def museum():
    """Its address. Only the bench is within 80 of the middle."""
    with Server() as server, syntity.Engine().connect(server.url()) as world:
        for key, x in (("Lobby", 200), ("Bench", 50), ("Statue", 500)):
            world.ensure_entity(key).add_component("Transform", position=(x, 0, 0))
        world.create_entity("Plinth", world.find_entity("Statue"))
        world.flush()
        yield server.url()


def test_the_large_worlds_page_follows_an_avatar(museum, capsys):
    [example] = examples("docs/large-worlds.md", "python")
    held = "    print(sorted(entity.name for entity in world.entities))"
    exec(example + held, {"syntity": syntity, "engine": syntity.Engine(), "url": museum})
    assert capsys.readouterr().out == "Statue\n['Avatar', 'Bench']\n"


def test_the_access_page_hides_a_hand(capsys):
    [example] = examples("docs/access.md", "python")
    engine = syntity.Engine(schemas=examples("docs/access.md", "json"))
    with Server() as server:
        exec(example, {"engine": engine, "url": server.url()})
    assert capsys.readouterr().out == "['ace', 'king']\nNone\n"


def test_the_visitor_sample(museum):
    program = Path(os.environ["SYNTITY_BUILD_DIR"]) / "samples" / "visitor"
    assert subprocess.check_output([program, museum, "statue"], text=True) == "holds 1\nholds 3\n"
