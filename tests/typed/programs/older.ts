// Holds a dial until its gain is 0.25, then turns it and adds another.
import assert from "node:assert/strict";
import { Engine } from "syntity";
import { Dial, schemas } from "./components.js";

const engine = await Engine.create({ schemas: [schemas] });
const world = await engine.connect(String(process.argv[2]));
const dial = world.findEntity("Amp")?.getComponent(Dial);
assert.ok(dial);
console.log("holds it");

while (dial.gain !== 0.25) {
  await world.sync();
}
dial.turns = Number(dial.turns) + 1;
dial.entity.addComponent(Dial).gain = 0.75;
await world.flush();
await world.close();
