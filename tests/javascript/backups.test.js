// Exporting, importing, purging and reading data with no schema, against the real server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Engine, NotFoundError, SceneError } from "syntity";
import { createWorld, engine, record, runModule } from "./support/fixtures.js";
import { Server } from "./support/server.js";

const server = await Server.start();
const bare = await Engine.create();
after(() => server.stop());

async function join(t, url, from = engine, options = {}) {
  const world = await from.connect(url, { logLevel: "off", ...options });
  t.after(() => world.close());
  return world;
}

async function openAmp(t) {
  const url = server.newSpace();
  const world = await join(t, url);
  const fx = world.createEntity("Amp").addComponent("DistortionAudioEffect", { gain: 0.5 });
  await world.flush();
  return { url, world, fx, gain: fx.type.properties.find(({ name }) => name === "gain") };
}

/** An export also has the types that no entity uses. */
const entitiesIn = (scene) => scene.slice(scene.indexOf('"entities"'));

test("a restore does what its dry run said", async (t) => {
  const { url, world, fx } = await openAmp(t);
  const backup = await engine.exportSpace(new URL(url));
  assert.equal(entitiesIn(backup), entitiesIn(world.toJson()));
  fx.gain = 1;
  world.createEntity("Extra");
  await world.flush();
  const counts = { created: 0, changed: 1, destroyed: 1, unchanged: 0, skipped: 0 };
  const summary = { ...counts, skippedComponents: 0, isNewSpace: false };
  assert.deepEqual(await engine.importSpace(url, backup, { replace: true, dryRun: true }), summary);
  await world.sync();
  assert.equal(fx.gain, 1);
  assert.deepEqual(await engine.importSpace(url, backup, { replace: true }), summary);
  await world.sync();
  assert.equal(entitiesIn(world.toJson()), entitiesIn(backup));
});

test("a scene streams from a blob and to a stream, in pieces", async (t) => {
  const url = server.newSpace();
  const world = createWorld(t);
  for (let index = 0; index < 12_000; index++) {
    world.createEntity("Étage");
  }
  const scene = world.toJson();
  assert.equal((await engine.importSpace(url, new Blob([scene]))).created, 12_000);
  const pieces = [];
  const seen = [];
  const sink = { write: (piece) => pieces.push(piece), close: () => seen.push("closed") };
  const onProgress = ({ step, fraction }) => step === "writing" && seen.push(fraction === 1);
  await engine.exportSpaceTo(url, new WritableStream(sink), { onProgress });
  assert.ok(entitiesIn(await new Blob(pieces).text()) === entitiesIn(scene));
  assert.deepEqual(seen, [false, true, "closed"]);
  const aborting = new WritableStream({ abort: (reason) => seen.push(reason) });
  await assert.rejects(engine.exportSpaceTo(server.newSpace(), aborting), NotFoundError);
  assert.ok(seen.at(-1) instanceof NotFoundError);
});

test("only an import that succeeds makes a space", async (t) => {
  const url = server.newSpace();
  const world = createWorld(t);
  world.createEntity("A");
  const scene = world.toJson();
  await assert.rejects(engine.importSpace(url, scene, { mustExist: true }), NotFoundError);
  await assert.rejects(engine.importSpace(url, "{"), SceneError);
  await assert.rejects(engine.importSpace(url, scene, { dry_run: true }), TypeError);
  const stop = new AbortController();
  const aborting = { signal: stop.signal, onProgress: () => stop.abort() };
  await assert.rejects(engine.importSpace(url, scene, aborting), { name: "AbortError" });
  await assert.rejects(engine.exportSpace(url), NotFoundError);

  const seen = [];
  const onProgress = (now) => {
    now.setToken("");
    seen.push(now);
  };
  const { created, isNewSpace } = await engine.importSpace(url, JSON.parse(scene), { onProgress });
  assert.deepEqual([created, isNewSpace], [1, true]);
  const sendings = seen.filter(({ step }) => step === "sending");
  assert.deepEqual([...new Set(sendings.map(({ isDryRun }) => isDryRun))], [true, false]);
  assert.throws(() => seen[0].setToken(""), /has ended/);
  assert.equal(entitiesIn(await engine.exportSpace(url)), entitiesIn(scene));
});

test("a job keeps Node running until it ends, and no longer", async (t) => {
  const { url, world } = await openAmp(t);
  const source = `import { Engine } from "syntity";
    (await Engine.create()).exportSpace("${url}").then(console.log);`;
  assert.equal(entitiesIn(await runModule(source)).trim(), entitiesIn(world.toJson()).trim());
});

test("a purge takes a key or a type that the engine need not know", async (t) => {
  const { url, world, fx, gain } = await openAmp(t);
  const admin = await join(t, url, bare);
  await assert.rejects(admin.purge(808, { key: 65535 }), /65535/);
  await assert.rejects(admin.purge(2n ** 64n + 808n), TypeError);
  await admin.purge(808, { key: gain.key });
  await world.sync();
  assert.equal(fx.gain, gain.defaultValue);
  await world.purge("DistortionAudioEffect");
  assert.equal(fx.isAlive, false);
  await assert.rejects(admin.purge(808), NotFoundError);
});

test("a peer with no schema reads values, and gets their events if it asks", async (t) => {
  const { url, world, fx, gain } = await openAmp(t);
  await world.publishSchemas([{ typeId: 808, reserved: true }]); // The writer still has the type.
  const peers = [await join(t, url, bare, { unknownEvents: true }), await join(t, url, bare)];
  const heard = peers.map((peer) => record(peer, "property_changed"));
  fx.gain = 0.1;
  await world.flush();
  for (const peer of peers) {
    await peer.sync();
    peer.poll();
  }
  const told = heard.map((all) =>
    all.map(({ typeId, key, component }) => [typeId, key, component]),
  );
  assert.deepEqual(told, [[[808, gain.key, null]], []]);
  const [{ values, ...component }] = peers[1].findEntity("Amp").getUnknownComponents();
  assert.deepEqual(component, { typeId: 808, type: null, number: fx.number, name: "" });
  assert.deepEqual(
    values.find(({ key }) => key === gain.key),
    { key: gain.key, type: "float", value: Math.fround(0.1), json: "0.1", disputed: false },
  );
  assert.deepEqual(fx.entity.getUnknownComponents(), []);
});

test("a value of a later version, on a key that the engine has, is read as JSON", (t) => {
  const world = createWorld(t);
  const properties = [{ key: 0, type: 300, value: "00ff", disputed: true }];
  const entities = [{ id: "1".repeat(32), name: "A", components: [{ typeId: 1, properties }] }];
  world.loadJson({ format: "syntity-scene", version: 1, entities });
  const [{ type, values }] = world.findEntity("A").getUnknownComponents();
  assert.equal(type.name, "Transform");
  assert.deepEqual(values, [{ key: 0, type: 300, value: null, json: '"00ff"', disputed: true }]);
});
