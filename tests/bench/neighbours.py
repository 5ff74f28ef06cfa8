"""How long one peer's heavy work delays a peer in another space of the same server.

`./dev bench neighbours` has the main rows. For every load:
./dev exec python3 tests/bench/neighbours.py [LOAD...]
"""

import contextlib
import functools
import json
import logging
import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from multiprocessing.synchronize import Event
from typing import Literal

from common import PATIENCE_SECONDS, SCHEMA, Figures, figure, require, syntity_server

import syntity
from syntity.testing import find_program

EFFECT = "DistortionAudioEffect"
FLOOD_SECONDS = 3
QUIET_EDITS, QUIET_SECONDS = 100, 0.06
CALL_ROUNDS = 4
SECRET = "what signs the tokens of this benchmark"
MIB = 1 << 20

#: Prepares, sets the event, and then does the work that is measured.
Load = Callable[[syntity.Engine, str, Event], None]


@functools.cache
def token(role: str) -> str:
    command = [str(find_program()), "token", "--user=ada", "--space=*", f"--role={role}"]
    environment = {**os.environ, "SYNTITY_SECRET": SECRET}
    return subprocess.check_output(command, text=True, env=environment).strip()


def repeat(work: Callable[[], object]) -> None:
    end = time.monotonic() + FLOOD_SECONDS
    while time.monotonic() < end:
        work()


def nothing(engine: syntity.Engine, url: str, ready: Event) -> None:
    ready.set()
    time.sleep(FLOOD_SECONDS)


def small_writes(engine: syntity.Engine, url: str, ready: Event) -> None:
    with engine.connect(url, token=token("admin")) as world:
        effect = world.create_entity().add_component(EFFECT)

        def write() -> None:
            effect.gain = 1 - effect.gain
            world.poll()

        ready.set()
        repeat(write)


def an_import(engine: syntity.Engine, url: str, ready: Event) -> None:
    with engine.connect(url, token=token("admin")) as world:
        for _ in range(500):
            world.create_entities(1000, EFFECT)
        ready.set()
        world.flush(timeout=PATIENCE_SECONDS)


def transaction_of(entities: int) -> Load:
    def load(engine: syntity.Engine, url: str, ready: Event) -> None:
        with engine.connect(url, token=token("admin")) as world:
            world.create_entities(entities, EFFECT)
            ready.set()

    return load


def largest_text(engine: syntity.Engine, url: str, ready: Event) -> None:
    with engine.connect(url, token=token("admin")) as world:
        with world.transaction():
            for index in range(255):
                script = world.create_entity().add_component("Script")
                script.scriptSource = f"{index:4}" * (MIB // 4)
        ready.set()


def refused_prefabs(engine: syntity.Engine, url: str, ready: Event) -> None:
    """Short batches that take long: the server looks for each one's value in the whole space."""
    schema = json.loads(SCHEMA.read_text())
    del schema[0]["properties"][0]["range"]
    lenient = syntity.Engine(schema)
    logging.disable()
    with lenient.create_world() as offline:
        offline.create_entity().add_component(EFFECT, gain=2)
        prefab = offline.to_json()
    with lenient.connect(url, token=token("write")) as world:
        world.create_entities(1_000_000, EFFECT)
        world.flush(timeout=PATIENCE_SECONDS)
        ready.set()
        for _ in range(1000):
            world.instantiate(prefab)
            world.flush(wait=False)
        with contextlib.suppress(syntity.ValidationError):
            world.flush(timeout=PATIENCE_SECONDS)


def joins(engine: syntity.Engine, url: str, ready: Event) -> None:
    with engine.connect(url, token=token("admin")) as world:
        world.create_entities(100_000, EFFECT)
    ready.set()
    repeat(lambda: engine.connect(url, token=token("admin")).close())


LOADS: dict[str, Load] = {
    "nothing": nothing,
    "writes": small_writes,
    "import": an_import,
    "refusals": refused_prefabs,
    "joins": joins,
    "100k": transaction_of(100_000),
    "1m": transaction_of(1_000_000),
    "text": largest_text,
}


def apply_load(name: str, url: str, ready: Event) -> None:
    LOADS[name](syntity.Engine(SCHEMA), url, ready)


def time_flushes(name: str) -> list[float]:
    """The milliseconds that each of a neighbour's flushes took while the load ran."""
    processes = multiprocessing.get_context("spawn")
    ready = processes.Event()
    delays = []
    with syntity_server(SYNTITY_SECRET=SECRET) as server:
        loader = processes.Process(target=apply_load, args=(name, server.url("busy"), ready))
        loader.start()
        with syntity.Engine(SCHEMA).connect(server.url("quiet"), token=token("write")) as world:
            effect = world.create_entity().add_component(EFFECT)
            while loader.is_alive():
                effect.gain = 1 - effect.gain
                counts, began = ready.is_set(), time.monotonic()
                world.flush(timeout=PATIENCE_SECONDS)
                if counts:
                    delays.append((time.monotonic() - began) * 1000)
                time.sleep(0.002)
        require(loader.exitcode == 0, f"the load {name} failed")
    return delays


def time_quiet_edit(lifetime: Literal["session", "persistent"]) -> float:
    """The median of the milliseconds from a lone write to the end of its flush."""
    delays = []
    with syntity_server() as server, syntity.Engine(SCHEMA).connect(server.url()) as world:
        effect = world.create_entity(lifetime=lifetime).add_component(EFFECT)
        world.flush()
        for _ in range(QUIET_EDITS):
            time.sleep(QUIET_SECONDS)
            began = time.monotonic()
            effect.gain = 1 - effect.gain
            world.flush()
            delays.append((time.monotonic() - began) * 1000)
    return statistics.median(delays)


def compare_call_with_flush(pause: float, count: int) -> float:
    """The median round trip of a call whose handler writes, over that of a write and its flush."""
    source = """var effect = ThisEntity.getDistortionAudioEffectComponents()[0];
    ThisEntity.onCall("flip", function () { return (effect.gain = 1 - effect.gain); });"""
    with (
        syntity_server(["--run-scripts", "--max-call-rate=1000000"]) as server,
        syntity.Engine(SCHEMA).connect(server.url()) as world,
    ):
        called, written = (world.create_entity().add_component(EFFECT, gain=0) for _ in range(2))
        called.entity.add_component("Script", scriptSource=source)
        require(called.entity.call("flip") == called.gain == 1, "the call changed nothing")

        def flush() -> None:
            written.gain = 1 - written.gain
            world.flush()

        def time_once(work: Callable[[], object]) -> float:
            time.sleep(pause)
            began = time.monotonic()
            work()
            return time.monotonic() - began

        call: Callable[[], object] = functools.partial(called.entity.call, "flip")
        medians = [0.0, 0.0]
        # In turns, so that both meet the same disk, and in runs, so that each sets the pace itself.
        for _ in range(CALL_ROUNDS):
            for index, work in enumerate((call, flush)):
                medians[index] += statistics.median(time_once(work) for _ in range(count))
    return medians[0] / medians[1]


def measure() -> Figures:
    return {
        "quiet_latency": figure(time_quiet_edit("session"), "ms"),
        "quiet_latency_persistent": figure(time_quiet_edit("persistent"), "ms"),
        "quiet_call": figure(compare_call_with_flush(QUIET_SECONDS, 15), "times"),
        "busy_call": figure(compare_call_with_flush(0, 500), "times"),
        "neighbour_stall": figure(max(time_flushes("1m")), "ms"),
    }


if __name__ == "__main__":
    for each in sys.argv[1:] or LOADS:
        taken = time_flushes(each)
        print(f"{each}: median {statistics.median(taken):.1f} ms, longest {max(taken):.0f} ms")
