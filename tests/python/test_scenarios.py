"""Runs the scenarios that all languages share. tests/scenarios/README.md has their format."""

import json
import struct

import pytest
from support import COMPONENTS, SCENARIOS, narrow

import syntity

TICK_SECONDS = 0.25


class AbortError(Exception):
    pass


def to_text(given):
    if isinstance(given, str):
        return given
    return struct.pack(f"<{len(given)}H", *given).decode("utf-16-le", "surrogatepass")


def to_value(tagged):
    ((form, given),) = tagged.items()
    return {
        "bool": bool,
        "int": int,
        "float": float,
        "string": to_text,
        "vector": lambda lanes: [float(lane) for lane in lanes],
        "map": lambda entries: {to_text(key): to_text(text) for key, text in entries},
    }[form](given)


def to_tagged(value):
    form, convert = {
        bool: ("bool", bool),
        int: ("int", str),
        float: ("float", float),
        str: ("string", str),
        tuple: ("vector", list),
        dict: ("map", lambda entries: [list(entry) for entry in entries.items()]),
    }[type(value)]
    return {form: convert(value)}


def matches(result, expected):
    if isinstance(expected, dict):
        return isinstance(result, dict) and all(
            name in result and matches(result[name], value) for name, value in expected.items()
        )
    if isinstance(expected, list) and isinstance(result, str):
        return result == to_text(expected)
    if isinstance(expected, list):
        same_length = isinstance(result, list) and len(result) == len(expected)
        return same_length and all(map(matches, result, expected))
    if type(expected) in (int, float) and type(result) in (int, float):
        return narrow(result) == narrow(expected)
    return type(result) is type(expected) and result == expected


class PlannedError(Exception):
    """What a system raises when its scenario says so."""


class Runner:
    """Has a method `do_<operation>(target, step)` for each operation."""

    def __init__(self):
        self.engine = syntity.Engine(schemas=[COMPONENTS])
        self.named = {"world": self.engine.create_world(events=True)}
        self.systems_run = []

    def run(self, steps):
        for step in steps:
            self.run_step(self.substitute(step))

    def run_step(self, step):
        operation = getattr(self, "do_" + step["do"])
        target = self.named[step.get("on", "world")]
        if "error" in step:
            with pytest.raises(syntity.Error) as caught:
                operation(target, step)
            assert caught.value.status == step["error"], (step, caught.value)
            assert step.get("message", "") in str(caught.value), step
            return
        result = operation(target, step)
        if "as" in step:
            self.named[step["as"]] = result
        if "expect" in step:
            assert matches(self.show(result), step["expect"]), (step, self.show(result))

    def substitute(self, item):
        if isinstance(item, str) and item.startswith("$"):
            return self.named[item[1:]]
        if isinstance(item, list):
            return [self.substitute(each) for each in item]
        if isinstance(item, dict):
            # Inner steps may use names that are not given until they run.
            return {k: v if k == "steps" else self.substitute(v) for k, v in item.items()}
        return item

    def show(self, result):
        if isinstance(result, (syntity.Entity, syntity.Component)):
            return next((name for name, known in self.named.items() if known == result), "?")
        if isinstance(result, (list, tuple)):
            return [self.show(each) for each in result]
        if isinstance(result, dict):
            return {name: self.show(each) for name, each in result.items()}
        return str(result) if isinstance(result, str) else result

    def parent(self, step):
        return self.named[step["parent"]] if "parent" in step else None

    def do_world(self, _, step):
        return self.engine.create_world(events=True)

    def do_create(self, world, step):
        lifetime = "local" if step.get("local") else "persistent"
        return world.create_entity(to_text(step["name"]), self.parent(step), lifetime=lifetime)

    def do_ensure(self, world, step):
        return world.ensure_entity(to_text(step["name"]))

    def do_find(self, world, step):
        return world.find_entity(to_text(step["name"]))

    def do_entities(self, world, step):
        return sorted(self.show(world.entities))

    def do_save(self, world, step):
        return world.to_json()

    def do_load(self, world, step):
        world.load_json(step["scene"])

    def do_instantiate(self, world, step):
        return world.instantiate(step["scene"], self.parent(step))

    def do_events(self, world, step):
        members = ("kind", "origin", "entity", "component", "key", "name", "text")
        return [{name: getattr(event, name) for name in members} for event in world.read_events()]

    def do_transaction(self, world, step):
        try:
            with world.transaction():
                self.run(step["steps"])
                if step.get("abort"):
                    raise AbortError
        except AbortError:
            pass

    def do_system(self, world, step):
        run_count = 0

        def system(tick):
            nonlocal run_count
            rows = self.show(tick.rows.entities)
            in_order = rows if step["query"].get("parents_first") else sorted(rows)
            self.systems_run.append([step["name"], *in_order])
            self.run(step["steps"])
            run_count += 1
            if run_count in step.get("fails", []):
                raise PlannedError

        query = syntity.Query(**step["query"])
        world.add_system(
            system, query, stage=step["stage"], priority=step["priority"], name=step["name"]
        )

    def do_tick(self, world, step):
        self.systems_run = []
        try:
            world.tick(TICK_SECONDS)
        except PlannedError:
            self.systems_run.append("failed")
        return self.systems_run

    def do_needs_tick(self, world, step):
        return world.needs_tick

    def do_id(self, entity, step):
        return entity.id

    def do_name(self, entity, step):
        return entity.name

    def do_rename(self, entity, step):
        entity.name = to_text(step["name"])

    def do_parent(self, entity, step):
        return entity.parent

    def do_set_parent(self, entity, step):
        entity.parent = self.parent(step)

    def do_children(self, entity, step):
        return sorted(self.show(entity.children))

    def do_pose(self, entity, step):
        return entity.global_pose._asdict()

    def do_clone(self, entity, step):
        return entity.clone()

    def do_move(self, entity, step):
        return entity.move_to(self.named[step["to"]])

    def do_destroy(self, entity, step):
        entity.destroy()

    def do_add(self, entity, step):
        return entity.add_component(step["type"], to_text(step.get("name", "")))

    def do_ensure_component(self, entity, step):
        return entity.ensure_component(step["type"], to_text(step.get("name", "")))

    def do_component(self, entity, step):
        return entity.get_component(step["type"])

    def do_components(self, entity, step):
        return entity.get_components(step.get("type"))

    def do_post(self, entity, step):
        entity.post_message(to_text(step["name"]), to_text(step["text"]))

    def do_get(self, component, step):
        return to_tagged(component[step["property"]])

    def do_set(self, component, step):
        component[step["property"]] = to_value(step["value"])

    def do_changed(self, component, step):
        return component.has_changed(step.get("property"))

    def do_touch(self, component, step):
        component.touch(step.get("property"))

    def do_action(self, component, step):
        component.invoke_action(to_text(step["name"]), to_text(step["text"]))

    def do_remove(self, component, step):
        component.remove()

    def do_alive(self, handle, step):
        return handle.is_alive


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param(scenario["steps"], id=f"{path.stem}: {scenario['name']}")
        for path in sorted(SCENARIOS.glob("*.json"))
        for scenario in json.loads(path.read_text(encoding="utf-8"))
    ],
)
def test_scenario(steps):
    Runner().run(steps)


def test_the_runner_notices_a_wrong_result():
    with pytest.raises(AssertionError):
        Runner().run([{"do": "create", "name": "A"}, {"do": "entities", "expect": []}])
