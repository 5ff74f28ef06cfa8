import type { Vec3, World } from "syntity";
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
        kind,
        size: size as Vec3,
        color: color as Vec3,
        draggable,
      });
    }

    const lamp = world.ensureEntity("Lamp");
    lamp.ensureComponent("Transform", { rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] });
    lamp.ensureComponent("LightSource", {
      kind: 1,
      color: [1, 0.72, 0.42],
      intensity: 30,
      innerConeAngle: 30,
      outerConeAngle: 65,
      castsShadows: true,
    });

    const button = world.ensureEntity("Button");
    button.ensureComponent("LightSwitch", { lamp: lamp.id });
    button.ensureComponent("Script", { scriptSource });
  });
}
