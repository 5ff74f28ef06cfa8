"""A courtyard at dusk: lanterns from a prefab, a stage for physics, and an interface.

python3 samples/python/simulation.py
"""

import math

import syntity


def number(key: int, name: str, default: float, most: float) -> dict[str, object]:
    limits = {"min": 0, "max": most}
    return {"key": key, "name": name, "type": "float", "defaultValue": default, "range": limits}


SCHEMAS = [
    {"interface": "Glowing", "properties": [{"name": "brightness", "type": "float"}]},
    {
        "typeId": 2000,
        "name": "Flame",
        "implements": ["Glowing"],
        "properties": [number(0, "fuel", 10, most=60), number(1, "brightness", 1, most=1)],
    },
    {
        "typeId": 2001,
        "name": "Firefly",
        "implements": ["Glowing"],
        "properties": [number(0, "brightness", 0.25, most=1)],
    },
    {"typeId": 2002, "name": "Lift", "properties": [number(0, "speed", 0, most=5)]},
]


def make_lantern_prefab(engine: syntity.Engine) -> str:
    """A prefab is a scene, so one way to get it is to build it in a world of its own."""
    with engine.create_world() as workshop:
        lantern = workshop.create_entity("Lantern")
        lantern.add_component("Transform")
        lantern.add_component("Lift")
        wick = workshop.create_entity("Wick", parent=lantern)
        wick.add_component("Transform", position=(0, 0.25, 0))
        wick.add_component("Flame")
        return lantern.to_json()


def burn(step: syntity.Step) -> None:
    for _wick, flame in step.rows:
        flame.fuel = max(0, flame.fuel - step.dt)
        flame.brightness = min(1, flame.fuel)
        if flame.fuel > 0:
            step.world.request_tick()


def heat(step: syntity.Step) -> None:
    """Runs only for flames whose brightness has changed."""
    for wick, flame in step.rows:
        wick.parent.get_component("Lift").speed = 2 * flame.brightness


def rise(step: syntity.Step) -> None:
    for _lantern, transform, lift in step.rows:
        x, y, z = transform.position
        transform.position = (x, y + lift.speed * step.dt, z)


def measure(step: syntity.Step) -> None:
    """Knows nothing of flames or fireflies: a new kind of Glowing would be counted too."""
    light = sum(
        glow.brightness / (1 + math.hypot(*entity.global_pose.position) ** 2)
        for entity, glow in step.rows
    )
    lit = sum(brightness > 0 for brightness in step.rows.read("Glowing.brightness"))
    print(f"{lit} glowing, {light:.3f} on the ground")


def main() -> None:
    engine = syntity.Engine(schemas=SCHEMAS)
    prefab = make_lantern_prefab(engine)

    def populate(step: syntity.Step) -> None:
        step.world.create_entity("Firefly").add_component("Firefly")
        for index, fuel in enumerate((1.5, 2.5, 3)):
            overrides = {"Transform.position": (index, 0, 0), "Wick/Flame.fuel": fuel}
            step.world.instantiate(prefab, name=f"Lantern {index}", overrides=overrides)

    with engine.create_world() as world:
        world.insert_stage("physics", after="update")
        world.add_system(populate, stage="init")
        world.add_system(burn, stage="pre_update", query=syntity.Query(write="Flame"))
        world.add_system(
            heat,
            query=syntity.Query(read="Flame", changed="Flame.brightness"),
            queries={"lifts": syntity.Query(write="Lift")},
        )
        world.add_system(rise, stage="physics", query=syntity.Query(write="Transform", read="Lift"))
        world.add_system(measure, stage="post_update", query=syntity.Query(read="Glowing"))

        while world.needs_tick:  # False once the last flame is out.
            world.tick(0.5)

        for lantern in sorted(world.query("Lift").entities, key=lambda entity: entity.name):
            print(f"{lantern.name} rose {lantern.global_pose.position[1]:g} m")


if __name__ == "__main__":
    main()
