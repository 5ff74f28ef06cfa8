// Runs the examples of docs/scripting.md, in WebAssembly and natively. A comment that starts with
// "=>" is a line of the log.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Engine, loadCompiler } from "syntity";
import { compileScript } from "syntity/compiler";
import { writeFiles } from "./support.js";

const TICKS = 70;
const page = readFileSync(new URL("../../docs/scripting.md", import.meta.url), "utf8");
const blocks = [...page.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, kind, text]) => ({
  kind,
  text,
}));
const schema = blocks.find(({ kind }) => kind === "json").text;
const engine = await Engine.create({ schemas: [schema] });
await loadCompiler();

for (const [index, { kind, text }] of blocks.filter(({ kind }) => /^[jt]s$/.test(kind)).entries()) {
  test(`example ${index + 1} logs what it says`, async (t) => {
    const expected = [...text.matchAll(/\/\/ => (.*)/g)].map((match) => match[1]);
    assert.notEqual(expected.length, 0);
    const log = [];
    const world = engine.createWorld({ log: (_level, line) => log.push(line) });
    t.after(() => world.close());
    world.setScriptLimits({ callMs: 60_000, tickMs: 60_000, totalMs: 60_000 });
    const porch = world.createEntity("Porch");
    porch.addComponent("Lamp");
    // The guide says that its JavaScript runs as it is.
    porch.addComponent("Script").scriptSource =
      kind === "js" ? text : await compileScript("porch.ts", { source: text });

    const scene = writeFiles(t, { "scene.json": world.toJson(), "lamp.json": schema });
    const words = ["--schemas", join(dirname(scene), "lamp.json"), "--ticks", TICKS, "--strict"];
    const native = spawnSync("syntity", ["run", scene, ...words], { encoding: "utf8" });
    assert.equal(native.status, 0, native.stderr ?? native.error);
    assert.deepEqual(native.stderr.trimEnd().split("\n"), expected);

    for (let tick = 0; tick < TICKS; tick++) {
      world.tick(1 / 60);
    }
    assert.deepEqual(log, expected);
  });
}

test("the table of limits gives the defaults", (t) => {
  const world = engine.createWorld();
  t.after(() => world.close());
  const rows = [...page.matchAll(/^\| `(\w+)` \| ([\d,]+)( [KM]iB)? \|/gm)];
  const units = { " KiB": 1 << 10, " MiB": 1 << 20 };
  const stated = rows.map(([, name, number, unit]) => [
    name.replace(/_(\w)/, (_, letter) => letter.toUpperCase()),
    Number(number.replace(",", "")) * (units[unit] ?? 1),
  ]);
  assert.deepEqual(Object.fromEntries(stated), { ...world.scriptLimits });
});
