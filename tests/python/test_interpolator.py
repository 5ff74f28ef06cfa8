"""The binding's use of interpolation, whose rules are tested in tests/motion."""

import pytest
from support import refused

import syntity


def test_a_peers_move_is_shown_late_until_it_is_skipped(url, join):
    ann, bob = join(url), join(url, events=True)
    original = ann.create_entity("Ball").add_component("Transform")
    ann.flush()
    bob.sync()
    transform = bob.find_entity("Ball").get_component("Transform")
    smooth = syntity.Interpolator(bob, delay=1000)
    assert smooth.get(transform, "position") == (0, 0, 0)

    original.position = (4, 0, 0)
    ann.flush()
    bob.sync()
    [moved] = [event for event in bob.read_events() if event.kind == "property_changed"]
    assert smooth.get(transform, "position", moved.server_time - 1000) == (0, 0, 0)
    assert smooth.get(transform, 0, moved.server_time - 750) == pytest.approx((1, 0, 0))
    assert smooth.get(transform, "position")[0] < 1
    smooth.skip(transform)
    assert smooth.get(transform, "position") == (4, 0, 0)


def test_it_needs_no_events(url, join):
    ann, bob = join(url), join(url)
    original = ann.create_entity().add_component("Light")
    ann.flush()
    bob.sync()
    light, smooth = bob.entities[0].get_component("Light"), syntity.Interpolator(bob, 1000)
    assert smooth.get(light, "range") == 5
    original.range = 105
    ann.flush()
    bob.sync()
    assert smooth.get(light, "range") == pytest.approx(5, abs=10)
    assert smooth.get(light, "range", smooth.time + 500) == pytest.approx(55, abs=10)


def test_offline_it_gives_current_values(world, fx):
    smooth = syntity.Interpolator(world)
    assert smooth.get(fx, "gain") == 0.25
    fx.gain = 0.5
    assert smooth.get(fx, "gain") == 0.5


def test_wrong_arguments(engine, world, fx):
    with refused("type"):
        syntity.Interpolator(world).get(fx, "mode")
    with pytest.raises(syntity.ArgumentError, match="delay 0 or more"):
        syntity.Interpolator(world, delay=-1).get(fx, "gain")
    with pytest.raises(syntity.ArgumentError, match="a Component"):
        syntity.Interpolator(world).skip(fx.entity)
    with pytest.raises(syntity.ArgumentError, match="a World"):
        syntity.Interpolator(engine)
    with engine.create_world() as other, pytest.raises(syntity.HandleError):
        syntity.Interpolator(other).get(fx, "gain")
