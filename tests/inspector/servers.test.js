// Servers with a secret, with no schemas, and that go away.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { EFFECTS, ROOT } from "../javascript/support/fixtures.js";
import { Server, startRelay } from "../javascript/support/server.js";
import {
  becomes,
  isFirefox,
  openSpace,
  pageAddress,
  startLockedServer,
  startPython,
  visit,
} from "./support/inspector.js";

test("tokens and roles", async (t) => {
  const { server, sign } = await startLockedServer(t);
  const space = server.newSpace();
  const python = startPython(t, space, sign("admin"));
  await python(
    "amp = world.create_entity('Amp')",
    "every, fx, script = map(amp.add_component, ['Everything', 'DistortionAudioEffect', 'Script'])",
  );

  const reader = sign("read");
  const tab = await visit(t, `${pageAddress(space)}#token=${reader}`);
  const { page, field, button, row, press, enter, details } = tab;
  const usable = ":is(input, textarea, select, button):visible:enabled:not([readonly])";

  await t.test("a reader sees all, changes nothing, and leaves no token about", async () => {
    await row("Amp").click();
    await page.getByText("Read only").waitFor();
    assert.doesNotMatch(page.url(), /token/);
    assert.equal((await page.content()).includes(reader), false);
    assert.equal(await details.locator(usable).count(), 0);
    await press("Control+Enter", "Control+d", "Delete");
    assert.equal(await page.getByRole("dialog").count(), 0);
    await python("fx.gain = 0.5");
    await becomes(() => field("gain").inputValue(), "0.5");
    assert.equal(await tab.count(), "1 entity");
    await page.reload();
    await page.getByText("Read only").waitFor();
  });

  await t.test("a writer edits all but scripts, and a bad token loses nothing", async () => {
    await button("Token").click();
    await enter(field("Token"), sign("write", { space: "elsewhere" }));
    await becomes(() => tab.notes(page.getByRole("dialog")), /elsewhere|space/);
    assert.equal(await tab.state.textContent(), "Connected");
    await enter(field("Token"), sign("write"));
    await page.getByText("Writer").waitFor();
    await row("Amp").click();
    await enter(field("gain"), "1");
    await becomes(() => python("fx.gain"), 1);
    await tab.card("Script").getByText("Admins only").waitFor();
    assert.equal(await tab.card("Script").locator(usable).count(), 0);
  });

  await t.test("a tab without a token is asked for one", async (t) => {
    const other = await visit(t, pageAddress(space));
    await becomes(() => other.notes(other.page), /token/);
    await other.enter(other.field("Token"), reader);
    await other.row("Amp").waitFor();
  });
});

test("a server with no schemas", async (t) => {
  const server = await Server.startBare();
  t.after(() => server.stop());
  const { page, python, row, card, button, field, enter, notes } = await openSpace(
    t,
    server,
    // Otherwise their first use would give the space the types.
    "world.publish_schemas([{'typeId': 808, 'reserved': True}, {'typeId': 100, 'reserved': True}])",
    "amp = world.create_entity('Amp')",
    "fx = amp.add_component('DistortionAudioEffect', mode=1)",
    'every = amp.add_component(\'Everything\', count=2**63 - 1, label=\'"type": "int", "value": 1\')',
  );
  await row("Amp").click();
  await card("Type 808").getByText("0.25").waitFor();
  await page.getByText("9223372036854775807", { exact: true }).waitFor();
  await python("fx.gain = 0.75");
  await card("Type 808").getByText("0.75").waitFor();

  await button("Load a schema file").click();
  const broken = { name: "bad.json", mimeType: "application/json", buffer: Buffer.from("[{]") };
  await field("Schema files").setInputFiles(broken);
  await button("Load").click();
  await becomes(() => notes(page.getByRole("dialog")), /^bad\.json:1:3: error/);
  await field("Schema files").setInputFiles({ ...broken, buffer: Buffer.from("[]", "utf16le") });
  await button("Load").click();
  await becomes(() => notes(page.getByRole("dialog")), /^bad\.json:1:2: error: .* save the file/);
  await field("Schema files").setInputFiles(fileURLToPath(EFFECTS));
  await button("Load").click();
  await enter(field("level"), "1");
  await becomes(() => python("fx.level, fx.mode, every.count == 2**63 - 1"), [1, 1, true]);
  assert.equal(await card("Type 808").count(), 0);

  await t.test("a key that the space has with another type is shown as it is stored", async () => {
    const key = { key: 0, name: "word", type: "string", defaultValue: "stored" };
    const stored = JSON.stringify({ typeId: 4000, name: "Odd", properties: [key] });
    await python(
      `with type(engine)(schemas=['${stored}']).connect(url) as other:`,
      "    other.find_entity('Amp').add_component('Odd')",
    );
    const changed = stored.replace('"string"', '"int"').replace('"stored"', "0");
    const buffer = Buffer.from(`\ufeff${changed}`, "utf16le");
    await button("Schemas").click();
    await field("Schema files").setInputFiles({ ...broken, name: "odd.json", buffer });
    await button("Load").click();
    await card("More of Odd").getByText("another type").waitFor();
    await card("More of Odd").getByText('"stored"').waitFor();
  });

  await t.test("the theme follows the system until it is switched", async () => {
    const scheme = () => page.evaluate(() => getComputedStyle(document.body).colorScheme);
    assert.equal(await scheme(), "light");
    // Firefox cannot be told that the system's theme has changed.
    await (isFirefox
      ? button("Switch between light and dark").click()
      : page.emulateMedia({ colorScheme: "dark" }));
    await becomes(scheme, "dark");
    await button("Switch between light and dark").click();
    await page.reload();
    await row("Amp").waitFor();
    assert.equal(await scheme(), "light");
  });

  await t.test("its files arrive whole, under a strict policy", async () => {
    const address = server.address.replace("ws", "http");
    const policy = (await fetch(address, { method: "HEAD" })).headers.get(
      "content-security-policy",
    );
    assert.match(policy, /^default-src 'none'/);
    assert.doesNotMatch(policy, /'unsafe-|\*/);
    for (const name of ["syntity.wasm", "inspector.js"]) {
      const served = Buffer.from(await (await fetch(`${address}/${name}`)).arrayBuffer());
      assert.ok(served.equals(readFileSync(new URL(`build/wasm/inspector/${name}`, ROOT))), name);
    }
  });
});

test("edits wait for a lost connection, and a late refusal finds its field", async (t) => {
  const server = await Server.start();
  t.after(() => server.stop());
  const space = server.newSpace();
  const python = startPython(t, space);
  await python(
    "amp = world.create_entity('Amp')",
    "pose, fx = map(amp.add_component, ['Transform', 'DistortionAudioEffect'])",
  );
  const relay = await startRelay(t, space);
  const tab = await visit(t, new URL("/", pageAddress(relay.url)).href);
  const { page, field, card, enter, notes, state } = tab;
  await enter(field("Space"), "no spaces");
  await becomes(() => notes(page), /name/);
  await enter(field("Space"), "space1");
  await tab.row("Amp").click();

  relay.cut();
  await becomes(() => state.textContent(), "Reconnecting");
  await enter(field("position x"), "5");
  await enter(field("gain"), "1");
  await page.getByText("Your edits are waiting").waitFor();
  await python("amp.claim('Transform')");
  relay.mend();

  await becomes(() => state.textContent(), "Connected");
  await becomes(() => notes(card("Transform").locator(".property").first()), /Transform/);
  await becomes(() => field("position x").getAttribute("aria-invalid"), "true");
  assert.equal(await field("position x").inputValue(), "5");
  await field("position x").press("Escape");
  assert.equal(await field("position x").inputValue(), "0");
  assert.equal(await notes(card("DistortionAudioEffect")), "");
  await becomes(() => python("pose.position[0], fx.gain"), [0, 1]);
});

test("a full disk is told, and edits wait for it", async (t) => {
  const server = await Server.start();
  t.after(() => server.stop());
  const space = server.newSpace();
  const python = startPython(t, space);
  await python("pose = world.create_entity('Amp').add_component('Transform')");
  server.setDiskFull(true);
  const { page, row, field, enter } = await visit(t, pageAddress(space));
  await row("Amp").click();
  await enter(field("position x"), "5");
  const banner = page.getByText("Your edits are waiting in this tab until the server can save");
  await banner.waitFor();

  server.setDiskFull(false);
  await becomes(() => python("pose.position[0]"), 5);
  await page.locator(".banner").waitFor({ state: "hidden" });
});
