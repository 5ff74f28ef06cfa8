import array
import collections
import decimal
import enum
import fractions
import types

import numpy
import pytest
from support import narrow, refused

import syntity


class Mode(enum.IntEnum):
    MODERN = 5


class Unprintable:
    def __repr__(self):
        return "\ud800\0"


@pytest.mark.parametrize(
    ("name", "written", "read"),
    [
        ("flag", numpy.bool_(False), False),
        ("count", 2**63 - 1, 2**63 - 1),
        ("count", -(2**63), -(2**63)),
        ("count", numpy.uint8(7), 7),
        ("count", Mode.MODERN, 5),
        ("count", 3.0, 3),
        ("amount", 3, 3.0),
        ("amount", 10**30, narrow(1e30)),
        ("amount", 3.4028235e38, narrow(3.4028235e38)),
        ("amount", numpy.float32(0.1), narrow(0.1)),
        ("amount", numpy.float64(0.1), narrow(0.1)),
        ("amount", numpy.longdouble(0.5), 0.5),
        ("amount", numpy.array(0.5), 0.5),
        ("amount", fractions.Fraction(1, 4), 0.25),
        ("label", numpy.str_("🎸"), "🎸"),
        ("size", range(2), (0.0, 1.0)),
        ("size", collections.deque([1, 2.5]), (1.0, 2.5)),
        ("offset", numpy.arange(6)[::2], (0.0, 2.0, 4.0)),
        ("offset", [numpy.float32(1), numpy.int64(2), 3], (1.0, 2.0, 3.0)),
        ("tint", array.array("f", [4, 3, 2, 1]), (4.0, 3.0, 2.0, 1.0)),
        ("tags", types.MappingProxyType({"🎸": "", "": "x"}), {"": "x", "🎸": ""}),
        ("tags", {}, {}),
    ],
)
def test_values_in_other_forms(everything, name, written, read):
    setattr(everything, name, written)
    assert everything[name] == read
    assert type(everything[name]) is type(read)


@pytest.mark.parametrize(
    ("name", "value", "status"),
    [
        *((name, None, "type") for name in ("flag", "count", "amount", "label", "size", "tags")),
        ("flag", 1, "type"),
        ("count", True, "type"),
        ("count", numpy.bool_(True), "type"),
        ("count", 1.5, "type"),
        ("count", 2**63, "type"),
        ("count", numpy.uint64(2**63), "type"),
        pytest.param("count", 10**5000, "type", id="thousands of digits"),
        ("amount", True, "type"),
        ("amount", "0.5", "type"),
        ("amount", 1j, "type"),
        ("amount", decimal.Decimal("0.5"), "type"),
        ("amount", 10**39, "value"),
        pytest.param("amount", 10**400, "type", id="past a double"),
        ("amount", numpy.float32("nan"), "value"),
        ("amount", numpy.array([0.5]), "type"),
        ("amount", Unprintable(), "type"),
        ("label", b"bytes", "type"),
        ("label", "a\0b", "value"),
        ("label", "\ud800", "value"),
        ("label", "\ud83c\udfb8", "value"),
        ("size", "ab", "type"),
        ("size", b"ab", "type"),
        ("size", {1, 2}, "type"),
        ("size", (1, True), "type"),
        *(
            (name, form("0.5" if lane == wrong else 0.5 for lane in range(count)), "type")
            for name, count in (("size", 2), ("offset", 3), ("tint", 4))
            for wrong in range(count)
            for form in (tuple, list, collections.deque)
        ),
        ("size", (1, "2"), "type"),
        ("size", (1, 1e39), "value"),
        ("size", numpy.zeros((2, 2)), "type"),
        ("size", range(10**30), "type"),
        ("offset", (1, 2), "type"),
        ("offset", (), "type"),
        ("tint", (1, 2, 3, 4, 5), "type"),
        ("tags", {"a": 1}, "type"),
        ("tags", {1: "a"}, "type"),
        ("tags", [("a", "b")], "type"),
        ("tags", {"a\0b": "c\0d"}, "value"),
        ("tags", {"a": "\udc00"}, "value"),
        ("count", {"a": "b"}, "type"),
    ],
)
@pytest.mark.parametrize("write", [setattr, syntity.Component.set_property])
def test_a_refused_value_names_its_property_and_changes_nothing(
    everything, write, name, value, status
):
    before = everything.get_properties()
    with refused(status, rf"Everything\.{name}", syntity.ValidationError):
        write(everything, name, value)
    assert everything.get_properties() == before


def test_reading_gives_a_copy(everything):
    everything.tags["c"] = "d"
    assert everything.tags == {"a": "b"}
    everything.tags |= {"c": "d"}
    assert everything.tags == {"a": "b", "c": "d"}


def test_a_misspelt_property_raises_with_the_nearest_name(fx):
    with refused("not_found", '"gain"', AttributeError):
        fx.gian = 0.5
    with refused("not_found", '"gain"', AttributeError):
        _ = fx.gian
    with refused("not_found", '"gain"', KeyError):
        fx["gian"] = 0.5
    with pytest.raises(AttributeError):
        fx._private = 1
    assert not hasattr(fx, "gian")
    assert not hasattr(fx, "\ud800")
    assert getattr(fx, "gian", "absent") == "absent"
    assert hasattr(fx, "gain")


@pytest.mark.parametrize("key", [3, -1, 2**32, 2**64, 0xFFFF])
def test_an_unknown_key_does_not_wrap_round(fx, key):
    with refused("not_found", kind=KeyError):
        fx[key] = 0.5
    assert fx.gain == 0.25


def test_a_component_describes_itself(fx):
    assert {"gain", "level", "mode"} <= set(dir(fx))
    assert "gain" in fx
    assert 0 in fx
    assert "gian" not in fx
    assert repr(fx) == "<DistortionAudioEffect gain=0.25 level=0.5 mode=0>"
    assert isinstance(fx, syntity.Component)
    with pytest.raises(TypeError):
        iter(fx)
    with pytest.raises(AttributeError):
        del fx.gain


def test_a_component_that_is_gone_still_knows_its_names(fx):
    fx.remove()
    assert repr(fx) == "<DistortionAudioEffect (gone)>"
    assert not hasattr(fx, "gian")
    with refused("handle"):
        fx.gain = 0.5


def test_properties_named_like_members_stay_reachable():
    members = [name for name in dir(syntity.Component) if not name.startswith("__")]
    names = [*members, "id", "self", "class", "values", "__class__"]
    properties = [
        {"key": key, "name": name, "type": "int", "defaultValue": 0}
        for key, name in enumerate(names)
    ]
    with pytest.warns(syntity.SchemaWarning):
        engine = syntity.Engine({"typeId": 900, "name": "Awkward", "properties": properties})
    entity = engine.create_world().create_entity()
    awkward = entity.add_component("Awkward", "mine", type=1, self=2, values=3)
    assert (awkward["type"], awkward.self, awkward.values) == (1, 2, 3)
    for value, name in enumerate(names):
        awkward[name] = value
    assert awkward.get_properties() == {name: value for value, name in enumerate(names)}

    awkward.id = 99
    assert (awkward["id"], awkward.name, awkward.entity) == (99, "mine", entity)
    for name in ("name", "remove", "type", "world"):
        with pytest.raises(AttributeError, match=rf"\['{name}'\]"):
            setattr(awkward, name, 1)
    awkward.remove()
    assert not awkward.is_alive


def test_several_values_are_written_together_or_not_at_all(fx):
    fx.set_properties({0: 0.5}, level=1)
    with refused("option"):
        fx.set_properties(gain=0.75, mode=9)
    assert fx.get_properties() == {"gain": 0.5, "level": 1, "mode": 0}
    with refused("range"):
        fx.entity.add_component("Light", intensity=99)
    assert fx.entity.components == [fx]


def test_an_interface_reaches_its_implementers(world):
    stage = world.create_entity()
    added = [stage.add_component("Light"), stage.add_component("Speaker")]
    for emitter in stage.get_components("Emitter"):
        emitter.intensity = 3
    assert [(each.type.name, each.intensity) for each in added] == [("Light", 3), ("Speaker", 3)]
    assert stage.get_component("Emitter") == added[0]


def test_change_tracking(fx):
    fx.world.tick(0)
    generation = fx.generation
    fx.gain = 0.25
    assert not fx.has_changed()
    fx.touch("level")
    assert (fx.has_changed("gain"), fx.has_changed("level")) == (False, True)
    assert fx.generation > generation


@pytest.mark.parametrize("add", [syntity.Entity.add_component, syntity.Entity.ensure_component])
def test_the_name_keyword_is_refused_where_it_could_mean_a_property(add):
    texts = [
        {"key": key, "name": name, "type": "string", "defaultValue": ""}
        for key, name in enumerate(("name", "type", "self", "values"))
    ]
    engine = syntity.Engine({"typeId": 900, "name": "Badge", "properties": texts})
    entity = engine.create_world().create_entity()
    for arguments in (["Badge"], [900], [engine.get_type("Badge")], ["Badge", "left"]):
        with refused("argument", r'Badge.*by position.*\["name"\]', syntity.ArgumentError):
            add(entity, *arguments, name="Ada")
    assert entity.components == []

    badge = add(entity, "Badge", "left", type="a", self="b", values="c")
    assert (badge.name, *badge.get_properties().values()) == ("left", "", "a", "b", "c")
    badge.set_properties(name="Ada", type="d", self="e", values="f")
    assert (badge.name, *badge.get_properties().values()) == ("left", "Ada", "d", "e", "f")


@pytest.mark.parametrize("add", [syntity.Entity.add_component, syntity.Entity.ensure_component])
def test_the_name_keyword_names_any_other_component(world, add):
    entity = world.create_entity()
    light = add(entity, "Light", name="left", range=2)
    assert (light.name, light.range) == ("left", 2)
    with refused("argument", "both"):
        add(entity, "Light", "left", name="right")
    with refused("not_found", "Light"):
        add(entity, "Lihgt", name="left")
