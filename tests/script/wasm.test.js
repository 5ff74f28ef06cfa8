// The limits hold in WebAssembly as they do natively.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createStage } from "./support.js";

const offenders = JSON.parse(readFileSync(new URL("offenders.json", import.meta.url), "utf8"));
const COUNTER = `var lamp = ThisEntity.getLampComponents()[0];
  ThisEntity.subscribeToMessage("entityTick", function () { lamp.count++; });`;

for (const { name, limit, source } of offenders) {
  test(`stops ${name}`, (t) => {
    const { world, entity, lamp, log } = createStage(t);
    const errors = [];
    world.on("script_error", (event) => errors.push(event));
    const offender = world.createEntity("Offender");
    offender.addComponent("Script").scriptSource = source;
    // Only the limit under test is near, and only until it has struck.
    const near = { call_ms: { callMs: 40 }, tick_ms: { tickMs: 40 } }[limit];
    world.setScriptLimits({ memoryBytes: near ? 1 << 28 : 2 << 20, creations: 500, ...near });
    for (let tick = 0; tick < 14; tick++) {
      world.tick(0.016);
    }
    assert.equal(errors.length, 1, log.join("\n"));
    assert.equal(errors[0].entity, offender);
    assert.match(errors[0].text, new RegExp(`stopped, as .*${limit}`));

    world.setScriptLimits({ callMs: 60_000, tickMs: 60_000 });
    entity.addComponent("Script").scriptSource = COUNTER;
    world.tick(0.016);
    assert.equal(lamp.count, 1);
  });
}

test("pauses of the process stop no script", (t) => {
  const { world, lamp, run } = createStage(t);
  world.setScriptLimits({ callMs: 100, tickMs: 100 });
  // The thread sleeps for longer than the limits at three of the script's readings of the clock.
  const now = performance.now.bind(performance);
  let readings = 0;
  performance.now = () => {
    if ([20, 120, 220].includes(++readings)) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
    }
    return now();
  };
  t.after(() => delete performance.now);
  const source = "for (var i = 0; i < 4e4; i++) {} ThisEntity.getLampComponents()[0].count = i;";
  assert.deepEqual(run(source), []);
  assert.equal(lamp.count, 4e4);
  assert.ok(readings > 220, `only ${readings} readings`);
});

test("deep input never overflows a stack, whatever the limit", (t) => {
  const { world, run } = createStage(t);
  world.setScriptLimits({ stackBytes: 1 << 30 });
  const nested = "var a = []; for (var i = 0; i < 1e4; i++) { a = [a]; }";
  for (const source of [
    "eval('('.repeat(1e5))",
    "eval('function f() {'.repeat(1e4))",
    "JSON.parse('['.repeat(1e5))",
    "new RegExp('('.repeat(1e5))",
    "/(?:a|b)*c/.test('a'.repeat(1e5))",
    `${nested} JSON.stringify(a)`,
    `${nested} String(a)`,
    "(function f() { [1].forEach(f); })()",
    "(function f() { 'a'.replace(/a/, f); })()",
    "(function f() { eval('f()'); })()",
    "(function f(n) { n ? [n - 1].forEach(f) : eval('function f() {'.repeat(1e4)); })(90)",
    "var a = {toJSON: function () { return JSON.stringify(b); }}, b = a; for (var i = 0; i < 900; i++) { b = [b]; } a.toJSON()",
    "(function f(n) { n ? [n - 1].forEach(f) : /(?:a|b)*c/.test('a'.repeat(1e5)); })(90)",
  ]) {
    assert.match(run(source).join(), /^script of entity "Amp", line 1: /, source);
  }
});

test("thousands of errors leak no stack", (t) => {
  const { lamp, run } = createStage(t);
  const source = `${COUNTER} ThisEntity.subscribeToMessage("entityTick", function () { lamp.glow = 2; })`;
  assert.equal(run(source, 3000).length, 3000);
  assert.equal(lamp.count, 3000);
});

test("emoji cross both ways", (t) => {
  const { lamp, run } = createStage(t);
  lamp.label = "🎸";
  const log = run(`var lamp = ThisEntity.getLampComponents()[0];
    CSP.Log(lamp.label === "🎸", lamp.label.length); lamp.tags = {"🥁": lamp.label + "🎻"};`);
  assert.deepEqual(log, ["true 2"]);
  assert.deepEqual({ ...lamp.tags }, { "🥁": "🎸🎻" });
});
