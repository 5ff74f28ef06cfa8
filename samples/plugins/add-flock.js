// Puts a flock in the room, or gives the one that is there another module.
// Usage: node add-flock.js SPACE MODULE
import { readFileSync } from "node:fs";
import { Engine } from "syntity";

const [space = "", file = ""] = process.argv.slice(2);
const schemas = ["schema.json", "../room/schema.json"].map(
  (name) => new URL(name, import.meta.url),
);
const engine = await Engine.create({ schemas });
const world = await engine.connect(space);

// The space learns of Bird from this, its first use.
world.transaction(() => {
  const flock = world.ensureEntity("Flock");
  for (let number = 0; number < 40; number++) {
    const bird = world.ensureEntity(`Bird ${number}`, { parent: flock });
    bird.ensureComponent("Transform", { position: [Math.sin(number), 2.6, Math.cos(number)] });
    bird.ensureComponent("Bird", { home: [0, 2.6, 0], range: 1 });
    bird.ensureComponent("Shape", { kind: 1, size: [0.1, 0.1, 0.1], color: [0.1, 0.45, 0.9] });
  }
  flock.ensureComponent("Plugin").setProperty("module", readFileSync(file));
});
await world.flush();
world.close();
