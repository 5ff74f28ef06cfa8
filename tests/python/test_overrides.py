"""The conversion of a prefab's overrides, whose rules are tested in tests/scene."""

from fractions import Fraction

import pytest
from support import refused

import syntity

VALUES = {
    "flag": False,
    "count": -(2**63),
    "amount": Fraction(1, 2),
    "label": "🎸",
    "size": [3, 4],
    "offset": (5, 6, 7),
    "tint": range(4),
    "tags": {"k": "v", "": "é"},
}


@pytest.fixture
def box(engine):
    with engine.create_world() as workshop:
        box = workshop.create_entity("Box")
        box.add_component("Everything")
        box.add_component("Bounded")
        return box.to_json()


def test_an_override_takes_what_a_property_takes(world, everything, box):
    overrides = {f"Everything.{name}": value for name, value in VALUES.items()}
    made = world.instantiate(box, name="", overrides=overrides)
    everything.set_properties(VALUES)
    assert made.get_component("Everything").get_properties() == everything.get_properties()
    assert made.name == ""
    huge = world.instantiate(box, overrides={"Everything.amount": 2**70})
    assert huge.get_property_at("Everything.amount") == 2**70


@pytest.mark.parametrize(
    ("path", "value", "status", "words"),
    [
        ("Bounded.gain", 0.2, "range", "outside the range"),
        ("Bounded.steps", -4, "range", "outside the range"),
        ("Bounded.mode", 1, "option", "not one of the options"),
        ("Bounded.curve", "flat", "option", "not one of the options"),
        ("Bounded.code", "12345", "value", "maxBytes"),
        ("Everything.amount", 1e300, "value", "too large"),
        ("Everything.amount", None, "type", "None is not of type float"),
        ("Everything.count", 2**64, "value", "64-bit"),
        ("Everything.size", (1, "2"), "type", "is not of type vec2"),
        ("Everything.tags", {"a": 1}, "type", "is not of type stringToStringMap"),
        ("Everything.label", "\ud800", "value", "UTF-8"),
    ],
)
def test_an_override_is_validated_in_full(world, box, path, value, status, words):
    with pytest.raises(syntity.ValidationError, match=words) as caught:
        world.instantiate(box, overrides={path: value})
    assert caught.value.status == status
    assert str(caught.value).endswith(f'(in the override "{path}")')
    assert world.entities == []


def test_a_path_and_a_name_are_strings(world, box):
    with pytest.raises(syntity.ArgumentError, match="a path must be a str"):
        world.instantiate(box, overrides={1: 1})
    with pytest.raises(syntity.ArgumentError, match="name must be a str"):
        world.instantiate(box, name=1)


def test_the_server_validates_an_admins_override_too(url, join, fx, tighten):
    world = join(url, syntity.Engine())
    tighten()
    assert world.connection.role == "admin"
    world.instantiate(fx.entity.to_json(), overrides={"DistortionAudioEffect.gain": 2})
    with refused("range"):
        world.flush()
    assert world.entities == []
