import sys
from collections.abc import Iterator
from contextlib import contextmanager

import components as c

import syntity


@contextmanager
def raises(error: type[Exception]) -> Iterator[None]:
    try:
        yield
    except error:
        return
    raise AssertionError(f"no {error.__name__}")


def use_each_kind(entity: syntity.Entity) -> None:
    bag = entity.add_component(c.Inventory)
    bag.sizes = [c.InventorySizes.LARGE]
    bag.path = [*bag.path, [4, 5, 6]]
    assert bag.sizes[0] is c.InventorySizes.LARGE and bag.rate is c.InventoryRate.SLOW
    assert (bag.icon, bag.path) == (b"\0\xff", [(1, 2, 3), (4, 5, 6)])
    with raises(syntity.ValidationError):
        bag.tags = [1]  # type: ignore[list-item]
    kinds = entity.add_component(c.Kinds, gain=0.5)
    kinds.tint = [0, 0.5, 1]
    kinds.tags = {"a": "b"}
    assert isinstance(kinds, c.Kinds) and kinds == entity.get_component("Kinds")
    assert (kinds.flag, kinds.count, kinds.gain) == (True, -(2**63), 0.5)
    assert (kinds.tint, kinds.tags, c.Kinds.steps.key) == ((0, 0.5, 1), {"a": "b"}, 64510)
    with raises(syntity.ValidationError):
        kinds.gain = "loud"  # type: ignore[assignment]
    with raises(syntity.UnknownPropertyError):
        kinds.gian = 1  # type: ignore[attr-defined]
    with raises(syntity.UnknownPropertyError):
        print(kinds.gian)  # type: ignore[attr-defined]


def use_awkward_names(entity: syntity.Entity) -> None:
    members = entity.add_component(c.Members, "own", name_=1)
    assert (members.name, members.name_, members["name"]) == ("own", 1, 1)
    own = {name for name in dir(syntity.typed.TypedComponent) if not name.startswith("_")}
    assert not own & set(vars(c.Members)) - {"TYPE_ID"}
    entity.add_component(c.Keywords).class_ = 2
    assert entity.get_components(c.Keywords)[0]["class"] == 2
    assert entity.add_component(c.Type0).key_1 == 0
    assert entity.add_component(c.Camera).type.name == "Camera"

    implementer = entity.add_component(c.Größe)
    sized = entity.get_component(c.Sized)
    assert sized is not None and sized.größe == 1.5 and c.Größe.of(sized) == implementer
    assert c.Sized.of(implementer) == sized and c.Sized.of(members) is None


def use_options(entity: syntity.Entity) -> None:
    effect = entity.ensure_component(c.DistortionAudioEffect)
    effect.mode = c.DistortionAudioEffectMode.MODERN
    assert effect.mode is c.DistortionAudioEffectMode.MODERN and effect["mode"] == 1
    choices = entity.add_component(c.Choices)
    assert choices.step is c.ChoicesStep.TENTH
    choices.big = c.ChoicesBig.LEAST
    choices.step = c.ChoicesStep.HUGE
    choices.tone = c.ChoicesTone.ODD
    assert choices.tone == entity.add_component(c.Texts).text
    assert '"""' in str(c.Texts.__doc__) and "\\N{x}" in str(c.Texts.__doc__)


def use_queries(world: syntity.World) -> None:
    for row in world.create_entities(2, c.Cases):
        row[c.Cases].is_visible_2 = 3
    rows = world.query(syntity.Query(read=c.Cases, without=c.Pose))
    assert [cases.is_visible_2 for _, cases in rows[:]] == [3, 3]
    assert rows.column(c.Cases).read("is_visible") == [3, 3]
    with raises(syntity.ArgumentError):
        world.query(syntity.typed.TypedComponent)


engine = syntity.Engine(schemas=c.SCHEMAS)
with engine.create_world() as world:
    for use in (use_each_kind, use_awkward_names, use_options):
        use(world.create_entity())
    use_queries(world)
sys.stdout.write(engine.to_json())
