"""Imports a glTF or GLB file into a space, and keeps what others have changed there since."""

from __future__ import annotations

import argparse
import logging
import os
import sys
from pathlib import Path

from .._engine import Engine
from .._errors import Error, NotFoundError
from .._world import World
from ._import import import_model
from ._model import open_model
from ._report import ImportReport

_LISTED = 20


def main() -> int:
    options = _parse()
    logging.disable(logging.ERROR)  # What the library would log, it also raises.
    name = options.file.stem if options.name is None else options.name
    try:
        # The file comes first, so that a bad one does not even make the space.
        with (
            open_model(options.file, options.scene, whole=options.whole) as model,
            _join(options) as world,
        ):
            on_progress = _draw_progress if sys.stderr.isatty() else None
            report = import_model(
                world, model, name, None, dry_run=options.dry_run, on_progress=on_progress
            )
    except (Error, OSError) as error:
        print(f"cannot import: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    _print(report, None if options.verbose else _LISTED)
    if options.dry_run:
        print("This was a dry run: nothing was changed or uploaded.")
    return 0


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="syntity-gltf", description=__doc__)
    add = parser.add_argument
    add("file", type=Path, help="a .gltf or .glb file")
    add("url", help="the space, such as ws://127.0.0.1:7420/museum")
    add("--name", help="the model's name in the space; by default the file's stem")
    add("--scene", help="the name or index of another scene than the default")
    add(
        "--whole",
        action="store_true",
        help="make one entity, so that skins and animations can play",
    )
    add("--dry-run", action="store_true", help="report, but change and upload nothing")
    add(
        "--verbose",
        action="store_true",
        help=f"list every node, not the first {_LISTED} of each kind",
    )
    add("--token", default=os.environ.get("SYNTITY_TOKEN", ""), help="by default $SYNTITY_TOKEN")
    add("--ca-file", default="", help="the roots to trust for wss://")
    return parser.parse_args()


def _join(options: argparse.Namespace) -> World:
    engine = Engine()
    try:
        return engine.connect(
            options.url,
            name="glTF import",
            token=options.token,
            ca_file=options.ca_file,
            must_exist=options.dry_run,
        )
    except NotFoundError as error:
        if not options.dry_run:
            raise
        print(f"warning: {error}", file=sys.stderr)
        return engine.create_world()  # As empty as the space would be.


def _draw_progress(done: int, total: int) -> None:
    line = f"\r[{'#' * (30 * done // total):<30}] {done:,} of {total:,} bytes"
    print(line, end="\r\x1b[K" if done == total else "", file=sys.stderr, flush=True)


def _print(report: ImportReport, limit: int | None) -> None:
    def say(line: str) -> None:
        encoding = sys.stdout.encoding  # A name must not fail an import that is already saved.
        print(line.encode(encoding, "backslashreplace").decode(encoding))

    for warning in report.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    for verb in ("added", "updated", "removed", "kept"):
        changes = getattr(report, verb)
        for change in changes[:limit]:
            say(f"{verb} {change}")
        if limit and len(changes) > limit:
            say(f"{verb} {len(changes) - limit:,} more")
    say(str(report))
