"""The forms of sculpture. Each stands on Y = 0, and is about a metre tall."""

import math
from collections.abc import Callable
from random import Random

from .mesh import Grid, Vector, lathe, steps


def _cross(a: Vector, b: Vector) -> Vector:
    x, y, z = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    length = math.hypot(x, y, z)
    return (x / length, y / length, z / length)


def _tube(path: Callable[[float], Vector], radius: Callable[[float], float], count: int) -> Grid:
    """Along a path from 0 to 1, which must never run along Z."""
    rows = []
    for share in steps(0, 1, count):
        (x, y, z), ahead, size = path(share), path(share + 1e-4), radius(share)
        tangent = (ahead[0] - x, ahead[1] - y, ahead[2] - z)
        u = _cross(tangent, (0, 0, 1))
        v = _cross(tangent, u)
        ring = [(size * math.cos(a), size * math.sin(a)) for a in steps(0, math.tau, 10)]
        rows.append(
            [
                (x + c * u[0] + s * v[0], y + c * u[1] + s * v[1], z + c * u[2] + s * v[2])
                for c, s in ring
            ]
        )
    return rows


def _pebble(y: float, radius: float, half_height: float, x: float = 0) -> Grid:
    angles = steps(0.001, math.pi - 0.001, 14)
    return lathe([(radius * math.sin(a), y - half_height * math.cos(a)) for a in angles], 20, x)


def _stem(height: float) -> Grid:
    return lathe([(0.16, 0), (0.16, 0.02), (0.03, 0.04), (0.018, 0.08), (0.018, height)], 16)


def knot(random: Random) -> list[Grid]:
    turns, lobes = random.choice(((2, 3), (2, 5), (3, 4), (3, 5)))

    def path(share: float) -> Vector:
        around, through = math.tau * turns * share, math.tau * lobes * share
        reach = 0.38 + 0.16 * math.cos(through)
        return (reach * math.sin(around), 0.7 - reach * math.cos(around), 0.17 * math.sin(through))

    return [_tube(path, lambda _: 0.17 / turns, 110), _stem(0.16)]


def vessel(random: Random) -> list[Grid]:
    belly, girth, height = (
        random.uniform(0.3, 0.55),
        random.uniform(0.2, 0.3),
        random.uniform(1, 1.25),
    )
    profile = [
        (0.08 + girth * math.exp(-(((t - belly) / 0.25) ** 2)) + 0.11 * t**12, height * t)
        for t in steps(0, 1, 30)
    ]
    return [lathe([*profile, (0.16, height), (0.06, 0.85 * height)], 28)]


def flame(random: Random) -> list[Grid]:
    lobes, twist = random.choice((2, 3, 4)), random.choice((-1, 1)) * random.uniform(3, 6)

    def point(t: float, angle: float) -> Vector:
        radius = (
            0.26 * math.sin(math.pi * (0.1 + 0.9 * t) ** 0.8) * (1 + 0.35 * math.cos(lobes * angle))
        )
        return (
            radius * math.cos(angle + twist * t),
            1.45 * t,
            -radius * math.sin(angle + twist * t),
        )

    return [[[point(t, angle) for angle in steps(0, math.tau, 32)] for t in steps(0, 1, 32)]]


def loop(random: Random) -> list[Grid]:
    half_twists, stretch = random.choice((1, 2, 3)), random.uniform(1, 1.3)

    def point(around: float, angle: float) -> Vector:
        u, v, twist = 0.17 * math.cos(angle), 0.04 * math.sin(angle), half_twists * around / 2
        reach = 0.4 + u * math.cos(twist) - v * math.sin(twist)
        y = 0.1 + stretch * (0.57 - reach * math.cos(around))
        return (reach * math.sin(around), y, u * math.sin(twist) + v * math.cos(twist))

    angles = steps(0, math.tau, 14)
    return [[[point(around, a) for a in angles] for around in steps(0, math.tau, 64)], _stem(0.14)]


def shell(random: Random) -> list[Grid]:
    growth, ribs = random.uniform(2.6, 3.1), random.choice((16, 22))

    def path(share: float) -> Vector:
        reach, angle = 0.46 * math.exp(growth * (share - 1)), 3 * math.tau * share
        return (reach * math.cos(angle) - 0.1, 0.66 + reach * math.sin(angle), 0)

    def radius(share: float) -> float:
        ripple = 1 + 0.06 * math.cos(2 * ribs * math.pi * share**1.5)
        return 0.21 * math.exp(growth * (share - 1)) * ripple

    return [_tube(path, radius, 130), _stem(0.2)]


def cairn(random: Random) -> list[Grid]:
    stones, y = [], 0.0
    for level in range(random.randint(5, 6)):
        radius = (0.36 - 0.048 * level) * random.uniform(0.85, 1.1)
        half = radius * random.uniform(0.4, 0.65)
        stones.append(_pebble(y + 0.95 * half, radius, half, random.uniform(-0.05, 0.05)))
        y += 1.88 * half
    return stones


def armillary(random: Random) -> list[Grid]:
    def ring(radius: float, yaw: float, roll: float) -> Grid:
        def path(share: float) -> Vector:
            u, y = radius * math.sin(math.tau * share), radius * math.cos(math.tau * share)
            x, z = u * math.cos(yaw), u * math.sin(yaw)
            cos, sin = math.cos(roll), math.sin(roll)
            return (x * cos - y * sin, 0.75 + x * sin + y * cos, z)

        return _tube(path, lambda _: 0.022, 32)

    rings = [ring(0.55 - 0.07 * n, n and random.uniform(0.6, 1.2), 1.1 * n) for n in range(4)]
    return [*rings, _pebble(0.75, 0.14, 0.14), _stem(0.65)]


def reeds(random: Random) -> list[Grid]:
    count, twist = random.randint(5, 7), random.uniform(2, 4)

    def reed(start: float, height: float) -> Grid:
        def path(t: float) -> Vector:
            reach, angle = 0.07 + 0.3 * t * t + 0.06 * math.sin(math.pi * t), start + twist * t
            return (reach * math.cos(angle), height * t - 0.02, reach * math.sin(angle))

        return _tube(path, lambda t: 0.002 + 0.06 * math.sin(math.pi * (0.15 + 0.85 * t)), 16)

    return [reed(start, random.uniform(1, 1.5)) for start in steps(0, math.tau, count)[1:]]


FORMS: dict[str, Callable[[Random], list[Grid]]] = {
    form.__name__: form for form in (knot, vessel, flame, loop, shell, cairn, armillary, reeds)
}
