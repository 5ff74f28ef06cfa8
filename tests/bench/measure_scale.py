"""One world, and one space, at sizes a hundred times apart."""

import time

from common import PROGRAMS, Figures, figure, pid_of, read_mib, run_program, syntity_server

COUNTS = (1_000, 10_000, 100_000, 1_000_000)

#: Each step's unit, and how many of those are in a second or a byte.
UNITS = {
    "create": ("ms", 1e3),
    "memory": ("MiB", 2**-20),
    "memory_left": ("MiB", 2**-20),
    "idle_tick": ("µs", 1e6),
    "busy_tick": ("µs", 1e6),
    "connected_tick": ("µs", 1e6),
    "save": ("ms", 1e3),
    "load": ("ms", 1e3),
    "scene": ("MiB", 2**-20),
    "upload": ("ms", 1e3),
    "join": ("ms", 1e3),
    "restart": ("ms", 1e3),
    "space_memory": ("MiB", 2**-20),
}


def measure_size(count: int) -> dict[str, float]:
    program = PROGRAMS / "bench_scale"
    steps: dict[str, float] = run_program(program, "offline", count)
    steps |= run_program(program, "shrink", count)
    with syntity_server() as server:
        steps |= run_program(program, "upload", count, server.url())
        steps |= run_program(program, "join", count, server.url())
        server.kill()
        began = time.monotonic()
        server.start()
        listening = time.monotonic() - began
        steps["restart"] = listening + run_program(program, "join", count, server.url())["join"]
        steps["space_memory"] = read_mib(f"/proc/{pid_of(server)}/status", "VmHWM") * 2**20
    return steps


def measure() -> Figures:
    figures = {}
    for count in COUNTS:
        steps = measure_size(count)
        for step, (unit, factor) in UNITS.items():
            figures[f"{step}_{count}"] = figure(steps[step] * factor, unit)
    return figures
