"""A type's `access` in reflection, and the built-in Access, with no server."""

import pytest

import syntity

HAND = {"typeId": 7, "name": "Hand", "access": {"read": ["group:red", "owner"]}, "properties": []}


@pytest.fixture
def world():
    with syntity.Engine(HAND).create_world() as world:
        yield world


def test_a_type_has_its_audiences(world):
    hand = world.get_type("Hand")
    assert (hand.read_audiences, hand.write_audiences) == (("owner", "group:red"), ("all",))


def test_adding_an_access_ensures_it(world):
    entity = world.create_entity()
    access = entity.add_component("Access")
    assert (access.owner, access.read, access.write) == ("", ["all"], ["all"])
    assert entity.add_component("Access") == access


def test_its_lists_take_only_audiences(world):
    access = world.create_entity().add_component("Access", read=["owner", "group:red"], write=[])
    for write in (
        lambda: setattr(access, "read", ["owner", "red"]),
        lambda: access.append("write", "group:"),
        lambda: world.create_entity().add_component("Access", write=["All"]),
    ):
        with pytest.raises(syntity.ValidationError, match="is not an audience"):
            write()
    assert (access.read, access.write) == (["owner", "group:red"], [])


def test_a_script_uses_it(world):
    entity = world.create_entity()
    access = entity.add_component("Access")
    source = (
        'var own = ThisEntity.getAccessComponents()[0]; own.owner = "ada"; own.read = ["owner"]'
    )
    entity.add_component("Script", scriptSource=source)
    world.tick(0)
    assert (access.owner, access.read) == ("ada", ["owner"])
