// The entities of the benchmarks, as Colyseus has them.
import { schema, t } from "@colyseus/schema";

const floats = (...names) => Object.fromEntries(names.map((name) => [name, t.float32()]));

// Flat fields take fewer bytes than a structure for each vector would.
export const Transform = schema(
  floats("x", "y", "z", "rx", "ry", "rz", "rw", "sx", "sy", "sz"),
  "Transform",
);
export const Effect = schema({ ...floats("gain", "level"), mode: t.uint8() }, "Effect");
export const Entity = schema({ transform: Transform, effect: Effect }, "Entity");
export const SceneState = schema({ entities: t.map(Entity) }, "SceneState");
