"""Generates the museum's models, and imports them into a space.

Run it again after a change: the space keeps what curators have moved, labelled or added.
"""

import argparse
import math
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import syntity
from syntity.gltf import import_gltf

from .colors import linear
from .plan import RING_RADIUS, TURN, WINGS
from .themes import THEMES
from .wings import Written, write_store, write_wing
from .writer import to_quaternion


def import_model(world: syntity.World, name: str, model: Written) -> syntity.Entity:
    report = import_gltf(world, model.path, name=name)
    print(report, flush=True)
    assert report.root is not None, "only a dry run makes no root"
    for child in report.root.children:
        if child.name in model.exhibits:
            # These are initial values, so a curator's label stays.
            child.ensure_component("Exhibit", **model.exhibits[child.name])
    return report.root


def place_wing(root: syntity.Entity, index: int) -> None:
    angle, theme = index * TURN, THEMES[index]
    position = (RING_RADIUS * math.cos(angle), 0, -RING_RADIUS * math.sin(angle))
    transform = root.ensure_component("Transform")
    transform.set_properties(position=position, rotation=to_quaternion(angle))
    wing = root.ensure_component("Wing")
    wing.set_properties(index=index, title=theme.title, color=linear(theme.wall))


def build(url: str, folder: Path, indices: list[int]) -> None:
    with ProcessPoolExecutor() as pool:
        # The workers start before the connection does, so that they do not inherit it.
        wings = pool.map(partial(write_wing, folder), indices)
        store = pool.submit(write_store, folder)
        token = os.environ.get("SYNTITY_TOKEN", "")
        with syntity.Engine().connect(url, name="Pipeline", token=token) as world:
            for index, wing in zip(indices, wings, strict=True):
                place_wing(import_model(world, f"Wing {index + 1}", wing), index)
            # It stays in the middle of the ring, which no visitor comes near.
            import_model(world, "Store", store.result())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m pipeline", description=__doc__)
    parser.add_argument("url", help="the draft space; an admin's token is in SYNTITY_TOKEN")
    parser.add_argument("--out", type=Path, help="keeps the glTF files in this folder")
    numbers = range(1, WINGS + 1)
    parser.add_argument(
        "--wing", type=int, choices=numbers, action="append", metavar="N", help="only this wing"
    )
    arguments = parser.parse_args()
    indices = [number - 1 for number in arguments.wing or numbers]
    try:
        with TemporaryDirectory(prefix="museum-") as temporary:
            build(arguments.url, arguments.out or Path(temporary), indices)
    except (OSError, syntity.Error) as error:
        sys.exit(f"Cannot build the museum: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
