"""A peer with an interest holds its view, whatever happens to the space or the connection."""

import json

import pytest
from server_support import cli, eventually, names, note_of, running

import syntity
from syntity import Interest

EAST = Interest(subtrees=["East"])


def place(world, key, x, parent=None):
    entity = world.ensure_entity(key, parent)
    entity.ensure_component("Transform").position = (x, 0, 0)
    return entity


def build(world):
    east, west = place(world, "East", 100), place(world, "West", -100)
    place(world, "Vase", 1, east).add_component("Note", count=1)
    place(world, "Lamp", 1, west).add_component("Note", count=7)
    world.flush()
    return world


def await_view(world, *expected):
    eventually(lambda: names(world) == sorted(expected), world)


@pytest.fixture
def builder(server, join):
    return build(join(server.url()))


def test_the_latest_interest_outlasts_a_restart(server, builder, join):
    world = join(server.url(), interest=Interest(subtrees=["West"]))
    world.set_interest(EAST)
    vase = note_of(world, "Vase")
    server.restart()
    place(builder, "Urn", 2, builder.find_entity("East"))
    place(builder, "Bench", 2, builder.find_entity("West"))
    builder.flush()
    vase.count = 2
    world.flush()
    await_view(world, "East", "Urn", "Vase")
    builder.sync()
    assert vase.count == note_of(builder, "Vase").count == 2


def test_an_interest_that_is_set_while_the_server_is_away_loads_on_its_return(
    server, builder, join
):
    world = join(server.url(), interest=EAST)
    server.kill()
    eventually(lambda: world.connection.state == "reconnecting", world)
    loaded = world.set_interest(Interest(near="Lamp", radius=5), wait=False)
    found = world.search("vase", wait=False)
    server.start()
    loaded.wait()
    assert names(world) == ["Lamp", "West"]
    found.wait()
    assert [each.name for each in found.results] == ["Vase"]


@pytest.mark.threads
def test_a_restore_gives_the_view_of_the_restored_space(engine, server, builder, join):
    backup = engine.export_space(server.url())
    builder.find_entity("Vase").destroy()
    builder.find_entity("Lamp").parent = builder.find_entity("East")
    builder.flush()
    worlds = [join(server.url(), interest=each) for each in (EAST, Interest(near="East", radius=5))]
    assert [names(world) for world in worlds] == [["East", "Lamp"]] * 2
    engine.import_space(server.url(), backup, replace=True)
    for world in worlds:
        await_view(world, "East", "Vase")
        assert note_of(world, "Vase").count == 1


def test_reparenting_across_the_edge_moves_a_whole_subtree(server, builder, join):
    lamp = builder.find_entity("Lamp")
    bulb = builder.create_entity("Bulb", lamp)
    builder.flush()
    world = join(server.url(), interest=EAST)
    world.record_events(["entity_created", "entity_destroyed"])
    for parent, kind, view in [
        ("East", "entity_created", ["Bulb", "East", "Lamp", "Vase"]),
        ("West", "entity_destroyed", ["East", "Vase"]),
    ]:
        lamp.parent = builder.find_entity(parent)
        builder.flush()
        await_view(world, *view)
        events = sorted((event.entity_id, event.kind, event.cause) for event in world.read_events())
        assert events == sorted((entity.id, kind, "interest") for entity in (lamp, bulb))


def test_a_moving_ancestor_carries_its_descendants_across_the_edge(server, builder, join):
    world = join(server.url(), interest=Interest(near=(0, 0, 0), radius=10))
    rider = join(server.url(), interest=Interest(near="Lamp", radius=10))
    assert (names(world), names(rider)) == ([], ["Lamp", "West"])
    place(builder, "West", 0)
    builder.flush()
    await_view(world, "Lamp", "West")
    assert world.find_entity("Lamp").global_pose.position == (1, 0, 0)
    place(builder, "West", 100)
    builder.flush()
    await_view(world)
    await_view(rider, "East", "Lamp", "Vase", "West")


def test_what_is_held_in_part_is_refused_until_it_is_whole(engine, server, builder, join):
    world = join(server.url(), interest=Interest(subtrees=["East"], depth=0))
    east, scene = world.find_entity("East"), builder.to_json()
    with engine.create_world() as other:
        for deed in (east.destroy, east.clone, east.to_json, lambda: east.move_to(other)):
            with pytest.raises(syntity.StateError, match=r"East.*view"):
                deed()
        assert other.entities == []
    with pytest.raises(syntity.StateError, match="interest"):
        world.to_json()
    world.flush()
    builder.sync()
    assert builder.to_json() == scene

    world.set_interest(EAST)
    assert east.to_json() == builder.find_entity("East").to_json()
    east.destroy()
    world.flush()
    await_view(builder, "Lamp", "West")


def test_an_interest_that_selects_too_much_is_refused(serve, join):
    url = serve("--max-view", 3).url()
    builder, everything = build(join(url)), Interest(roots=True)
    with pytest.raises(syntity.LimitError, match="3"):
        join(url, interest=everything)
    world = join(url, interest=EAST, events=["refused"])
    with pytest.raises(syntity.LimitError, match="3"):
        world.set_interest(everything)
    world.sync()
    assert (names(world), world.read_events()) == (["East", "Vase"], [])

    for name in "AB":
        builder.create_entity(name, builder.find_entity("East"))
    builder.flush()
    await_view(world)
    assert [event.error.status for event in world.read_events()] == ["limit"]
    world.set_interest(Interest(subtrees=["West"]))
    assert names(world) == ["Lamp", "West"]


def test_an_interest_that_changes_too_often_is_refused_for_a_while(server, builder, join):
    world = join(server.url(), interest=EAST)
    accepted = []

    def change():
        wing = "East" if accepted[-1:] == ["West"] else "West"
        try:
            world.set_interest(Interest(subtrees=[wing], depth=0))
        except syntity.LimitError as error:
            assert "a second" in str(error)
            assert names(world) == accepted[-1:]
            return False
        accepted.append(wing)
        return True

    assert not all(change() for _ in range(5000))
    assert len(accepted) >= 99
    eventually(change)


def test_ensuring_outside_the_view_resets_nothing(server, builder, join):
    world = join(server.url(), interest=EAST)
    lamp = world.ensure_entity("Lamp")
    lamp.ensure_component("Note", count=0).increment("count", 1)
    world.flush()
    [note] = lamp.get_components("Note")
    assert (note.count, lamp.parent.name) == (8, "West")
    note.text = "seen"
    world.flush()
    builder.sync()
    assert note_of(builder, "Lamp").get_properties() == {"text": "seen", "count": 8}
    await_view(world, "East", "Vase")


def test_a_write_before_the_values_of_an_ensured_entity_arrive_is_refused(server, builder, join):
    world = join(server.url(), interest=EAST)
    world.ensure_entity("Lamp").ensure_component("Note").count += 1
    with pytest.raises(syntity.ConflictError, match="Lamp"):
        world.flush()
    builder.sync()
    assert note_of(world, "Lamp").count == note_of(builder, "Lamp").count == 7


def tick(*worlds):
    for world in worlds * 3:
        world.tick(0.01)
        world.flush()
        world.sync()


def test_only_a_peer_that_sees_everything_runs_owner_scripts(server, builder, join):
    source = "ThisEntity.getNoteComponents()[0].count += 10"
    builder.find_entity("Vase").add_component("Script", scriptSource=source)
    builder.flush()
    world = join(server.url(), interest=EAST, run_scripts=True, headless=True)
    tick(world)
    assert note_of(world, "Vase").count == 1

    world.set_interest(None)
    tick(world)
    assert note_of(world, "Vase").count == 11

    whole = join(server.url(), run_scripts=True)
    tick(whole, world)
    assert note_of(world, "Vase").count == 11
    world.set_interest(EAST)
    tick(whole)
    assert note_of(whole, "Vase").count == 21
    tick(world)
    assert note_of(world, "Vase").count == 21


def test_a_local_script_starts_and_stops_as_its_entity_enters_and_leaves(
    server, builder, join, caplog
):
    source = """
        CSP.Log("started");
        function onTick() { CSP.Log("ticked"); }
        ThisEntity.subscribeToMessage("entityTick", "onTick");
    """
    builder.find_entity("Lamp").add_component("Script", scriptSource=source, scriptScope=0)
    builder.flush()
    world = join(server.url(), interest=EAST, run_scripts=True)
    caplog.set_level("INFO", "syntity")
    for wing, starts in (("East", 0), ("West", 1), ("East", 0), ("West", 1)):
        world.set_interest(Interest(subtrees=[wing]))
        caplog.clear()
        tick(world)
        assert (caplog.text.count("started"), "ticked" in caplog.text) == (starts, starts == 1)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--subtree East", ["East", "Vase"]),
        ("--subtree East --subtree Lamp --depth 0", ["East", "Lamp", "West"]),
        ("--roots --depth 0", ["East", "West"]),
        ("--type Note", ["East", "Lamp", "Vase", "West"]),
        ("--near Lamp --radius 2.5", ["Lamp", "West"]),
        ("--near -100,0,0 --radius 0.5", ["West"]),
    ],
)
def test_watch_starts_with_its_view(server, builder, flags, expected):
    place(builder, "Plain", 500, builder.find_entity("West"))
    builder.flush()
    with running("watch", server.url(), *flags.split()) as watcher:
        created = []
        for line in map(json.loads, watcher.stdout):
            created += [line["entity"]] if line["event"] == "entity_created" else []
            if len(created) == len(expected):
                break
        builder.post_message("end")
        builder.flush()
        for line in map(json.loads, watcher.stdout):
            created += [line["entity"]] if line["event"] == "entity_created" else []
            if line["event"] == "message":
                break
    assert sorted(created) == expected


def test_watch_tells_leaving_from_destruction(server, builder):
    with running("watch", server.url(), "--subtree", "Nowhere") as watcher:
        assert "nothing is in the view yet" in watcher.stderr.readline()
        lines = (line for line in map(json.loads, watcher.stdout) if "entity_" in line["event"])
        root, vase = builder.ensure_entity("Nowhere"), builder.find_entity("Vase")
        for deed, expected in [
            (lambda: None, ("entity_created", root.id, None)),
            (lambda: setattr(vase, "parent", root), ("entity_created", vase.id, True)),
            (lambda: setattr(vase, "parent", None), ("entity_destroyed", vase.id, True)),
            (root.destroy, ("entity_destroyed", root.id, None)),
        ]:
            deed()
            builder.flush()
            line = next(lines)
            assert (line["event"], line["id"], line.get("interest")) == expected


def test_watch_says_what_is_wrong_with_an_interest(server, builder):
    for flags, status, words in [
        ("--near Lamp", 2, "both --near and --radius"),
        ("--radius 5", 2, "both --near and --radius"),
        ("--near Lamp --radius 0", 2, "--radius takes a number above 0"),
        ("--near Lamp --radius far", 2, '"far"'),
        ("--near 1,2 --radius 5", 2, "three numbers"),
        ("--near 1,2,3,4 --radius 5", 2, "three numbers"),
        ("--depth 1", 2, "--subtree or --roots"),
        ("--roots --depth -1", 2, "--depth takes a whole number"),
        ("--subtree=", 1, "empty"),
        ("--type Nothing", 1, "Nothing"),
        ("--type Pose", 1, "interface"),
    ]:
        assert words in cli("watch", server.url(), *flags.split(), status=status).stderr, flags


def test_a_view_of_many_pieces_is_whole_when_the_call_returns(server, join):
    builder = join(server.url())
    builder.create_entities(20_000, "Transform").write("Transform.position", [(1, 2, 3)] * 20_000)
    builder.flush()
    near = Interest(near=(0, 0, 0), radius=10)
    world = join(server.url(), interest=near)
    assert len(world.entities) == 20_000
    for interest, count in ((Interest(), 0), (near, 20_000)):
        world.set_interest(interest)
        assert len(world.entities) == count
