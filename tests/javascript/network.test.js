// Against the real server. No test here ticks unless it says so: the package polls by itself.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import {
  AuthorityError,
  ConflictError,
  Engine,
  NetworkError,
  NotFoundError,
  SchemaError,
  StateError,
} from "syntity";
import {
  createWorld,
  EFFECTS,
  engine,
  ROOT,
  record,
  runModule,
  runNode,
  until,
} from "./support/fixtures.js";
import { Server, startRelay } from "./support/server.js";

const CSP = new URL("../shared/data/csp-components.json", ROOT);
const server = await Server.start();
after(() => server.stop());

async function join(t, url, options, from = engine) {
  const world = await from.connect(url, { logLevel: "off", ...options });
  t.after(() => world.close());
  return world;
}

/** Two peers that both see a lamp. The second connects through a relay. */
async function joinTwo(t) {
  const space = server.newSpace();
  const relay = await startRelay(t, space);
  const a = await join(t, space, { name: "Ann" });
  const lightA = a.createEntity("Lamp").addComponent("Light");
  await a.flush();
  const b = await join(t, relay.url, { name: "Bo 🎸" });
  return { space, relay, a, b, lightA, lightB: b.findEntity("Lamp").getComponent("Light") };
}

const summarise = (events) => events.map(({ kind, origin }) => `${kind} by ${origin}`);

test("a world can ask for a space that exists", async (t) => {
  const space = server.newSpace();
  await assert.rejects(join(t, space, { mustExist: true }), NotFoundError);
  await join(t, space);
  assert.equal((await join(t, space, { mustExist: true })).connection.state, "connected");
});

test("a joiner gets the space, and listeners added first hear of all of it", async (t) => {
  const { space, a, lightA } = await joinTwo(t);
  const late = createWorld(t);
  const added = record(late, "component_added");
  await late.connect(new URL(space));
  assert.equal(late.toJson(), a.toJson());
  assert.deepEqual(
    added.map(({ cause, entityId, entity }) => [cause, entityId, entity.creator]),
    [["snapshot", lightA.entity.id, a.connection.peer]],
  );
  await assert.rejects(late.connect(space), StateError);
  assert.equal(late.connection.state, "connected");
});

test("a peer with another version of a schema loses only the key that it disagrees on", async (t) => {
  const withProperties = (...properties) =>
    Engine.create({ schemas: [JSON.stringify({ typeId: 4100, name: "Door", properties })] });
  const open = { key: 0, name: "open", type: "bool", defaultValue: false };
  const older = await withProperties(open, { key: 1, name: "code", type: "int", defaultValue: 0 });
  const newer = await withProperties(
    open,
    { key: 1, name: "code", type: "string", defaultValue: "" },
    { key: 2, name: "sign", type: "string", defaultValue: "" },
  );
  const space = server.newSpace();
  const a = await join(t, space, {}, newer);
  Object.assign(a.createEntity("Gate").addComponent("Door"), { code: "A1", sign: "Push" });
  await a.flush();

  const b = await join(t, space, {}, older);
  const door = b.findEntity("Gate").getComponent("Door");
  assert.equal(door.code, 0);
  assert.throws(() => door.setProperty(1, 7), ConflictError);
  door.open = true;
  door.entity.clone();
  await b.flush();

  await a.sync();
  const doors = a.entities.map((entity) => entity.getComponent("Door"));
  assert.deepEqual(
    doors.map(({ open, code, sign }) => [open, code, sign]),
    Array(2).fill([true, "A1", "Push"]),
  );
});

test("flush and sync bring an edit across", async (t) => {
  const { a, b, lightA, lightB } = await joinTwo(t);
  lightA.range = 8;
  await a.flush();
  assert.equal(a.connection.unsavedBytes, 0);
  await b.sync();
  assert.equal(lightB.range, 8);
});

test("an edit travels with no flush, tick or poll", async (t) => {
  const { a, b, lightA, lightB } = await joinTwo(t);
  const changed = new Promise((resolve) => b.on("property_changed", resolve));
  lightA.range = 9;
  const { origin, peer, component, serverTime } = await changed;
  assert.deepEqual([origin, peer, component === lightB], ["peer", a.connection.peer, true]);
  assert.ok(serverTime > 1e9);
});

test("values keep their bits", async (t) => {
  const { a, b } = await joinTwo(t);
  const values = {
    flag: false,
    count: -(2n ** 63n),
    amount: 2 ** -149,
    label: "🎸".repeat(2 ** 18),
    size: [-0, 3.4028234663852886e38],
    offset: [1, 2, Math.fround(0.1)],
    tint: [0, 0, 0, 1],
    tags: { "🎸": "é" },
  };
  a.createEntity("🎸").addComponent("Everything", values);
  await a.flush();
  await b.sync();
  assert.deepEqual(b.findEntity("🎸").getComponent("Everything").getProperties(), values);
});

test("peers come and go, with their session entities and messages", async (t) => {
  const { a, b } = await joinTwo(t);
  await a.sync();
  const bo = a.peers.find(({ name }) => name === "Bo 🎸");
  assert.deepEqual([bo.id, bo.role, bo.connected], [b.connection.peer, "admin", true]);
  const [toA, toB, left] = [record(a, "message"), record(b, "message"), record(a, "peer_left")];
  a.postMessage("whisper", { n: 1 }, { to: bo });
  a.postMessage("shout");
  b.createEntity("Avatar", { lifetime: "session" });
  await until(() => toB.length === 2 && toA.length === 1 && a.findEntity("Avatar"));
  assert.deepEqual(
    [...toB, ...toA].map(({ name, text, peer }) => [name, text, peer === a.connection.peer]),
    [
      ["whisper", '{"n":1}', true],
      ["shout", "", true],
      ["shout", "", true],
    ],
  );
  b.close();
  await until(() => left.length === 1);
  assert.deepEqual([left[0].peer, a.peers.length, a.findEntity("Avatar")], [bo.id, 1, null]);
});

test("authority is claimed, transferred, released and assigned", async (t) => {
  const { a, b, lightA, lightB } = await joinTwo(t);
  const [lampA, lampB] = [lightA.entity, lightB.entity];
  await lampA.claim("Light");
  await assert.rejects(lampB.claim("Light"), AuthorityError);
  assert.equal(lampB.getHolder("Light"), a.connection.peer);
  assert.deepEqual([lampA.hasAuthority("Light"), lampB.hasAuthority("Light")], [true, false]);
  assert.throws(() => lightB.setProperty("range", 1), AuthorityError);

  const seen = new Promise((resolve) => b.on("authority_gained", () => resolve(lightB.range)));
  lightA.range = 7;
  await lampA.transfer("Light", b.connection.peer);
  assert.equal(await seen, 7);
  await lampB.release("Light");
  assert.equal(lampB.getHolder("Light"), null);
  await lampB.assign("Speaker", a.connection.peer);
  assert.equal(lampB.getHolder("Speaker"), a.connection.peer);
  await lampB.assign("Speaker", null);
  assert.equal(lampB.getHolder("Speaker"), null);
});

for (const [option, kind] of [
  ["dynamicComponents", "component_removed"],
  ["ownEvents", "entity_created"],
]) {
  test(`${option} chooses whether ${kind} is reported`, async (t) => {
    for (const wanted of [true, false]) {
      const world = await join(t, server.newSpace(), { [option]: wanted });
      let reported = false;
      world.on(kind, () => {
        reported = true;
      });
      await world.createEntity().claim("Light");
      await world.sync();
      assert.equal(reported, wanted);
    }
  });
}

test("a send rate coalesces writes", async (t) => {
  const url = server.newSpace();
  const writer = await join(t, url, { sendRate: 1 });
  const light = writer.createEntity("Lamp").addComponent("Light");
  await writer.flush();
  const reader = await join(t, url);
  const ranges = [];
  reader.on("property_changed", ({ component }) => ranges.push(component.range));
  for (let step = 1; step <= 64; step++) {
    light.range = step / 64;
    writer.tick(0);
    await reader.sync();
  }
  await writer.flush();
  await reader.sync();
  assert.ok(ranges.length < 32, `${ranges.length} changes arrived`);
  assert.equal(ranges.at(-1), 1);
});

test("of two claims at once, one wins", async (t) => {
  const { lightA, lightB } = await joinTwo(t);
  const claims = [lightA, lightB].map((light) => light.entity.claim("Light"));
  const outcomes = await Promise.allSettled(claims);
  assert.deepEqual(outcomes.map(({ reason }) => reason?.status).sort(), ["authority", undefined]);
});

test("a refused transaction is rolled back, and flush says why", async (t) => {
  const { relay, b, lightA, lightB } = await joinTwo(t);
  relay.cut();
  await lightA.entity.claim("Light");
  b.transaction(() => {
    b.createEntity("Note");
    lightB.range = 1;
  });
  const refused = record(b, "refused");
  const changed = record(b, "property_changed");
  relay.mend();
  await assert.rejects(b.flush(), AuthorityError);
  assert.deepEqual([lightB.range, b.findEntity("Note"), refused[0].status], [5, null, "authority"]);
  assert.deepEqual(summarise(changed), ["property_changed by rollback"]);
  await b.flush();
});

test("a world reconnects by itself, keeps its objects and hears only the differences", async (t) => {
  const { relay, a, b, lightA, lightB } = await joinTwo(t);
  const doomed = a.createEntity("Doomed");
  await a.flush();
  await b.sync();
  const states = record(b, "connection");
  relay.cut();
  await until(() => states.length === 1);
  assert.deepEqual([states[0].state, b.connection.status], ["reconnecting", "network"]);
  assert.notEqual(b.connection.reason, "");

  lightA.range = 2;
  doomed.destroy();
  await a.flush();
  b.createEntity("Offline");
  const events = record(b);
  const flushed = b.flush();
  relay.mend();
  await flushed;
  await a.sync();
  assert.deepEqual(summarise(events.filter(({ kind }) => kind !== "connection")).sort(), [
    "entity_destroyed by peer",
    "property_changed by peer",
  ]);
  assert.deepEqual([lightB.range, states.at(-1).state], [2, "connected"]);
  assert.deepEqual([a.toJson(), a.entities.length], [b.toJson(), 2]);
});

test("what was flushed survives a killed server", async (t) => {
  const own = await Server.start();
  t.after(() => own.stop());
  const space = own.newSpace();
  const world = await join(t, space);
  const light = world.createEntity("Lamp").addComponent("Light", { range: 3 });
  await world.flush();
  await own.kill();
  light.intensity = 4;
  await own.restart();
  await world.flush();
  const fresh = (await join(t, space)).findEntity("Lamp").getComponent("Light");
  assert.deepEqual(fresh.getProperties(), { intensity: 4, range: 3 });
});

test("a world that was frozen past its session catches up, and knows what it lost", async (t) => {
  const own = await Server.start("--silence-timeout", "1", "--grace", "0");
  t.after(() => own.stop());
  const space = own.newSpace();
  const world = await join(t, space);
  const amp = world.createEntity("Amp");
  amp.addComponent("DistortionAudioEffect");
  await amp.claim("Transform");
  const lost = record(world, "authority_lost");

  // Nothing runs here, as in a frozen tab, until another process has got the authority and used it.
  const takeOver = `
    import { Engine } from "syntity";
    const world = await (await Engine.create()).connect("${space}");
    const amp = world.findEntity("Amp");
    while (await amp.claim("Transform").then(() => false, () => true)) {
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    amp.addComponent("Transform", { position: [1, 2, 3] });
    await world.flush();
    world.close();`;
  const options = { cwd: ROOT, timeout: 120_000 };
  execFileSync(process.execPath, ["--input-type=module", "--eval", takeOver], options);
  await world.sync();
  assert.deepEqual(amp.globalPose.position, [1, 2, 3]);
  assert.deepEqual([lost.length, lost[0].entity === amp], [1, true]);
  assert.notEqual(amp.getHolder("Transform"), world.connection.peer);
});

test("a wait can be given up, and ends when its world does", async (t) => {
  const { relay, b, lightB } = await joinTwo(t);
  relay.cut();
  lightB.range = 1;
  await assert.rejects(b.flush({ signal: AbortSignal.timeout(10) }), { name: "TimeoutError" });
  await assert.rejects(b.sync({ signal: AbortSignal.abort("no") }), (reason) => reason === "no");
  const waiting = b.flush();
  b.close({ discard: true });
  await assert.rejects(waiting, StateError);
});

test("joining fails with the cause, or can be given up", async (t) => {
  const relay = await startRelay(t, server.newSpace());
  relay.cut();
  await assert.rejects(join(t, relay.url), (error) => {
    assert.ok(error instanceof NetworkError);
    assert.ok(error.message.includes(relay.url), error.message);
    return true;
  });
  await assert.rejects(join(t, "studio"), { status: "argument" });

  const world = createWorld(t);
  const controller = new AbortController();
  const joining = world.connect(server.newSpace(), { signal: controller.signal });
  controller.abort();
  await assert.rejects(joining, { name: "AbortError" });
  assert.equal(world.connection.state, "closed");
});

test("a disconnected world can be read but not edited", async (t) => {
  const { b, lightB } = await joinTwo(t);
  b.disconnect();
  assert.deepEqual([b.connection.state, lightB.range], ["closed", 5]);
  assert.throws(() => lightB.setProperty("range", 1), StateError);
});

test("a peer that ticks runs a script for the others", async (t) => {
  const space = server.newSpace();
  const author = await join(t, space, { runScripts: false });
  const runner = await join(t, space);
  const amp = author.createEntity("Amp");
  const fx = amp.addComponent("DistortionAudioEffect");
  amp.addComponent("Script").scriptSource =
    "ThisEntity.getDistortionAudioEffectComponents()[0].level = 0.75";
  await until(() => {
    runner.tick(1 / 60);
    return fx.level === 0.75;
  });
});

test("schemas come from a space's address or any URL", async () => {
  const http = `http://127.0.0.1:${server.port}`;
  for (const url of [server.newSpace(), `${http}/schemas`]) {
    assert.equal((await Engine.create({ schemas: [new URL(url)] })).toJson(), engine.toJson());
  }
  await assert.rejects(Engine.create({ schemas: [new URL(`${http}/no/such.json?key=1`)] }), {
    constructor: SchemaError,
    message: /such\.json: .*404/,
  });
});

test("every property of CSP's components is replicated", { skip: !existsSync(CSP) }, async (t) => {
  const csp = await Engine.create({ schemas: [CSP] });
  const other = ({ type, defaultValue: value, options, minimum, maximum }) =>
    options.find((option) => option.value !== value)?.value ??
    (value === maximum ? minimum : maximum) ??
    { bool: !value, int: 3, float: 1.5, string: "// 🎸", stringToStringMap: { a: "b" } }[type] ??
    value.map((_, lane) => lane + 0.5);
  const space = server.newSpace();
  const [a, b] = [await join(t, space, {}, csp), await join(t, space, {}, csp)];
  const entity = a.createEntity("All");
  // These are Syntity's own, and other values in an Access would lock the writer out.
  const types = csp.types.filter((type) => !["Access", "Plugin"].includes(type.name));
  const components = types.map((type) => entity.addComponent(type));
  await a.flush();
  for (const component of components) {
    for (const property of component.type.properties) {
      component.setProperty(property.key, other(property));
    }
  }
  await a.flush();
  await b.sync();
  assert.equal(types.length, 26);
  for (const type of types) {
    const copy = b.findEntity("All").getComponent(type);
    assert.deepEqual(
      type.properties.map(({ key }) => copy.getProperty(key)),
      type.properties.map(other),
    );
  }
});

test("the sample peer does its job and exits", async (t) => {
  const space = server.newSpace();
  const world = await join(t, space);
  const amp = world.createEntity("Amp");
  amp.addComponent("DistortionAudioEffect", { gain: 0.5, level: 0.6 });
  await world.flush();
  const printed = await runNode("samples/javascript/peer.mjs", space, fileURLToPath(EFFECTS));
  assert.equal(printed, "sees gain 0.5, level 0.6, mode 0; sets position to 1, 2, 3\n");
  await world.sync();
  assert.deepEqual(amp.globalPose.position, [1, 2, 3]);
});

test("a process exits once its world is closed, though the server has gone silent", async (t) => {
  const relay = await startRelay(t, server.newSpace());
  const source = `
    import { Engine } from "syntity";
    const world = await (await Engine.create()).connect("${relay.url}");
    await world.flush({ signal: AbortSignal.timeout(60000) });
    process.stdin.on("end", () => world.close()).resume();
    console.log("joined");`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", source], { cwd: ROOT });
  t.after(() => child.kill());
  await once(child.stdout, "data");
  relay.stall();
  child.stdin.end();
  // Left to itself, the socket would wait 30 seconds for an answer.
  assert.deepEqual(await once(child, "exit", { signal: AbortSignal.timeout(25_000) }), [0, null]);
});

test("a forgotten world leaves its space, unless someone listens to it", async () => {
  const source = `
    import { Engine } from "syntity";
    const engine = await Engine.create();
    const join = (name) => engine.connect("${server.newSpace()}", { name });
    const watcher = await join("watcher");
    await join("heard").then((world) => { world.on("message", () => world.close()); });
    await join("forgotten").then((world) => { world.createEntity("Note"); });
    await watcher.sync();
    while (watcher.peers.length > 2) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      gc();
    }
    console.log(watcher.peers.map(({ name }) => name).sort().join(), watcher.entities.length);
    watcher.postMessage("bye");
    await watcher.flush();
    watcher.close();`;
  assert.equal(await runModule(source, "--expose-gc"), "heard,watcher 1\n");
});

test("a script's error reaches a peer that does not run it", async (t) => {
  const space = server.newSpace();
  const runner = await join(t, space);
  const tool = await join(t, space, { runScripts: false });
  const errors = record(tool, "script_error");
  runner.createEntity("Bad").addComponent("Script", { scriptSource: "throw new Error('🎸')" });
  runner.tick(0);
  await until(() => errors.length > 0);
  const [{ origin, peer, status, entity, text }] = errors;
  assert.deepEqual(
    [origin, peer, status, entity.name],
    ["peer", runner.connection.peer, "script", "Bad"],
  );
  assert.match(text, /line 1: Error: 🎸/);
});
