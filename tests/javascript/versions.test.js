// Versions and deleting a space, against the real server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ConflictError, NotFoundError, PermissionDeniedError, StateError } from "syntity";
import { engine } from "./support/fixtures.js";
import { Server } from "./support/server.js";

const server = await Server.start();
after(() => server.stop());

async function join(t, url, options = {}) {
  const world = await engine.connect(url, { logLevel: "off", ...options });
  t.after(() => world.close());
  return world;
}

test("a version is saved, listed, exported, restored and deleted", async (t) => {
  const url = server.newSpace();
  const world = await join(t, url, { user: "ada", role: "admin" });
  const statue = world.createEntity("Statue");
  await world.saveVersion("Eröffnung");
  await assert.rejects(world.saveVersion("Eröffnung"), ConflictError);
  const [saved] = await world.versions();
  const { time, size, ...rest } = saved;
  assert.deepEqual(rest, { id: 1, name: "Eröffnung", user: "ada", reason: "named" });
  assert.ok(Math.abs(time - Date.now()) < 60_000 && size > "Statue".length);

  statue.name = "Rubble";
  await world.flush();
  assert.match(await engine.exportSpace(url, { version: saved }), /Statue/);
  await world.restoreVersion("Eröffnung");
  assert.equal(statue.name, "Statue");
  const [replaced] = await world.versions();
  assert.equal(replaced.reason, "restore");
  await world.restoreVersion(replaced.id);
  assert.equal(statue.name, "Rubble");
  await world.deleteVersion(saved);
  await assert.rejects(world.restoreVersion(saved), NotFoundError);
});

test("versions need a space, an admin and a version", async (t) => {
  const world = await join(t, server.newSpace(), { role: "write" });
  await assert.rejects(world.versions(), PermissionDeniedError);
  for (const wrong of [null, "", 1.5, {}]) {
    await assert.rejects(world.restoreVersion(wrong), /its id or its name/);
  }
  const offline = engine.createWorld();
  t.after(() => offline.close());
  await assert.rejects(offline.saveVersion("one"), StateError);
});

test("a deleted space ends its peers", async (t) => {
  const url = server.newSpace();
  const [admin, other] = [await join(t, url), await join(t, url)];
  await admin.deleteSpace();
  await assert.rejects(other.sync(), /an admin has deleted the space/);
  await assert.rejects(engine.exportSpace(url), NotFoundError);
});
