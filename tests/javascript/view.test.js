// "syntity/view": subscriptions, snapshots and interpolation.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setImmediate as settle, setTimeout as sleep } from "node:timers/promises";
import { createStore, Interpolator, snapshot, subscribe } from "syntity/view";
import { createWorld, engine, record, until } from "./support/fixtures.js";
import { Server } from "./support/server.js";

const EFFECT = "DistortionAudioEffect";

const server = await Server.start();
after(() => server.stop());

async function joinTwo(t) {
  const url = server.newSpace();
  const worlds = [await engine.connect(url), await engine.connect(url)];
  t.after(() => worlds.map((world) => world.close()));
  return worlds;
}

/** Subscribes to each source, and gives a function that says who was called since it last ran. */
function follow(sources) {
  const called = [];
  for (const [name, source] of Object.entries(sources)) {
    subscribe(source, () => called.push(name));
  }
  return async () => {
    await settle();
    return called.splice(0).sort();
  };
}

function assertNear(actual, expected) {
  const errors = expected.map((lane, at) => Math.abs(lane - actual[at]));
  assert.ok(Math.max(...errors) < 1e-3, `${actual} is not ${expected}`);
}

test("many edits make one call, to those that they concern", async (t) => {
  const world = createWorld(t);
  const [amp, other] = [world.createEntity("Amp"), world.createEntity("Other")];
  const [fx, transform] = [amp.addComponent(EFFECT), amp.addComponent("Transform")];
  const called = follow({ world, amp, other, fx, transform });
  fx.gain = 0.5;
  fx.level = 1;
  assert.deepEqual(await called(), ["amp", "fx", "world"]);
  amp.destroy();
  assert.deepEqual(await called(), ["amp", "fx", "transform", "world"]);
  assert.deepEqual(await called(), []);
});

test("both parents hear of a move, and the last of a destruction", async (t) => {
  const world = createWorld(t);
  const [left, right] = [world.createEntity(), world.createEntity()];
  const child = world.createEntity("", { parent: left });
  const called = follow({ left, right });
  child.parent = right;
  assert.deepEqual(await called(), ["left", "right"]);
  child.destroy();
  assert.deepEqual(await called(), ["right"]);
  world.createEntity("", { parent: left });
  assert.deepEqual(await called(), ["left"]);
});

test("everyone is called when events were dropped", async (t) => {
  const world = createWorld(t, { maxEvents: 4 });
  const amp = world.createEntity();
  const called = follow({ amp });
  world.createEntities(20);
  amp.name = "Lost";
  assert.deepEqual(await called(), ["amp"]);
});

test("stopping drops a call that is due, and leaves the others", async (t) => {
  const world = createWorld(t);
  const listener = t.mock.fn();
  const stops = [subscribe(world, listener), subscribe(world, listener)];
  world.createEntity();
  world.tick(0);
  stops[0]();
  stops[0]();
  await settle();
  assert.equal(listener.mock.callCount(), 1);
  stops[1]();
  const called = follow({ world });
  stops[1]();
  world.createEntity();
  assert.deepEqual([await called(), listener.mock.callCount()], [["world"], 1]);
});

test("the user's own listeners get every event, during and after", async (t) => {
  const world = createWorld(t);
  const fx = world.createEntity().addComponent(EFFECT);
  const events = record(world, "property_changed");
  const [stop, smooth] = [subscribe(fx, () => {}), new Interpolator(world)];
  fx.gain = 0.5;
  await settle();
  stop();
  smooth.close();
  fx.level = 1;
  await settle();
  assert.deepEqual(
    events.map(({ property }) => property.name),
    ["gain", "level"],
  );
});

test("a snapshot is frozen, current, and the same object until it differs", (t) => {
  const world = createWorld(t);
  const amp = world.createEntity("Amp");
  const transform = amp.addComponent("Transform");
  const before = [world, amp, transform].map(snapshot);
  assert.deepEqual(before[0], { state: "offline", peers: [], roots: [amp] });
  assert.throws(() => before[2].position.fill(9), TypeError);

  transform.position = [1, 2, 3];
  const moved = snapshot(transform);
  assert.deepEqual(moved.position, [1, 2, 3]);
  assert.deepEqual(before[2].position, [0, 0, 0]);
  assert.equal(moved.scale, before[2].scale);
  transform.touch();
  assert.equal(snapshot(transform), moved);
  assert.equal(snapshot(amp), before[1]);
  assert.equal(snapshot(world), before[0]);

  amp.name = "Spare";
  assert.equal(snapshot(amp).name, "Spare");
  assert.equal(snapshot(amp).components, before[1].components);
});

test("what is gone has a null snapshot, and can still be subscribed to", (t) => {
  const world = createWorld(t);
  const amp = world.createEntity();
  const fx = amp.addComponent(EFFECT);
  for (const [end, gone] of [
    [() => amp.destroy(), [amp, fx]],
    [() => world.close(), [amp, fx, world]],
  ]) {
    end();
    for (const source of gone) {
      assert.equal(snapshot(source), null);
      subscribe(source, assert.fail)();
    }
  }
});

test("a store compares what it selects by content, whatever its keys", (t) => {
  let selected = JSON.parse('{"__proto__": ["a"], "constructor": {}}');
  const { getSnapshot } = createStore(createWorld(t), () => selected);
  const first = getSnapshot();
  assert.deepEqual(first, selected);
  assert.equal(Object.isFrozen(selected), false);
  selected = structuredClone(selected);
  assert.equal(getSnapshot(), first);
  for (selected of [{}, JSON.parse('{"__proto__": {}}'), { a: undefined }, { b: 1 }, [], {}, NaN]) {
    assert.deepEqual(getSnapshot(), selected);
  }
});

test("a store follows another peer's authority", async (t) => {
  const [ann, bo] = await joinTwo(t);
  const door = ann.ensureEntity("Door");
  door.addComponent("Transform");
  await ann.flush();
  await bo.sync();
  const store = createStore(bo.findEntity("Door"));
  let holders = store.getSnapshot().holders;
  assert.deepEqual(holders, { Transform: null });
  store.subscribe(() => {
    holders = store.getSnapshot().holders;
  });
  await door.claim("Transform");
  await until(() => holders.Transform === ann.connection.peer);
});

/** `write` edits Ann's Transform, and gives the server's time of that edit once Bo has it. */
async function watchMotion(t, delay) {
  const [ann, bo] = await joinTwo(t);
  const original = ann.createEntity("Ball").addComponent("Transform");
  await ann.flush();
  await bo.sync();
  const transform = bo.findEntity("Ball").getComponent("Transform");
  const smooth = new Interpolator(bo, { delay });
  smooth.get(transform, "position");
  smooth.get(transform, "rotation");
  const events = record(bo, "property_changed");
  async function write(values) {
    await sleep(5); // The server's clock counts milliseconds.
    original.setProperties(values);
    await ann.flush();
    await bo.sync();
    const { serverTime } = events.at(-1);
    // The frame in which it arrives.
    for (const property of Object.keys(values)) {
      smooth.get(transform, property, serverTime - delay);
    }
    return serverTime;
  }
  return { bo, smooth, transform, write };
}

test("motion is blended on the server's times, from rest and never past the end", async (t) => {
  const { smooth, transform, write } = await watchMotion(t, 1000);
  const first = await write({ position: [4, 0, 0] });
  const second = await write({ position: [4, 8, 0] });
  const at = (time) => smooth.get(transform, "position", time);
  assert.deepEqual(at(first - 2000), [0, 0, 0]);
  assertNear(at(first - 750), [1, 0, 0]);
  assertNear(at(first), [4, 0, 0]);
  assertNear(at((first + second) / 2), [4, 4, 0]);
  assert.deepEqual(at(second + 5), [4, 8, 0]);
  assert.ok(at(undefined)[0] < 1, "by default it shows the time one delay ago");
  assert.deepEqual(transform.position, [4, 8, 0]);
});

test("a rotation takes the shorter arc at an even pace", async (t) => {
  const { smooth, transform, write } = await watchMotion(t, 1000);
  const aboutY = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
  const time = await write({ rotation: aboutY(2).map((lane) => -lane) });
  assertNear(smooth.get(transform, "rotation", time - 750), aboutY(0.5));
});

test("a world's own edit shows at once, and others' go on from it", async (t) => {
  const { bo, smooth, transform, write } = await watchMotion(t, 1000);
  await write({ position: [4, 0, 0] });
  transform.position = [0, 0, 2];
  assert.deepEqual(smooth.get(transform, "position"), [0, 0, 2]);
  await bo.flush();
  const time = await write({ position: [0, 0, 4] });
  assertNear(smooth.get(transform, "position", time - 500), [0, 0, 3]);
});

test("a skip shows the current values, as does an interpolator that is closed", async (t) => {
  const { smooth, transform, write } = await watchMotion(t, 1000);
  await write({ position: [4, 0, 0] });
  smooth.skip(transform);
  assert.deepEqual(smooth.get(transform, "position"), [4, 0, 0]);
  await write({ position: [8, 0, 0] });
  assert.ok(smooth.get(transform, "position")[0] < 5);
  smooth.close();
  assert.deepEqual(smooth.get(transform, "position"), [8, 0, 0]);
});

test("old motion is forgotten", async (t) => {
  const { smooth, transform, write } = await watchMotion(t, 0.001);
  for (const x of [1, 2, 3]) {
    await write({ position: [x, 0, 0] });
  }
  assert.notDeepEqual(smooth.get(transform, "position", 0), [0, 0, 0]);
});

test("offline it gives current values, and wrong arguments are TypeErrors", (t) => {
  const world = createWorld(t);
  const fx = world.createEntity().addComponent(EFFECT);
  const smooth = new Interpolator(world);
  assert.equal(smooth.get(fx, "gain"), 0.25);
  assert.throws(() => smooth.get(fx, "mode"), {
    status: "type",
    message: /DistortionAudioEffect.mode is not a float or a vector/,
  });
  assert.throws(() => smooth.get(fx, "gian"), { status: "not_found", message: /gain/ });
  for (const [call, message] of [
    [() => smooth.get(fx, "gain", "now"), /the time must be a number/],
    [() => smooth.get(null, "gain"), /must be a Component, not null/],
    [() => new Interpolator(world, { delay: -1 }), /delay must be/],
    [() => new Interpolator(engine), /must be a World/],
    [() => subscribe(null, () => {}), /a World, an Entity or a Component, not null/],
    [() => subscribe(world), /a listener must be a function/],
    [() => createStore(world, "roots"), /select must be a function/],
  ]) {
    assert.throws(call, { name: "TypeError", message });
  }
});
