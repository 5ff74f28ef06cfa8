// A copy of the room, with clumsy hands, odd names, a slow network and a server that goes away.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Engine } from "syntity";
import { PerspectiveCamera, Vector3 } from "three";
import { ROOT, until } from "../javascript/support/fixtures.js";
import { Server, startRelay } from "../javascript/support/server.js";
import { grab, label, openTab, problems, readAddresses, sees, spot } from "./tabs.js";

const root = fileURLToPath(ROOT);
// Inside the checkout, where packages are found by their names.
const copy = fs.mkdtempSync(join(root, "build/room-copy-"));
const filter = (path) => !path.endsWith("node_modules");
fs.cpSync(join(root, "samples/room"), copy, { recursive: true, filter });
const schemas = ["spatial.json", "schema.json"].map((file) => join(copy, file));
const engine = await Engine.create({ schemas: schemas.map((file) => fs.readFileSync(file)) });

let demo;
let printed;
let world;

/** Runs the README's command for a room that is kept. */
async function start() {
  const [, words] = /`npm (start -- .*?)`/.exec(fs.readFileSync(join(copy, "README.md"), "utf8"));
  const stdio = ["ignore", "pipe", "inherit"];
  demo = spawn("npm", [...words.split(" "), "--port", "0"], { cwd: copy, stdio, detached: true });
  printed = await readAddresses(demo, "space");
  demo.stdout.resume();
  world = await engine.connect(printed.space, { runScripts: false });
}

async function stop() {
  await world.disconnect();
  process.kill(-demo.pid, "SIGINT");
  await once(demo, "close");
}

await start();
after(async () => {
  await stop();
  fs.rmSync(copy, { recursive: true });
  assert.deepEqual(problems, []);
});

async function enter(t, query, ...settings) {
  const tab = await openTab(`${printed.room}?${query}`, ...settings);
  t.after(() => tab.close());
  await label(tab, "Crate").waitFor({ state: "attached" });
  await until(() => world.findEntity("Crate"));
  return tab;
}

const positionOf = (name) => world.findEntity(name).globalPose.position;
const isHeld = (name) => world.findEntity(name).getHolder("Transform") !== null;

/** Where a point of the room is in a tab of the usual size. */
function onScreen(...point) {
  const camera = new PerspectiveCamera(23, 480 / 320, 1, 100);
  camera.position.set(13.5, 11, 16);
  camera.lookAt(0, 0.45, 0);
  camera.updateMatrixWorld();
  const { x, y } = new Vector3(...point).project(camera);
  return [240 * (1 + x), 160 * (1 - y)];
}

function assertStands(name, [x, z]) {
  const at = positionOf(name);
  assert.ok(Math.hypot(at[0] - x, at[2] - z) < 0.15, `${name} is at ${at}`);
}

test("its copy of the spatial types is the SDK's", () => {
  assert.deepEqual(
    fs.readFileSync(schemas[0]),
    fs.readFileSync(join(root, "schemas/spatial.json")),
  );
});

test("with a mouse", async (t) => {
  let network = Promise.resolve();
  const tab = await enter(t, "name=Ada", {}, (page) =>
    page.routeWebSocket(printed.space, (socket) => {
      socket.connectToServer().onMessage((message) => network.then(() => socket.send(message)));
    }),
  );

  await t.test("a thing dropped on the front of the bench or plinth stands before it", async () => {
    for (const [front, stand] of [
      [
        [-3.15, 0.2, 2],
        [-2.99, 2],
      ],
      [
        [3.1, 0.25, -2.6],
        [3.1, -2.44],
      ],
    ]) {
      const top = positionOf("Cube").map((metres, axis) => metres + (axis === 1 ? 0.16 : 0));
      await until(async () => {
        const [[x, y], [wantedX, wantedY]] = [await spot(tab, "Cube"), onScreen(...top)];
        return Math.hypot(x - wantedX, y - wantedY) < 1;
      });
      await grab(tab, "Cube");
      await sees(tab, "Ada holds Cube");
      await until(() => isHeld("Cube"));
      await tab.mouse.move(...onScreen(...front));
      await tab.mouse.up();
      await until(() => !isHeld("Cube"));
      assertStands("Cube", stand);
    }
  });

  await t.test("a drag that ends before its claim is answered still moves the thing", async () => {
    let deliver;
    network = new Promise((resolve) => {
      deliver = resolve;
    });
    await grab(tab, "Crate");
    await tab.mouse.move(...onScreen(3.3, 0, 0.8));
    await tab.mouse.up();
    await until(() => isHeld("Crate"));
    deliver();
    await until(() => !isHeld("Crate"));
    assertStands("Crate", [3.3, 0.8]);
  });
});

test("on a phone", async (t) => {
  const tab = await enter(t, "name=Bo", { viewport: { width: 360, height: 640 }, hasTouch: true });

  await t.test("a second finger neither takes nor drops what the first carries", async () => {
    const input = await tab.context().newCDPSession(tab);
    const touch = (type, ...touchPoints) =>
      input.send("Input.dispatchTouchEvent", { type, touchPoints });
    const [x, y] = await spot(tab, "Ball");
    const [rugX, rugY] = await spot(tab, "Rug");
    const first = { id: 0, x, y: y + 4 };
    const second = { id: 1, x: rugX + 30, y: rugY + 20 };
    const before = positionOf("Ball");
    await touch("touchStart", first);
    await sees(tab, "Bo holds Ball");
    await touch("touchStart", first, second);
    await touch("touchMove", first, { ...second, x: second.x + 20 });
    await touch("touchEnd", { ...second, x: second.x + 20 });
    await touch("touchMove", { ...first, x: x - 30 });
    await until(() => isHeld("Ball") && positionOf("Ball")[0] < before[0] - 0.5);
    await touch("touchEnd");
    await until(() => !isHeld("Ball"));
  });

  await t.test("a finger that lands beside the button presses it", async () => {
    const [x, y] = await spot(tab, "Button");
    await tab.touchscreen.tap(x + 19, y);
    await sees(tab, "The lamp is off");
  });
});

test("visitors six connections apart differ, and any name will do", async (t) => {
  const avatars = () => [...world.entities].filter(({ name }) => name.startsWith("Guest"));
  const first = await enter(t, "name=%20");
  await first.getByText(/^Guest \d+ \(you\)$/).waitFor();
  for (let others = 0; others < 5; others++) {
    await (await engine.connect(printed.space)).disconnect();
  }
  const second = await enter(t, "name=");
  await until(() => avatars().length === 2);
  const [one, other] = avatars();
  assert.equal(Math.abs(one.creator - other.creator), 6);
  assert.notEqual(one.name, other.name);
  assert.notDeepEqual(one.getComponent("UserAvatar").color, other.getComponent("UserAvatar").color);
  const [here, there] = [one, other].map(({ globalPose }) => new Vector3(...globalPose.position));
  assert.ok(here.distanceTo(there) > 1);

  await second.goto(`${printed.room}?name=${"🎸".repeat(300)}`);
  await sees(second, `${"🎸".repeat(24)} (you)`);
});

test("a page waits for a server that is down, and furnishes one that is back empty", async (t) => {
  const server = await Server.startBare(...schemas.flatMap((file) => ["--schemas", file]));
  t.after(() => server.stop());
  const space = server.newSpace();
  await server.kill();
  const tab = await openTab(`${printed.room}?name=Cy&space=${space}`);
  t.after(() => tab.close());
  const notice = tab.getByRole("alert");
  await notice.getByText("The server cannot be reached").waitFor();
  await server.restart();
  await sees(tab, "Cy (you)");
  await notice.waitFor({ state: "hidden" });

  await server.stop();
  await notice.getByText("The connection is lost").waitFor();
  assert.equal((await notice.boundingBox()).width, 480);
  await server.restart();
  await notice.waitFor({ state: "hidden" });
  const guest = await engine.connect(space);
  await until(() => guest.findEntity("Crate") && guest.findEntity("Cy"));
  await guest.disconnect();
  await label(tab, "Crate").waitFor({ state: "attached" });
  await sees(tab, "The lamp is on");
});

test("presses wait for a runner that is stalled, and each counts once", async (t) => {
  const server = await Server.startBare(...schemas.flatMap((file) => ["--schemas", file]));
  t.after(() => server.stop());
  const space = server.newSpace();
  const relay = await startRelay(t, space);
  const runner = await engine.connect(relay.url, { headless: true });
  const ticking = setInterval(() => runner.tick(0.02), 20);
  t.after(() => {
    clearInterval(ticking);
    runner.close({ discard: true });
  });
  const tab = await openTab(`${printed.room}?space=${space}`);
  t.after(() => tab.close());
  await until(() => runner.findEntity("Button")?.runner === runner.connection.peer);

  relay.stall();
  const button = await spot(tab, "Button");
  for (let presses = 0; presses < 7; presses++) {
    await tab.mouse.click(...button);
  }
  relay.cut();
  const guest = await engine.connect(space, { runScripts: false });
  await until(() => guest.findEntity("Button").getComponent("LightSwitch").presses >= 7);
  await guest.findEntity("Button").call("press");
  assert.equal(guest.findEntity("Button").getComponent("LightSwitch").presses, 8);
  await guest.disconnect();
});

test("the README's command keeps the room across a restart", async () => {
  const before = positionOf("Crate");
  await stop();
  await start();
  assert.deepEqual(positionOf("Crate"), before);
});
