// The list of versions, on a server whose tokens name their users.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  becomes,
  pageAddress,
  startLockedServer,
  startPython,
  visit,
} from "./support/inspector.js";

test("versions are listed, saved and restored, and a restore is taken back", async (t) => {
  const { server, sign } = await startLockedServer(t);
  const space = server.newSpace();
  const python = startPython(t, space, sign("admin", { user: "bo" }));
  await python("vase = world.create_entity('Vase')", "world.save_version('<b>Monday'); None");
  const tab = await visit(t, `${pageAddress(space)}#token=${sign("admin")}`);
  const { page, row, field, button, enter, notes, names } = tab;
  const list = page.getByRole("dialog", { name: "Versions" });
  const item = (text) => list.getByRole("listitem").filter({ hasText: text });
  const agree = (verb) => button(verb, page.getByRole("dialog", { name: "?" })).click();
  const stored = () => python("[entity.name for entity in world.entities]");
  await row("Vase").click();
  await enter(field("Entity name"), "Urn");

  await button("Versions").click();
  assert.match(await item("<b>Monday").textContent(), /\d\d:\d\d:\d\d · bo · \d/);
  await enter(field("Save this state as"), "Tuesday");
  assert.match(await item("Tuesday").textContent(), / · ann · /);
  await enter(field("Save this state as"), "Tuesday");
  await becomes(() => notes(list), /Tuesday/);

  await python("world.create_entity('Wall')");
  await button("Restore", item("Monday")).click();
  await agree("Restore");
  await becomes(stored, ["Vase"]);
  await list.getByText("Restored “<b>Monday”.").waitFor();
  await becomes(() => field("Entity name").inputValue(), "Vase");

  await button("Take back", item("Before a restore")).click();
  await agree("Take back");
  await becomes(stored, ["Urn", "Wall"]);
  await becomes(names, ["Urn", "Wall"]);

  await button("Close", list).click();
  await button("Token").click();
  await enter(field("Token"), sign("write"));
  await page.getByText("Writer").waitFor();
  assert.equal(await button("Versions").count(), 0);
});
