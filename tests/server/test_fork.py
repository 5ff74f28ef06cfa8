"""The child of a fork has ids of its own, and leaves its parent's connection alone."""

import multiprocessing

import pytest
from server_support import add_note, make_certificate, names

import syntity


def in_children(work, count=2):
    """Gives what `work` returns in each of some forked processes."""
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    children = [context.Process(target=lambda: results.put(work())) for _ in range(count)]
    for child in children:
        child.start()
    for child in children:
        child.join()
        assert child.exitcode == 0
    return [results.get() for _ in children]


def test_what_children_make_merges_without_loss(engine):
    world = engine.create_world()
    shared = world.create_entity("Shared")

    def work():
        shared.add_component("Note")
        world.create_entity().add_component("Note")
        world.create_entities(2, ["Note"])
        return world.to_json()

    merged = engine.create_world()
    for scene in [*in_children(work), work()]:
        merged.load_json(scene)
    assert (len(merged.entities), len(merged.query("Note"))) == (1 + 3 * 3, 3 * 4)


def test_scripts_in_children_draw_different_numbers(engine):
    world = engine.create_world()
    note = add_note(world, "Die")
    source = """
        var note = ThisEntity.getNoteComponents()[0];
        setInterval(function () { note.text = String(Math.random()); }, 1);
    """
    note.entity.add_component("Script", scriptSource=source)

    def draw():
        world.tick(1), world.tick(1)
        return float(note.text)

    drawn = {draw(), *in_children(draw), draw()}
    assert len(drawn) == 4 and all(0 <= number < 1 for number in drawn)


@pytest.mark.parametrize("secure", [False, True])
def test_a_child_leaves_the_parents_connection_alone(serve, join, tmp_path, secure):
    certificate, key = make_certificate(tmp_path, "server")
    server = serve(*(["--tls-cert", certificate, "--tls-key", key] if secure else []))
    options = {"ca_file": certificate if secure else "", "reconnect": False}
    world = join(server.url(), **options)
    note = add_note(world, "Unsent at the fork")
    uses = [
        lambda: setattr(note, "count", 1),
        lambda: world.post_message("hello"),
        lambda: note.entity.claim("Note"),
        world.flush,
    ]

    def use(call):
        with pytest.raises(syntity.StateError, match="forked from"):
            call()
        world.poll(), world.tick(0)
        assert (world.connection.state, note.count) == ("closed", 0)
        world.close()

    def connect_anew():
        with join(server.url(), **options) as own:
            own.create_entity("Child")
            return own.connection.peer

    for call in uses:
        in_children(lambda call=call: use(call), 1)
    assert len({world.connection.peer, *in_children(connect_anew)}) == 3
    assert names(join(server.url(), **options)) == ["Child", "Child"]
    world.flush()
    assert names(world) == ["Child", "Child", "Unsent at the fork"]
