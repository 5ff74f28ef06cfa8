import type { ComponentOf, Vec3, Vec4, World } from "syntity";
import layout from "../layout.json";
import scriptSource from "../switch.js?raw";

/** Ids derive from the keys, so visitors who do this at the same moment make one room. */
export function furnish(world: World): void {
  world.transaction(() => {
    const room = world.ensureEntity("Room");
    for (const { key, kind, position, size, color, draggable } of layout.shapes) {
      const entity = world.ensureEntity(key, { parent: room });
      entity.ensureComponent("Transform", { position: position as Vec3 });
      entity.ensureComponent("Shape", {
        kind: kind as ComponentOf<"Shape">["kind"],
        size: size as Vec3,
        color: color as Vec3,
        draggable,
      });
    }

    const lamp = world.ensureEntity("Lamp");
    const { rotation, light } = layout.lamp;
    lamp.ensureComponent("Transform").rotation = rotation as Vec4;
    lamp.ensureComponent("LightSource", {
      ...light,
      kind: light.kind as ComponentOf<"LightSource">["kind"],
      color: light.color as Vec3,
    });

    const button = world.ensureEntity("Button");
    button.ensureComponent("LightSwitch", { lamp: lamp.id });
    button.ensureComponent("Script", { scriptSource });
  });
}
