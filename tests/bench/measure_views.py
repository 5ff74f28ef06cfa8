"""Peers that each get only a part of their space."""

import statistics

from common import (
    HERE,
    PROGRAMS,
    Figures,
    colyseus_server,
    figure,
    pid_of,
    require,
    run_program,
    syntity_server,
)
from measure_bytes import tap
from measure_server import RATE, STEPS, Outcome, apply_load

import syntity

CROWD, FEW, MANY = 500, 200, 2000
# Two cores cannot run MANY peers and their server at the full rate.
GROWTH_RATE = 10
OBSERVERS = 4
# The other peers read no answers, so all their steps must be in flight at once.
WARM_STEPS = 80
WINGS, VISITS = 1000, 41


def walk(server: int, *command: object) -> Outcome:
    """The last word of `command` is the number of peers."""
    outcome = apply_load(server, [*command, OBSERVERS, WARM_STEPS], OBSERVERS, STEPS)
    require(not outcome.fault, f"{outcome.fault}: is the machine busy?")
    return outcome


def walk_syntity(peers: int, rate: int, kind: str = "walking") -> Outcome:
    with syntity_server() as server:
        return walk(pid_of(server), PROGRAMS / "bench_load", server.url(), kind, rate, peers)


def measure_crowd() -> Figures:
    with colyseus_server("--large") as (pid, address):
        peer = walk(pid, "node", HERE / "colyseus" / "walk-load.js", address, CROWD)
    ours = walk_syntity(CROWD, RATE)
    guarded = walk_syntity(CROWD, RATE, "guarded")
    few, many = walk_syntity(FEW, GROWTH_RATE), walk_syntity(MANY, GROWTH_RATE)
    return {
        "crowd_cpu": figure(100 * ours.cpu_share, "%", 100 * peer.cpu_share),
        "crowd_p99": figure(ours.p99, "ms", peer.p99),
        "crowd_seen": figure(ours.updates_a_step, "peers", peer.updates_a_step),
        "crowd_rules": figure(100 * guarded.cpu_share, "%", 100 * ours.cpu_share),
        "crowd_growth": figure(100 * many.cpu_share, "%", 100 * few.cpu_share),
    }


def visit(port: int, space: str, term: str, times: int) -> list[float]:
    seconds = run_program(PROGRAMS / "bench_visit", term, times, f"ws://127.0.0.1:{port}/{space}")
    return [1000 * each for each in seconds]


def count_kilobytes(server_port: int, space: str, term: str) -> float:
    with tap(server_port) as (port, received):
        visit(port, space, term, 1)
        return len(received) / 1000


def measure_joining() -> Figures:
    engine = syntity.Engine()
    with (
        syntity_server() as server,
        # A space stays loaded while it has a peer.
        engine.connect(server.url("small"), interest=syntity.Interest()),
        engine.connect(server.url("large"), interest=syntity.Interest()),
    ):
        port = server.port
        run_program(PROGRAMS / "bench_visit", "build", 1, server.url("small"))
        run_program(PROGRAMS / "bench_visit", "build", WINGS, server.url("large"))
        whole = statistics.median(visit(port, "small", "all", VISITS))
        subtree = statistics.median(visit(port, "large", "subtree", VISITS))
        near = visit(port, "large", "near", VISITS)
        sizes = count_kilobytes(port, "large", "subtree"), count_kilobytes(port, "small", "all")
    return {
        "partial_join": figure(subtree, "ms", whole),
        "partial_join_near": figure(statistics.median(near), "ms", whole),
        "partial_join_bytes": figure(sizes[0], "kB", sizes[1]),
        "first_near": figure(near[0], "ms"),
    }
