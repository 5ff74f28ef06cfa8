"""Edits that meet on the server, where neither may be lost or count twice."""

import json
from subprocess import check_output

import pytest

import syntity

FX = "DistortionAudioEffect"


def test_one_of_two_transactions_takes_a_coin(url, join):
    ann, bob = join(url), join(url)
    ann.create_entity("Coin")
    ann.flush()
    bob.sync()
    for world in ann, bob:
        with world.transaction():
            world.find_entity("Coin").destroy()
            world.create_entity("Reward")
    ann.flush()
    with pytest.raises(syntity.NotFoundError, match="destroyed"):
        bob.flush()
    assert [entity.name for entity in join(url).entities] == ["Reward"]


def test_values_given_to_an_ensure_are_initial(url, join):
    ann, bob = join(url), join(url)
    ann.ensure_entity("Amp").ensure_component(FX, gain=0.5).gain = 1
    ann.flush()
    fx = bob.ensure_entity("Amp").ensure_component(FX, gain=0.5)
    assert fx.gain == 0.5
    bob.flush()
    assert fx.gain == fx.entity.ensure_component(FX, gain=0).gain == 1
    with pytest.raises(syntity.ValidationError):
        fx.entity.ensure_component(FX, gain=2)


def test_values_given_to_an_add_always_apply(url, join):
    ann, bob = join(url), join(url)
    for world, position in (ann, (1, 2, 3)), (bob, (0, 0, 0)):
        world.ensure_entity("Amp").add_component("Transform", position=position)
        world.flush()
    assert join(url).find_entity("Amp").global_pose.position == (0, 0, 0)


def test_a_refused_move_keeps_the_subtree(url, join):
    source, target, rival = join(url), join(f"{url}-b"), join(f"{url}-b")
    root, shelf = source.create_entity("Root"), target.create_entity("Shelf")
    target.flush()
    rival.sync()
    rival.find_entity("Shelf").destroy()
    rival.flush()
    root.move_to(target, shelf)
    with pytest.raises(syntity.NotFoundError):
        target.flush()
    source.flush()
    assert root.is_alive
    assert join(url).find_entity("Root")


@pytest.mark.parametrize("finish", [syntity.World.flush, syntity.World.close])
def test_the_source_of_a_move_waits_for_the_destination(url, join, finish):
    source, target = join(url), join(f"{url}-b")
    root = source.create_entity("Root")
    root.move_to(target)
    assert root.is_alive
    finish(source)
    assert not join(url).entities
    assert join(f"{url}-b").find_entity("Root")


def test_a_flush_that_gives_up_on_a_move_fails_and_the_next_finishes_it(url, own_server, join):
    source, target = join(url), join(own_server.url())
    root = source.create_entity("Root")
    own_server.kill()
    root.move_to(target)
    with pytest.raises(syntity.WaitTimeoutError):
        source.flush(timeout=0.2)
    own_server.start()
    source.flush()
    assert not root.is_alive
    assert not join(url).entities


def test_an_export_and_an_import_leave_a_carried_entity_where_it_is(url, join, tmp_path):
    carrier = join(url)
    avatar = carrier.create_entity("Avatar", lifetime="session")
    avatar.add_component("Transform", position=(40, 0, 25))
    carrier.create_entity("Cup", parent=avatar).add_component("Transform", position=(0, 1, 0))
    carrier.flush()
    (cup,) = json.loads(check_output(["syntity", "export", url]))["entities"]
    assert cup["components"]["Transform"]["position"] == [40, 1, 25]

    scene = tmp_path / "scene.json"
    scene.write_text(carrier.to_json())
    check_output(["syntity", "import", f"{url}-b", scene])
    assert join(f"{url}-b").find_entity("Cup").global_pose.position == (40, 1, 25)
