// Two peers edit one value at once, on the real server. Neither hears the other before an await.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Component, ConflictError, Engine, StateError, ValidationError } from "syntity";
import { ROOT } from "./support/fixtures.js";
import { Server } from "./support/server.js";

const engine = await Engine.create({ schemas: [new URL("tests/support/shop.json", ROOT)] });
const server = await Server.start();
after(() => server.stop());

async function shops(t) {
  const space = server.newSpace();
  const join = async () => {
    const world = await engine.connect(space, { logLevel: "off" });
    t.after(() => world.close());
    return world;
  };
  const ann = await join();
  const shop = ann.createEntity("Shop").addComponent("Shop");
  await ann.flush();
  return [shop, (await join()).findEntity("Shop").getComponent("Shop")];
}

test("maps, lists and increments merge", async (t) => {
  const [ann, bob] = await shops(t);
  ann.prices = { gem: "3" };
  bob.prices = { ore: "1" };
  ann.append("goods", "ore");
  bob.goods = [...bob.goods, "map"];
  ann.removeAt("goods", 0);
  bob.removeAt("goods", 0);
  ann.append("path", [1, 2, 3]);
  ann.increment("takings", 0.1);
  bob.increment("takings", 2);
  ann.increment("visits", 1);
  bob.increment("visits", 2n ** 62n);
  await Promise.all([ann.world.flush(), bob.world.flush()]);
  await Promise.all([ann.world.sync(), bob.world.sync()]);
  assert.deepEqual(ann.getProperties(), bob.getProperties());
  assert.deepEqual(ann.prices, { gem: "3", ore: "1" });
  assert.deepEqual(ann.goods.sort(), ["gem", "map", "ore"]);
  assert.deepEqual([ann.path, ann.takings, ann.visits], [[[1, 2, 3]], 0.1 + 2, 2n ** 62n + 1n]);
});

test("one of two transactions that require a value stands", async (t) => {
  const both = await shops(t);
  for (const shop of both) {
    shop.world.transaction(() => {
      shop.entity.require();
      shop.entity.requireUnchanged();
      shop.require("visits");
      shop.increment("visits", 1);
    });
  }
  const outcomes = await Promise.allSettled(both.map((shop) => shop.world.flush()));
  const refused = outcomes.filter(({ status }) => status === "rejected");
  assert.equal(refused.length, 1);
  assert.ok(refused[0].reason instanceof ConflictError);
  assert.deepEqual([both[0].visits, both[1].visits], [1, 1]);
});

test("a bad call changes nothing", () => {
  const world = engine.createWorld();
  const shop = world.createEntity().addComponent("Shop");
  const before = shop.getProperties();
  assert.throws(() => shop.increment("stock", -2), ValidationError);
  assert.throws(() => shop.increment("stock", "1"), ValidationError);
  assert.throws(() => shop.append("goods", null), ValidationError);
  assert.throws(() => shop.removeAt("goods", shop.goods.indexOf("ore")), ValidationError);
  assert.throws(() => shop.removeAt("goods", 0.5), TypeError);
  assert.throws(() => shop.require("stock"), StateError);
  assert.deepEqual(shop.getProperties(), before);
  world.close();
});

test("a property hides a method of its name", () => {
  const world = engine.createWorld();
  const dial = world.createEntity().addComponent("Dial");
  dial.increment += 1;
  Component.prototype.increment.call(dial, "increment", 2);
  assert.equal(dial.increment, 8);
  world.close();
});
