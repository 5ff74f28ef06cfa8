"""Boundary numbers and awkward text pass from C to C# to Python to JavaScript to disk.

Each leg reads the last one's entity, reports the bits that it sees, and writes a copy of its own.
Reporting catches a binding that misreads and miswrites in ways that cancel out.
"""

import itertools
import os
import struct
import subprocess
from pathlib import Path

import pytest

import syntity
import syntity.testing

HERE = Path(__file__).resolve().parent
SCHEMA = HERE.parent / "scenarios/schema/components.json"
BUILD = Path(os.environ["SYNTITY_BUILD_DIR"])

SIGN = 0x80000000
FLOATS = [
    0x00000000,
    0x80000000,  # -0
    0x00000001,  # The smallest and the largest subnormal.
    0x007FFFFF,
    0x00800000,  # The smallest and the largest normal.
    0x7F7FFFFF,
    0x3DCCCCCD,  # 0.1
    0x3F7FFFFF,  # Either side of 1.
    0x3F800001,
    0x4B7FFFFF,  # Around 2**24, where whole numbers start to be skipped.
    0x4B800001,
    0x15AE43FD,  # 7.038531e-26, which rounds wrongly when read through a double.
]
INTS = [0, -1, 2**31, -(2**31) - 1, 2**53 - 1, 2**53, 2**53 + 1, -(2**53) - 1, 2**63 - 1, -(2**63)]
TEXTS = [
    "🎸",
    "👩‍👩‍👧 🇮🇸",
    "\ufeffé e\u0301 漢字",
    "\U0010ffff\uffff",
    '"\\\n\x01',
    "__proto__",
    "",
]
ROWS = list(zip(itertools.cycle(INTS), FLOATS, itertools.cycle(TEXTS)))


def line(count, float_bits, texts):
    words = [str(count), *(f"{bits:08x}" for bits in float_bits)]
    return " ".join(words + [text.encode().hex() for text in texts])


EXPECTED = [line(count, [bits, bits, bits ^ SIGN, bits], [text] * 3) for count, bits, text in ROWS]


def report(world, language):
    return [
        line(
            row.count,
            struct.unpack("4I", struct.pack("4f", row.amount, *row.offset)),
            [row.label, *row.tags.keys(), *row.tags.values()],
        )
        for row in world.find_entity(f"{language} 🎸").get_components("Everything")
    ]


def python_leg(engine, url):
    with engine.connect(url) as world:
        copies = world.create_entity("Python 🎸")
        for row in world.find_entity("C# 🎸").get_components("Everything"):
            copy = copies.add_component("Everything")
            for name in ("count", "amount", "offset", "label", "tags"):
                copy[name] = row[name]
            with pytest.raises(syntity.ValidationError):
                copy.label = "\ud83c"
        # The server must agree that 0.1 is within a range whose maximum is 0.1.
        world.create_entity("Dial").add_component("Bounded").gain = 0.1
        world.flush()
        return report(world, "C#")


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=60).stdout.decode()


def test_every_bit_arrives():
    engine = syntity.Engine(schemas=[SCHEMA])
    words = [word for count, bits, text in ROWS for word in (str(count), f"{bits:x}", text)]
    with syntity.testing.Server(schemas=[SCHEMA]) as server:
        url = server.url()
        output_of(BUILD / "tests/bin/relay_start", url, SCHEMA, *words)
        csharp = output_of("dotnet", BUILD / "csharp/relay/Relay.dll", url, SCHEMA)
        assert csharp.splitlines() == EXPECTED
        assert python_leg(engine, url) == EXPECTED
        assert output_of("node", HERE / "relay.mjs", url, SCHEMA).splitlines() == EXPECTED

        server.restart()
        with engine.connect(url) as restarted:
            assert report(restarted, "JavaScript") == EXPECTED
            scene = restarted.to_json()

    with engine.create_world() as loaded:
        loaded.load_json(scene)
        assert report(loaded, "JavaScript") == EXPECTED
