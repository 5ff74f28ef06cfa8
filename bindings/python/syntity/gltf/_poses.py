"""Poses, and the column-major matrices that they stand for."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence

Vector = tuple[float, ...]
#: A position, a rotation and a scale.
Parts = tuple[Vector, Vector, Vector]

IDENTITY: Vector = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
AT_REST: Parts = ((0, 0, 0), (0, 0, 0, 1), (1, 1, 1))
AXES: list[Vector] = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
TOLERANCE = 1e-3


def narrow(vector: Vector) -> Vector:
    """Rounds as a property does, so that a value equals what is read back."""
    layout = f"<{len(vector)}f"
    return struct.unpack(layout, struct.pack(layout, *vector))


def compose(position: Vector, rotation: Vector, scale: Vector) -> Vector:
    x, y, z, w = rotation
    axes = [
        (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0),
        (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0),
        (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0),
    ]
    return (*(lane * scale[at] for at in range(3) for lane in axes[at]), *position, 1)


def multiply(a: Vector, b: Vector) -> Vector:
    return tuple(
        a[row] * b[at] + a[row + 4] * b[at + 1] + a[row + 8] * b[at + 2] + a[row + 12] * b[at + 3]
        for at in (0, 4, 8, 12)
        for row in range(4)
    )


def invert(matrix: Vector) -> Vector | None:
    """Of a matrix with no perspective. One that flattens has no inverse."""
    x, y, z = matrix[0:3], matrix[4:7], matrix[8:11]
    if not (volume := dot(cross(x, y), z)):
        return None
    rows = [[lane / volume for lane in cross(a, b)] for a, b in ((y, z), (z, x), (x, y))]
    axes = (lane for column in zip(*rows, strict=True) for lane in (*column, 0))
    return (*axes, *(-dot(row, matrix[12:15]) for row in rows), 1)


def decompose(matrix: Vector) -> Parts | None:
    """Splits a column-major matrix into position, rotation and scale, if it is made of those."""
    columns = [matrix[0:3], matrix[4:7], matrix[8:11]]
    scale = [math.hypot(*column) for column in columns]
    if dot(cross(columns[0], columns[1]), columns[2]) < 0:
        scale[0] = -scale[0]  # A mirror image.
    axes = {at: tuple(x / scale[at] for x in columns[at]) for at in range(3) if scale[at]}
    is_sheared = any(abs(dot(axes[a], axes[b])) > TOLERANCE for a in axes for b in axes if a < b)
    if is_sheared or math.dist(matrix[3::4], (0, 0, 0, 1)) > TOLERANCE:
        return None
    return matrix[12:15], to_quaternion(complete(axes or {0: AXES[0]})), tuple(scale)


def complete(axes: dict[int, Vector]) -> list[Vector]:
    """A scale of 0 hides an axis. Any that makes a right-handed set will do in its place."""
    if len(axes) == 1:
        [(at, known)] = axes.items()
        other = cross(min(AXES, key=lambda axis: abs(dot(axis, known))), known)
        axes = {at: known, (at + 1) % 3: normalize(other)}
    return [axes.get(at) or cross(axes[(at + 1) % 3], axes[(at + 2) % 3]) for at in range(3)]


def to_quaternion(axes: list[Vector]) -> Vector:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = axes
    # Each row is the quaternion times one of its own parts, so the longest is the most exact.
    rows = [
        (1 + xx - yy - zz, xy + yx, xz + zx, yz - zy),
        (xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz),
        (xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx),
        (yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz),
    ]
    return normalize(max(rows, key=lambda row: dot(row, row)))


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def normalize(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return tuple(x / length for x in vector)
