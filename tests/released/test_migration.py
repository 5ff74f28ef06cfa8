"""A space that was stored with no schema takes the server's, and loses nothing on the way."""

import contextlib
import itertools
import json
import os
from pathlib import Path

import pytest
import stores
from released_support import (
    RELEASES,
    SPACE,
    cluster_support,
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


@pytest.mark.parametrize("trims", [False, True], ids=["log", "snapshot"])
def test_a_kill_at_any_step_loses_nothing(tmp_path, trims):
    schemas = FIRST / "schemas.json"
    for step in itertools.count(1):
        folder = tmp_path / str(step)
        folder.mkdir()
        stores.unpack_folder(FIRST, folder)
        killing = SECRET_ENVIRONMENT | {"LD_PRELOAD": str(KILLER), "KILL_AT": str(step)}
        # A schema that is longer than the snapshot has the log replaced by a new one.
        padding = {"interface": "Long", "description": "x" * 2_300_000, "properties": []}
        files, arguments = ([schemas, padding], ["--min-log=0"]) if trims else ([schemas], [])
        has_joined = False
        with (
            contextlib.suppress(syntity.StateError, syntity.NetworkError),
            contextlib.closing(
                Server(files, data=folder, arguments=arguments, environment=killing)
            ) as doomed,
        ):
            join(doomed.start())
            has_joined = True
        with serve(FIRST, data=folder) as server:
            facts = [line for line in space_facts(FIRST, server) if " reader " not in line]
            assert facts == read_lines(FIRST / "data.txt"), f"step {step}"
            assert {change["type"] for change in changes_to(server, schemas)} <= {"Long"}
        if has_joined:
            break
    assert step > 3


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
