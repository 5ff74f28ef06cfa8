import assert from "node:assert/strict";
import { test } from "node:test";
import { AccessError, HandleError, NotFoundError, StateError } from "syntity";
import { createWorld, record } from "./support/fixtures.js";

test("rows have components under their types' names", (t) => {
  const world = createWorld(t);
  const lamp = world.createEntity();
  const light = lamp.addComponent("Light");
  const all = lamp.addComponent("Everything");
  const query = {
    read: ["Emitter"],
    optional: ["Transform"],
    changed: ["org.example.tests/Everything.count"],
  };
  const [row, ...others] = world.query(query);
  assert.deepEqual(Object.keys(row), ["Emitter", "Transform", "Everything", "entity"]);
  assert.ok(row.entity === lamp && row.Emitter === light && row.Everything === all);
  assert.deepEqual([row.Transform, others], [null, []]);
  assert.throws(() => world.query(query).column("Speaker"), NotFoundError);
  assert.throws(() => world.query({ reads: ["Light"] }), /unknown option "reads"/);
});

test("a system has named queries, and writes columns", (t) => {
  const world = createWorld(t);
  const transforms = world.createEntities(2, ["Transform"]).column("Transform");
  world.createEntities(3, ["Light"]);
  const lift = ({ dt, queries: { movers, lights } }) => {
    const column = movers.column("Transform");
    column.write(
      "position",
      column.read("position").map((lane) => lane + dt * lights.length),
    );
    assert.throws(() => lights.column("Light").at(0).setProperty("range", 1), AccessError);
  };
  const queries = { movers: { write: ["Transform"] }, lights: { read: ["Light"] } };
  assert.equal(world.addSystem(lift, { queries }).name, "lift");
  world.tick(0.5);
  assert.deepEqual(transforms.at(1).position, [1.5, 1.5, 1.5]);
});

test("stages can be inserted, and systems disabled and removed", (t) => {
  const world = createWorld(t);
  const ran = [];
  world.insertStage("physics", { before: "update" });
  world.insertStage("render", { after: "post_update" });
  const add = (stage) => world.addSystem(() => ran.push(stage), { stage });
  const [render, , physics] = ["render", "update", "physics"].map(add);
  world.addSystem(({ system }) => system.remove());
  world.tick(0);
  physics.enabled = false;
  render.remove();
  world.tick(0);
  assert.deepEqual(ran, ["physics", "update", "render", "update"]);
  assert.throws(() => render.remove(), HandleError);
  assert.throws(() => add("later"), NotFoundError);
});

test("a system whose query is refused is not added", (t) => {
  const world = createWorld(t);
  const query = { read: ["Lihgt"] };
  assert.throws(() => world.addSystem(assert.fail, { query }), { message: /Lihgt/ });
  assert.throws(() => world.addSystem(async () => {}), /cannot be async/);
  world.tick(0);
  assert.equal(world.needsTick, false);
  world.requestTick();
  assert.equal(world.needsTick, true);
});

test("what a system throws comes out of tick, any number of times", (t) => {
  const world = createWorld(t);
  const light = world.createEntity().addComponent("Light");
  const thrown = new Error("mine");
  const fail = () => {
    light.range += 1;
    throw thrown;
  };
  const system = world.addSystem(fail, { query: { write: ["Light"] } });
  for (let round = 0; round < 5000; round++) {
    assert.throws(
      () => world.tick(0),
      (error) => error === thrown,
    );
  }
  system.remove();
  world.tick(0);
  assert.equal(light.range, 5005);
});

test("a system cannot tick, and the tick goes on", (t) => {
  const world = createWorld(t);
  let runs = 0;
  world.addSystem(() => assert.throws(() => world.tick(0), StateError));
  world.addSystem(() => runs++);
  world.tick(0);
  assert.equal(runs, 1);
});

test("a transient touch reaches only later systems", (t) => {
  const world = createWorld(t);
  const light = world.createEntity().addComponent("Light");
  const seen = [];
  const watch = (priority) =>
    world.addSystem(({ rows }) => seen.push(rows.length), {
      priority,
      query: { changed: ["Light"] },
    });
  watch(-1);
  watch(1);
  world.tick(0);
  const touch = ({ system }) => {
    light.touch("range", { transient: true });
    system.remove();
  };
  world.addSystem(touch, { query: { write: ["Light"] } });
  world.tick(0);
  world.tick(0);
  assert.deepEqual(seen, [1, 1, 0, 1, 0, 0]);
});

test("rows keep what the system has removed, as stale objects", (t) => {
  const world = createWorld(t);
  world.createEntities(2, ["Light"]);
  const alive = [];
  const clear = ({ rows }) => {
    for (const entity of rows.entities) {
      entity.destroy();
    }
    for (const { Emitter } of rows) {
      alive.push(Emitter.isAlive);
      assert.throws(() => Emitter.intensity, HandleError);
    }
  };
  world.addSystem(clear, { query: { write: ["Emitter"] } });
  world.tick(0);
  assert.deepEqual(alive, [false, false]);
});

test("scripts log to the console, or to a function", (t) => {
  const scriptSource = 'CSP.Log("100%s"); throw new Error("oops");';
  const [info, error] = ["info", "error"].map((name) => t.mock.method(console, name, () => {}));
  const lines = [];
  const quiet = { logLevel: "error", log: (...line) => lines.push(line) };
  for (const world of [createWorld(t), createWorld(t, quiet)]) {
    world.createEntity().addComponent("Script", { scriptSource });
    world.tick(0);
  }
  assert.deepEqual([info.mock.callCount(), error.mock.callCount(), lines.length], [1, 1, 1]);
  assert.match(info.mock.calls[0].arguments[0], /100%s/);
  assert.match(lines[0].join(" "), /^error .*oops/s);
});

test("scripts that pass their limits are stopped, and the module carries on", (t) => {
  const world = createWorld(t, { logLevel: "off" });
  const { callDepth } = world.scriptLimits;
  world.setScriptLimits({ callMs: 50, memoryBytes: 2 ** 21 });
  assert.deepEqual([world.scriptLimits.callMs, world.scriptLimits.callDepth], [50, callDepth]);
  assert.throws(() => world.setScriptLimits({ callMs: 0 }), { status: "argument" });
  const errors = record(world, "script_error");
  const offenders = [
    "for (;;) {}",
    "var all = []; for (;;) all.push(new Array(1000).join('x') + all.length);",
    "(function down() { down(); return 1; })()",
    "(function down() { [1].forEach(down); })()",
    "(function down() { JSON.stringify({ toJSON: down }); })()",
    "(function down() { eval('down()'); })()",
    "eval(new Array(100000).join('('))",
  ];
  for (const scriptSource of offenders) {
    const script = world.createEntity().addComponent("Script", { scriptSource });
    world.tick(0);
    assert.equal(errors.pop().component, script, scriptSource);
  }
  world.setScriptLimits({ callMs: 60_000, tickMs: 60_000 });
  const entity = world.createEntity();
  entity.addComponent("Script", { scriptSource: "ThisEntity.position = [1, 2, 3]" });
  world.tick(0);
  assert.deepEqual(entity.globalPose.position, [1, 2, 3]);
});
