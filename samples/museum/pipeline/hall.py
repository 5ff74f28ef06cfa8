"""The architecture of one wing: floor, walls, columns, doorways and a glazed roof."""

import math
from collections.abc import Callable, Sequence
from random import Random

from .canvas import Canvas, Point
from .colors import BLACK, WHITE, Color, from_hex, mix
from .floors import SIDE, floor_texture
from .light import BAKED, OVERLAY, WALL_HEIGHT, fading, flat, in_hall
from .mesh import Grid, Material, Mesh, box, lathe, steps, turned
from .plan import BAYS, DOOR_HALF_WIDTH, HALF_LENGTH, HALF_WIDTH, RING_RADIUS, TURN
from .themes import Theme

DOOR_HEIGHT = 3.0  # up to where its arch begins
SEGMENTS = 24
STONE = from_hex("f4eee2")
SKY = from_hex("cbe5ff")
SUNLIGHT = from_hex("fff3d6")

#: From a share of the way between the middle of an arch and its foot, to a share of its height.
Curve = Callable[[float], float]


def _round(x: float) -> float:
    return math.sqrt(1 - x * x)


def _pointed(x: float) -> float:
    return math.sqrt(max(4 - (x + 1) ** 2, 0) / 3)


def _coved(x: float) -> float:
    return math.pow(1 - x**4, 0.4)


#: For each kind: its curve, the rise of the roof and of a doorway, and half the segments of glass.
ROOFS: dict[str, tuple[Curve, float, float, int]] = {
    "barrel": (_round, 4.0, 1.4, 2),
    "pointed": (_pointed, 5.4, 1.8, 2),
    "coved": (_coved, 1.7, 0.5, 4),
    "gabled": (lambda x: 1 - x, 3.4, 0.7, 6),
}


def _arch(curve: Curve, half_width: float, foot: float, rise: float) -> list[Point]:
    """From left to right, with more points where it is steep."""
    shares = [math.sin(angle) for angle in steps(-math.pi / 2, math.pi / 2, SEGMENTS)]
    return [(half_width * x, foot + rise * curve(abs(x))) for x in shares]


def _doorway(curve: Curve, half: float, rise: float) -> list[Point]:
    return [(-half, 0), (-half, 1), *_arch(curve, half, DOOR_HEIGHT, rise), (half, 1), (half, 0)]


def _band(inner: Sequence[Point], outer: Sequence[Point], back: float, front: float) -> list[Grid]:
    """The solid between two lines that run from left to right."""
    zs = steps(back, front, math.ceil((front - back) / 2.2))
    ends = [[inner[0], outer[0]], [outer[-1], inner[-1]]]
    return [
        [[(x, y, front) for x, y in line] for line in (inner, outer)],
        [[(x, y, back) for x, y in line] for line in (outer, inner)],
        [[(x, y, z) for x, y in inner] for z in zs],
        *([[(x, y, z) for x, y in line] for z in reversed(zs)] for line in (outer, *ends)),
    ]


def _passage_end(x: float) -> float:
    """Where this wing meets the next, which stands at an angle."""
    return (RING_RADIUS + x) * math.tan(TURN / 2)


class _Hall:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.curve, self.rise, self.door_rise, self.glass = ROOFS[theme.roof]
        self.mesh = Mesh(BAKED)
        self.zs = steps(-HALF_LENGTH, HALF_LENGTH, 5 * BAYS)

    def add_twice(self, grids: list[Grid], color: Color) -> None:
        """Once as given, and once at the opposite side or end."""
        self.mesh.add([*grids, *turned(grids)], in_hall(color))

    def doorway(self, margin: float) -> list[Point]:
        return _doorway(self.curve, DOOR_HALF_WIDTH + margin, self.door_rise + 1.2 * margin)

    def add_side_walls(self) -> None:
        x, end = -HALF_WIDTH, HALF_LENGTH
        wall = [[(x, y, -z) for z in self.zs] for y in steps(0, WALL_HEIGHT, 9)]
        self.add_twice([wall], self.theme.wall)
        for bottom, top, depth in _MOULDINGS:
            self.add_twice(box((x, bottom, -end), (x + depth, top, end)), STONE)
        for z in steps(-end, end, BAYS):
            self.add_twice(self.column(x, z), STONE)

    def column(self, x: float, z: float) -> list[Grid]:
        top = WALL_HEIGHT - 0.6
        blocks = [(0, 0.4, 0.44), (top - 0.14, top + 0.58, 0.42)]
        shaft: list[Grid] = []
        if self.theme.roof in ("barrel", "pointed"):
            base = [(0.36, 0.4), (0.37, 0.48), (0.28, 0.56), (0.27, 0.7), (0.27, 2)]
            capital = [
                (0.22, top - 0.6),
                (0.27, top - 0.55),
                (0.23, top - 0.48),
                (0.36, top - 0.14),
            ]
            shaft = [lathe(base + capital, 14, x + 0.16, z)]
        else:
            blocks += [(0.4, top, 0.3), (top - 0.34, top - 0.26, 0.35)]
        for bottom, height, half in blocks:
            shaft += box((x, bottom, z - half), (x + half + 0.12, height, z + half))
        return shaft

    def add_end_walls(self) -> None:
        z = -HALF_LENGTH
        right = steps(DOOR_HALF_WIDTH, HALF_WIDTH, 6)
        left = [-x for x in reversed(right)]
        edge = [(x, DOOR_HEIGHT) for x in left[:-1]] + self.doorway(0)[2:-2]
        edge += [(x, DOOR_HEIGHT) for x in right[1:]]
        wall: list[Grid] = [
            [[(x, y + (WALL_HEIGHT - y) * share, z) for x, y in edge] for share in steps(0, 1, 4)],
            *([[(x, y, z) for x in xs] for y in steps(0, DOOR_HEIGHT, 5)] for xs in (left, right)),
        ]
        self.add_twice(wall, self.theme.wall)
        heights = steps(WALL_HEIGHT, WALL_HEIGHT + self.rise, 5)
        gable = [[(x, y, z) for x in steps(-HALF_WIDTH, HALF_WIDTH, 10)] for y in heights]
        self.add_twice([gable], mix(self.theme.wall, STONE, 0.7))
        for bottom, top, depth in _MOULDINGS:
            for xs in (left, right) if top < DOOR_HEIGHT else (left + right,):
                self.add_twice(box((xs[0], bottom, z), (xs[-1], top, z + depth)), STONE)
        self.add_twice(_band(self.doorway(-0.02), self.doorway(0.3), z - 0.1, z + 0.14), STONE)
        self.add_twice(_band(self.doorway(0.26), self.doorway(0.36), z, z + 0.22), STONE)

    def add_passages(self) -> None:
        near = [(x, y, HALF_LENGTH) for x, y in self.doorway(0)]
        # Whatever their doorways, all passages end in one shape, so that they fit each other.
        far = [(x, y, _passage_end(x)) for x, y in _doorway(_round, DOOR_HALF_WIDTH, 1.1)]
        opposite = [[(x, y, -z) for x, y, z in line] for line in (far, near)]
        self.mesh.add([[near, far], opposite], in_hall(STONE))

    def add_roof(self) -> None:
        def arch(inset: float) -> list[Point]:
            return _arch(self.curve, HALF_WIDTH - inset, WALL_HEIGHT, self.rise - inset)

        shell, middle = arch(0), SEGMENTS // 2
        plaster = [[(x, y, z) for x, y in shell[: middle - self.glass + 1]] for z in self.zs[::2]]
        self.add_twice([plaster], mix(self.theme.wall, STONE, 0.6))
        panes = shell[middle - self.glass : middle + self.glass + 1]
        self.mesh.add([[[(x, y, z) for x, y in panes] for z in self.zs[::BAYS]]], flat(SKY))

        ribs: list[Grid] = []
        for at, z in enumerate(steps(-HALF_LENGTH, HALF_LENGTH, 3 * BAYS)):
            depth, half = (0.1, 0.06) if at % 3 else (0.3, 0.24)
            ribs += _band(arch(depth), shell, z - half, z + half)[:3]
        for x, y in shell[2:-2:2]:
            ribs += box((x - 0.06, y - 0.1, -HALF_LENGTH), (x + 0.06, y + 0.1, HALF_LENGTH))[2:]
        self.mesh.add(ribs, in_hall(STONE))

    def floor(self) -> Mesh:
        hall = [[(x, 0.0, z) for z in self.zs] for x in steps(-HALF_WIDTH, HALF_WIDTH, 14)]
        xs = (-DOOR_HALF_WIDTH, DOOR_HALF_WIDTH)
        # They reach a little under the hall's floor, so that no crack shows between them.
        ahead = [[(x, 0.0, -_passage_end(x)), (x, -0.002, 0.01 - HALF_LENGTH)] for x in xs]
        behind = [[(x, -0.002, HALF_LENGTH - 0.01), (x, 0.0, _passage_end(x))] for x in xs]
        mesh = Mesh(Material("Floor", png=floor_texture(self.theme.floor), is_shared=True))
        mesh.add([hall, ahead, behind], in_hall(WHITE))
        return mesh.map_texture(lambda point: (point[0] / SIDE, point[2] / SIDE))

    def sunlight(self) -> Mesh:
        """What falls through the roof, between the ribs."""
        mesh, half = Mesh(OVERLAY), 0.45 + 0.1 * self.glass
        shares = (-1, -0.85, -0.6, 0.6, 0.85, 1)
        for z in steps(-HALF_LENGTH, HALF_LENGTH, 3 * BAYS)[2:-1]:
            for x in (-0.9 - half, -0.9 + half):
                pane = [[(x + half * u, 0.004, z + 0.7 * v) for v in shares] for u in shares]
                mesh.add([pane], fading(SUNLIGHT, 0.34, (x, 0, z), (half, 1, 0.7), 8))
        return mesh

    def add_rose_windows(self) -> Mesh:
        """Gives their glass."""
        radius, y, z = 0.3 * self.rise, WALL_HEIGHT + 0.44 * self.rise, 0.02 - HALF_LENGTH

        def circle(size: float) -> list[Point]:
            return [(size * math.cos(a), y - size * math.sin(a)) for a in steps(0, math.tau, 32)]

        self.add_twice(_band(circle(radius), circle(radius + 0.16), z, z + 0.12)[:4], STONE)
        disc = [[(u, v, z) for u, v in circle(size)] for size in (0, radius)]
        glass = Mesh(Material("Rose window", png=_paint_rose(self.theme)))
        glass.add([disc, *turned([disc])], flat(WHITE))
        return glass.map_texture(lambda p: (0.5 + p[0] / radius / 2, 0.5 + (p[1] - y) / radius / 2))


#: The bottom, top and depth of the skirting, the dado's rail, and the steps of the cornice.
_MOULDINGS = (
    (0, 0.3, 0.06),
    (0.3, 0.34, 0.03),
    (WALL_HEIGHT - 0.36, WALL_HEIGHT - 0.14, 0.12),
    (WALL_HEIGHT - 0.14, WALL_HEIGHT, 0.3),
)


def _paint_rose(theme: Theme) -> bytes:
    canvas, random = Canvas(256, 256), Random(theme.title)
    lead, petals = mix(theme.palette[0], BLACK, 0.4), random.choice((8, 10, 12))
    canvas.fill(theme.palette[1])
    for distance, size, offset, tone in (
        (0.4, 0.095, 0, 2),
        (0.27, 0.085, 0.5, 3),
        (0.15, 0.06, 0, 4),
    ):
        for angle in steps(0, math.tau, petals)[1:]:
            turn = angle + offset * math.tau / petals
            x, y = 0.5 + distance * math.cos(turn), 0.5 + distance * math.sin(turn)
            canvas.disc(x, y, size + 0.012, lead)
            canvas.disc(x, y, size, theme.palette[tone])
    canvas.disc(0.5, 0.5, 0.1, lead)
    canvas.disc(0.5, 0.5, 0.088, WHITE)
    return canvas.to_png()


def build_hall(theme: Theme) -> list[Mesh]:
    hall = _Hall(theme)
    hall.add_side_walls()
    hall.add_end_walls()
    hall.add_passages()
    hall.add_roof()
    windows = [hall.add_rose_windows()] if hall.rise > 3 else []
    return [hall.mesh, hall.floor(), hall.sunlight(), *windows]
