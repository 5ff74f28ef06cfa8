"""Two peers edit one value at once, on a real server."""

import pytest
from support import ROOT

import syntity
import syntity.testing

SCHEMAS = [ROOT / "tests/support/shop.json"]


@pytest.fixture(scope="module")
def engine():
    return syntity.Engine(SCHEMAS)


@pytest.fixture
def server():
    with syntity.testing.Server(schemas=SCHEMAS) as server:
        yield server


@pytest.fixture
def shops(server, join):
    """Two peers' views of one shop. A world hears nothing until it is asked to."""
    ann = join(server.url())
    shop = ann.create_entity("Shop").add_component("Shop")
    ann.flush()
    return shop, join(server.url()).find_entity("Shop").get_component("Shop")


def settle(*shops):
    for shop in shops:
        shop.world.flush()
    for shop in shops:
        shop.world.sync()


def test_maps_lists_and_increments_merge(shops):
    ann, bob = shops
    ann.prices |= {"gem": "3"}
    bob.prices |= {"ore": "1"}
    ann.append("goods", "ore")
    bob.goods += ["map"]
    ann.remove_at("goods", 1)
    bob.remove_at("goods", -2)
    ann.append("path", (1, 2, 3))
    ann.increment("takings", 0.1)
    bob.increment("takings", 2)
    bob.increment("visits", 2**62 + 1)
    settle(ann, bob)
    assert ann.get_properties() == bob.get_properties()
    assert (ann.prices, ann.goods) == ({"gem": "3", "ore": "1"}, ["gem", "ore", "map"])
    assert (ann.path, ann.takings, ann.visits) == ([(1, 2, 3)], 0.1 + 2, 2**62 + 1)


def test_the_last_item_is_sold_once(shops):
    for shop in shops:
        with shop.world.transaction():
            shop.increment("stock", -1)
            shop.increment("takings", 3)
    ann, bob = shops
    ann.world.flush()
    with pytest.raises(syntity.ValidationError, match="-1 is outside the range"):
        bob.world.flush()
    assert (bob.stock, bob.takings) == (0, 3)


@pytest.mark.parametrize("edit", ["name", "parent", "child", "component", "value"])
def test_an_entity_that_is_required_unchanged_may_only_have_other_values(shops, edit):
    ann, bob = shops
    with pytest.raises(syntity.StateError, match="guards a transaction"):
        bob.entity.require_unchanged()
    with bob.world.transaction():
        bob.entity.require_unchanged()
        bob.entity.destroy()
    {
        "name": lambda: setattr(ann.entity, "name", "Stall"),
        "parent": lambda: setattr(ann.entity, "parent", ann.world.create_entity()),
        "child": lambda: ann.world.create_entity(parent=ann.entity),
        "component": lambda: ann.entity.add_component("Dial"),
        "value": lambda: ann.increment("stock", 1),
    }[edit]()
    ann.world.flush()
    if edit == "value":
        bob.world.flush()
    else:
        with pytest.raises(syntity.ConflictError, match="depends on what it saw"):
            bob.world.flush()
    ann.world.sync()
    assert len(list(ann.world.query("Shop"))) == (edit != "value")


@pytest.mark.parametrize("spoil", ["value", "entity", "order"])
def test_a_condition_refuses_its_transaction(shops, spoil):
    ann, bob = shops
    with bob.world.transaction():
        bob.entity.require()
        bob.require("stock")
        bob.goods = ["ore", "gem"]
        bob.world.create_entity("Receipt")
    {
        "value": lambda: ann.increment("stock", 1),
        "entity": ann.entity.destroy,
        "order": lambda: ann.append("goods", "map"),
    }[spoil]()
    ann.world.flush()
    with pytest.raises(syntity.ConflictError):
        bob.world.flush()
    assert bob.world.find_entity("Receipt") is None


def test_each_edit_counts_once_though_the_server_is_killed(shops, server):
    for number in range(30):
        for shop in shops:
            shop.increment("visits", 1)
            shop.append("goods", str(number))
            shop.world.poll()
        if number % 10 == 4:
            server.kill()
            server.start()
            shops[0].world.flush()
    settle(*shops)
    for shop in shops:
        assert shop.visits == 60
        assert sorted(map(int, shop.goods[2:])) == sorted([*range(30)] * 2)


def test_a_script_merges_with_a_host(shops, server, join):
    ann, _ = shops
    runner = join(server.url(), run_scripts=True)
    source = """var shop = ThisEntity.getShopComponents()[0];
        TheEntitySystem.transaction(function () {
          shop.require("stock");
          shop.increment("visits", 1);
          shop.removeAt("goods", 0);
          shop.append("goods", "ore");
          shop.append("path", [1, 2, 3]);
        });"""
    runner.find_entity("Shop").add_component("Script", scriptSource=source)
    ann.increment("visits", 10)
    ann.append("goods", "map")
    runner.tick(0)
    runner.flush()
    settle(ann)
    assert (ann.visits, ann.goods, ann.path) == (11, ["gem", "ore", "map"], [(1, 2, 3)])


@pytest.mark.parametrize(
    ("call", "arguments", "error"),
    [
        ("increment", ("stock", 0.5), syntity.ValidationError),
        ("increment", ("stock", True), syntity.ValidationError),
        ("increment", ("visits", 2**64), syntity.ValidationError),
        ("increment", ("goods", 1), syntity.ValidationError),
        ("increment", ("stok", 1), syntity.UnknownPropertyError),
        ("append", ("goods", None), syntity.ValidationError),
        ("append", ("goods", ["ore"]), syntity.ValidationError),
        ("append", ("path", (1, 2)), syntity.ValidationError),
        ("remove_at", ("goods", 2), syntity.ValidationError),
        ("remove_at", ("goods", -3), syntity.ValidationError),
        ("remove_at", ("goods", "gem"), syntity.ArgumentError),
        ("require", ("stock",), syntity.StateError),
    ],
)
def test_a_bad_call_changes_nothing(world, call, arguments, error):
    shop = world.create_entity().add_component("Shop")
    before = shop.get_properties()
    with pytest.raises(error):
        getattr(shop, call)(*arguments)
    assert shop.get_properties() == before


def test_a_property_hides_a_method_of_its_name(world):
    dial = world.create_entity().add_component("Dial")
    dial.increment += 1
    syntity.Component.increment(dial, "increment", 2)
    assert dial.increment == 8
