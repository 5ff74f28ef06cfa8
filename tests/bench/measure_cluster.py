"""A thousand spaces on three servers and three NATS nodes, at work and through failures."""

import os
import resource
import signal
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from logging import ERROR, getLogger

from cluster_support import Nats, cluster, urls
from common import BUILD, SCHEMA, Figures, cpu_seconds, figure, pid_of, read_mib, require

import syntity
from syntity.testing import Server

SPACES = 1000
JOINING_AT_ONCE = 200
SECONDS = 10
PATIENCE_SECONDS = 90


class Peer:
    """It changes one float, flushes, and does so again a second after it last began."""

    def __init__(self, world: syntity.World, phase: float) -> None:
        self.world = world
        self.phase = phase
        self.effect = world.create_entity("Amp").add_component("DistortionAudioEffect")
        self.writes = 0
        self.ticket: syntity.Ticket | None = None
        self.began = self.last_saved_began = self.due = 0.0
        self.waits: list[float] = []

    def attend(self, may_write: bool = True) -> None:
        now = time.monotonic()
        if self.ticket is None and may_write and now >= self.due:
            self.writes += 1
            self.effect["gain"] = self.writes / 1024
            self.ticket = self.world.flush(wait=False)
            self.began, self.due = now, now + 1 - (now - self.phase) % 1
        if self.ticket is not None:
            self.world.poll()
            if self.ticket.done:
                self.ticket.wait()
                self.ticket, self.last_saved_began = None, self.began
                self.waits.append(time.monotonic() - self.began)


def work_until(peers: list[Peer], is_done: Callable[[], bool], may_write: bool = True) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        require(time.monotonic() < deadline, "the peers did not get on")
        for peer in peers:
            peer.attend(may_write)
        time.sleep(0.002)


def open_spaces(stack: ExitStack, servers: list[Server]) -> list[syntity.World]:
    engine = syntity.Engine(SCHEMA)
    worlds: list[syntity.World] = []
    for first in range(0, SPACES, JOINING_AT_ONCE):
        tickets = []
        for index in range(first, first + JOINING_AT_ONCE):
            worlds.append(stack.enter_context(engine.create_world()))
            address = urls(servers, f"s{index}", index % len(servers))
            tickets.append(worlds[-1].connect(address, wait=False))
        while not all(ticket.done for ticket in tickets):
            for world in worlds:
                world.poll()
            time.sleep(0.01)
        for ticket in tickets:
            ticket.wait()
    return worlds


def resume_seconds(peers: list[Peer], fail: Callable[[], object]) -> float:
    """Until the last peer has flushed a write that it began after the failure."""
    fail()
    failed = time.monotonic()
    work_until(peers, lambda: all(peer.last_saved_began > failed for peer in peers))
    return time.monotonic() - failed


def measure_work(peers: list[Peer], ours: list[int], theirs: list[int]) -> Figures:
    resume_seconds(peers, lambda: None)
    for peer in peers:
        peer.waits.clear()
    before = [sum(map(cpu_seconds, each)) for each in (ours, theirs)]
    end = time.monotonic() + SECONDS
    work_until(peers, lambda: time.monotonic() > end)
    waits = [wait for peer in peers for wait in peer.waits]
    our_cpu = (sum(map(cpu_seconds, ours)) - before[0]) / len(waits)
    their_cpu = (sum(map(cpu_seconds, theirs)) - before[1]) / len(waits)
    return {
        "cluster_rate": figure(len(waits) / SECONDS, "a second"),
        "cluster_p50": figure(statistics.median(waits) * 1e3, "ms"),
        "cluster_p99": figure(statistics.quantiles(waits, n=100)[-1] * 1e3, "ms"),
        "cluster_cpu": figure(our_cpu * 1e6, "µs"),
        "cluster_nats_cpu": figure(their_cpu * 1e6, "µs"),
        "cluster_cores": figure((our_cpu + their_cpu) * 10_000, "cores"),
    }


def measure_failures(peers: list[Peer], servers: list[Server], nats: Nats) -> Figures:
    killed = resume_seconds(peers, servers[0].kill)
    servers[0].start()
    sleeper = pid_of(servers[1])
    try:
        frozen = resume_seconds(peers, lambda: os.kill(sleeper, signal.SIGSTOP))
    finally:
        os.kill(sleeper, signal.SIGCONT)
    leader = nats.leader()
    elected = resume_seconds(peers, lambda: nats.kill(leader))
    return {
        "cluster_killed": figure(killed, "s"),
        "cluster_frozen": figure(frozen, "s"),
        "cluster_nats_killed": figure(elected, "s"),
    }


def check_saved(peers: list[Peer], servers: list[Server]) -> None:
    work_until(peers, lambda: all(peer.ticket is None for peer in peers), may_write=False)
    for peer in peers:
        peer.world.close()
    for server in servers:
        server.kill()
    with ExitStack() as stack:
        worlds = open_spaces(stack, [server.start() for server in servers])
        for world, peer in zip(worlds, peers, strict=True):
            effects = [amp.get_component("DistortionAudioEffect") for amp in world.entities]
            found = [each["gain"] for each in effects if each]
            require(found == [peer.writes / 1024], "a space lost a flushed write")


def resident_mib(pids: list[int]) -> float:
    return sum(read_mib(f"/proc/{pid}/status", "VmRSS") for pid in pids)


def measure() -> Figures:
    getLogger("syntity").setLevel(ERROR)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8 * SPACES), most_files))
    with ExitStack() as stack:
        nats = stack.enter_context(Nats(folder=BUILD))
        servers = stack.enter_context(cluster(nats, SCHEMA))
        ours = [pid_of(server) for server in servers]
        empty = resident_mib(ours)
        peers = [Peer(world, n / SPACES) for n, world in enumerate(open_spaces(stack, servers))]
        figures = measure_work(peers, ours, [each.pid for each in nats.processes.values()])
        figures["cluster_memory"] = figure((resident_mib(ours) - empty) * 1024 / SPACES, "KiB")
        figures |= measure_failures(peers, servers, nats)
        check_saved(peers, servers)
    return figures
