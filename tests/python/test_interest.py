"""Interests and searches as Python gives them. tests/server has what the server makes of them."""

import pickle

import numpy
import pytest
from support import refused

import syntity
from syntity import Interest

EAST, WEST = ["East", "Hall", "Vase"], ["Lamp", "West"]


def names(world):
    return sorted(entity.name for entity in world.entities)


@pytest.fixture
def builder(url, join):
    world = join(url)
    east, west = world.ensure_entity("East"), world.ensure_entity("West")
    east.add_component("Transform", position=(100, 0, 0))
    west.add_component("Transform", position=(-100, 0, 0))
    world.create_entity("Vase", world.create_entity("Hall", east))
    world.create_entity("Lamp", west).add_component("Light")
    world.flush()
    return world


def test_each_term_selects_its_entities(builder, url, join):
    world = join(url, interest=Interest(subtrees=["East"]))
    assert (names(world), world.is_partial, builder.is_partial) == (EAST, True, False)
    hall, light = builder.find_entity("Hall"), builder.get_type("Light")
    for terms, expected in [
        ({"subtrees": "West"}, WEST),
        ({"subtrees": hall, "depth": 0}, ["East", "Hall"]),
        ({"subtrees": [hall.id, "West"]}, sorted(EAST + WEST)),
        ({"roots": True, "depth": 0}, ["East", "West"]),
        ({"types": "Light"}, WEST),
        ({"near": hall, "radius": 5}, EAST),
        ({"types": [light.type_id]}, WEST),
        ({"near": "East", "radius": 5}, EAST),
        ({"near": numpy.array([-100, 0, 0]), "radius": numpy.float32(5)}, WEST),
        ({"types": light, "subtrees": "East", "depth": 0}, ["East", *WEST]),
        ({}, []),
    ]:
        world.set_interest(Interest(**terms))
        assert names(world) == expected, terms
    world.set_interest(None)
    assert (world.to_json(), world.is_partial) == (builder.to_json(), False)


def test_entering_and_leaving_have_the_cause_interest(builder, url, join):
    world = join(url, interest=Interest(subtrees="West"))
    lamp = world.find_entity("Lamp")
    again = Interest(subtrees=lamp)
    world.record_events(["entity_created", "entity_destroyed"])
    world.set_interest(Interest(subtrees="West", depth=0))
    assert (lamp.is_alive, world.find_entity("West").is_partial) == (False, True)

    ticket = world.set_interest(again, wait=False)
    assert not ticket.done
    ticket.wait()
    assert not world.find_entity("West").is_partial
    assert [(event.kind, event.cause, event.entity_id) for event in world.read_events()] == [
        (kind, "interest", builder.find_entity("Lamp").id)
        for kind in ("entity_destroyed", "entity_created")
    ]


def test_an_interest_is_a_value():
    interest = Interest(subtrees=iter(["East"]), near=[1, 2, 3], radius=4, types=[1, "Light"])
    assert {pickle.loads(pickle.dumps(interest))} == {interest}
    with pytest.raises(AttributeError):
        interest.radius = 5


@pytest.mark.parametrize(
    ("terms", "word"),
    [
        ({"near": "East"}, "radius"),
        ({"radius": 5}, "near"),
        ({"near": (1, 2), "radius": 5}, "three numbers"),
        ({"near": "East", "radius": "far"}, "radius"),
        ({"subtrees": [None]}, "subtrees"),
        ({"subtrees": "East", "depth": -1}, "depth"),
        ({"types": "Light", "depth": 1}, "`subtrees` or `roots`"),
        ({"types": [1.5]}, "types"),
        ({"roots": 1}, "roots"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused_at_once(terms, word):
    with refused("argument", word):
        Interest(**terms)


def test_the_server_refuses_a_type_that_only_the_space_knows_to_be_local(builder, url, join):
    builder.publish_schemas({"typeId": 9001, "name": "Glow", "replicate": False, "properties": []})
    with refused("value", "is local"):
        join(url, interest=Interest(types="Glow"))


def test_a_refusal_leaves_the_former_interest(builder, url, join):
    world = join(url, interest=Interest(subtrees="West"))
    local = world.create_entity("Local", lifetime="local")
    for interest, status, word in [
        (Interest(near="East", radius=0), "value", "radius"),
        (Interest(subtrees=""), "value", "empty"),
        (Interest(subtrees=local), "value", "is local"),
        (Interest(types=world.get_type("Pose")), "value", "interface"),
        (Interest(types="Nothing"), "not_found", "Nothing"),
        (Interest(subtrees=map(str, range(4097))), "limit", "4096"),
        ("East", "argument", "an Interest"),
    ]:
        with refused(status, word):
            world.set_interest(interest)
    with refused("state"):
        world.connect(url, interest=Interest())
    world.sync()
    assert names(world) == ["Lamp", "Local", "West"]
    with refused("not_found", "Nothing"):
        join(url, interest=Interest(types="Nothing"))


@pytest.fixture(params=["offline", "connected"])
def searcher(request, builder, url, join, world):
    if request.param == "connected":
        return join(url, interest=Interest())
    world.load_json(builder.to_json())
    return world


def test_a_search_covers_the_space(builder, searcher):
    hall = builder.find_entity("Hall")
    assert searcher.search("HALL") == [syntity.SearchResult(hall.id, "Hall", hall.parent.id, 1)]
    assert [found.name for found in searcher.search("light")] == ["Lamp"]
    first = searcher.search("st", 1)
    assert (len(first), first.total, first[0].parent_id) == (1, 2, None)
    assert [found.name for found in searcher.list_children(hall)] == ["Vase"]
    assert searcher.list_children(skip=1) == searcher.list_children()[1:] != []
    with refused("limit", "1000"):
        searcher.search("a", 1001)


def test_searches_that_overlap_keep_their_own_results(searcher):
    tickets = [searcher.search("vase", wait=False), searcher.list_children("West", wait=False)]
    if searcher.is_partial:
        with refused("state", "not been answered"):
            _ = tickets[0].results
    for ticket in reversed(tickets):
        ticket.wait()
    assert [[found.name for found in each.results] for each in tickets] == [["Vase"], ["Lamp"]]
