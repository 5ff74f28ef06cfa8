"""Servers on loopback, under peers that each move an avatar 20 times a second."""

import json
import os
import sys
import time
from dataclasses import dataclass

from common import (
    HERE,
    PROGRAMS,
    BenchError,
    Figures,
    colyseus_server,
    cpu_seconds,
    figure,
    pid_of,
    read_mib,
    require,
    start_program,
    syntity_server,
)

PEERS, RATE = 50, 20
# Node needs the first seconds to compile what is hot.
WARM_STEPS, STEPS = 100, 160

CAPACITY_P99_MS = 50
CAPACITY_INTERVAL = ("--send-interval", "20")
CAPACITY_OBSERVERS = 4
CAPACITY_WARM_STEPS, CAPACITY_STEPS = 20, 60
CAPACITY_GRAIN, MOST_PEERS = 50, 3200


@dataclass
class Outcome:
    fault: str  #: Empty if every update reached every observer, and the peers kept their pace.
    cpu_seconds: float
    updates_a_step: float  #: That reach one observer.
    cpu_share: float
    memory: float
    p50: float
    p99: float

    @property
    def cpu_per_update(self) -> float:
        """In microseconds, for the load of PEERS that all observe."""
        return self.cpu_seconds * 1e6 / (PEERS * self.updates_a_step * STEPS)


def apply_load(server: int, command: list[object], observers: int, steps: int) -> Outcome:
    with start_program(*command, steps) as (_, lines):
        require(next(lines) == "start", "the load did not start")
        began, cpu_before = time.monotonic(), cpu_seconds(server)
        require(next(lines) == "stop", "the load did not stop")
        taken, cpu = time.monotonic() - began, cpu_seconds(server) - cpu_before
        memory = read_mib(f"/proc/{server}/status", "VmRSS")
        result = json.loads(next(lines))
    fault = ""
    if behind := observers - result["finished"]:
        fault = f"{behind} observers did not get every update in time"
    elif result["late_share"] > 0.01:
        fault = f"the peers sent {result['late_share']:.0%} of their updates late"
    return Outcome(
        fault=fault,
        cpu_seconds=cpu,
        updates_a_step=result["arrivals"] / (observers * steps),
        cpu_share=cpu / taken,
        memory=memory,
        p50=result["p50"],
        p99=result["p99"],
    )


def apply_whole_load(server: int, *command: object) -> Outcome:
    outcome = apply_load(server, [*command, WARM_STEPS], PEERS, STEPS)
    require(not outcome.fault, f"{outcome.fault}: is the machine busy?")
    return outcome


def load_syntity(lifetime: str, *arguments: str) -> Outcome:
    with syntity_server(arguments) as server:
        program = PROGRAMS / "bench_load"
        return apply_whole_load(pid_of(server), program, server.url(), lifetime, RATE, PEERS, PEERS)


def measure() -> Figures:
    with colyseus_server() as (pid, address):
        peer = apply_whole_load(pid, "node", HERE / "colyseus" / "load.js", address, PEERS)
    figures: Figures = {}
    for lifetime, suffix in (("session", ""), ("persistent", "_persistent")):
        gathered = load_syntity(lifetime, "--send-interval", "50")
        prompt = load_syntity(lifetime)
        figures |= {
            f"server_cpu{suffix}": figure(gathered.cpu_per_update, "µs", peer.cpu_per_update),
            f"server_memory{suffix}": figure(gathered.memory, "MiB", peer.memory),
            f"latency_p50{suffix}": figure(prompt.p50, "ms", peer.p50),
            f"latency_p99{suffix}": figure(prompt.p99, "ms", peer.p99),
            f"default_cpu{suffix}": figure(prompt.cpu_per_update, "µs", peer.cpu_per_update),
        }
    return figures


def try_crowd(peers: int) -> Outcome | None:
    """The outcome, if one core held that many. The load has the other cores."""
    cores = os.sched_getaffinity(0)
    try:
        os.sched_setaffinity(0, {min(cores)})
        with syntity_server(CAPACITY_INTERVAL) as server:
            os.sched_setaffinity(0, cores - {min(cores)})
            command = [PROGRAMS / "bench_load", server.url(), "session", RATE, peers]
            command += [CAPACITY_OBSERVERS, CAPACITY_WARM_STEPS]
            outcome = apply_load(pid_of(server), command, CAPACITY_OBSERVERS, CAPACITY_STEPS)
    except BenchError as error:
        print(f"  {peers} peers: {error}", file=sys.stderr)
        return None
    finally:
        os.sched_setaffinity(0, cores)
    fault = outcome.fault and f"; {outcome.fault}"
    print(
        f"  {peers} peers: p99 {outcome.p99:.0f} ms, server {outcome.cpu_share:.0%} busy{fault}",
        file=sys.stderr,
    )
    return outcome if not outcome.fault and outcome.p99 < CAPACITY_P99_MS else None


def measure_capacity() -> Figures:
    """Doubles the peers until they are too many, then halves the gap."""
    require(
        len(os.sched_getaffinity(0)) > 1, "this needs a core for the server and one for the load"
    )
    held, too_many = 0, MOST_PEERS + CAPACITY_GRAIN
    best = None
    peers = 8 * CAPACITY_GRAIN
    while too_many - held > CAPACITY_GRAIN:
        # One stall of the machine fails a trial, so each gets a second chance.
        if outcome := try_crowd(peers) or try_crowd(peers):
            held, best = peers, outcome
        else:
            too_many = peers
        middle = (held + too_many) // 2 // CAPACITY_GRAIN * CAPACITY_GRAIN
        peers = min(2 * held, MOST_PEERS) if too_many > MOST_PEERS else middle
    if best is None:
        raise BenchError(f"the server did not hold {CAPACITY_GRAIN} peers: is the machine busy?")
    return {
        "capacity": figure(held, "peers"),
        "capacity_p99": figure(best.p99, "ms"),
        "capacity_cpu": figure(100 * best.cpu_share, "%"),
    }
