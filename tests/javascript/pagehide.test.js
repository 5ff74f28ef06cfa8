// A page that is left ends its session itself, in headless Chromium. The server's grace period is
// longer than any wait here, so only a goodbye can remove the page's avatar.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "./support/chromium.js";
import { engine, until } from "./support/fixtures.js";
import { Server } from "./support/server.js";
import { startSite } from "./support/site.js";

const browser = await launchChromium(undefined, { backForwardCache: true });
const site = await startSite();
const server = await Server.start("--grace", "600");
after(async () => {
  await browser.close();
  await server.stop();
  site.close();
});

/** Gives a page that has an avatar and holds the lamp, and a world that sees that. */
async function visit(t) {
  const space = server.newSpace();
  const world = await engine.connect(space);
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(async () => {
    await Promise.all([page.close(), world.close()]);
    assert.deepEqual(errors, []);
  });
  await page.goto(site.url);
  await page.evaluate(async (url) => {
    const { Engine } = await import("syntity");
    const engine = await Engine.create({ schemas: [new URL(url)] });
    globalThis.world = await engine.connect(url, { sendRate: 1 });
    addEventListener("pagehide", () => world.createEntity("Last words"));
    world.createEntity("Avatar", { lifetime: "session" });
    await world.createEntity("Lamp").claim("Light");
  }, space);
  await world.sync();
  assert.ok(world.findEntity("Avatar") && world.findEntity("Lamp").getHolder("Light"));
  return { page, world };
}

async function expectGone(world) {
  await until(() => world.peers.length === 1);
  assert.deepEqual(world.entities.map(({ name }) => name).sort(), ["Lamp", "Last words"]);
  assert.equal(world.findEntity("Lamp").getHolder("Light"), null);
}

test("reloading sends the last edits, and ends the session", async (t) => {
  const { page, world } = await visit(t);
  await page.reload();
  await expectGone(world);
});

test("closing the tab does too", async (t) => {
  const { page, world } = await visit(t);
  await page.close({ runBeforeUnload: true });
  await expectGone(world);
});

test("a page in the back/forward cache is away, and joins again when it returns", async (t) => {
  const { page, world } = await visit(t);
  await page.evaluate(() => {
    addEventListener("pageshow", async ({ persisted }) => {
      const outcome = await world.flush().catch(String);
      world.createEntity(`Back: ${persisted}, ${outcome}`);
    });
  });
  await page.goto(`${site.url}?elsewhere`);
  await expectGone(world);
  await page.evaluate(() => history.back());
  await until(() => world.entities.length >= 4);
  const names = world.entities.map(({ name }) => name).sort();
  assert.deepEqual(names, ["Avatar", "Back: true, undefined", "Lamp", "Last words"]);
});
