"""Textures that repeat, for floors."""

from collections.abc import Callable
from functools import cache
from random import Random

from .canvas import Canvas
from .colors import from_hex, mix

#: The side of a texture on the floor, in metres.
SIDE = 2.75


def _chevrons(canvas: Canvas, random: Random, dark: str, light: str) -> None:
    canvas.fill(from_hex(dark))
    for column in range(4):
        tones = [mix(from_hex(dark), from_hex(light), random.uniform(0.3, 1)) for _ in range(16)]
        left, right = column / 4 + 0.001, (column + 1) / 4 - 0.001
        rise = 0.1875 if column % 2 else -0.1875
        for plank in range(-4, 20):
            y, depth = plank / 16 - rise / 2, 1 / 16 - 0.004
            outline = [(left, y), (right, y + rise), (right, y + rise + depth), (left, y + depth)]
            canvas.polygon(outline, tones[plank % 16])


def _chequers(canvas: Canvas, _: Random) -> None:
    canvas.fill(from_hex("e9e3d6"))
    for x in (0.25, 0.75):
        for y in (0.25, 0.75):
            outline = [(x - 0.25, y), (x, y - 0.25), (x + 0.25, y), (x, y + 0.25)]
            canvas.polygon(outline, from_hex("4b4d52"))


def _slabs(canvas: Canvas, random: Random) -> None:
    canvas.fill(from_hex("b3a78f"))
    for column in range(3):
        for row in range(3):
            tone = mix(from_hex("d5c9b1"), from_hex("e8dfcc"), random.random())
            canvas.rectangle(column / 3 + 0.002, row / 3 + 0.002, 0.329, 0.329, tone)
    for x in (0, 1 / 3, 2 / 3, 1):
        for y in (0, 1 / 3, 2 / 3, 1):
            outline = [(x - 0.045, y), (x, y - 0.045), (x + 0.045, y), (x, y + 0.045)]
            canvas.polygon(outline, from_hex("54504c"))


def _terrazzo(canvas: Canvas, random: Random) -> None:
    canvas.fill(from_hex("cfc8be"))
    chips = [from_hex(text) for text in ("f1ece3", "a9a29a", "bf9a80", "8b918c")]
    for _ in range(1500):
        x, y = random.random(), random.random()
        chip = [(x + random.uniform(0, 0.022), y + random.uniform(0, 0.022)) for _ in range(3)]
        canvas.polygon(chip, random.choice(chips))
    canvas.rectangle(0, 0, 1, 0.008, from_hex("a88a4e"))
    canvas.rectangle(0, 0, 0.008, 1, from_hex("a88a4e"))


_PATTERNS: dict[str, Callable[[Canvas, Random], None]] = {
    "oak": lambda canvas, random: _chevrons(canvas, random, "97693f", "d2a873"),
    "walnut": lambda canvas, random: _chevrons(canvas, random, "452c1e", "8a6040"),
    "chequers": _chequers,
    "slabs": _slabs,
    "terrazzo": _terrazzo,
}


@cache
def floor_texture(pattern: str) -> bytes:
    canvas = Canvas(512, 512)
    _PATTERNS[pattern](canvas, Random(pattern))
    return canvas.to_png()
