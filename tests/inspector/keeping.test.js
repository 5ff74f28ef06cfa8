// Nothing that a user has typed or removed is lost.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Server, startRelay } from "../javascript/support/server.js";
import {
  becomes,
  INVENTORY,
  linkedEntity,
  openSpace,
  pageAddress,
  startLockedServer,
  startPython,
  visit,
} from "./support/inspector.js";

const server = await Server.start("--schemas", INVENTORY);
after(() => server.stop());

test("what was typed and not saved is kept", async (t) => {
  const space = server.newSpace();
  const python = startPython(t, space);
  await python(
    "amp, bell, wall = map(world.create_entity, ['Amp', 'Bell', 'Wall'])",
    "fx, every, script = map(amp.add_component, ['DistortionAudioEffect', 'Everything', 'Script'])",
    "pose = bell.add_component('Transform')",
    "bell.add_component('Script')",
  );
  const relay = await startRelay(t, space);
  const tab = await visit(t, pageAddress(relay.url));
  const { page, row, card, field, button, enter, press, notes, unsaved, dialog, state } = tab;
  const kept = () => unsaved.getByRole("textbox").evaluateAll((all) => all.map((one) => one.value));
  async function whileCut(action) {
    relay.cut();
    await becomes(() => state.textContent(), "Reconnecting");
    await action();
    relay.mend();
    await becomes(() => state.textContent(), "Connected");
  }

  await t.test(
    "a refused value is listed when its field is left, and outlasts a reload",
    async () => {
      await row("Amp").click();
      await field("tags new key").fill("half a key");
      await field("gain").fill("2");
      await row("Wall").click();
      await becomes(kept, ["half a key", "2"]);
      await unsaved.getByText("Amp · DistortionAudioEffect · gain").first().waitFor();
      await unsaved.getByText("2 is outside the range 0 to 1").waitFor();
      await becomes(() => linkedEntity(page), await python("wall.id"));
      await page.reload();
      await becomes(kept, ["half a key", "2"]);
      await button("Go there").first().click();
      await becomes(() => notes(card("DistortionAudioEffect")), /outside the range/);
      assert.equal(await field("gain").inputValue(), "2");
      await enter(field("gain"), "0.2");
      await button("Add to tags").click();
      await becomes(() => python("round(fx.gain, 3), 'half a key' in every.tags"), [0.2, true]);
      await row("Wall").click();
      assert.equal(await unsaved.count(), 0);
    },
  );

  await t.test("a script that the server refuses is a draft again", async () => {
    await row("Amp").click();
    await whileCut(async () => {
      await field("scriptSource").fill("// mine");
      await button("Apply").click();
      await python("amp.claim('Script')");
    });
    await becomes(() => notes(card("Script")), /refused/);
    await button("Revert").waitFor();
    assert.equal(await field("scriptSource").inputValue(), "// mine");
    assert.equal(await python("amp.release('Script')", "script.scriptSource"), "");
  });

  await t.test("a draft that was reverted can be put back", async () => {
    await button("Revert").click();
    await becomes(() => field("scriptSource").inputValue(), "");
    await button("Removed").click();
    await button("Put back", dialog).click();
    await button("Apply").click();
    await becomes(() => python("script.scriptSource"), "// mine");
  });

  await t.test("drafts outlast their entity, and its refusal has its name", async () => {
    await row("Bell").click();
    await whileCut(async () => {
      await enter(field("position x"), "12");
      await field("scriptSource").fill("// an hour's work");
      await python("bell.destroy()");
    });
    await becomes(kept, ["// an hour's work", "12"]);
    await unsaved.getByText("Its entity has been destroyed").first().waitFor();
    await tab.activity.getByText("entity “Bell” is not in the space").waitFor();
    assert.doesNotMatch(await tab.activity.textContent(), /[0-9a-f]{32}/);
    await button("Discard").first().click();
    await becomes(kept, ["12"]);
  });

  await t.test("the browser's undo reaches only the field that is being typed in", async () => {
    await row("Amp").click();
    await field("label").click();
    await press("Control+a", "o", "l", "d", "Tab");
    await field("amount").click();
    await press("End", "9");
    const typed = await field("amount").inputValue();
    await press("Control+z", "Control+z", "Control+z");
    assert.equal(`${await field("amount").inputValue()}9`, typed);
    await row("Wall").click();
    assert.equal(await python("every.label"), "old");
  });
});

test("what was removed can be put back, even after a reload", async (t) => {
  const { page, python, row, button, dialog, press, card, doubleClick } = await openSpace(
    t,
    server,
    "shelf = world.create_entity('Shelf')",
    "bag = world.create_entity('Bag', parent=shelf)",
    "bag.add_component('Script', scriptSource='// precious')",
    "bag.add_component('Inventory', name='main', serials=[2**63 - 1, 2, 3], icon=b'\\x00\\x01')",
    "coin = world.create_entity('Coin', parent=bag)",
    "def describe():",
    "    bag = find('Bag')",
    "    values = [(c.name, str(c.get_properties())) for c in bag.components]",
    "    return bag.id, bag.parent.id, [child.id for child in bag.children], sorted(values)",
  );
  const parts = () => python("len(bag.components)");
  await row("Bag").click();

  await doubleClick(button("Remove item 1 from serials"));
  await becomes(() => python("len(bag.get_component('Inventory').serials)"), 2);
  const before = await python("describe()");

  await doubleClick(button("Remove Script"));
  assert.match(await dialog.textContent(), /^Remove Script from “Bag”\?/);
  assert.equal(await parts(), 2);
  await doubleClick(button("Remove", dialog));
  await becomes(parts, 1);
  await button("Remove Inventory").click();
  await button("Remove", dialog).click();
  await becomes(parts, 0);
  await button("Destroy").click();
  await press("Tab", "Enter");
  await becomes(() => python("len(world.entities)"), 1);

  await page.reload();
  for (const title of ["Bag", "Bag · Script", "Bag · Inventory"]) {
    await button("Removed").click();
    const item = dialog
      .getByRole("listitem")
      .filter({ has: page.getByText(title, { exact: true }) });
    await button("Put back", item).click();
    await dialog.waitFor({ state: "detached" });
  }
  await card("Inventory").waitFor();
  assert.deepEqual(await python("describe()"), before);
});

test("edits that wait for a token survive a wrong one", async (t) => {
  const { server, sign } = await startLockedServer(t);
  const space = server.newSpace();
  const python = startPython(t, space, sign("admin", { user: "bo" }));
  const id = await python("amp = world.create_entity('Amp')", "amp.id");
  const link = (token) => `${pageAddress(space)}#token=${token}`;
  const tab = await visit(t, link(sign("write")));
  const { page, row, field, button, enter, notes, dialog, state } = tab;
  const follow = (token) => page.evaluate((address) => location.assign(address), link(token));
  await row("Amp").click();
  await tab.peers.getByText("ann (Inspector)").waitFor();
  await tab.peers.getByText("bo (Python)").waitFor();
  await becomes(() => linkedEntity(page), id);

  await follow(sign("write", { expires: "6s" }));
  await button("Give a new token").waitFor();
  await button("New child").click();
  await page.keyboard.type("Knob\n");
  await page.getByText("Your edits are waiting").waitFor();

  await button("Give a new token").click();
  await enter(field("Token"), "junk");
  await becomes(() => notes(dialog), /token/);
  for (const token of [sign("read"), sign("admin", { user: "cy" })]) {
    await enter(field("Token"), token);
    await becomes(() => notes(dialog), /waiting edits need a token for ann with the role write/);
  }
  await button("Close").click();
  await follow(sign("read"));
  await becomes(() => notes(page.locator("header")), /waiting edits need/);

  await follow(sign("write"));
  await becomes(() => state.textContent(), "Connected");
  await becomes(() => python("[child.name for child in amp.children]"), ["Knob"]);
  assert.equal(await notes(page.locator("header")), "");
  assert.doesNotMatch(await page.evaluate(() => location.href), /token/);
});
