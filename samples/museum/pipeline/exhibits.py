"""What curators move about. Each has its origin on the floor, and faces +Z."""

import math
from dataclasses import dataclass
from random import Random

from .canvas import Canvas
from .colors import BLACK, WHITE, Color, along, from_hex, linear, mix
from .light import BAKED, OVERLAY, fading, flat, on_exhibit
from .mesh import Grid, Material, Mesh, Shade, Vector, box, steps
from .paintings import STYLES
from .sculptures import FORMS

PLINTH_HEIGHT = 0.95
PICTURE_CENTRE = 2.45
GILT = from_hex("d8ae5a")
LAMPLIGHT = from_hex("ffe7bd")

GLAZE = Material("Glazed stoneware", is_lit=True, roughness=0.2)
FINISHES = (
    Material("Polished brass", is_lit=True, color=from_hex("f5cf7d"), metallic=1, roughness=0.25),
    Material("White marble", is_lit=True, color=from_hex("f3efe8"), roughness=0.4),
    Material("Copper", is_lit=True, color=from_hex("ec9f7c"), metallic=1, roughness=0.3),
    GLAZE,
)


@dataclass(frozen=True)
class Exhibit:
    title: str
    caption: str
    hangs: bool
    meshes: list[Mesh]


def _shadow(half_width: float, half_depth: float) -> Mesh:
    xs, zs = steps(-half_width, half_width, 8), steps(-half_depth, half_depth, 8)
    shader = fading(BLACK, 0.6, (0, 0, 0), (half_width, 1, half_depth), 3)
    return Mesh(OVERLAY).add([[[(x, 0.008, z) for z in zs] for x in xs]], shader)


def _upright(half_width: float, half_height: float, y: float, z: float, count: int = 1) -> Grid:
    xs = steps(-half_width, half_width, count)
    return [[(x, y + v, z) for x in xs] for v in steps(-half_height, half_height, count)]


def make_sculpture(
    random: Random, mood: str, form: str, finish: Material, palette: list[Color]
) -> Exhibit:
    def glaze(point: Vector, _: Vector) -> Shade:
        height = point[1] - PLINTH_HEIGHT
        return (*linear(along(palette, 0.1 + 0.6 * height + 0.1 * math.sin(14 * height))), 1)

    grids = [
        [[(x, y + PLINTH_HEIGHT, z) for x, y, z in line] for line in grid]
        for grid in FORMS[form](random)
    ]
    figure = Mesh(finish).add(grids, glaze if finish is GLAZE else flat(WHITE))
    plinth = Mesh(BAKED)
    plinth.add(box((-0.36, 0, -0.36), (0.36, 0.07, 0.36)), on_exhibit(palette[0]))
    stone = box((-0.4, 0.07, -0.4), (0.4, PLINTH_HEIGHT, 0.4), spacing=0.4)
    plinth.add(stone, on_exhibit(from_hex("f6f2ea")))
    title = f"{mood} {form.title()}"
    return Exhibit(title, finish.name, False, [figure, plinth, _shadow(0.85, 0.85)])


def make_picture(
    random: Random, mood: str, style: str, palette: list[Color], is_tall: bool
) -> Exhibit:
    canvas = Canvas(480, 640) if is_tall else Canvas(640, 480)
    STYLES[style].paint(canvas, random, palette)
    half_height = random.uniform(1, 1.1) if is_tall else random.uniform(0.85, 1)
    half_width, y = half_height * canvas.aspect, PICTURE_CENTRE

    picture = Mesh(Material("Picture", png=canvas.to_png()))
    picture.add([_upright(half_width, half_height, y, 0.06)], flat(WHITE))
    picture.map_texture(lambda p: (0.5 + p[0] / half_width / 2, 0.5 - (p[1] - y) / half_height / 2))

    frame, corners = Mesh(BAKED), ((-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1))
    # From the picture's edge outwards: how far, how deep, and the colour up to there.
    moulding = ((0, 0.06, WHITE), (0.05, 0.07, WHITE), (0.11, 0.13, GILT), (0.15, 0.11, GILT))
    for inner, outer in zip(moulding, [*moulding[1:], (0.15, 0, GILT)], strict=True):
        rows = [
            [(u * (half_width + out), y + v * (half_height + out), z) for u, v in corners]
            for out, z, _ in (inner, outer)
        ]
        sides = [[row[side : side + 2] for row in rows] for side in range(4)]
        frame.add(sides, on_exhibit(outer[2]))

    wall = Mesh(OVERLAY)
    lit = fading(LAMPLIGHT, 0.34, (0, y + 0.4, 0), (half_width + 0.9, 2.3, 1))
    wall.add([_upright(half_width + 0.9, 2.3, y + 0.4, 0.01, 12)], lit)
    reach = (half_width + 0.3, half_height + 0.32, 1)
    shadow = fading(BLACK, 0.75, (0, y - 0.1, 0), reach, 10)
    wall.add([_upright(reach[0], reach[1], y - 0.1, 0.02, 14)], shadow)

    title = f"{mood} {random.choice(STYLES[style].subjects)}"
    caption = f"Screen print, {200 * half_width:.0f} by {200 * half_height:.0f} cm"
    return Exhibit(title, caption, True, [picture, frame, wall])


def make_bench(color: Color) -> Exhibit:
    bench = Mesh(BAKED)
    for x in (-0.66, 0, 0.66):
        cushion = box((x - 0.32, 0.36, -0.28), (x + 0.32, 0.47, 0.28))
        bench.add(cushion, on_exhibit(mix(color, BLACK, 0.1)))
    wood = on_exhibit(from_hex("6b4a32"))
    bench.add(box((-1, 0.3, -0.3), (1, 0.36, 0.3)), wood)
    for x in (-0.85, 0.85):
        bench.add(box((x - 0.04, 0, -0.27), (x + 0.04, 0.3, 0.27)), wood)
    return Exhibit("", "", False, [bench, _shadow(1.35, 0.62)])
