"""One import: a trial, the uploads, and then one transaction."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from .. import _native
from .._assets import asset_uri
from .._entity import Entity
from .._enums import ConnectionState
from .._errors import ConflictError, HandleError, NotFoundError, StateError, wrong_argument
from .._job import JOB_TIMEOUT, JobProgress
from .._world import World
from ._document import GltfError
from ._files import Upload
from ._merge import MODEL, Merge
from ._model import Model, open_model
from ._record import Record, write_record
from ._report import ImportReport

OnUpload = Callable[[int, int], object]

_IMPORT = "syntity.gltf/GltfImport"
_ATTEMPTS = 8


def import_gltf(
    world: World,
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    parent: Entity | None = None,
    scene: str | int | None = None,
    whole: bool = False,
    dry_run: bool = False,
    on_progress: OnUpload | None = None,
) -> ImportReport:
    """Uploads a .gltf or .glb file, gives each node an entity, and returns once that is saved.

    They are below one entity that is called `name`, by default the file's stem, and is made under
    `parent`. Importing under that name again applies what changed in the file, and keeps what was
    changed in the space. `scene` is the name or the index of another scene than the default.
    `whole` makes one entity that draws the whole scene, whose skins and animations can then play.
    `dry_run` only reports. `on_progress` gets the bytes that are uploaded so far, and their total.

    A bad file raises `GltfError`. Whatever is raised, the import applies whole or not at all.
    """
    if not isinstance(path, (str, os.PathLike)):
        raise wrong_argument("path", "a path", path)
    with open_model(Path(path), scene, whole=whole) as model:
        name = Path(path).stem if name is None else name
        return import_model(world, model, name, parent, dry_run=dry_run, on_progress=on_progress)


def import_model(
    world: World,
    model: Model,
    name: str,
    parent: Entity | None,
    *,
    dry_run: bool,
    on_progress: OnUpload | None,
) -> ImportReport:
    if not (isinstance(name, str) and name):
        raise wrong_argument("name", "a str that is not empty", name)
    if world.is_partial:
        raise StateError(
            "an import needs a world with no interest: what it lacks would seem deleted"
        )
    is_connected = world.connection.state != ConnectionState.OFFLINE
    if is_connected:
        world.flush()  # A refusal of an earlier edit must not pass for ours.
    if not (world.find_type(MODEL) and world.find_type(_IMPORT)):
        world.load_json(_scene_of_types())

    plan: _Plan | None = None
    uploaded: set[str] = set()
    for _ in range(_ATTEMPTS):
        if is_connected:
            world.sync()
        root = _find_root(world, name)
        if plan is None or plan.before != _record_uri(root):
            plan = _Plan(world, model, name, _record_uri(root))
        try:
            report = _write(world, model, name, parent, plan, uploaded)
        except _Trial as trial:
            if dry_run:
                trial.report.root = root
                return trial.report
            # The first pass always ends here, so an import that this world refuses uploads nothing.
            if not uploaded:
                _upload(world, model, on_progress)
            uploaded.add(world.upload_asset(trial.record, media_type="application/json"))
            continue
        try:
            world.flush(timeout=JOB_TIMEOUT)
        except (ConflictError, HandleError, NotFoundError):
            continue  # Someone changed what the merge had read.
        return report
    raise ConflictError(f"others kept changing what the import of {name!r} changes: try again")


class _Trial(Exception):
    """Undoes a transaction whose record the server does not have yet."""

    def __init__(self, report: ImportReport, record: bytes) -> None:
        self.report, self.record = report, record


class _Plan:
    """Which entity each node has, given the last import's record. Every pass shares this work."""

    def __init__(self, world: World, model: Model, name: str, before: str) -> None:
        try:
            record = Record(name, world.fetch_asset(before) if before else None)
        except (NotFoundError, ValueError) as error:
            raise GltfError(
                f"the record of the last import of {name!r} cannot be read: {error}. "
                "Remove the GltfImport component of its root, and import the same file as then"
            ) from None
        meshes = {entry.key: entry.node.mesh for entry in record.entries}
        self.before = before
        self.present, self.lost = record.follow(model.nodes)
        self.new_meshes = {
            entry.key for entry in self.present if meshes.get(entry.key) != entry.node.mesh
        }


def _write(
    world: World, model: Model, name: str, parent: Entity | None, plan: _Plan, uploaded: set[str]
) -> ImportReport:
    # A merge changes its entries, and may be undone.
    present, lost = (
        [replace(entry, written=entry.written and dict(entry.written)) for entry in entries]
        for entries in (plan.present, plan.lost)
    )
    report = ImportReport(name, model.source.uri, warnings=list(model.warnings))
    with world.transaction():
        root = report.root = _find_root(world, name) or _make_root(world, name, parent)
        merge = Merge(world, root, report)
        merge.update(present, model.drawn, plan.new_meshes)
        after = write_record(present + merge.remove(lost))
        mark = root.ensure_component(_IMPORT)
        is_current = mark.record == plan.before  # Another import may have ended during the fetch.
        mark.require("record")
        mark.record = asset_uri(after)
        if mark.record not in uploaded or not is_current:
            raise _Trial(report, after)
    return report


def _root_key(name: str) -> str:
    return f"gltf:{name}"


def _find_root(world: World, name: str) -> Entity | None:
    with world.engine.create_world() as scratch:
        return world.find_entity_by_id(scratch.ensure_entity(_root_key(name)).id)


def _make_root(world: World, name: str, parent: Entity | None) -> Entity:
    root = world.ensure_entity(_root_key(name), parent)
    root.name = name
    root.ensure_component("Transform")
    return root


def _record_uri(root: Entity | None) -> str:
    mark = root.get_component(_IMPORT) if root else None
    return str(mark.record) if mark else ""


def _upload(world: World, model: Model, on_progress: OnUpload | None) -> None:
    uploads = [*model.dependencies, model.source]
    done, total = 0, sum(upload.size for upload in uploads)

    def send(upload: Upload, dependencies: list[Upload]) -> str:
        def tell(progress: JobProgress) -> None:
            if on_progress:
                on_progress(done + min(progress.sent_bytes, upload.size), total)

        uris = [each.uri for each in dependencies]
        return world.upload_asset(
            upload.content, media_type=upload.media_type, dependencies=uris, on_progress=tell
        )

    for upload in uploads:
        if send(upload, model.dependencies if upload is model.source else []) != upload.uri:
            raise GltfError(f"{upload.content!s} changed during the import")
        done += upload.size
        if on_progress:
            on_progress(done, total)


@cache
def _scene_of_types() -> str:
    """A scene is how a world learns types that neither its engine nor its space has."""
    folder = Path(_native.__file__).parent / "schemas"
    files = (folder / "spatial.json", folder / "gltf.json")
    entries = (entry for file in files for entry in json.loads(file.read_bytes()))
    types = [entry for entry in entries if entry.get("id") in (MODEL, _IMPORT)]
    return json.dumps({"format": "syntity-scene", "version": 2, "types": types, "entities": []})
