"""However a program ends, its edits are saved, or it says that they are not."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import pytest
from loopback import Proxy
from server_support import add_note, eventually, names

import syntity
from syntity.testing import find_program

# More than may be on their way at once, so that sending without waiting cannot pass.
PRELUDE = """
import gc, multiprocessing, os, sys, threading, time, syntity
from server_support import SCHEMAS, add_note

def fill(world):
    for index in range(12):
        add_note(world, f"{os.getpid()} {index}", text=f"{index:08}" * (1 << 17))
    return world

def connect():
    return syntity.Engine(SCHEMAS).connect(sys.argv[1])

def keep():
    global kept
    kept = fill(connect())
"""


def run(source, *arguments):
    return subprocess.run(
        [sys.executable, "-c", PRELUDE + textwrap.dedent(source), *map(str, arguments)],
        cwd=Path(__file__).parent,
        capture_output=True,
        text=True,
        timeout=60,
    )


ENDINGS = {
    "the last line": ("keep()", 0),
    "close": ("fill(connect()).close(); os._exit(0)", 0),
    "disconnect": ("keep(); kept.disconnect(); os._exit(0)", 0),
    "collection": ("fill(connect()); gc.collect(); os._exit(0)", 0),
    "sys.exit in with": ("with connect() as world: fill(world); sys.exit(3)", 3),
    "an exception in with": ("with connect() as world: fill(world); 1 / 0", 1),
    "close in a system": (
        "keep(); kept.add_system(lambda step: kept.close()); kept.tick(0); os._exit(0)",
        0,
    ),
    "an open transaction": (
        "keep(); open = kept.transaction(); open.__enter__(); kept.create_entity('Undone')",
        0,
    ),
    "a daemon that ticks": (
        """
        def tick():
            while True:
                kept.tick(0)
        kept = connect()
        threading.Thread(target=tick, daemon=True).start()
        fill(kept)
        """,
        0,
    ),
    "a worker": (
        "worker = multiprocessing.get_context('fork').Process(target=keep); worker.start()",
        0,
    ),
    "a worker's thread": (
        """
        def work():
            global kept
            kept = connect()
            threading.Thread(target=lambda: (threading.main_thread().join(), fill(kept))).start()
        multiprocessing.get_context("fork").Process(target=work).start()
        """,
        0,
    ),
    "a pool that is left": (
        "with multiprocessing.get_context('fork').Pool(1) as pool: pool.apply(keep)",
        0,
    ),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_python_program_saves_and_leaves(server, join, ending):
    source, status = ENDINGS[ending]
    done = run(source, server.url())
    assert done.returncode == status, done.stderr
    assert done.stderr == "" or done.stderr.endswith("ZeroDivisionError: division by zero\n")
    world = join(server.url())
    assert len(world.query("Note")) == len(world.entities) == 12
    eventually(lambda: len(world.peers) == 1, world, timeout=20)


LOSING = """
def lose():
    global world
    world = syntity.Engine().connect(sys.argv[1], reconnect=False)
    os.kill(int(sys.argv[2]), 9)
    world.create_entity()
    return world

def in_worker(work):
    worker = multiprocessing.get_context("fork").Process(target=work)
    worker.start(), worker.join()
    print(worker.exitcode)
"""

# The source, its exit status and its output.
LOSSES = {
    "the last line": ("lose(); print('kept')", 120, "kept\n"),
    "collection": ("lose(); del world", 120, ""),
    "sys.exit() in with": ("with lose(): sys.exit()", 120, ""),
    "sys.exit(3) in with": ("with lose(): sys.exit(3)", 3, ""),
    "a later clean-up": (
        "lose(); last = type('Last', (), {'__del__': lambda _, out=os.write: out(1, b'ran')})()",
        120,
        "ran",
    ),
    "a worker": ("in_worker(lambda: (lose(), print('kept')))", 0, "kept\n120\n"),
    "a worker that fails": ("in_worker(lambda: (lose(), sys.exit(3)))", 0, "3\n"),
    "a worker's thread": (
        "in_worker(lambda: (lose(), threading.Timer(0.2, int).start()))",
        0,
        "120\n",
    ),
    "the parent of a worker": (
        "lose(); del world; in_worker(lambda: syntity.Engine().create_world().connect("
        "sys.argv[1], wait=False))",
        120,
        "0\n",
    ),
}


@pytest.mark.parametrize("ending", LOSSES)
def test_an_ending_that_cannot_raise_tells_of_the_loss_and_fails(server, ending):
    source, status, output = LOSSES[ending]
    done = run(LOSING + source, server.url(), server.pid)
    server.kill()
    assert done.stderr.count("may not be saved") == 1 and "Error" not in done.stderr
    assert (done.returncode, done.stdout) == (status, output)


def test_a_loss_that_was_raised_and_handled_does_not_fail_the_program(server):
    source = "try: lose().close()\nexcept syntity.Error: pass"
    done = run(LOSING + source, server.url(), server.pid)
    server.kill()
    assert done.returncode == 0 and "may not be saved" not in done.stderr


def test_closing_gives_up_on_a_dead_server_and_on_a_silent_one(server, join):
    with Proxy(server) as proxy:
        unheard, orphan = join(proxy.url), join(server.url())
        proxy.silent = True
        for world, cause in ((unheard, "did not answer"), (orphan, "was not back")):
            world.create_entity()
            with pytest.raises(syntity.WaitTimeoutError, match=f"may not be saved.*{cause}"):
                world.close(timeout=0.3)
            assert world.closed
            server.kill()


def test_closing_waits_for_a_server_that_restarts(server, join):
    world = join(server.url())
    server.kill()
    world.create_entity("Kept")
    restart = threading.Timer(0.1, server.start)
    restart.start()
    world.close(timeout=None)
    restart.join()
    assert names(join(server.url())) == ["Kept"]


def test_a_save_that_makes_progress_outlasts_the_timeout(server, join):
    with Proxy(server) as proxy:
        world = join(proxy.url)
        for index in range(8):
            add_note(world, str(index), text="x" * 300_000)
        proxy.seconds_per_megabyte = 1
        world.close(timeout=1.5)
    assert len(join(server.url()).entities) == 8


def test_a_server_that_hangs_up_at_each_attempt_does_not_hold_the_program(server, join):
    with Proxy(server) as proxy:
        world = join(proxy.url)
        add_note(world, "Large", text="x" * 100_000)
        proxy.longest_frame = 1000
        with pytest.raises(syntity.WaitTimeoutError):
            world.close(timeout=0.5)


def test_edits_that_end_with_the_session_are_not_waited_for(server, join):
    world = join(server.url())
    server.kill()
    world.create_entity("Avatar", lifetime="session").add_component("Transform")
    world.close(timeout=None)


def test_a_message_is_sent_although_the_connection_was_lost(server, join):
    hearer = join(server.url(), events=["message"])
    with Proxy(server) as proxy:
        world = join(proxy.url)
        proxy.cut()
        world.wait_until(lambda: world.connection.state == "reconnecting")
        world.post_message("done")
        world.close()
    hearer.sync()
    assert [event.name for event in hearer.read_events()] == ["done"]


def test_discarding_sends_nothing(server, join):
    world = join(server.url())
    world.create_entity("Unwanted")
    world.close(discard=True)
    other = join(server.url())
    eventually(lambda: len(other.peers) == 1, other, timeout=20)
    assert names(other) == []


@pytest.mark.parametrize("before", ["nothing", "sync", "an unread flush", "a flush"])
def test_a_refusal_is_raised_once(server, join, before):
    world, holder = join(server.url()), join(server.url())
    note = add_note(world, "Held")
    world.flush(), holder.sync()
    holder.find_entity("Held").claim("Note")
    note.count = 1
    if before == "a flush":
        with pytest.raises(syntity.AuthorityError):
            world.flush()
        world.close()
        return
    ticket = world.flush(wait=False) if before == "an unread flush" else None
    if before != "nothing":
        world.sync()
    with pytest.raises(syntity.AuthorityError, match="an edit was not saved"):
        world.close()
    assert ticket is None or ticket.done


@pytest.mark.parametrize("is_alive", [True, False])
def test_syntity_run_saves_on_ctrl_c_or_fails(server, join, is_alive):
    world = join(server.url())
    note = add_note(world, "Counter")
    source = """
        var note = ThisEntity.getNoteComponents()[0];
        setInterval(function () { CSP.Log("count " + ++note.count); }, 1);
    """
    note.entity.add_component("Script", scriptSource=source)
    world.flush()
    command = [find_program(), "run", server.url(), "--timeout", "30" if is_alive else "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        eventually(lambda: note.count > 0, world)
        if not is_alive:
            os.kill(server.pid, signal.SIGSTOP)
            time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        printed = process.communicate(timeout=60)[1]
    if is_alive:
        world.sync()
        assert (process.returncode, printed.split()[-1]) == (0, str(note.count))
    else:
        server.kill()
        assert process.returncode == 1 and "may not be saved" in printed
