import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Engine, loadCompiler } from "syntity";

export const SCHEMAS = new URL("schemas.json", import.meta.url);
const engine = await Engine.create({ schemas: [SCHEMAS] });
await loadCompiler();

/** A world whose entity "Amp" has a Lamp. Time limits are far off, as the machine may be busy. */
export function createStage(t) {
  const log = [];
  const world = engine.createWorld({ log: (_level, text) => log.push(text) });
  t.after(() => world.close());
  world.setScriptLimits({ callMs: 60_000, tickMs: 60_000, totalMs: 60_000 });
  const entity = world.createEntity("Amp");
  const lamp = entity.addComponent("Lamp");
  const run = (source, ticks = 1) => {
    entity.ensureComponent("Script").scriptSource = source;
    for (let tick = 0; tick < ticks; tick++) {
      world.tick(0.016);
    }
    return log.splice(0);
  };
  return { world, entity, lamp, log, run };
}

/** Writes files to a folder that goes with the test, and gives the path of the first. */
export function writeFiles(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "syntity-script-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return join(folder, Object.keys(files)[0]);
}
