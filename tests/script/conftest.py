import os
import subprocess
import time
from pathlib import Path

import pytest

import syntity
from syntity.testing import Server, find_program

ROOT = Path(__file__).parents[2]
SCHEMAS = ROOT / "tests/script/schemas.json"


@pytest.fixture(autouse=True)
def compiler_on_path(monkeypatch):
    monkeypatch.setenv("PATH", str(ROOT / "node_modules/.bin"), prepend=os.pathsep)


@pytest.fixture(scope="session")
def engine():
    return syntity.Engine([SCHEMAS])


@pytest.fixture
def url():
    with Server([SCHEMAS]) as server:
        yield server.url()


@pytest.fixture
def join(engine, url):
    worlds = []

    def connect(engine=engine, **options):
        worlds.append(engine.connect(url, **options))
        return worlds[-1]

    yield connect
    for world in worlds:
        world.close(discard=True)


@pytest.fixture
def run(url, tmp_path):
    """Starts `syntity run`, whose error stream goes to its `log` file."""
    processes = []

    def start(*words):
        log = tmp_path / f"run{len(processes)}.log"
        command = [find_program(), "run", *map(str, words)]
        with log.open("w") as stream:
            processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stream))
        processes[-1].log = log
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()
        process.stdout.close()


@pytest.fixture
def until():
    """Ticks the worlds until the condition holds. The limit only turns a hang into a failure."""

    def tick_until(condition, *worlds):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "the condition never held"
            for world in worlds:
                world.tick(0.01)
            time.sleep(0.005)

    return tick_until
