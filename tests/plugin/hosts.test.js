// Plug-ins in Node and in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Engine } from "syntity";
import { launchChromium } from "../javascript/support/chromium.js";
import { until } from "../javascript/support/fixtures.js";
import { Server } from "../javascript/support/server.js";
import { startSite } from "../javascript/support/site.js";
import { commitOffences } from "./offences.js";

const here = (name) => new URL(name, import.meta.url);
const guest = (name) => readFileSync(`${process.env.SYNTITY_BUILD_DIR}/tests/plugin/${name}.wasm`);
const FLOCK = fileURLToPath(here("../../build/plugins/flock.wasm"));
const schema = JSON.parse(readFileSync(here("schema.json")));
const offences = JSON.parse(readFileSync(here("offences.json")));
const trial = {
  schema,
  offences,
  modules: { probe: [...guest("probe")], wasi: [...guest("wasi")] },
};

function assertReported(outcomes) {
  assert.equal(outcomes.length, offences.length);
  for (const [index, { name, says, status, goesOn }] of offences.entries()) {
    const { errors, ticks } = outcomes[index];
    assert.equal(errors.length, 1, `${name}: ${JSON.stringify(errors)}`);
    assert.ok(errors[0].text.includes(says), `${name}: ${errors[0].text}`);
    assert.equal(errors[0].status, status, name);
    assert.deepEqual(ticks, goesOn ? [0, 1, 2] : [0, 0, 1], name);
  }
}

test("the first plug-in loads the host, and starts in a later tick", async (t) => {
  const world = (await Engine.create({ schemas: [schema] })).createWorld({ log: () => {} });
  t.after(() => world.close());
  const probe = world.createEntity().addComponent("Probe");
  world.createEntity().addComponent("Plugin", { module: guest("probe") });
  world.tick(0);
  assert.equal(probe.ticks, 0);
  await until(() => {
    world.tick(0);
    return probe.ticks > 0;
  });

  probe.act = 20;
  world.tick(0);
  assert.equal(world.findEntity("Made").getComponent("Marker").label, "größe");
  probe.act = 22;
  world.tick(0);
  assert.equal(probe.level, 0.875);
});

test("each offence is an error in Node, and the host goes on", async () => {
  assertReported(await commitOffences(trial));
});

test("each offence is an error in Chromium, and the host goes on", async (t) => {
  const browser = await launchChromium();
  const site = await startSite();
  t.after(async () => {
    await browser.close();
    site.close();
  });
  const page = await browser.newPage();
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.goto(site.url);
  await page.evaluate(async () => {
    const { Engine } = await import("syntity");
    (await Engine.create()).createWorld().tick(0);
  });
  const hasHost = () => fetched.some((url) => /plugin-(host|preparer)/.test(url));
  assert.equal(hasHost(), false);
  assertReported(
    await page.evaluate(
      async (trial) => (await import("/tests/plugin/offences.js")).commitOffences(trial),
      trial,
    ),
  );
  assert.equal(hasHost(), true);
});

test("the sample puts a flock in the room, which a peer in JavaScript flies", async (t) => {
  const server = await Server.startBare();
  t.after(() => server.stop());
  const space = server.newSpace();
  execFileSync(process.execPath, [
    fileURLToPath(here("../../samples/plugins/add-flock.js")),
    space,
    FLOCK,
  ]);
  const engine = await Engine.create();
  const runner = await engine.connect(space);
  const watcher = await engine.connect(space, { runScripts: false });
  const bird = watcher.findEntity("Bird 7");
  const place = () => String(bird.getComponent("Transform").position);
  const start = place();
  assert.ok(bird.getComponent("Shape"));
  await until(() => {
    runner.tick(0.01);
    return place() !== start;
  });
  await runner.flush();
  runner.close();
  watcher.close();
});
