"""The bytes that reach a reader when a writer changes a space of 10,000 entities."""

import random
import socket
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from common import (
    HERE,
    SCHEMA,
    Figures,
    colyseus_server,
    figure,
    require,
    run_program,
    syntity_server,
)

import syntity

ENTITIES = 10_000
SINGLE_CHANGES = 200
TRANSFORM_LANES = {"position": 3, "rotation": 4, "scale": 3}

# From docs/protocol.md.
PONG, MORE_EFFECTS = 18, 21

#: What one batch writes: for each entity, its index under "entity", and properties by name.
Edit = list[dict[str, Any]]


def make_edits() -> list[Edit]:
    """The scene, the dense edit, the sparse one, and then the single changes."""
    chance = random.Random(7)

    def fraction() -> float:
        return chance.getrandbits(24) / 2**24  # Exact in 32 bits.

    def vector(lanes: int) -> tuple[float, ...]:
        return tuple(fraction() for _ in range(lanes))

    def gains(count: int) -> Edit:
        return [{"entity": i, "gain": fraction()} for i in chance.sample(range(ENTITIES), count)]

    # No value is its default, which Syntity would leave out of a snapshot.
    scene = [
        {"entity": index, "gain": fraction(), "level": fraction(), "mode": 1}
        | {name: vector(lanes) for name, lanes in TRANSFORM_LANES.items()}
        for index in range(ENTITIES)
    ]
    dense = [{"entity": index, "position": vector(3)} for index in range(ENTITIES)]
    return [scene, dense, gains(ENTITIES // 10), *(gains(1) for _ in range(SINGLE_CHANGES))]


def carry(source: socket.socket, target: socket.socket, copy: bytearray) -> None:
    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    with suppress(ConnectionError):
        while data := source.recv(1 << 16):
            copy += data
            target.sendall(data)


@contextmanager
def tap(server_port: int) -> Iterator[tuple[int, bytearray]]:
    """Gives a port that relays one connection to the server, and all that the server has sent."""
    received = bytearray()

    def relay(listener: socket.socket) -> None:
        with (
            listener.accept()[0] as peer,
            socket.create_connection(("127.0.0.1", server_port)) as server,
        ):
            upward = threading.Thread(target=carry, args=(peer, server, bytearray()), daemon=True)
            upward.start()
            carry(server, peer, received)
            upward.join()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, args=(listener,), daemon=True).start()
        yield listener.getsockname()[1], received


def take_messages(received: bytearray) -> list[bytes]:
    """Takes the whole WebSocket messages that have come, and drops the answers to heartbeats."""
    messages = []
    while len(received) >= 2:
        start = 2 + {126: 2, 127: 8}.get(received[1], 0)
        end = start + int.from_bytes(received[2:start] or received[1:2], "big")
        if len(received) < end:
            break
        messages.append(bytes(received[start:end]))
        del received[:end]
    return [message for message in messages if message[0] != PONG]


def skip_number(message: bytes, offset: int) -> int:
    while message[offset] >= 0x80:
        offset += 1
    return offset + 1


def without_headers(message: bytes) -> int:
    """Leaves out the message's kind and its time."""
    require(message[0] == MORE_EFFECTS, "a single change came with more than its effect")
    return len(message) - skip_number(message, 1)


def properties(world: syntity.World, ids: list[str], edit: Edit) -> Iterator[tuple[Any, str, Any]]:
    for row in edit:
        entity = world.find_entity_by_id(ids[row["entity"]])
        require(entity, "an entity did not arrive")
        for name, value in row.items():
            if entity and name != "entity":
                kind = "Transform" if name in TRANSFORM_LANES else "DistortionAudioEffect"
                yield entity.get_component(kind), name, value


def holds(world: syntity.World, ids: list[str], edit: Edit) -> bool:
    return all(each[name] == value for each, name, value in properties(world, ids, edit))


def play_on_syntity(edits: list[Edit]) -> list[list[bytes]]:
    """Gives the messages that each edit brings to the reader. It joins after the first."""
    engine = syntity.Engine(SCHEMA)
    traffic: list[list[bytes]] = []
    with (
        syntity_server() as server,
        tap(server.port) as (port, received),
        engine.connect(server.url()) as writer,
        engine.create_world() as reader,
    ):
        rows = writer.create_entities(ENTITIES, ["Transform", "DistortionAudioEffect"])
        ids = [entity.id for entity in rows.entities]
        for edit in edits:
            for component, name, value in properties(writer, ids, edit):
                component[name] = value
            writer.flush()
            if not traffic:
                reader.connect(f"ws://127.0.0.1:{port}/test")
                del received[: received.index(b"\r\n\r\n") + 4]
            reader.wait_until(partial(holds, reader, ids, edit))
            traffic.append(take_messages(received))
    return traffic


def measure() -> Figures:
    edits = make_edits()
    traffic = play_on_syntity(edits)
    ours = [sum(map(len, messages)) for messages in traffic]
    with colyseus_server("--large") as (_, address):
        peer = run_program("node", HERE / "colyseus" / "traffic.js", address, given=edits)

    require(all(len(messages) == 1 for messages in traffic[3:]), "a change took several messages")
    bare = statistics.mean(without_headers(messages[0]) for messages in traffic[3:])
    ours_one, peer_one = statistics.mean(ours[3:]), statistics.mean(peer[3:])
    patch_header, websocket_header = 1, 2
    return {
        "bytes_one": figure(bare, "bytes", peer_one - patch_header),
        "bytes_one_with_headers": figure(
            ours_one + websocket_header, "bytes", peer_one + websocket_header
        ),
        "bytes_sparse": figure(ours[2] / len(edits[2]), "bytes", peer[2] / len(edits[2])),
        "bytes_dense": figure(ours[1] / ENTITIES, "bytes", peer[1] / ENTITIES),
        "bytes_snapshot": figure(ours[0] / 1000, "kB", peer[0] / 1000),
    }
