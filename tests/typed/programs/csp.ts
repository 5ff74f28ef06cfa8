import assert from "node:assert/strict";
import { Engine, ValidationError } from "syntity";
import { Light, LightType, schemas } from "./components.js";

const engine = await Engine.create({ schemas: [schemas] });
const light = engine.createWorld().createEntity().addComponent(Light, { range: 4 });
light.lightType = LightType.Spot;
// @ts-expect-error: a float takes no string
assert.throws(() => (light.range = "far"), ValidationError);
assert.deepEqual([light.range, light.lightType], [4, LightType.Spot]);
process.stdout.write(engine.toJson());
