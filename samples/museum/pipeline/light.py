"""Light that is worked out here, once, and stored in the colours of vertices."""

import math

from .colors import Color, linear
from .mesh import Material, Shade, Shader, Vector
from .plan import HALF_LENGTH, HALF_WIDTH

#: Of the walls, up to where the roof begins.
WALL_HEIGHT = 5.4

BAKED = Material("Baked")
#: Shadows and pools of light, which lie over other surfaces.
OVERLAY = Material("Overlay", is_blended=True)


def in_hall(color: Color) -> Shader:
    """Daylight from the ridge of the roof, lamps above the cornice, and dark corners."""
    red, green, blue = linear(color)

    def shade(point: Vector, normal: Vector) -> Shade:
        (x, y, z), (nx, ny, nz) = point, normal
        dx, dy, dz = 1.2 - x, max(9 - y, 1), -0.45 * z
        facing = max(nx * dx + ny * dy + nz * dz, 0) / math.hypot(dx, dy, dz)
        level = 0.52 + 0.6 * facing
        for distance, parallel in (
            (y, ny),
            (HALF_WIDTH - abs(x), nx),
            (HALF_LENGTH - abs(z), nz),
            (1.5 * abs(WALL_HEIGHT - y), ny),
        ):
            level *= 1 - 0.42 * math.exp(-max(distance, 0) / 0.8) * (1 - abs(parallel))
        lamps = 0.0
        if y >= WALL_HEIGHT:
            lamps = 0.42 * math.exp((WALL_HEIGHT - y + abs(x) - HALF_WIDTH) / 3.2)
        warmth = lamps + 0.1 + 0.08 * max(-ny, 0)
        return (
            red * (level + warmth),
            green * (level + 0.7 * warmth),
            blue * (level + 0.2 * warmth),
            1,
        )

    return shade


def on_exhibit(color: Color) -> Shader:
    """The same wherever the exhibit is put."""
    red, green, blue = linear(color)

    def shade(point: Vector, normal: Vector) -> Shade:
        level = 0.72 + 0.28 * normal[1] + 0.14 * normal[2] + 0.06 * normal[0]
        level *= 1 - 0.4 * math.exp(-point[1] / 0.4)
        return (red * level, green * level, blue * level, 1)

    return shade


def flat(color: Color) -> Shader:
    shade = (*linear(color), 1)
    return lambda _point, _normal: shade


def fading(color: Color, opacity: float, centre: Vector, reach: Vector, power: float = 2) -> Shader:
    """Fades out towards `reach` from the centre: an ellipse, or with a high power a rectangle."""
    red, green, blue = linear(color)

    def shade(point: Vector, _: Vector) -> Shade:
        way = sum(abs((p - c) / r) ** power for p, c, r in zip(point, centre, reach, strict=True))
        return (red, green, blue, opacity * max(1 - way, 0) ** 2)

    return shade
