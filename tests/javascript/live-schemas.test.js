// A world follows its space's schema, and publishes to it.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ConflictError, Engine, SchemaError } from "syntity";
import { snapshot, subscribe } from "syntity/view";
import { record, until } from "./support/fixtures.js";
import { Server } from "./support/server.js";

const server = await Server.startBare();
after(() => server.stop());
const empty = await Engine.create();

const number = (key, name, defaultValue = 0.5) => ({ key, name, type: "float", defaultValue });
const dial = (...properties) => ({ typeId: 900, name: "Dial", properties });
const knob = (...properties) => ({ ...dial(...properties), name: "Knob", formerNames: ["Dial"] });
const FIRST = dial(number(0, "gain"));

/** An admin who has published FIRST, and a peer that holds a component of it. */
async function start(t, engine = empty) {
  const space = server.newSpace();
  const admin = await empty.connect(space);
  await admin.publishSchemas([FIRST]);
  admin.createEntity("Amp").addComponent("Dial");
  await admin.flush();
  const peer = await engine.connect(space);
  t.after(() => Promise.all([admin.close(), peer.close()]));
  const publish = (document) => admin.publishSchemas([document]).then(() => peer.sync());
  return { admin, peer, publish, held: peer.findEntity("Amp").getComponent("Dial") };
}

test("an empty engine reads every component by name", async (t) => {
  const { peer, held } = await start(t);
  assert.deepEqual(held.getProperties(), { gain: 0.5 });
  assert.ok(held.type === peer.getType("Dial") && peer.types.includes(held.type));
  assert.equal(peer.findType("Dail"), null);
  assert.throws(() => peer.getType("Dail"), /"Dial"/);
  assert.equal(peer.findType("Transform"), empty.findType("Transform"));
  assert.deepEqual(peer.interfaces, empty.interfaces);
  assert.equal(peer.reflect().createWorld().createEntity().addComponent("Dial").gain, 0.5);
});

test("a type's audiences follow a publication", async (t) => {
  const { publish, held } = await start(t);
  await publish({ ...FIRST, access: { write: ["group:red", "owner"] } });
  assert.deepEqual(held.type.readAudiences, ["all"]);
  assert.deepEqual(held.type.writeAudiences, ["owner", "group:red"]);
});

test("a held component gains a property, and its followers hear", async (t) => {
  const { admin, peer, publish, held } = await start(t);
  const events = record(peer);
  const [gain] = held.type.properties;
  const shown = [];
  subscribe(held, () => shown.push(snapshot(held)));
  await publish(dial(number(0, "gain"), number(1, "tone", 0.25)));
  await until(() => shown.length > 0);
  assert.deepEqual(shown, [{ gain: 0.5, tone: 0.25 }]);
  assert.ok("tone" in held && held.type.properties[0] === gain);
  assert.equal(peer.findEntity("Amp").getComponent("Dial"), held);

  held.tone = 1;
  await peer.flush();
  assert.deepEqual(
    events.map(({ kind, property }) => property?.name ?? kind),
    ["schema_changed", "tone"],
  );
  await admin.sync();
  assert.equal(admin.findEntity("Amp").getPropertyAt("Dial.tone"), 1);
});

test("both names work after a rename", async (t) => {
  const { peer, publish, held } = await start(t);
  const rows = peer.query({ read: ["Dial"] });
  const seen = [];
  const look = (step) =>
    seen.push(...Array.from(step.rows, (row) => [row.Dial.gain, row.Knob.drive, Object.keys(row)]));
  peer.addSystem(look, { query: { read: ["Dial"] } });
  await publish(knob(number(0, "drive")));
  held.drive = 0.25;
  assert.deepEqual([held.gain, snapshot(held).gain], [0.25, 0.25]);
  assert.deepEqual(snapshot(held), { drive: 0.25 });
  assert.deepEqual(
    [held.type.formerNames, held.type.properties[0].formerNames],
    [["Dial"], ["gain"]],
  );
  rows.column("Dial").write("gain", new Float32Array([0.75]));
  assert.deepEqual([...rows.column("Knob").read("drive")], [0.75]);
  peer.tick(0);
  assert.deepEqual(seen, [[0.75, 0.75, ["Knob", "entity"]]]);
});

test("a name that moves to another key is followed", async (t) => {
  const { publish, held } = await start(t);
  await publish(dial(number(0, "drive")));
  await publish(dial(number(0, "drive"), number(1, "gain", 0.125)));
  held.gain *= 2;
  assert.deepEqual([held.getProperty(0), held.getProperty(1)], [0.5, 0.25]);
});

test("an older engine keeps its code, and its other worlds their types", async (t) => {
  const old = await Engine.create({ schemas: [FIRST] });
  const { admin, peer, publish, held } = await start(t, old);
  await publish(knob(number(0, "drive"), number(1, "tone")));
  assert.equal(peer.findEntity("Amp").getComponent({ typeId: 900 }), held);
  Object.assign(held, { gain: 1, tone: 1 });
  await peer.flush();
  await admin.sync();
  const values = admin.findEntity("Amp").getComponent("Knob").getProperties();
  assert.deepEqual(values, { drive: 1, tone: 1 });
  assert.ok(!("tone" in old.createWorld().createEntity().addComponent("Dial")));
});

test("the removal of a retired type names its component", async (t) => {
  const { peer, publish, held } = await start(t);
  const removals = record(peer, "component_removed");
  await publish({ typeId: 900, reserved: true });
  assert.deepEqual(
    removals.map(({ cause, component, type }) => [cause, component === held, type.name]),
    [["schema", true, "Dial"]],
  );
  assert.equal(peer.findType("Dial"), null);
});

test("a failed publication says why and changes nothing", async (t) => {
  const { admin } = await start(t);
  const { types } = admin;
  await assert.rejects(
    admin.publishSchemas([knob(), new File(["[{]"], "bad.json")]),
    (error) => error instanceof SchemaError && error.diagnostics[0].file === "bad.json",
  );
  const text = { ...number(0, "gain", "loud"), type: "string" };
  await assert.rejects(admin.publishSchemas([dial(text)]), ConflictError);
  assert.equal(admin.types, types);
  await assert.rejects(empty.createWorld().publishSchemas([FIRST]), /offline/);
});

test("loosening is asked for, and warnings are given", async (t) => {
  const { admin } = await start(t);
  const note = { typeId: 901, name: "Note", properties: [] };
  assert.deepEqual(await admin.publishSchemas([{ ...note, replicate: false }]), []);
  const shared = [{ ...note, replicate: true, descripton: "" }];
  await assert.rejects(admin.publishSchemas(shared), /loosen/);
  const [warning] = await admin.publishSchemas(shared, { loosen: true });
  assert.match(warning.message, /descripton/);
  assert.ok(admin.getType("Note").replicate);
});
