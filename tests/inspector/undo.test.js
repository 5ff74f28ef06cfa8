// Undo and redo, beside a peer that edits too.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Server } from "../javascript/support/server.js";
import { becomes, openSpace } from "./support/inspector.js";

const server = await Server.start();
after(() => server.stop());

test("undo and redo", async (t) => {
  const tab = await openSpace(
    t,
    server,
    "amp, wall = map(world.create_entity, ['Amp', 'Wall'])",
    "pose, fx = map(amp.add_component, ['Transform', 'DistortionAudioEffect'])",
    "amp.add_component('Script', scriptSource='// precious')",
    "world.create_entity('Knob', parent=amp)",
  );
  const { page, python, row, field, button, enter, press, notes, dialog } = tab;
  const holds = (source, expected) => becomes(() => python(source), expected);
  await row("Amp").click();
  assert.equal(await button("Undo").isEnabled(), false);

  await t.test("Ctrl+Z takes back the last edit, and no earlier field's text", async () => {
    const state =
      "pose.position[0], [script.scriptSource for script in amp.get_components('Script')]";
    await field("position x").click();
    await press("Control+a", "1", "2");
    await button("Remove Script").click();
    await button("Remove", dialog).click();
    await holds(state, [12, []]);
    await press("Control+z");
    await row("Wall").click();
    await holds(state, [12, ["// precious"]]);

    await button("Undo").click();
    await holds(state, [0, ["// precious"]]);
    await becomes(tab.selected, "Amp");
    await press("Control+Shift+z");
    await holds(state, [12, ["// precious"]]);
  });

  await t.test("a drag is one step, and so is a held key", async () => {
    const state = "fx.gain, round(pose.position[1], 3)";
    const { x, y, width, height } = await field("gain slider").boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width + 5, y + height / 2, { steps: 4 });
    await page.mouse.up();
    await field("position y").focus();
    await press("ArrowUp");
    for (let repeat = 0; repeat < 4; repeat++) {
      await page.keyboard.down("ArrowUp");
    }
    await page.keyboard.up("ArrowUp");
    await holds(state, [1, 0.5]);
    for (const expected of [
      [1, 0.1],
      [1, 0],
      [0.25, 0],
    ]) {
      await press("Control+z");
      await holds(state, expected);
    }
    await button("Redo").click();
    await holds(state, [1, 0]);
  });

  await t.test("a peer's later change stays, and the page says so", async () => {
    await enter(field("gain"), "0.5");
    await holds("fx.gain", 0.5);
    await python("fx.gain = 0.75");
    await press("Control+z");
    await becomes(() => notes(page.locator("header")), /^Undo skipped 1 change:\n.*gain/);
    assert.equal(await python("fx.gain"), 0.75);
    await button("Dismiss").click();
    assert.equal(await notes(page.locator("header")), "");
  });

  await t.test("a destroyed subtree returns, and is selected", async () => {
    const id = await python("amp.id");
    await button("Destroy").click();
    await button("Destroy", dialog).click();
    await holds("len(world.entities)", 1);
    await press("Control+z");
    await holds("find('Knob') and find('Knob').parent.id", id);
    await becomes(() => field("gain").inputValue(), "0.75");
    await button("Removed").click();
    await dialog.getByText("Nothing so far").waitFor();
  });
});
