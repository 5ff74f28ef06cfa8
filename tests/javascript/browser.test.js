// The package in headless Chromium, loaded as plain ES modules from a page on loopback.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "./support/chromium.js";
import { engine, readScenarios, until } from "./support/fixtures.js";
import { Server, startRelay } from "./support/server.js";
import { startSite } from "./support/site.js";

const browser = await launchChromium();
const site = await startSite();
const server = await Server.start();
after(async () => {
  await browser.close();
  await server.stop();
  site.close();
});

async function openPage(t) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(site.url);
  return page;
}

/** Gives the page a global `world`, made from the server's own schemas. */
function joinInPage(page, url) {
  return page.evaluate(async (url) => {
    const { Engine } = await import("syntity");
    const engine = await Engine.create({ schemas: [new URL(url)] });
    globalThis.world = await engine.connect(url, { name: "Chromium" });
  }, url);
}

test("the shared scenarios pass", async (t) => {
  const page = await openPage(t);
  const scenarios = readScenarios();
  const outcomes = await page.evaluate(async (scenarios) => {
    const { Engine, loadCompiler } = await import("syntity");
    await loadCompiler();
    const { runScenario } = await import("/tests/javascript/support/scenario-runner.js");
    const schema = new URL("/tests/scenarios/schema/components.json", location.href);
    const engine = await Engine.create({ schemas: [schema] });
    return scenarios.map((scenario) => {
      try {
        runScenario(engine, scenario);
        return "passed";
      } catch (error) {
        return `${scenario.name}: ${error.message}`;
      }
    });
  }, scenarios);
  assert.deepEqual(
    outcomes,
    scenarios.map(() => "passed"),
  );
});

test("a page and Node share a space", async (t) => {
  const space = server.newSpace();
  const node = await engine.connect(space);
  t.after(() => node.close());
  const amp = node.createEntity("Amp");
  const fx = amp.addComponent("DistortionAudioEffect", { gain: 0.5 });
  await node.flush();

  const page = await openPage(t);
  await joinInPage(page, space);
  const seen = await page.evaluate(async () => {
    const amp = world.findEntity("Amp");
    const fx = amp.getComponent("DistortionAudioEffect");
    await amp.claim("DistortionAudioEffect");
    fx.level = fx.gain / 4;
    amp.name = "Amp 🎸";
    await world.flush();
    return world.toJson();
  });
  await node.sync();
  assert.deepEqual([fx.level, amp.name, node.toJson()], [0.125, "Amp 🎸", seen]);
  assert.equal(amp.getHolder(808), node.peers.find(({ name }) => name === "Chromium").id);

  await page.evaluate(() => world.close());
  await until(() => node.peers.length === 1 && amp.getHolder(808) === null);
});

test("a page moves along a list of addresses", async (t) => {
  const space = server.newSpace();
  const [dead, first, second] = await Promise.all([0, 1, 2].map(() => startRelay(t, space)));
  dead.cut();
  const page = await openPage(t);
  await joinInPage(page, [dead.url, first.url, second.url].join());
  first.cut();
  await page.evaluate(() => {
    world.createEntity("Amp");
    return world.flush();
  });
  const node = await engine.connect(space);
  t.after(() => node.close());
  assert.equal(node.findEntity("Amp").name, "Amp");
});

test("a hidden page that never ticks reconnects and keeps up", async (t) => {
  const space = server.newSpace();
  const relay = await startRelay(t, space);
  const node = await engine.connect(space);
  t.after(() => node.close());
  const light = node.createEntity("Lamp").addComponent("Light");
  await node.flush();

  // Headless pages are always visible, so this one is told otherwise and gets a hidden tab's timers.
  const page = await openPage(t);
  await page.evaluate(() => {
    const { setTimeout } = globalThis;
    Object.defineProperty(document, "hidden", { value: true });
    globalThis.requestAnimationFrame = () => 0;
    globalThis.setTimeout = (callback, delay) => setTimeout(callback, Math.max(delay, 1000));
  });
  await joinInPage(page, relay.url);
  await page.evaluate(() => world.findEntity("Lamp").claim("Speaker"));
  relay.cut();
  await until(() => page.evaluate(() => world.connection.state === "reconnecting"));
  light.range = 2;
  await node.flush();
  const flushed = page.evaluate(async () => {
    const lamp = world.findEntity("Lamp");
    lamp.addComponent("Speaker");
    await world.flush();
    return [lamp.getComponent("Light").range, lamp.getHolder("Speaker") === world.connection.peer];
  });
  relay.mend();
  assert.deepEqual(await flushed, [2, true]);
  await node.sync();
  assert.equal(light.entity.getComponents("Speaker").length, 1);
});

test("a page is told when there is no server, or no wasm at its address", async (t) => {
  const relay = await startRelay(t, server.newSpace());
  relay.cut();
  const page = await openPage(t);
  const [loading, joining] = await page.evaluate(async (url) => {
    const { Engine, init } = await import("syntity");
    const loading = await init({ wasm: "/assets/syntity.wasm" }).catch(String);
    await init({ wasm: "/bindings/javascript/dist/syntity.wasm" });
    return [loading, await (await Engine.create()).connect(url, { logLevel: "off" }).catch(String)];
  }, relay.url);
  assert.match(loading, /cannot load \/assets\/syntity\.wasm: .*404/);
  assert.match(joining, /^NetworkError: cannot connect to ws:.*no server answered/);
});

test("a page uploads a Blob as it is, and fetches, exports and copies assets", async (t) => {
  const [space, copy] = [server.newSpace(), server.newSpace()];
  const page = await openPage(t);
  await joinInPage(page, space);
  const found = await page.evaluate(
    async ([space, copy]) => {
      const bytes = new Uint8Array(5_000_001).map((_, index) => index % 251);
      const blob = new Blob([bytes], { type: "model/gltf-binary" });
      const bodies = [];
      const { send } = XMLHttpRequest.prototype;
      XMLHttpRequest.prototype.send = function (body) {
        bodies.push(body);
        send.call(this, body);
      };
      const small = await world.uploadAsset(bytes.subarray(0, 600_000));
      const uri = await world.uploadAsset(blob, { dependencies: [small] });
      world.createEntity(uri);
      await world.flush();
      await world.engine.copySpace(space, copy);
      const isRight = (got) => got.length === bytes.length && got.every((x, at) => x === bytes[at]);
      const answer = await fetch(await world.assetUrl(uri));
      return {
        sentItself: bodies[1] === blob,
        fetched: isRight(await world.fetchAsset(uri)),
        loaded: isRight(new Uint8Array(await answer.arrayBuffer())),
        absent: await world.fetchAsset(`asset:${"0".repeat(64)}`).catch(({ name }) => name),
        scene: await world.engine.exportSpace(space),
      };
    },
    [space, copy],
  );
  const { scene, ...rest } = found;
  assert.deepEqual(rest, {
    sentItself: true,
    fetched: true,
    loaded: true,
    absent: "NotFoundError",
  });
  assert.ok(scene.length > 5_600_000 && scene === (await engine.exportSpace(copy)));
});

test("an asset never runs, as a script, a frame or a page", async (t) => {
  const page = await openPage(t);
  await joinInPage(page, server.newSpace());
  const lines = [];
  page.on("console", (line) => lines.push(line.text()));
  const [html, svg, script] = await page.evaluate(() => {
    const code = "console.log('ran')";
    const files = {
      "text/html": `<script>${code}</script>`,
      "image/svg+xml": `<svg xmlns="http://www.w3.org/2000/svg"><script>${code}</script></svg>`,
      "text/javascript": code,
    };
    const urls = Object.entries(files).map(async ([type, text]) =>
      world.assetUrl(await world.uploadAsset(new Blob([text], { type }))),
    );
    return Promise.all(urls);
  });
  await assert.rejects(page.addScriptTag({ url: script }));
  for (const url of [html, svg]) {
    const frame = (src) =>
      document.body.append(Object.assign(document.createElement("iframe"), { src }));
    await Promise.all([page.waitForEvent("download"), page.evaluate(frame, url)]);
    await Promise.all([page.waitForEvent("download"), assert.rejects(page.goto(url))]);
  }
  await page.addScriptTag({ content: "console.log('listening')" });
  await until(() => lines.includes("listening"));
  assert.ok(!lines.includes("ran"));
});
