"""What each row measures, what it may be at most, and why it is lost where it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    against: str = ""
    #: Times the peer's figure; with no peer, in the row's unit.
    at_most: float | None = None
    #: Shown if the peer's figure is better, or the target is missed.
    cause: str = ""


COMPARED = [
    Row("get", "Read one float by handle and key", "entt::meta", 0.25),
    Row("set", "Write it, validated and tracked", "entt::meta", 0.4),
    Row("iterate", "position += k, in a C system", "EnTT view", 0.6),
    Row("join", "A query over two components", "EnTT view", 1),
    Row("create", "Make an entity with both components", "EnTT", 2),
    Row("add_remove", "Remove a component and add it again", "EnTT", 1.5),
    Row("memory", "Resident, for each entity", "EnTT", 1.6),
    Row("bytes_one", "One float changes; headers aside", "Colyseus", 1),
    Row("bytes_one_with_headers", "The same, with all headers above TCP", "Colyseus"),
    Row("bytes_sparse", "One float on a random 10%, for each", "Colyseus", 0.7),
    Row("bytes_dense", "The position of all, for each", "Colyseus", 0.7),
    Row("bytes_snapshot", "Joining", "Colyseus", 0.85),
    Row("server_cpu", "For each delivered update, sending every 50 ms", "Colyseus", 0.33),
    Row("server_memory", "Resident, in that run", "Colyseus", 0.25),
    Row("latency_p99", "Each server at its defaults", "Colyseus", 0.25),
    Row("latency_p50", "The median of that run", "Colyseus"),
    Row("default_cpu", "For each delivered update, in that run", "Colyseus"),
    Row("server_cpu_persistent", "With every update saved", "Colyseus, unsaved"),
    Row("server_memory_persistent", "The same", "Colyseus, unsaved"),
    Row("latency_p99_persistent", "The same", "Colyseus, unsaved"),
    Row("latency_p50_persistent", "The same", "Colyseus, unsaved"),
    Row("default_cpu_persistent", "The same", "Colyseus, unsaved"),
    Row("python_set", "`fx.gain = x` in Python", "a bare SWIG call", 2),
    Row("js_set", "The same in JavaScript", "a bare wasm export", 3),
    Row("script_set", "The same in a script", "an empty native setter", 2),
]

ALONE = [
    Row("download", "What a page fetches, gzipped", at_most=250),
    Row("download_without_scripts", "The same, built without scripts", at_most=100),
    Row("csharp_get", "Managed memory that C# allocates to read", at_most=0),
    Row("csharp_set", "To write", at_most=0),
    Row("csharp_tick", "To tick, with a system", at_most=0),
    Row("csharp_events", "To read an event", at_most=0),
    Row("scripts_start", "Starting 1,000 scripted entities"),
    Row("scripts_tick", "A tick in which each reads and writes a float"),
    Row("scripts_memory", "The memory that they take"),
    Row("capacity", "The most 20 Hz peers in one space on one core, with p99 under 50 ms"),
    Row("capacity_p99", "Their p99"),
    Row("capacity_cpu", "How busy the server's core is then"),
]

#: Each of these is a row for every size, such as `create_1000`.
SCALED = [
    Row("create", "Create, and write a position and a gain"),
    Row("memory", "The world's memory"),
    Row("idle_tick", "A tick with no change"),
    Row("busy_tick", "100 writes, and a tick whose system visits them"),
    Row("connected_tick", "The same while connected"),
    Row("save", "Save as a scene"),
    Row("load", "Load that scene"),
    Row("scene", "Its size"),
    Row("upload", "Create in a space, and flush"),
    Row("join", "Join that space"),
    Row("restart", "Start a killed server, and join"),
    Row("space_memory", "That server's peak memory"),
]
