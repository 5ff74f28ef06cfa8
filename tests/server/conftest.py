import pytest
from server_support import SCHEMAS, SECRET

import syntity
from syntity.testing import Server


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=3, help="rounds of SIGKILL under writes")


def pytest_configure(config):
    config.addinivalue_line("markers", "threads: also runs with the server under ThreadSanitizer")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("SYNTITY_SECRET", "SYNTITY_TOKEN", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def engine():
    return syntity.Engine(SCHEMAS)


@pytest.fixture
def serve():
    """Starts servers. One that is still meant to run must then stop cleanly, leaks included."""
    servers = []

    def start(*arguments, schemas=SCHEMAS, secret=False, **options):
        environment = {"SYNTITY_SECRET": SECRET} if secret else {}
        arguments = [str(each) for each in arguments]
        servers.append(Server(schemas, arguments=arguments, environment=environment, **options))
        return servers[-1].start()

    yield start
    outcomes = [(server.stop(), server.log) for server in servers]
    for server in servers:
        server.close()
    for status, log in outcomes:
        assert status in (0, None), log
        assert "Sanitizer" not in log


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def join(engine, serve):
    """Connects worlds. It asks for `serve` so that they close before their servers stop."""
    worlds = []

    def connect(url, engine=engine, **options):
        worlds.append(engine.connect(url, **options))
        return worlds[-1]

    yield connect
    for world in worlds:
        world.close(discard=True)
