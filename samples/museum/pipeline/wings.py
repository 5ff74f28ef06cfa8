"""Lays out the wings and the store of spare exhibits, and writes each as one glTF model."""

import math
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from .colors import mix
from .exhibits import FINISHES, Exhibit, make_bench, make_picture, make_sculpture
from .hall import build_hall
from .mesh import Vector, steps
from .paintings import STYLES
from .plan import BAYS, DOOR_HALF_WIDTH, HALF_LENGTH, HALF_WIDTH
from .sculptures import FORMS
from .themes import THEMES
from .writer import Node, write_gltf

#: Where sculptures stand, as X and Z. The way from door to door stays clear.
ARRANGEMENTS = (
    ((-2.8, 1.9), (2.8, 1.9), (-2.8, -3.2), (2.8, -3.2)),
    ((-2.6, 2.3), (3.1, 0.9), (-2.4, -2.2), (3.1, -4.6)),
    ((2.6, 2.3), (-3.1, 0.9), (2.4, -2.2), (-3.1, -4.6)),
)
MOODS = (
    *("Early", "Quiet", "Distant", "Late", "Winter", "Summer", "Hidden"),
    *("Northern", "Bright", "Still", "Southern", "Little", "Evening", "Lost"),
)


@dataclass(frozen=True)
class Written:
    path: Path
    #: For the name of each node that is an exhibit, the values of its `Exhibit` component.
    exhibits: dict[str, dict[str, Any]]


class _Layout:
    def __init__(self, *nodes: Node) -> None:
        self.nodes = list(nodes)
        self.exhibits: dict[str, dict[str, Any]] = {}

    def put(self, name: str, exhibit: Exhibit, position: Vector, yaw: float = 0) -> None:
        self.nodes.append(Node(name, exhibit.meshes, position, yaw))
        label = {"title": exhibit.title, "caption": exhibit.caption}
        self.exhibits[name] = {**label, "hangs": exhibit.hangs}

    def write(self, folder: Path, name: str) -> Written:
        path = folder / name / f"{name}.gltf"
        write_gltf(path, self.nodes)
        return Written(path, self.exhibits)


def write_wing(folder: Path, index: int) -> Written:
    theme = THEMES[index]
    random, layout = Random(theme.title), _Layout(Node("Hall", build_hall(theme)))

    # The bays at the entrance stay empty, for curators to fill.
    bays = steps(-HALF_LENGTH, HALF_LENGTH, 2 * BAYS)[1:-2:2]
    walls = [(side * HALF_WIDTH, z, -side * math.pi / 2) for side in (-1, 1) for z in bays]
    beside_door = (DOOR_HALF_WIDTH + HALF_WIDTH) / 2
    for x in (-beside_door, beside_door):
        walls += [(x, -HALF_LENGTH, 0), (x, HALF_LENGTH, math.pi)]
    moods = random.sample(MOODS, len(MOODS))  # Each is used once, so no two titles are the same.
    for number, (x, z, yaw) in enumerate(walls, 1):
        # Two pictures in three lean towards the colours of another wing.
        other, share = random.choice(THEMES).palette, (0, 0.35, 0.8)[number % 3]
        palette = [mix(a, b, share) for a, b in zip(theme.palette, other, strict=True)]
        picture = make_picture(random, moods.pop(), theme.style, palette, abs(z) == HALF_LENGTH)
        layout.put(f"Picture_{number}", picture, (x, 0, z), yaw)

    places = ARRANGEMENTS[index % len(ARRANGEMENTS)]
    for number, (x, z) in enumerate(places, 1):
        form = theme.forms[number // 2 % 2]
        finish = FINISHES[(index + number - 1) % len(FINISHES)]
        sculpture = make_sculpture(random, moods.pop(), form, finish, theme.palette)
        layout.put(f"Sculpture_{number}", sculpture, (x, 0, z), -0.15 * x)
    for number, (x, z) in enumerate(places[:2], 1):
        position = (math.copysign(3, x), 0, z - 2.3)
        layout.put(f"Bench_{number}", make_bench(theme.wall), position, math.pi / 2)
    return layout.write(folder, f"wing-{index + 1:02}")


def write_store(folder: Path) -> Written:
    """One of each form and style."""
    random, layout = Random("Store"), _Layout()
    for at, form in enumerate(FORMS):
        finish = FINISHES[at % len(FINISHES)]
        sculpture = make_sculpture(random, MOODS[at], form, finish, THEMES[at].palette)
        layout.put(form.title(), sculpture, (3 * at, 0, 0))
    for at, style in enumerate(STYLES):
        picture = make_picture(
            random, MOODS[-at], style, random.choice(THEMES).palette, is_tall=False
        )
        layout.put(style.title(), picture, (3 * at, 0, -3))
    return layout.write(folder, "store")
