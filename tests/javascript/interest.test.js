// Views and searches, with the real server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { LimitError, NotFoundError, StateError, ValidationError } from "syntity";
import { createWorld, engine, record, until } from "./support/fixtures.js";
import { Server, startRelay } from "./support/server.js";

const server = await Server.start("--max-view", "50");
after(() => server.stop());

const names = (world) => world.entities.map(({ name }) => name).sort();
const brief = (events) => events.map(({ kind, cause }) => `${kind} ${cause}`);

async function join(t, url, options) {
  const world = await engine.connect(url, { logLevel: "off", ...options });
  t.after(() => world.close({ discard: true }));
  return world;
}

/** Two wings, 100 m apart, with a room and a lamp in each. */
async function museum(t, on = server) {
  const url = on.newSpace();
  const keeper = await join(t, url);
  for (const [index, side] of ["East", "West"].entries()) {
    const wing = keeper.ensureEntity(side);
    wing.addComponent("Transform", { position: [100 * index, 0, 0] });
    const room = keeper.createEntity(`${side} room`, { parent: wing });
    keeper.createEntity(`${side} lamp`, { parent: room });
  }
  keeper.findEntity("West lamp").addComponent("Light");
  await keeper.flush();
  return { url, keeper };
}

const EAST = ["East", "East lamp", "East room"];
const WEST = ["West", "West lamp", "West room"];

test("each kind of term selects its part, on joining and later", async (t) => {
  const { url, keeper } = await museum(t);
  const world = await join(t, url, { interest: { subtrees: ["East"] } });
  assert.deepEqual([names(world), world.isPartial], [EAST, true]);
  const room = keeper.findEntity("West room");
  for (const [interest, expected] of [
    [{}, []],
    [{ subtrees: [room.id], depth: 0 }, ["West", "West room"]],
    [{ subtrees: [room, { root: "East", depth: 0 }] }, ["East", ...WEST]],
    [{ roots: true, depth: 1 }, ["East", "East room", "West", "West room"]],
    [{ types: ["Light"] }, WEST],
    [{ types: [engine.findType("Light")], subtrees: ["East"], depth: 0 }, ["East", ...WEST]],
    [{ near: new Float32Array([5, 0, 0]), radius: 10 }, EAST],
    [{ near: "West", radius: 10 }, WEST],
    [null, [...EAST, ...WEST]],
  ]) {
    await world.setInterest(interest);
    assert.deepEqual([names(world), world.isPartial], [expected, interest !== null]);
  }
});

test("a view follows an entity, and its events have the cause", async (t) => {
  const { url, keeper } = await museum(t);
  const world = await join(t, url, { interest: {} });
  const avatar = world.createEntity("Avatar", { lifetime: "session" });
  const pose = avatar.addComponent("Transform");
  await world.setInterest({ near: avatar, radius: 20 });
  const east = world.findEntity("East");
  const [came, went] = [record(world, "entity_created"), record(world, "entity_destroyed")];
  pose.position = [100, 0, 0];
  await until(() => came.length === 3 && went.length === 3);
  assert.deepEqual(names(world), ["Avatar", ...WEST]);
  assert.deepEqual(brief(came), Array(3).fill("entity_created interest"));
  assert.deepEqual(brief(went), Array(3).fill("entity_destroyed interest"));
  assert.equal(east.isAlive, false);
  await keeper.sync();
  assert.deepEqual(names(keeper), ["Avatar", ...EAST, ...WEST]);
});

test("an entity enters with the last error of its script", async (t) => {
  const { url, keeper } = await museum(t);
  const witnessed = record(await join(t, url, { runScripts: false }), "script_error");
  for (const side of ["East", "West"]) {
    keeper.findEntity(side).addComponent("Script", { scriptSource: `broken${side}()` });
  }
  await until(() => keeper.tick(0) ?? witnessed.length === 2);
  keeper.findEntity("East").getComponent("Script").scriptSource = "// mended";
  await keeper.flush();
  const world = await join(t, url, { interest: {} });
  const heard = record(world, "script_error");
  await world.setInterest({ subtrees: ["East"] });
  await world.setInterest({ subtrees: ["East", "West"] });
  await world.setInterest({ roots: true });
  assert.deepEqual(
    heard.map(({ entity, peer, text }) => [entity.name, peer, text.includes("brokenWest")]),
    [["West", keeper.connection.peer, true]],
  );
});

test("an offline world keeps its interest for when it connects, and searches itself", async (t) => {
  const { url } = await museum(t);
  const world = createWorld(t);
  const own = world.createEntity("Own", { lifetime: "local" });
  await world.setInterest({ subtrees: ["West"] });
  assert.deepEqual(await world.search("OW"), {
    matches: [{ id: own.id, name: "Own", parentId: null, childCount: 0 }],
    total: 1,
  });
  await world.connect(url);
  assert.deepEqual(names(world), ["Own", ...WEST]);
  await assert.rejects(world.connect(url, { interest: {} }), StateError);
  await world.sync();
  assert.deepEqual(names(world), ["Own", ...WEST]);
});

test("a subtree that is held in part is not destroyed, cloned, moved or saved", async (t) => {
  const { url } = await museum(t);
  const world = await join(t, url, { interest: { subtrees: ["East"], depth: 1 } });
  const east = world.findEntity("East");
  assert.deepEqual([east.isPartial, east.children[0].isPartial], [false, true]);
  const other = createWorld(t);
  for (const deed of ["destroy", "clone", "toJson", "moveTo"]) {
    assert.throws(() => east[deed](other), { name: "StateError", message: /"East room".*outside/ });
  }
  assert.throws(() => world.toJson(), { name: "StateError", message: /export the space/ });
  await world.setInterest({ subtrees: [east] });
  assert.equal(east.clone().children[0].children[0].name, "East lamp");
});

test("searches and listings cover the space, and each gets its own results", async (t) => {
  const { url, keeper } = await museum(t);
  const world = await join(t, url, { interest: {} });
  const room = keeper.findEntity("West room");
  const answers = await Promise.all([
    world.search("LAMP"),
    world.search("lamp", 1),
    world.search("ligh"),
    world.search("cellar"),
    world.listChildren(null, { skip: 1 }),
    world.listChildren("East"),
    world.listChildren(room, { limit: 0 }),
  ]);
  assert.deepEqual(
    answers.map(({ matches, total }) => [total, ...matches.map(({ name }) => name)]),
    [
      [2, "East lamp", "West lamp"],
      [2, "East lamp"],
      [1, "West lamp"],
      [0],
      [2, "West"],
      [1, "East room"],
      [1],
    ],
  );
  assert.deepEqual((await world.search(room.id)).matches, [
    { id: room.id, name: "West room", parentId: room.parent.id, childCount: 1 },
  ]);
  assert.deepEqual(names(world), []);
  await assert.rejects(world.listChildren("Cellar"), NotFoundError);
});

test("an interest outlasts a lost connection, and questions wait for it", async (t) => {
  const { url, keeper } = await museum(t);
  const relay = await startRelay(t, url);
  const world = await join(t, relay.url, { interest: { subtrees: ["East"] } });
  const cut = () => relay.cut() ?? until(() => world.connection.state === "reconnecting");
  const east = world.findEntity("East");
  await cut();
  keeper.findEntity("East lamp").parent = keeper.findEntity("West");
  keeper.findEntity("West lamp").parent = keeper.findEntity("East");
  await keeper.flush();
  relay.mend();
  await world.sync();
  assert.deepEqual(names(world), ["East", "East room", "West lamp"]);
  assert.equal(world.findEntity("East"), east);

  await cut();
  await assert.rejects(world.search("a", 1, { signal: AbortSignal.timeout(1) }), /timeout/);
  const answers = [world.setInterest({}), world.setInterest({ subtrees: ["West"] })];
  const found = world.search("room");
  relay.mend();
  await Promise.all(answers);
  assert.deepEqual(names(world), ["East lamp", "West", "West room"]);
  assert.equal((await found).total, 2);

  await cut();
  const unanswered = assert.rejects(world.search("room"), StateError);
  world.close({ discard: true });
  await unanswered;
});

test("a bad interest is refused with its cause, and the former one stays", async (t) => {
  const { url } = await museum(t);
  const world = await join(t, url, { interest: { subtrees: ["East"] } });
  const local = world.createEntity("Local", { lifetime: "local" });
  for (const [interest, kind, message] of [
    [undefined, TypeError, /an interest must be an object or null/],
    [["East"], TypeError, /must be an object/],
    [{ subtree: [] }, TypeError, /unknown option "subtree"/],
    [{ subtrees: "West" }, TypeError, /subtrees must be an array/],
    [{ subtrees: [7] }, TypeError, /a subtree must be an Entity, an id or a key/],
    [{ roots: true, depth: -1 }, TypeError, /depth must be a whole number/],
    [{ types: ["Light"], depth: 1 }, TypeError, /depth limits subtrees or roots/],
    [{ near: "West" }, TypeError, /radius must be a number/],
    [{ radius: 1 }, TypeError, /near must be/],
    [{ near: [0, 0], radius: 1 }, TypeError, /near must be/],
    [{ near: [0, NaN, 0], radius: 1 }, ValidationError, /not finite/],
    [{ near: "West", radius: 0 }, ValidationError, /radius/],
    [{ subtrees: [""] }, ValidationError, /empty/],
    [{ subtrees: [local] }, ValidationError, /local/],
    [{ types: ["Lihgt"] }, NotFoundError, /Lihgt/],
    [{ subtrees: Array(4097).fill("West") }, LimitError, /4096/],
  ]) {
    const isExpected = (error) => error instanceof kind && message.test(error.message);
    await assert.rejects(world.setInterest(interest), isExpected);
  }
  await world.sync();
  assert.deepEqual(names(world), [...EAST, "Local"]);
  await assert.rejects(engine.connect(url, { interest: { types: ["Lihgt"] } }), NotFoundError);
  await assert.rejects(engine.connect(url, { interest: { near: "A", radius: 0 } }), /radius/);
  await assert.rejects(world.search("a", 1001), LimitError);
  await assert.rejects(world.search(/a/), TypeError);
});

test("a view that is too large is refused, or ends when it grows so", async (t) => {
  const { url, keeper } = await museum(t);
  const world = await join(t, url, { interest: { roots: true, depth: 0 } });
  const refusals = record(world, "refused");
  keeper.createEntities(60);
  await until(() => refusals.length > 0 && world.entities.length === 0);
  assert.equal(refusals[0].status, "limit");
  await world.setInterest({ subtrees: ["East"] });
  const tooLarge = { name: "LimitError", message: /more than 50 entities/ };
  await assert.rejects(world.setInterest({ roots: true }), tooLarge);
  await assert.rejects(engine.connect(url, { interest: { roots: true } }), tooLarge);
  assert.deepEqual(names(world), EAST);
});

test("questions that come too often are refused", async (t) => {
  const strict = await Server.start("--max-question-rate", "1");
  t.after(() => strict.stop());
  const world = await join(t, (await museum(t, strict)).url, { interest: {} });
  const questions = Array.from({ length: 100 }, () => world.search("lamp"));
  const outcomes = await Promise.allSettled(questions);
  assert.equal(outcomes[0].value.total, 2);
  const { reason } = outcomes.find(({ status }) => status === "rejected");
  assert.ok(reason instanceof LimitError);
  assert.match(reason.message, /too often/);
});
