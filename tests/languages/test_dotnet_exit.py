"""A .NET process that ends with a world still connected saves its edits."""

import os
import subprocess
from pathlib import Path

import pytest

import syntity
import syntity.testing

PROGRAM = Path(os.environ["SYNTITY_BUILD_DIR"]) / "csharp/ending/Ending.dll"


@pytest.mark.parametrize("ending", ["return", "exit", "throw"])
def test_the_edits_are_saved(ending, tmp_path):
    with syntity.testing.Server() as server:
        command = ["dotnet", PROGRAM, server.url(), ending]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, cwd=tmp_path)
        assert (done.returncode == 0, "syntity:" in done.stderr) == (ending == "return", False)
        with syntity.Engine().connect(server.url()) as world:
            assert len(world.entities) == 12


@pytest.mark.parametrize(
    ("ending", "status"), [("return", 1), ("dispose", 1), ("exit0", 1), ("exit", 3), ("handle", 0)]
)
def test_a_loss_that_nothing_handles_fails_the_process(ending, status, tmp_path):
    with syntity.testing.Server() as server:
        command = ["dotnet", PROGRAM, server.url(), ending, str(server.pid)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, cwd=tmp_path)
        server.kill()
    assert (done.returncode, done.stderr.count("may not be saved")) == (status, 1), done.stderr
