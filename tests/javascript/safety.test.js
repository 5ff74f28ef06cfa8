// Mistakes give errors. None may trap the module, corrupt it or leak.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTask } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Engine, StateError, SyntityError } from "syntity";
import { heap } from "../../bindings/javascript/dist/memory.js";
import { createWorld, engine, SCHEMA } from "./support/fixtures.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
const MEGABYTE = "x".repeat(2 ** 20);

test("what is forgotten is freed", async () => {
  const before = heap().length;
  for (let round = 0; round < 40; round++) {
    const world = (await Engine.create({ schemas: [SCHEMA] })).createWorld();
    world.on("*", () => world.entities);
    world.addSystem(() => world.entities);
    world.createEntity().addComponent("Everything").label = MEGABYTE;
    await nextTask();
    collectGarbage();
  }
  assert.ok(heap().length - before < 16 * 2 ** 20, `grew by ${heap().length - before}`);
});

test("a component keeps its world and its engine alive", async () => {
  const make = async () =>
    (await Engine.create({ schemas: [SCHEMA] })).createWorld().createEntity().addComponent("Light");
  const light = await make();
  for (let round = 0; round < 3; round++) {
    await nextTask();
    collectGarbage();
  }
  light.range = 3;
  assert.match(light.entity.world.toJson(), /Light/);
});

test("a long loop of edits, queries and refusals holds on to nothing", (t) => {
  const world = createWorld(t);
  const measure = () => {
    collectGarbage();
    return process.memoryUsage().heapUsed + heap().length;
  };
  const before = measure();
  for (let round = 0; round < 100_000; round++) {
    const entity = world.createEntity("Spark");
    const light = entity.addComponent("Light", { range: 1 });
    if (round % 1000 === 0) {
      assert.throws(() => light.setProperty("range", MEGABYTE), { status: "type" });
      assert.equal(world.query({ read: ["Light"] }).length, 1);
    }
    entity.destroy();
  }
  assert.ok(measure() - before < 8 * 2 ** 20, `grew by ${measure() - before}`);
});

test("values read before the memory grew are right, and so are those read after", (t) => {
  const world = createWorld(t);
  const transform = world.createEntity().addComponent("Transform", { position: [1, 2, 3] });
  const list = world.listComponents([transform]);
  const kept = [transform.position, list.read("position")];
  const before = heap().length;
  while (heap().length === before) {
    world.createEntity().addComponent("Everything").label = MEGABYTE;
  }
  assert.deepEqual(kept, [[1, 2, 3], Float32Array.of(1, 2, 3)]);
  assert.deepEqual([transform.position, list.read("position")], kept);
});

test("a request that memory cannot hold is refused", (t) => {
  const world = createWorld(t);
  assert.throws(() => world.createEntities(2 ** 32 - 1, ["Light"]), { status: "memory" });
  assert.equal(world.createEntities(2, ["Light"]).entities.length, 2);
});

function populate() {
  const world = engine.createWorld({ logLevel: "off" });
  const entity = world.createEntity("A");
  const component = entity.addComponent("Everything");
  const system = world.addSystem(() => {});
  const rows = world.query({ read: ["Everything"] });
  return { world, entity, component, system, rows, list: rows.column("Everything") };
}

/** Every method, getter and setter of an object, as a function of a list of arguments. */
function* membersOf(object) {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype) {
    return;
  }
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    for (const action of [member.value, member.get, member.set]) {
      if (typeof action === "function" && name !== "constructor") {
        yield [name, action];
      }
    }
  }
  yield* membersOf(prototype);
}

test("any member with any arguments works or throws a clear error", async (t) => {
  // Most of the time would go into stack traces.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  t.after(() => Object.assign(Error, { stackTraceLimit }));
  const stale = populate();
  stale.entity.destroy();
  const closed = populate();
  closed.world.close();
  const values = [undefined, null, -1, 1.5, Number.NaN, 2n ** 70n, true, "Everything", "count"];
  values.push("\0\ud800", {}, [null], () => {}, new Float32Array(1));
  values.push(stale.entity, closed.entity, closed.world, stale.component);
  let calls = 0;
  for (const kind of Object.keys(stale)) {
    for (const [name, action] of membersOf(stale[kind])) {
      const live = populate();
      for (const target of [live[kind], stale[kind], closed[kind]]) {
        for (const first of values) {
          for (const second of action.length > 1 || name === "createEntity"
            ? values
            : [undefined]) {
            calls++;
            try {
              await action.call(target, first, second);
            } catch (error) {
              const isClear = /must be|unknown option|either before|serialize a BigInt/.test(error);
              assert.ok(error instanceof SyntityError || isClear, `${kind}.${name}: ${error}`);
            }
          }
        }
      }
      live.world.close();
      if (stale.world.isClosed) {
        Object.assign(stale, populate());
        stale.entity.destroy();
      }
    }
  }
  assert.ok(calls > 10_000);
});

test("a closed world and all that came from it throw", async () => {
  const { world, entity, component, system, list } = populate();
  const stop = world.on("*", assert.fail);
  world.createEntity();
  world.close();
  world[Symbol.dispose]();
  stop();
  assert.deepEqual([world.isClosed, entity.isAlive, component.isAlive], [true, false, false]);
  const uses = [
    () => world.tick(0),
    () => entity.name,
    () => component.amount,
    () => Object.assign(component, { amount: 1 }),
    () => system.remove(),
    () => list.read("amount"),
  ];
  for (const use of uses) {
    assert.throws(use, StateError);
  }
  await assert.rejects(world.flush(), StateError);
});

test("getters in an argument may use the library", (t) => {
  const all = createWorld(t).createEntity().addComponent("Everything");
  const meddle = (result) => ({
    enumerable: true,
    get() {
      all.tint = [7, 7, 7, 7];
      all.label = MEGABYTE + all.label.slice(0, 9);
      return result;
    },
  });
  all.offset = Object.defineProperty([4, 0, 6], 1, meddle(5));
  all.tags = Object.defineProperty({ a: "1" }, "b", meddle("2"));
  assert.deepEqual([all.offset, all.tags], [[4, 5, 6], { a: "1", b: "2" }]);
});

test("getters in an argument may close the world", () => {
  const uses = [
    ({ component }, trap) => component.setProperty("offset", trap([1, 2, 3], 1, 2)),
    ({ component }, trap) => component.setProperty("tags", trap({}, "a", "b")),
    ({ world }, trap) => world.createEntity("B", trap({}, "parent", null)),
    ({ entity }, trap) => entity.addComponent(trap({}, "typeId", 1)),
    ({ entity }, trap) => entity.addComponent("Light", trap({}, "range", 1)),
    ({ world }, trap) => world.query({ read: trap([], 0, "Light") }),
    ({ world }, trap) => world.loadJson(trap({}, "version", 1)),
    ({ world }, trap) => world.postMessage("hello", trap({}, "to", 1)),
    ({ world }, trap) => world.setScriptLimits(trap({}, "callMs", 1)),
  ];
  for (const use of uses) {
    const objects = populate();
    const trap = (object, name, result) =>
      Object.defineProperty(object, name, {
        enumerable: true,
        get() {
          objects.world.close();
          return result;
        },
      });
    assert.throws(() => use(objects, trap), StateError, String(use));
  }
});

test("a world may be closed inside its system, its listener or its transaction", (t) => {
  const ticking = createWorld(t);
  ticking.addSystem(() => ticking.close());
  ticking.addSystem(assert.fail);
  ticking.tick(0);

  const listening = createWorld(t);
  listening.on("*", () => listening.close());
  listening.on("*", assert.fail);
  listening.createEntities(2);
  listening.poll();

  const editing = createWorld(t);
  const close = () => {
    editing.createEntity();
    editing.close();
  };
  assert.throws(() => editing.transaction(close), StateError);
  assert.deepEqual([ticking.isClosed, listening.isClosed, editing.isClosed], [true, true, true]);
});
