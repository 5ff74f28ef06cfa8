"""Draws flat shapes into an image, a row at a time, and encodes it as PNG."""

import math
import struct
import zlib
from collections import defaultdict
from collections.abc import Sequence

from .colors import Color, along

Point = tuple[float, float]


def _pixel(color: Color) -> bytes:
    return bytes(round(255 * channel) for channel in color)


class Canvas:
    """Y runs from 0 at the top to 1, and X from 0 to `aspect`."""

    def __init__(self, width: int, height: int) -> None:
        self.aspect = width / height
        self._width = width
        self._rows = [bytearray(3 * width) for _ in range(height)]

    def fill(self, *ramp: Color) -> None:
        """Covers everything with a gradient from top to bottom."""
        stops = [*ramp, *ramp] if len(ramp) == 1 else list(ramp)
        for y, row in enumerate(self._rows):
            row[:] = _pixel(along(stops, y / len(self._rows))) * self._width

    def polygon(self, points: Sequence[Point], color: Color) -> None:
        height, pixel = len(self._rows), _pixel(color)
        crossings: defaultdict[int, list[int]] = defaultdict(list)
        for (x0, y0), (x1, y1) in zip(points, [*points[1:], points[0]], strict=True):
            top, bottom = sorted((round(y0 * height), round(y1 * height)))
            for y in range(max(top, 0), min(bottom, height)):
                x = x0 * height + (x1 - x0) * (y + 0.5 - y0 * height) / (y1 - y0)
                crossings[y].append(min(max(round(x), 0), self._width))
        for y, xs in crossings.items():
            xs.sort()
            for left, right in zip(xs[::2], xs[1::2], strict=True):
                self._rows[y][3 * left : 3 * right] = pixel * (right - left)

    def rectangle(self, x: float, y: float, width: float, height: float, color: Color) -> None:
        self.polygon([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], color)

    def disc(
        self, x: float, y: float, radius: float, color: Color, start: float = 0, turns: float = 1
    ) -> None:
        """With `start` and `turns`, only that sector."""
        steps = 8 + int(150 * radius)
        angles = [math.tau * (start + turns * step / steps) for step in range(steps + 1)]
        rim = [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]
        self.polygon(rim if turns == 1 else [(x, y), *rim], color)

    def to_png(self) -> bytes:
        def chunk(kind: bytes, data: bytes) -> bytes:
            checksum = zlib.crc32(kind + data)
            return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

        header = struct.pack(">IIBBBBB", self._width, len(self._rows), 8, 2, 0, 0, 0)  # 8-bit RGB
        pixels = zlib.compress(b"".join(b"\0" + row for row in self._rows), 4)
        chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
        return b"\x89PNG\r\n\x1a\n" + chunks
