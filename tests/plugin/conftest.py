import os
import time
from pathlib import Path

import pytest

import syntity


@pytest.fixture(scope="session")
def probe_module():
    return Path(os.environ["SYNTITY_BUILD_DIR"], "tests/plugin/probe.wasm").read_bytes()


@pytest.fixture(scope="session")
def engine():
    return syntity.Engine([Path(__file__).parent / "schema.json"])


@pytest.fixture
def join(engine):
    worlds = []

    def connect(server, **options):
        worlds.append(engine.connect(server.url(), **options))
        return worlds[-1]

    yield connect
    for world in worlds:
        world.close(discard=True)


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
