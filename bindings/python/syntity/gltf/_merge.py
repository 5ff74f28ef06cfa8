"""Brings a model's entities up to date with its file, in the caller's transaction.

A value follows the file while it is still what an import last set. Any other is someone's work.
"""

from __future__ import annotations

import math
from functools import cached_property

from .._component import Component
from .._entity import Entity
from .._world import World
from ._poses import IDENTITY, Vector, compose, decompose, invert, multiply
from ._record import Entry, Values
from ._report import Change, ImportReport

MODEL = "syntity.spatial/Model"
_POSE = ("position", "rotation", "scale")
_NO_MODEL = ("", "")


class Merge:
    def __init__(self, world: World, root: Entity, report: ImportReport) -> None:
        self._world, self._root, self._report = world, root, report
        #: Of each node that is updated or kept: the fields that were set, and those that were not.
        self._applied: dict[str, list[str]] = {}
        self._held: dict[str, list[str]] = {}

    def update(self, entries: list[Entry], drawn: list[str | None], new_meshes: set[str]) -> None:
        """Takes the nodes that the file has, and the keys of those that have another mesh."""
        wanted = {
            entry.key: self._wanted(entry, node) for entry, node in zip(entries, drawn, strict=True)
        }
        found = [(entry, self._world.find_entity_by_id(entry.id)) for entry in entries]
        existing = [(entry, entity) for entry, entity in found if entity]
        for entry, _ in existing:
            # An entity that no record has was made by an import whose record is gone.
            entry.written = entry.written or wanted[entry.key] | {"model": _NO_MODEL}
            self._applied[entry.key], self._held[entry.key] = [], []
        # Before anything moves.
        places = {
            entry.key: _global_matrix(entity)
            for entry, entity in existing
            if _written(entry)["parent"] != wanted[entry.key]["parent"] and _is_moved(entry, entity)
        }

        for entry, absent in found:
            if absent is None:
                self._add(entry, wanted[entry.key])
        self._set_parents(existing, wanted)
        for entry, entity in existing:
            values = wanted[entry.key]
            if self._takes(entry, "name", entity.name, values["name"]):
                entity.require_unchanged()
                entity.name = values["name"]
            self._set_pose(entry, entity, values, places.get(entry.key))
            self._set_model(entry, entity, values["model"], entry.key in new_meshes)
            self._tell(entry)

    def remove(self, entries: list[Entry]) -> list[Entry]:
        """Takes the nodes that the file has lost, and gives those whose entities stay."""
        staying = []
        for entry in reversed(entries):  # Children first.
            entity = self._world.find_entity_by_id(entry.id)
            if entity is None or entry.written is None:
                continue
            if work := self._work_on(entry, entity):
                self._note(self._report.kept, entry, f"gone from the file, but {work}")
                staying.append(entry)
                continue
            entity.require_unchanged()
            for component in entity.components:
                _require_values(component)
            if entity.children:
                for model in entity.get_components(MODEL):
                    model.remove()
                entry.written["model"] = _NO_MODEL
                self._note(
                    self._report.kept, entry, "gone from the file, but left empty for its children"
                )
                staying.append(entry)
            else:
                entity.destroy()
                self._note(self._report.removed, entry)
        return staying[::-1]

    def _wanted(self, entry: Entry, drawn: str | None) -> Values:
        return {
            "name": entry.node.name,
            "parent": entry.parent.id if entry.parent else self._root.id,
            **dict(zip(_POSE, entry.node.pose, strict=True)),
            "model": _NO_MODEL if drawn is None else (self._report.source, drawn),
        }

    def _add(self, entry: Entry, values: Values) -> None:
        parent = self._world.find_entity_by_id(values["parent"])
        if entry.written or parent is None:
            subject = "it" if entry.written else "its parent"
            self._note(self._report.kept, entry, f"{subject} was deleted in the space")
            return
        entity = self._world.ensure_entity(entry.key, parent)
        entity.name = values["name"]
        entity.ensure_component("Transform").set_properties({name: values[name] for name in _POSE})
        if values["model"] != _NO_MODEL:
            _draw(entity.ensure_component(MODEL), values["model"])
        entry.written = values
        self._note(self._report.added, entry)

    def _takes(
        self, entry: Entry, field: str, now: object, wanted: object, *, may: bool = True
    ) -> bool:
        """Whether a field is to be set. One that is held back follows again once it is reset."""
        written = _written(entry)
        if wanted == written[field]:
            return False
        if now != wanted and (now != written[field] or not may):
            self._held[entry.key].append(field)
            return False
        written[field] = wanted
        if now != wanted:
            self._applied[entry.key].append(field)
        return now != wanted

    def _set_parents(self, existing: list[tuple[Entry, Entity]], wanted: dict[str, Values]) -> None:
        def attempt(entry: Entry, entity: Entity, *, is_last: bool) -> bool:
            target = wanted[entry.key]["parent"]
            parent = self._world.find_entity_by_id(target)
            may = parent is not None and entity not in _line_of(parent)
            if (may or is_last) and self._takes(
                entry, "parent", _parent_id(entity), target, may=may
            ):
                entity.require_unchanged()
                entity.parent = parent
            return may

        waiting = [
            pair
            for pair in existing
            if _written(pair[0])["parent"] != wanted[pair[0].key]["parent"]
        ]
        # With others' changes of parent, a later move may be what clears the way.
        while len(blocked := [pair for pair in waiting if not attempt(*pair, is_last=False)]) < len(
            waiting
        ):
            waiting = blocked
        for pair in waiting:
            attempt(*pair, is_last=True)

    def _set_pose(self, entry: Entry, entity: Entity, values: Values, place: Vector | None) -> None:
        transform = entity.get_component("Transform")
        now = {name: transform[name] if transform else None for name in _POSE}
        own = [name for name in _POSE if now[name] != _written(entry)[name]]
        is_elsewhere = _parent_id(entity) != values["parent"]
        for name in _POSE:
            # The file's values are relative to a parent that the entity does not have.
            is_foreign = is_elsewhere and (name == "position" or "parent" in self._held[entry.key])
            if self._takes(entry, name, now[name], values[name], may=not is_foreign) and transform:
                entity.require_unchanged()  # The value is relative to this parent.
                transform.require(name)
                transform[name] = values[name]

        if transform and place and "parent" in self._applied[entry.key]:
            # What someone placed stays where it was put, under its new parent.
            frame = invert(_global_matrix(entity.parent))
            matrix = multiply(frame, place) if frame else None
            if matrix and math.dist(matrix, _matrix_of(now)) > 1e-6:
                parts = decompose(matrix) or (matrix[12:15], now["rotation"], now["scale"])
                for name, value in zip(_POSE, parts, strict=True):
                    if name in own:
                        transform.require(name)
                        transform[name] = value

    def _set_model(
        self, entry: Entry, entity: Entity, wanted: tuple[str, str], is_new_mesh: bool
    ) -> None:
        written = _written(entry)["model"]
        models = {(each.source, each.node): each for each in entity.get_components(MODEL)}
        now = next(
            (each for each in (wanted, written) if each in models), next(iter(models), _NO_MODEL)
        )
        if not self._takes(entry, "model", now, wanted):
            return
        if _NO_MODEL not in (now, wanted):
            self._report.is_new_source |= now[0] != wanted[0]
            if not is_new_mesh:
                self._applied[entry.key].remove("model")
        model = models.get(now) or entity.ensure_component(MODEL)
        model.require("source")
        model.require("node")
        if wanted == _NO_MODEL and not _is_styled(model):
            _require_values(model)
            model.remove()
        else:
            _draw(model, wanted)

    def _work_on(self, entry: Entry, entity: Entity) -> str | None:
        written = _written(entry)
        if entity.name != written["name"]:
            return "renamed in the space"
        if _parent_id(entity) != written["parent"] or _is_moved(entry, entity):
            return "moved in the space"
        models = entity.get_components(MODEL)
        ours = [each for each in models if (each.source, each.node) == written["model"]][:1]
        others = set(entity.components) - {entity.get_component("Transform"), *ours}
        if others or any(map(_is_styled, ours)) or entity.get_unknown_components():
            return "edited in the space"
        return "referred to in the space" if entry.id in self._referred_to else None

    @cached_property
    def _referred_to(self) -> set[str]:
        ids: set[str] = set()
        for kind in self._world.types:
            if keys := [each.key for each in kind.properties if each.format == "entity"]:
                for entity, _ in self._world.query(kind):
                    for value in (
                        each[key] for each in entity.get_components(kind) for key in keys
                    ):
                        ids.update(value if isinstance(value, list) else [value])
        return ids

    def _tell(self, entry: Entry) -> None:
        applied, held = self._applied[entry.key], self._held[entry.key]
        if applied:
            self._note(self._report.updated, entry, ", ".join(applied))
        if held:
            self._note(self._report.kept, entry, f"the space's {', '.join(held)}")
        self._report.unchanged += not (applied or held)

    @staticmethod
    def _note(changes: list[Change], entry: Entry, detail: str = "") -> None:
        changes.append(Change(entry.node.name, detail, entry.id))


def _written(entry: Entry) -> Values:
    assert entry.written is not None
    return entry.written


def _parent_id(entity: Entity) -> str | None:
    return entity.parent.id if entity.parent else None


def _line_of(entity: Entity | None) -> list[Entity]:
    """It and its ancestors."""
    line = []
    while entity:
        line.append(entity)
        entity = entity.parent
    return line


def _matrix_of(pose: Values | Component) -> Vector:
    return compose(*(pose[name] for name in _POSE))


def _global_matrix(entity: Entity | None) -> Vector:
    """A matrix keeps the shear that `global_pose` cannot."""
    matrix = IDENTITY
    for each in _line_of(entity):
        if pose := each.get_component("Pose"):
            matrix = multiply(_matrix_of(pose), matrix)
    return matrix


def _is_moved(entry: Entry, entity: Entity) -> bool:
    transform = entity.get_component("Transform")
    return not transform or any(transform[name] != _written(entry)[name] for name in _POSE)


def _is_styled(model: Component) -> bool:
    """Whether it has a value that no import sets, such as a tint."""
    others = (each for each in model.type.properties if each.name not in ("source", "node"))
    return any(model[each.key] != each.default_value for each in others)


def _require_values(component: Component) -> None:
    for each in component.type.properties:
        component.require(each.key)


def _draw(model: Component, drawn: tuple[str, str]) -> None:
    model.source, model.node = drawn
