"""Triangle meshes, made of grids of points."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .colors import WHITE, Color

Vector = tuple[float, float, float]
Grid = Sequence[Sequence[Vector]]
#: Linear RGBA.
Shade = tuple[float, float, float, float]
#: From a point and its normal to its colour.
Shader = Callable[[Vector, Vector], Shade]


@dataclass(frozen=True)
class Material:
    name: str
    #: Without it, the light is in the vertices' colours, and costs a viewer nothing.
    is_lit: bool = False
    is_blended: bool = False
    color: Color = WHITE
    metallic: float = 0
    roughness: float = 1
    png: bytes = b""
    #: A texture in a file of its own is one asset for all the wings that use it.
    is_shared: bool = False


def steps(start: float, end: float, count: int) -> list[float]:
    """Both ends, with `count` equal gaps between them."""
    return [start + (end - start) * step / count for step in range(count + 1)]


def _normal(grid: Grid, row: int, column: int) -> Vector:
    line = grid[row]
    a, b = line[max(column - 1, 0)], line[min(column + 1, len(line) - 1)]
    if (column == 0 or column == len(line) - 1) and math.dist(line[0], line[-1]) < 1e-6:
        a, b = line[-2], line[1]  # A row that closes on itself must show no seam.
    c, d = grid[max(row - 1, 0)][column], grid[min(row + 1, len(grid) - 1)][column]
    ux, uy, uz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    vx, vy, vz = d[0] - c[0], d[1] - c[1], d[2] - c[2]
    x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    length = math.hypot(x, y, z)
    return (x / length, y / length, z / length) if length > 1e-12 else (0, 1, 0)


@dataclass
class Mesh:
    material: Material
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    shades: list[Shade] = field(default_factory=list)
    uvs: list[tuple[float, float]] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def add(self, grids: Sequence[Grid], shader: Shader) -> "Mesh":
        """A grid's front is the side from which its rows run right, and follow each other up."""
        for grid in grids:
            first, width = len(self.positions), len(grid[0])
            for row, line in enumerate(grid):
                for column, point in enumerate(line):
                    normal = _normal(grid, row, column)
                    self.positions.append(point)
                    self.normals.append(normal)
                    self.shades.append(shader(point, normal))
                    if row and column:
                        at = first + row * width + column
                        self.indices += (at - width - 1, at - width, at, at, at - 1, at - width - 1)
        return self

    def map_texture(self, to_uv: Callable[[Vector], tuple[float, float]]) -> "Mesh":
        self.uvs = [to_uv(point) for point in self.positions]
        return self


def box(low: Vector, high: Vector, spacing: float = 2.2) -> list[Grid]:
    """It has a vertex about every `spacing` metres, to hold the light."""
    xs, ys, zs = (steps(a, b, math.ceil((b - a) / spacing)) for a, b in zip(low, high, strict=True))
    return [
        [[(x, y, zs[-1]) for x in xs] for y in ys],
        [[(x, y, zs[0]) for y in ys] for x in xs],
        [[(xs[-1], y, z) for y in ys] for z in zs],
        [[(xs[0], y, z) for z in zs] for y in ys],
        [[(x, ys[-1], z) for z in zs] for x in xs],
        [[(x, ys[0], z) for x in xs] for z in zs],
    ]


def lathe(profile: Sequence[tuple[float, float]], sides: int, x: float = 0, z: float = 0) -> Grid:
    """Turns pairs of radius and height about the vertical through `x` and `z`."""
    angles = steps(0, math.tau, sides)
    return [[(x + r * math.cos(a), y, z - r * math.sin(a)) for a in angles] for r, y in profile]


def turned(grids: Sequence[Grid]) -> list[Grid]:
    """Half a turn about Y."""
    return [[[(-x, y, -z) for x, y, z in line] for line in grid] for grid in grids]
