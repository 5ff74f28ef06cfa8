"""The server compiles a space's scripts, for its own runner and for peers."""

import hashlib

import pytest
from loopback import Recorder
from server_support import add_note, eventually, note_of

import syntity

ADDER = """import * as CSP from "CSP";
const [note] = ThisEntity.getNoteComponents();
ThisEntity.subscribeToMessage("add", (message, params) => { note.count += +params; });
ThisEntity.onCall("double", (number) => number * 2);
ThisEntity.onCall("fail", () => {
  note.count = missing;
});
"""
# Each line takes the compiler many milliseconds.
SLOW = (
    "{ async function* f({a, ...b}) { for await (const [c] of a) yield class { #d = c } } }\n"
    * 1400
)


def add_script(world, source, name="Game", **options):
    note = add_note(world, name)
    note.entity.add_component("Script", scriptSource=source, **options)
    return note.entity, note


def tick_until(condition, *worlds):
    eventually(lambda: [world.tick(0.01) for world in worlds] and condition())


@pytest.mark.threads
def test_messages_and_calls_wait_for_the_servers_runner(serve, join):
    server = serve(run_scripts=True)
    author = join(server.url())
    game, _ = add_script(author, ADDER)
    game.post_message("add", 5)
    assert game.call("double", 21, timeout=120) == 42
    assert note_of(author, "Game").count == 5
    with pytest.raises(syntity.ScriptError):
        game.call("fail")
    eventually(lambda: '"Game", line 6: ReferenceError' in server.log)


def test_a_message_outlasts_the_peer_that_leaves_while_it_is_compiled(serve, join):
    server = serve(run_scripts=True)
    author = join(server.url())
    game, _ = add_script(author, ADDER + 'CSP.Log("started");')
    game.post_message("add", 5)
    author.close()
    eventually(lambda: "started" in server.log)
    reader = join(server.url())
    eventually(lambda: note_of(reader, "Game").count == 5, reader)


def test_peers_get_the_compiled_form_once_and_plain_scripts_do_not_wait(server, join):
    source = "const [note] = ThisEntity.getNoteComponents(); note.count += 2 ** 3"
    with Recorder(server) as recorder:
        runner = join(recorder.url, run_scripts=True)
        notes = [add_script(runner, source)[1] for _ in range(50)]
        _, plain = add_script(runner, "const n = 1; ThisEntity.getNoteComponents()[0].count = n")
        runner.tick(0)
        assert (plain.count, notes[0].count) == (1, 0)
        tick_until(lambda: all(note.count == 8 for note in notes), runner)
        assert recorder.heard().count(hashlib.sha256(source.encode()).digest()) == 1


def test_a_fault_is_an_error_at_its_line_and_a_new_source_runs(server, join):
    runner = join(server.url(), run_scripts=True, events=["script_error"])
    game, note = add_script(runner, "let a = 1;\nlet a = 2;")
    errors = []
    tick_until(lambda: errors.extend(runner.read_events()) or errors, runner)
    assert "line 2: SyntaxError: Identifier 'a' has already been declared" in errors[0].text
    game.get_component(
        "Script"
    ).scriptSource = "let n = 3; ThisEntity.getNoteComponents()[0].count = n"
    tick_until(lambda: note.count == 3, runner)


def test_a_local_entity_is_compiled_where_it_is(server, join):
    world = join(server.url(), run_scripts=True)
    entity = world.create_entity(lifetime="local")
    note = entity.add_component("Note")
    entity.add_component(
        "Script", scriptSource="let n = 4; ThisEntity.getNoteComponents()[0].count = n"
    )
    world.tick(0)
    assert note.count == 4


def test_a_slow_source_delays_no_edit_no_other_space_and_no_stop(serve, join):
    server = serve(run_scripts=True)
    slow, other = join(server.url("slow")), join(server.url("other"))
    _, waiting = add_script(slow, "ThisEntity.getNoteComponents()[0].count = 1;" + SLOW)
    slow.flush()
    game, _ = add_script(other, ADDER)
    assert game.call("double", 2, timeout=120) == 4
    waiting.text = "still saved"
    slow.flush()
    assert waiting.count == 0
    assert server.stop() == 0


def test_a_question_is_asked_again_after_a_restart(server, join):
    runner = join(server.url(), run_scripts=True)
    _, note = add_script(runner, "let n = 7; ThisEntity.getNoteComponents()[0].count = n")
    runner.tick(0)
    runner.flush()
    server.kill()
    server.start()
    tick_until(lambda: note.count == 7, runner)
