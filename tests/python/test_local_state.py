"""What only one world has: local entities, and components that do not replicate."""

import subprocess

import pytest
from support import COMPONENTS

import syntity
import syntity.testing

MESH = {
    "typeId": 300,
    "name": "Mesh",
    "replicate": False,
    "properties": [{"key": 0, "name": "buffer", "type": "int", "defaultValue": 0}],
}


@pytest.fixture
def viewer(url, join):
    """A world whose shared lamp has a mesh and a glow of its own."""
    world = join(url, syntity.Engine([COMPONENTS, MESH]), events=True)
    lamp = world.create_entity("Lamp")
    lamp.add_component("Light")
    world.flush()
    decorate(lamp)
    world.read_events()
    return world


def decorate(lamp):
    lamp.world.create_entity("Glow", lamp, lifetime="local")
    return lamp.ensure_component("Mesh", buffer=7)


def local_state(world):
    lamp = world.find_entity("Lamp")
    return [mesh.buffer for mesh in lamp.get_components("Mesh")], world.find_entity("Glow").parent


def changes(world):
    return [event.kind for event in world.read_events() if not event.kind.startswith("peer_")]


def test_a_restore_changes_only_what_differs(viewer, url, tmp_path):
    lamp = viewer.find_entity("Lamp")
    rider = viewer.create_entity("Rider", lamp, lifetime="session")
    viewer.flush()
    program, backup = syntity.testing.find_program(), tmp_path / "backup.json"
    backup.write_bytes(subprocess.check_output([program, "export", url]))
    lamp.get_component("Light").range = 9
    viewer.flush()
    viewer.read_events()

    subprocess.run([program, "import", url, backup, "--replace"], check=True)
    viewer.sync()
    assert changes(viewer) == ["property_changed"]
    assert local_state(viewer) == ([7], lamp)
    assert rider.parent == lamp


def test_an_entity_that_a_peer_makes_again_at_once_keeps_it(viewer, url, join):
    other = join(url)
    scene = other.to_json()
    with other.transaction():
        other.find_entity("Lamp").destroy()
        other.load_json(scene)
    other.flush()
    viewer.sync()
    assert changes(viewer) == []
    assert local_state(viewer) == ([7], viewer.find_entity("Lamp"))


def test_an_entity_that_a_peer_destroys_loses_it(viewer, url, join):
    other = join(url)
    other.find_entity("Lamp").destroy()
    other.flush()
    viewer.sync()
    assert changes(viewer) == ["component_removed"] * 2 + ["parent_changed", "entity_destroyed"]


@pytest.mark.parametrize("decorated", [True, False])
def test_replaying_a_reload_keeps_what_came_after_it_alone(viewer, url, join, decorated):
    other = join(url)
    scene = other.to_json()
    other.create_entity("News")
    other.flush()

    viewer.find_entity("Lamp").destroy()
    viewer.load_json(scene)
    lamp = viewer.find_entity("Lamp")
    if decorated:
        decorate(lamp)
    viewer.read_events()
    viewer.flush()
    assert changes(viewer) == ["entity_created"]
    assert (len(lamp.get_components("Mesh")), len(lamp.children)) == (decorated, decorated)


def test_an_import_leaves_it_out(viewer, url, join, tmp_path):
    scene = tmp_path / "scene.json"
    scene.write_text(viewer.to_json())
    subprocess.run([syntity.testing.find_program(), "import", f"{url}-copy", scene], check=True)
    assert join(f"{url}-copy").to_json() == join(url).to_json()


def test_a_peer_without_the_schema_keeps_a_scenes_to_itself(viewer, url, join):
    older = join(f"{url}-copy")
    older.load_json(viewer.to_json())
    older.flush()
    assert older.to_json() == viewer.to_json()
    assert '"Mesh"' in older.to_json()
    assert '"Mesh"' not in join(f"{url}-copy").to_json()


def test_a_peer_without_the_schema_refuses_to_share_it_from_version_1(url, join):
    entity = {"id": f"{1:032}", "components": [{"typeId": 4321, "number": 32768}]}
    scene = {"format": "syntity-scene", "version": 1, "entities": [entity]}
    older = join(url)
    with pytest.raises(syntity.SceneError, match="does not replicate"):
        older.load_json(scene)
    assert older.entities == []
    entity["lifetime"] = "local"
    older.load_json(scene)
    assert '"$number": 32768' in older.entities[0].to_json()


def test_a_move_to_a_peer_without_the_schema_shares_none_of_it(viewer, url, join):
    older = join(f"{url}-copy")
    for root in [entity for entity in viewer.entities if entity.parent is None]:
        root.move_to(older)
    older.flush()
    assert '"Mesh"' in older.to_json()
    assert '"Mesh"' not in join(f"{url}-copy").to_json()


def test_a_world_has_authority_over_it_even_after_leaving(viewer):
    lamp, glow = viewer.find_entity("Lamp"), viewer.find_entity("Glow")
    assert not lamp.has_authority("Light")
    lamp.claim("Light")
    assert lamp.has_authority("Light")
    viewer.disconnect()
    assert not lamp.has_authority("Light")
    assert lamp.has_authority("Mesh")
    assert glow.has_authority("Light")


@pytest.mark.parametrize("refused", [True, False])
def test_local_descendants_share_the_fate_of_a_pending_destroy(viewer, url, join, refused):
    lamp, glow = viewer.find_entity("Lamp"), viewer.find_entity("Glow")
    spark = viewer.create_entity("Spark", glow, lifetime="local")
    mesh = spark.add_component("Mesh", buffer=3)
    other = join(url)
    other.create_entity("Unrelated")
    other.flush()
    if refused:
        with viewer.transaction():
            lamp.destroy()
            viewer.ensure_entity("Fuse").add_component("Light")
            other.ensure_entity("Fuse").claim("Light")
    else:
        lamp.destroy()
    assert not (glow.is_alive or spark.is_alive or mesh.is_alive)

    if refused:
        with pytest.raises(syntity.AuthorityError):
            viewer.flush()
        assert (glow.parent, spark.parent, mesh.buffer) == (lamp, glow, 3)
        other.find_entity("Lamp").destroy()
        other.flush()
        viewer.sync()
        assert (glow.parent, spark.parent) == (None, glow)
    else:
        viewer.flush()
        assert [entity.name for entity in viewer.entities] == ["Unrelated"]


def test_a_local_descendant_that_was_made_again_outlives_the_pending_destroy(viewer, url, join):
    lamp = viewer.find_entity("Lamp")
    halo = viewer.ensure_entity("Halo", lamp, lifetime="local")
    halo.add_component("Mesh")
    viewer.create_entity("Mote", halo, lifetime="local")
    other = join(url)
    other.create_entity("Unrelated")
    other.flush()
    lamp.destroy()
    halo = viewer.ensure_entity("Halo", lifetime="local")
    viewer.flush()
    assert (halo.parent, halo.components) == (None, [])
    assert sorted(entity.name for entity in viewer.entities) == ["Halo", "Unrelated"]


def test_a_key_is_shared_although_a_local_entity_has_it(viewer, url, join):
    local = viewer.ensure_entity("Halo", lifetime="local")
    shared = viewer.ensure_entity("Halo")
    viewer.flush()
    assert join(url).find_entity("Halo").id == shared.id != local.id


def test_the_first_to_reach_the_server_decides_the_lifetime_of_a_key(url, join):
    first, second = join(url), join(url)
    first.ensure_entity("Halo", lifetime="session")
    halo = second.ensure_entity("Halo")
    first.flush()
    with pytest.raises(syntity.StateError, match="would not be saved"):
        second.flush()
    assert halo.lifetime == "session"
    with pytest.raises(syntity.StateError, match="session entity"):
        second.ensure_entity("Halo")
