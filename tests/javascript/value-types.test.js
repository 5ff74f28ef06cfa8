// Doubles, bytes and lists.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine } from "syntity";
import { ROOT } from "./support/fixtures.js";
import { Server } from "./support/server.js";

const engine = await Engine.create({ schemas: [new URL("tests/support/inventory.json", ROOT)] });

const VALUES = {
  longitude: -0.127758312345,
  icon: new Uint8Array([0, 128, 255]),
  tags: ["", "🎸"],
  slots: [3, 4, 5],
  path: [
    [1, 2, 3],
    [4, 5, 6],
  ],
  flags: [true, false],
  weights: [0.5],
  times: [0.1, 1e300],
  serials: [-(2n ** 63n), 7],
  outline: [],
};

function addBag(t, world = engine.createWorld()) {
  t.after(() => world.close());
  return world.createEntity("Bag").addComponent("Inventory");
}

function assertHoldsValues(bag) {
  assert.deepEqual(
    Object.fromEntries(Object.keys(VALUES).map((name) => [name, bag[name]])),
    VALUES,
  );
}

test("each reads back as it was written, as a copy", (t) => {
  const bag = Object.assign(addBag(t), VALUES);
  bag.tags.push("only in the copy");
  bag.icon.fill(1);
  assertHoldsValues(bag);
});

test("typed arrays serve for lists and vectors, and buffers for bytes", (t) => {
  const bag = addBag(t);
  bag.slots = new Uint8Array([1, 2, 3, 4, 5]);
  bag.path = [new Float32Array([7, 8, 9])];
  bag.payload = new Uint8Array(100_000).fill(7).buffer;
  assert.deepEqual([bag.slots, bag.path], [[1, 2, 3, 4, 5], [[7, 8, 9]]]);
  assert.deepEqual(bag.payload, new Uint8Array(100_000).fill(7));
});

test("a refusal names the item, and changes nothing", (t) => {
  const bag = addBag(t);
  for (const [name, value, message] of [
    ["slots", [1, 10], /item 1: 10 is outside/],
    ["slots", [1, null], /item 1: null is not of type int/],
    ["slots", new Array(2 ** 32 - 1), /an array of length 4294967295/],
    ["tags", "abc", /not a string\[\]/],
    ["icon", new Float32Array(1), /not of type bytes/],
  ]) {
    assert.throws(() => bag.setProperty(name, value), { name: "ValidationError", message });
  }
  assert.deepEqual([bag.slots, bag.tags], [[1, 2], ["new"]]);
});

test("reflection, overrides and bulk calls", (t) => {
  const bag = addBag(t);
  const [, icon, tags] = bag.type.properties;
  assert.deepEqual([icon.defaultValue, icon.itemType], [new Uint8Array([0, 255]), null]);
  assert.deepEqual([tags.type, tags.itemType, tags.maxItems], ["string[]", "string", 3]);

  const entries = Object.entries(VALUES).map(([name, value]) => [`Inventory.${name}`, value]);
  const overrides = Object.fromEntries(entries);
  const made = bag.world.instantiate(bag.entity.toJson(), { overrides });
  assertHoldsValues(made.getComponent("Inventory"));

  const column = bag.world.listComponents([bag]);
  column.write("longitude", new Float64Array([0.123456789012]));
  assert.deepEqual(column.read("longitude"), new Float64Array([0.123456789012]));
  assert.throws(() => column.read("slots"), /int\[\] cannot be packed/);
});

test("they cross a server", async (t) => {
  const server = await Server.start();
  const space = server.newSpace();
  const bag = Object.assign(addBag(t, await engine.connect(space)), VALUES);
  await bag.world.flush();
  const other = await engine.connect(space);
  t.after(() => other.close());
  t.after(() => server.stop());
  assertHoldsValues(other.findEntity("Bag").getComponent("Inventory"));
});
