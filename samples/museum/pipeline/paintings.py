"""The styles of picture. Each takes a palette of five colours, from the darkest to the lightest."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from .canvas import Canvas, Point
from .colors import BLACK, WHITE, Color, along, mix


def _ridge(
    canvas: Canvas, random: Random, level: float, height: float, rough: float
) -> list[Point]:
    """The outline of all that is below a wavy line."""
    waves = [(2.1**n * random.uniform(2, 4), random.uniform(0, 7), rough**n) for n in range(5)]
    xs = [canvas.aspect * step / 90 for step in range(91)]
    line = [(x, level + height * sum(a * math.sin(f * x + p) for f, p, a in waves)) for x in xs]
    return [*line, (canvas.aspect, 1), (0, 1)]


def _sky(canvas: Canvas, random: Random, palette: list[Color]) -> float:
    """Gives where the sun is."""
    canvas.fill(palette[random.choice((1, 2, 3))], palette[4], palette[3])
    x, y = canvas.aspect * random.uniform(0.25, 0.75), random.uniform(0.22, 0.36)
    canvas.disc(x, y, random.uniform(0.07, 0.14), mix(palette[4], WHITE, 0.7))
    return x


def mountains(canvas: Canvas, random: Random, palette: list[Color]) -> None:
    _sky(canvas, random, palette)
    rough = random.uniform(0.3, 0.55)
    for layer in range(6):
        outline = _ridge(canvas, random, 0.45 + 0.09 * layer, 0.06, rough)
        canvas.polygon(outline, along(palette, 0.7 - 0.14 * layer))


def sea(canvas: Canvas, random: Random, palette: list[Color]) -> None:
    sun = _sky(canvas, random, palette)
    for row in range(14):
        outline = _ridge(canvas, random, 0.56 + 0.032 * row, 0.001 * row, 0.6)
        canvas.polygon(outline, along(palette, 0.5 - 0.03 * row - 0.06 * (row % 2)))
    for row in range(16):
        width = random.uniform(0.03, 0.1 + 0.012 * row)
        x = sun - width / 2 + random.uniform(-0.03, 0.03)
        canvas.rectangle(x, 0.57 + 0.022 * row, width, 0.005, palette[4])
    for size in (0.1, 0.17, 0.3):
        x, y = canvas.aspect * random.uniform(0.15, 0.85), 0.55 + size * 0.7
        for shape, color in (
            ([(0, -1), (0, -0.05), (-0.45, -0.05)], WHITE),
            ([(0.04, -0.8), (0.04, -0.05), (0.33, -0.05)], palette[3]),
            ([(-0.45, 0), (0.42, 0), (0.28, 0.11), (-0.35, 0.11)], palette[0]),
        ):
            canvas.polygon([(x + size * u, y + size * v) for u, v in shape], color)


def forest(canvas: Canvas, random: Random, palette: list[Color]) -> None:
    _sky(canvas, random, palette)
    for layer in range(4):
        color = along(palette, 0.66 - 0.22 * layer)
        ground = _ridge(canvas, random, 0.58 + 0.11 * layer, 0.03, 0.2)
        canvas.polygon(ground, color)
        for x, y in random.sample(ground[:-2], 16 - 4 * layer):
            size = random.uniform(0.7, 1.1) * (0.12 + 0.11 * layer)
            for tier in range(4):
                top, half = y - size * (1 - 0.2 * tier), size * (0.09 + 0.04 * tier)
                foot = top + size * 0.45
                canvas.polygon([(x, top), (x + half, foot), (x - half, foot)], color)


def skyline(canvas: Canvas, random: Random, palette: list[Color]) -> None:
    _sky(canvas, random, palette)
    for layer in range(3):
        x, color = -0.02, along(palette, 0.56 - 0.28 * layer)
        while x < canvas.aspect:
            width, top = random.uniform(0.07, 0.15), random.uniform(0.35, 0.55) + 0.15 * layer
            canvas.rectangle(x, top, width, 1, color)
            if random.random() < 0.3:
                canvas.disc(x + width / 2, top, width * 0.4, color)
            elif random.random() < 0.3:
                canvas.polygon([(x, top), (x + width / 2, top - 0.13), (x + width, top)], color)
            for _ in range(4 * layer):
                left = x + width * random.choice((0.15, 0.45, 0.75))
                canvas.rectangle(left, top + 0.04 * random.randint(1, 7), 0.012, 0.02, palette[4])
            x += width


def tiles(canvas: Canvas, random: Random, palette: list[Color]) -> None:
    side = min(canvas.aspect, 1) / random.choice((3, 3, 6))
    for row in range(round(1 / side)):
        for column in range(round(canvas.aspect / side)):
            x, y = column * side, row * side
            ground, figure, dot = random.sample(palette, 3)
            canvas.rectangle(x, y, side, side, ground)
            corner = random.randrange(6)
            if corner < 4:
                u, v = ((0, 0), (1, 0), (1, 1), (0, 1))[corner]
                canvas.disc(x + u * side, y + v * side, side, figure, corner / 4, 0.25)
            else:
                canvas.disc(x + side / 2, y + side / 2, side * 0.42, figure)
                canvas.disc(x + side / 2, y + side / 2, side * 0.2, dot)


def orbits(canvas: Canvas, random: Random, palette: list[Color]) -> None:
    canvas.fill(palette[0], palette[1])
    for _ in range(50):
        canvas.disc(canvas.aspect * random.random(), random.random(), 0.003, palette[4])
    for size in (0.42, 0.27, 0.16, 0.09):
        x, y = canvas.aspect * random.uniform(0.15, 0.85), random.uniform(0.15, 0.85)
        start = random.random()
        for ring in range(5, 0, -1):
            for half, color in enumerate(random.sample(palette, 2)):
                canvas.disc(x, y, size * ring / 5, color, start + half / 2, 0.5)


def leaves(canvas: Canvas, random: Random, palette: list[Color]) -> None:
    canvas.fill(palette[4])
    canvas.disc(canvas.aspect * random.uniform(0.3, 0.7), 0.38, 0.27, palette[3])

    def leaf(x: float, y: float, angle: float, length: float, girth: float, color: Color) -> None:
        edge = [(step / 8, girth * math.sin(math.pi * step / 8)) for step in range(9)]
        cos, sin = length * math.cos(angle), length * math.sin(angle)
        for side, shade in ((1, color), (-1, mix(color, BLACK, 0.15))):
            outline = [
                (x + u * cos - side * v * sin, y + u * sin + side * v * cos) for u, v in edge
            ]
            canvas.polygon(outline, shade)

    places = random.sample((0.2, 0.4, 0.6, 0.8), 4)
    for place, color in zip(places, (palette[2], palette[2], palette[1], palette[0]), strict=True):
        x, y = canvas.aspect * place, 1.02
        angle, bend = random.uniform(-1.8, -1.35), random.uniform(-0.08, 0.08)
        for joint in range(random.randint(7, 10)):
            leaf(x, y, angle, 0.1, 0.04, color)
            x, y, angle = x + 0.08 * math.cos(angle), y + 0.08 * math.sin(angle), angle + bend
            for side in (-0.9, 0.9):
                leaf(x, y, angle + side, 0.2 - 0.012 * joint, 0.17, color)
        leaf(x, y, angle, 0.11, 0.17, color)


def facets(canvas: Canvas, random: Random, palette: list[Color]) -> None:
    def corner(column: int, row: int) -> Point:
        x, y = column - 1 + random.uniform(-0.38, 0.38), row - 1 + random.uniform(-0.38, 0.38)
        return (x / 7, y / 7)

    corners = [[corner(column, row) for column in range(13)] for row in range(10)]
    light = (canvas.aspect * random.uniform(0.2, 0.8), random.uniform(0.2, 0.8))
    for above, below in pairwise(corners):
        for a, b, c, d in zip(above, above[1:], below[1:], below, strict=False):
            for triangle in ((a, b, c), (c, d, a)):
                share = 1.1 - 1.25 * math.dist(triangle[1], light) + random.uniform(-0.08, 0.08)
                canvas.polygon(triangle, along(palette, share))


@dataclass(frozen=True)
class Style:
    paint: Callable[[Canvas, Random, list[Color]], None]
    #: What its pictures are named after.
    subjects: tuple[str, ...]


STYLES = {
    "mountains": Style(mountains, ("Ridge", "Pass", "Valley", "Range", "Summit")),
    "sea": Style(sea, ("Regatta", "Crossing", "Bay", "Tide", "Sails")),
    "forest": Style(forest, ("Pines", "Clearing", "Treeline", "Wood", "Firs")),
    "skyline": Style(skyline, ("Rooftops", "Old Town", "Towers", "Quarter", "Skyline")),
    "tiles": Style(tiles, ("Quarters", "Rhythm", "Pattern", "Fugue", "Mosaic")),
    "orbits": Style(orbits, ("Orbits", "Eclipse", "Moons", "Transit", "Discs")),
    "leaves": Style(leaves, ("Fronds", "Cuttings", "Garden", "Laurel", "Ferns")),
    "facets": Style(facets, ("Prism", "Geode", "Facets", "Glint", "Crystal")),
}
