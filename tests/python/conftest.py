import itertools
import json

import pytest
from support import COMPONENTS, EFFECTS

import syntity
import syntity.testing

_space_numbers = itertools.count()


@pytest.fixture(scope="session")
def engine():
    return syntity.Engine(schemas=[EFFECTS, COMPONENTS])


@pytest.fixture
def world(engine):
    with engine.create_world() as world:
        yield world


@pytest.fixture
def fx(world):
    return world.create_entity("Amp").add_component("DistortionAudioEffect")


@pytest.fixture
def everything(world):
    return world.create_entity("Box").add_component("Everything")


@pytest.fixture(scope="session")
def shared_server():
    with syntity.testing.Server(schemas=[EFFECTS, COMPONENTS]) as server:
        yield server


@pytest.fixture
def own_server():
    """A server that the test may kill."""
    with syntity.testing.Server(schemas=[EFFECTS, COMPONENTS]) as server:
        yield server


@pytest.fixture
def url(shared_server):
    """An empty space."""
    return shared_server.url(f"space{next(_space_numbers)}")


@pytest.fixture
def join(engine):
    """Connects worlds that are closed after the test, with no wait for their edits."""
    worlds = []

    def join(url, engine=engine, **options):
        worlds.append(engine.connect(url, **options))
        return worlds[-1]

    yield join
    for world in worlds:
        world.close(discard=True)


@pytest.fixture
def tighten(url, join):
    """Frees the space's gain of its range, and gives a function that publishes the range again.

    A world of an empty engine lets a gain of 2 through until it next receives.
    """
    schema = json.loads(EFFECTS.read_text())
    del schema[0]["properties"][0]["range"]
    admin = join(url)
    admin.publish_schemas(schema)
    return lambda: admin.publish_schemas(EFFECTS)
