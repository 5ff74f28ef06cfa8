// The page follows its space's schema, on a server that has no schema files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Server } from "../javascript/support/server.js";
import { becomes, openSpace } from "./support/inspector.js";

const number = (key, name) => ({ key, name, type: "float", defaultValue: 0.5 });
const publishing = (typeId, name, ...properties) =>
  `world.publish_schemas('${JSON.stringify({ typeId, name, properties })}'); None`;

test("new types, properties and rules show with no reload", async (t) => {
  const server = await Server.startBare();
  t.after(() => server.stop());
  const { page, python, row, card, button, field, enter, notes } = await openSpace(
    t,
    server,
    publishing(900, "Dial", number(0, "gain"), number(1, "level")),
    "dial = world.create_entity('Amp').add_component('Dial')",
  );
  await row("Amp").click();
  await field("gain").fill("0.75");

  const tone = { ...number(2, "tone"), range: { min: 0, max: 1 } };
  await python(publishing(900, "Knob", number(0, "gain"), { key: 1, reserved: true }, tone));
  await field("tone", card("Knob")).waitFor();
  assert.equal(await field("level").count(), 0);
  await becomes(() => row("Amp").locator(".summary").textContent(), "Knob");
  await page.keyboard.press("Enter"); // What was being typed is still there, with the focus.
  await becomes(() => python("dial.gain"), 0.75);

  await enter(field("tone"), "2");
  await becomes(() => notes(card("Knob")), /outside/);
  await python(publishing(900, "Knob", { ...tone, range: { min: 0, max: 2 } }));
  await card("Knob").getByTitle("0 to 2").waitFor();
  await enter(field("tone"), "2");
  await becomes(() => python("dial.tone"), 2);

  await python(publishing(901, "Meter", number(0, "peak")));
  await becomes(() => page.locator(".lines").textContent(), /The schema changed×3/);
  await button("Add component").click();
  await page.getByRole("option", { name: "Meter" }).click();
  await becomes(() => field("peak").inputValue(), "0.5");
});
