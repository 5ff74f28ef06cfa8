"""Undo and redo, offline and on a real server. The rules themselves are tested in C."""

import pytest
from support import ROOT, refused

import syntity
import syntity.testing

SCHEMAS = [ROOT / "tests/support/shop.json"]


@pytest.fixture(scope="module")
def engine():
    return syntity.Engine(SCHEMAS)


def test_each_call_is_a_step_that_gives_the_same_scene_back(world):
    prefab = world.create_entity("Stall")
    world.create_entity("Till", parent=prefab).add_component("Shop", stock=3)
    history = world.track_history()
    scenes = [world.to_json()]
    stall = world.instantiate(prefab.to_json(), overrides={"Till/Shop.stock": 5})
    scenes.append(world.to_json())
    shop = stall.add_component("Shop", stock=2, goods=["ore"])
    scenes.append(world.to_json())
    shop.set_properties(stock=4, prices={"ore": "1"})
    scenes.append(world.to_json())
    prefab.destroy()
    last = world.to_json()

    for scene in reversed(scenes):
        assert history.undo() == syntity.UndoResult(changed=True, skipped=[])
        assert world.to_json() == scene
    assert not history.can_undo
    assert not history.undo().changed
    while history.can_redo:
        history.redo()
    assert world.to_json() == last


def test_groups_pauses_and_limits(world):
    history = world.track_history(limit_bytes=10_000)
    with history.ignore():
        shop = world.create_entity().add_component("Shop")
    assert (history.paused, history.size_bytes) == (False, 0)
    with history.group():
        for visits in range(1000):
            shop.visits = visits
        with refused("state", "inside a group"):
            history.undo()
    shop.stock = 5
    history.discard()
    history.undo()
    assert (shop.visits, shop.stock, history.can_undo) == (0, 5, False)
    history.clear()
    assert not history.can_redo
    history.stop()
    with refused("state", "tracks no history"):
        history.undo()
    with refused("argument", "limit_bytes"):
        world.track_history(limit_bytes=0)


def test_the_server_skips_what_another_peer_has_changed(join):
    with syntity.testing.Server(schemas=SCHEMAS) as server:
        ann = join(server.url())
        shop = ann.create_entity("Shop").add_component("Shop")
        history = ann.track_history()
        shop.set_properties(stock=2, visits=2)
        ann.flush()
        bob = join(server.url())
        bob.find_entity("Shop").get_component("Shop").stock = 7
        bob.flush()

        ticket = history.undo(wait=False)
        assert (shop.stock, shop.visits, ticket.done) == (1, 0, False)
        ticket.wait()
        [skip] = ticket.result.skipped
        assert (skip.entity_id, skip.type_id, skip.key) == (shop.entity.id, 3200, 0)
        assert skip.status == "conflict"
        assert "Shop.stock" in skip.reason
        assert history.redo().skipped == []
        assert (shop.stock, shop.visits) == (7, 2)
        ann.flush()
