"""A space that was stored with no schema takes the server's, and loses nothing on the way."""

import contextlib
import itertools
import json
import os
import re
import select
import signal
import socket
from pathlib import Path

import pytest
import stores
from released_support import (
    RELEASES,
    SPACE,
    cluster_support,
    loopback,
    read_json,
    read_lines,
    serve,
    server_support,
    space_facts,
    token,
)

import syntity
from syntity.testing import Server

FIRST = RELEASES[0]
SECRET_ENVIRONMENT = {"SYNTITY_SECRET": server_support.SECRET}
KILLER = Path(os.environ["SYNTITY_BUILD_DIR"]) / "tests/released/libkill_at.so"


def changes_to(server, file):
    words = "diff", "--json", server.url(SPACE), file, "--token", token("reader")
    return json.loads(server_support.cli(*words).stdout)["changes"]


def join(server):
    syntity.Engine().connect(server.url(SPACE), token=token("reader"), reconnect=False).close()


def doomed_server(trims, *arguments, **options):
    # A schema that is longer than the snapshot has the log replaced by a new one.
    padding = {"interface": "Long", "description": "x" * 2_300_000, "properties": []}
    files = [FIRST / "schemas.json", *([padding] if trims else [])]
    return Server(files, arguments=[*arguments, *(["--min-log=0"] if trims else [])], **options)


def lives_to_be_joined(doomed):
    with contextlib.suppress(syntity.StateError, syntity.NetworkError):
        join(doomed.start())
        return True
    return False


def check_whole(server, expected, step):
    facts = [line for line in space_facts(FIRST, server) if " reader " not in line]
    assert facts == read_lines(FIRST / expected), f"step {step}"
    assert {change["type"] for change in changes_to(server, FIRST / "schemas.json")} <= {"Long"}


either_storing = pytest.mark.parametrize("trims", [False, True], ids=["log", "snapshot"])


@either_storing
def test_a_kill_at_any_step_loses_nothing(tmp_path, trims):
    for step in itertools.count(1):
        folder = tmp_path / str(step)
        folder.mkdir()
        stores.unpack_folder(FIRST, folder)
        killing = SECRET_ENVIRONMENT | {"LD_PRELOAD": str(KILLER), "KILL_AT": str(step)}
        # A first automatic version with the long schema would only add many steps that are alike.
        arguments = ["--version-after=0"] if trims else []
        doomed = doomed_server(trims, *arguments, data=folder, environment=killing)
        with contextlib.closing(doomed):
            has_joined = lives_to_be_joined(doomed)
        with serve(FIRST, data=folder) as server:
            check_whole(server, "data.txt", step)
        if has_joined:
            break
    assert step > 3


class KillingRelay(loopback.Listener):
    """Stands before NATS, and kills `server` in place of passing on its `step`th write. Of a run of
    parts, or of their deletions, only the first two count, since the rest are alike."""

    WRITE = re.compile(r"syntity\.(log|part|tally)\.|\$JS\.API\.STREAM\.(?:PURGE|MSG\.DELETE)")

    def __init__(self, nats, step):
        self.server = None
        self.writes = []
        self._nats, self._step = nats, step
        super().__init__(self._relay)

    def _relay(self, link):
        with socket.create_connection(("127.0.0.1", self._nats.ports[0])) as upstream:
            while True:
                if upstream in select.select([link, upstream], [], [])[0]:
                    link.sendall(upstream.recv(1 << 20))
                    continue
                command = self._take_command(link)
                if len(self.writes) == self._step:
                    os.kill(self.server.pid, signal.SIGKILL)
                    return
                upstream.sendall(command)

    def _take_command(self, link):
        line = b""
        while not line.endswith(b"\r\n"):
            line += loopback.read_exactly(link, 1)
        words = line.decode().split()
        if words[0] not in ("PUB", "HPUB"):
            return line
        body = loopback.read_exactly(link, int(words[-1]) + 2)
        if write := self.WRITE.match(words[1]):
            kind = "rollup" if b"Nats-Rollup" in body else write[1] or "deletion"
            if kind == "log" or self.writes[-2:] != [kind, kind]:
                self.writes.append(kind)
        return line + body


@either_storing
def test_a_kill_at_any_step_on_nats_loses_nothing(trims):
    for step in itertools.count(1):
        with cluster_support.Nats(1) as nats:
            stores.restore_stream(nats, read_json(FIRST / "nats.json"))
            with KillingRelay(nats, step) as relay:
                address = f"--nats=nats://127.0.0.1:{relay.port}"
                relay.server = doomed_server(trims, address, environment=SECRET_ENVIRONMENT)
                with contextlib.closing(relay.server):
                    has_lived = lives_to_be_joined(relay.server) and relay.server.stop() == 0
            assert has_lived or len(relay.writes) == step, "something else ended it"
            # This spares the wait for its lease to lapse.
            assert nats.ask("STREAM.PURGE.SYNTITY_LEASES")["success"]
            with serve(FIRST, "--nats", nats.urls) as server:
                check_whole(server, "nats.txt", step)
        if has_lived:
            break
    assert step > 3 and ("rollup" in relay.writes) == trims


def test_the_schema_stays_without_the_servers_files(tmp_path):
    with serve(FIRST, data=stores.unpack_folder(FIRST, tmp_path)) as server:
        join(server)
    with Server(data=tmp_path, environment=SECRET_ENVIRONMENT) as bare:
        assert changes_to(bare, FIRST / "schemas.json") == []


def test_a_nats_stream_takes_the_schema_and_keeps_it():
    with cluster_support.Nats(1) as nats:
        stores.restore_stream(nats, read_json(FIRST / "nats.json"))
        with serve(FIRST, "--nats", nats.urls) as server:
            join(server)
        with Server(arguments=["--nats", nats.urls], environment=SECRET_ENVIRONMENT) as bare:
            assert changes_to(bare, FIRST / "schemas.json") == []


def test_a_type_that_would_misread_the_data_is_logged_and_left(tmp_path):
    schemas = read_json(FIRST / "schemas.json")
    schemas[1]["properties"][4] |= {"type": "float"}
    data = stores.unpack_folder(FIRST, tmp_path)
    with Server([schemas], data=data, environment=SECRET_ENVIRONMENT) as server:
        pending = {change["type"] for change in changes_to(server, FIRST / "schemas.json")}
        assert pending == {"Sampler"}
        assert f'{SPACE}: error: "Sampler" of --schemas is not applied' in server.log
        assert "`syntity purge URL 808 --key 4`" in server.log
