"""What the groups of measurements share."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict

from syntity.testing import Server

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = ROOT / "build"
PROGRAMS = BUILD / "release" / "bench"
SCHEMA = ROOT / "samples" / "effects.json"
PATIENCE_SECONDS = 300


class Figure(TypedDict):
    ours: float
    peer: float | None
    unit: str


Figures = dict[str, Figure]


class BenchError(Exception):
    """A measurement failed, or the work that it timed was not done."""


def figure(ours: float, unit: str, peer: float | None = None) -> Figure:
    return {"ours": ours, "peer": peer, "unit": unit}


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise BenchError(otherwise)


def run_program(*command: object, given: object = None) -> Any:
    """Runs a program in the repository's root, with JSON for its input and its output."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words,
        cwd=ROOT,
        input=json.dumps(given),
        stdout=subprocess.PIPE,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    require(result.returncode == 0, f"this failed: {' '.join(words)}")
    return json.loads(result.stdout)


@contextmanager
def start_program(*command: object) -> Iterator[tuple[int, Iterator[str]]]:
    """Gives a program's process and the lines that it prints, and ends it afterwards."""
    words = [str(word) for word in command]
    environment = {**os.environ, "NODE_ENV": "production"}
    with subprocess.Popen(
        words, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:

        def lines() -> Iterator[str]:
            yield from (line.strip() for line in process.stdout or ())
            raise BenchError(f"this ended early: {' '.join(words)}")

        try:
            yield process.pid, lines()
        finally:
            process.kill()


@contextmanager
def syntity_server(arguments: Iterable[str] = (), **environment: str) -> Iterator[Server]:
    """Its data is beside the build, since the temporary folder may be in memory."""
    with (
        tempfile.TemporaryDirectory(prefix="bench-", dir=BUILD) as data,
        Server(SCHEMA, data=data, arguments=arguments, environment=environment) as server,
    ):
        yield server


@contextmanager
def colyseus_server(*arguments: str) -> Iterator[tuple[int, str]]:
    """Gives its process and its address."""
    with start_program("node", HERE / "colyseus" / "server.js", *arguments) as (pid, lines):
        yield pid, next(line for line in lines if line.startswith("ws://127.0.0.1:"))


def pid_of(server: Server) -> int:
    pid = server.pid
    if pid is None:
        raise BenchError(f"the server has ended:\n{server.log}")
    return pid


def read_field(path: str, name: str) -> str:
    """Reads a line such as `VmRSS: 100 kB`, from one of the files in /proc."""
    fields = (line.partition(":") for line in Path(path).read_text().splitlines())
    return next((value.strip() for key, _, value in fields if key.strip() == name), "")


def read_mib(path: str, name: str) -> float:
    return int(read_field(path, name).split()[0]) / 1024


def cpu_seconds(pid: int) -> float:
    """The processor time of a process's threads, in the kernel as well as outside it."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9
