// Edits that meet on the server, where neither may be lost or count twice. Edits leave only once
// the running code is over, so those made with no `await` between them race.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { engine, until } from "./support/fixtures.js";
import { Server } from "./support/server.js";

const server = await Server.start();
after(() => server.stop());

async function join(t, url) {
  const world = await engine.connect(url, { logLevel: "off" });
  t.after(() => world.close({ discard: true }));
  return world;
}

test("one of two transactions takes a coin", async (t) => {
  const space = server.newSpace();
  const ann = await join(t, space);
  ann.createEntity("Coin");
  await ann.flush();
  const worlds = [ann, await join(t, space)];
  for (const world of worlds) {
    world.transaction(() => {
      world.findEntity("Coin").destroy();
      world.createEntity("Reward");
    });
  }
  const outcomes = await Promise.allSettled(worlds.map((world) => world.flush()));
  assert.deepEqual(outcomes.map(({ status }) => status).sort(), ["fulfilled", "rejected"]);
  assert.equal((await join(t, space)).entities.length, 1);
});

test("values given to an ensure are initial", async (t) => {
  const world = await join(t, server.newSpace());
  const lamp = world.ensureEntity("Lamp");
  const place = lamp.ensureComponent("Transform", { position: [1, 2, 3] });
  await world.flush();
  lamp.ensureComponent("Transform", { position: [0, 0, 0] });
  assert.deepEqual([...place.position], [1, 2, 3]);
  assert.throws(() => lamp.ensureComponent("Transform", { position: "far" }));
  lamp.addComponent("Transform", { position: [0, 0, 0] });
  assert.deepEqual([...place.position], [0, 0, 0]);
});

test("an offline source gives a subtree up once the destination has saved it", async (t) => {
  const root = engine.createWorld().createEntity("Root");
  root.moveTo(await join(t, server.newSpace()));
  assert.ok(root.isAlive);
  await until(() => !root.isAlive);
});

for (const ending of ["flush", "close"]) {
  test(`the ${ending} of a move's source waits for the destination`, async (t) => {
    const [here, there] = [server.newSpace(), server.newSpace()];
    const [source, target] = [await join(t, here), await join(t, there)];
    source.createEntity("Root").moveTo(target);
    await source[ending]();
    assert.equal((await join(t, here)).entities.length, 0);
    assert.ok((await join(t, there)).findEntity("Root"));
  });
}

test("a move that the destination never saves keeps the subtree", async (t) => {
  const source = await join(t, server.newSpace());
  const target = await join(t, server.newSpace());
  const root = source.createEntity("Root");
  root.moveTo(target);
  await target.close({ discard: true });
  await source.flush();
  assert.ok(root.isAlive);
});
