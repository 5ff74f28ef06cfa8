// Ordinary use has no effect that the user did not ask for.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Server, startRelay } from "../javascript/support/server.js";
import { becomes, pageAddress, startPython, visit } from "./support/inspector.js";

const server = await Server.start();
after(() => server.stop());

test("one visit", async (t) => {
  const space = server.newSpace();
  const python = startPython(t, space);
  await python(
    "door, window = map(world.create_entity, ['Door', 'Window'])",
    "pose = door.add_component('Transform')",
  );
  const relay = await startRelay(t, space);
  const tab = await visit(t, new URL("/", pageAddress(relay.url)).href);
  const { page, row, card, field, button, enter, press, notes, names, search, state } = tab;
  const stored = () => python("sorted(entity.name for entity in world.entities)");
  const rotation = () => python("[round(lane, 3) for lane in pose.rotation]");
  const degrees = () =>
    Promise.all([..."xyz"].map((lane) => field(`rotation degrees ${lane}`).inputValue()));

  await t.test("the first page quotes a name as typed, and Back returns to it", async () => {
    await enter(field("Space"), "My Scene");
    await becomes(() => notes(page), /^"My Scene" cannot name a space/);
    await enter(field("Space"), "space1");
    await row("Door").click();
    await page.evaluate(() => history.back());
    await field("Space").waitFor();
    await becomes(() => python("len(world.peers)"), 1);
    await page.evaluate(() => history.forward());
    await row("Door").click();
  });

  await t.test("degrees stay as they were typed, beyond 90 too", async () => {
    await field("rotation degrees x").fill("120");
    await press("Tab", "3", "0", "Tab", "0", "Enter");
    await becomes(rotation, [0.837, 0.129, -0.224, 0.483]);
    assert.deepEqual(await degrees(), ["120", "30", "0"]);
    await enter(field("rotation degrees x"), "89");
    await press("ArrowUp", "ArrowUp", "ArrowUp");
    assert.deepEqual(await degrees(), ["92", "30", "0"]);
    await python("pose.rotation = (0, 0, 0, 1)");
    await becomes(degrees, ["0", "0", "0"]);
  });

  await t.test("four zeros cannot be typed as a rotation, but show if stored", async () => {
    await enter(field("rotation w"), "0");
    assert.match(await notes(card("Transform")), /0, 0, 0, 0 is no rotation/);
    assert.deepEqual(await rotation(), [0, 0, 0, 1]);
    await press("Escape");
    await python("pose.rotation = (0, 0, 0, 0)");
    await becomes(() => field("rotation w").inputValue(), "0");
    await enter(field("rotation degrees y"), "60");
    await becomes(rotation, [0, 0.5, 0, 0.866]);
  });

  await t.test(
    "typing in the tree searches, and what is made has a row and its own name",
    async () => {
      await row("Door").click();
      await page.keyboard.type("window");
      await becomes(names, ["Window"]);
      assert.equal(await search.inputValue(), "window");
      assert.deepEqual(await stored(), ["Door", "Window"]);
      await button("New entity").click();
      await becomes(tab.selected, "New entity");
      await row("Window").click();
      await press("Control+d", "Control+d");
      await row("Window").click();
      await press("Control+d");
      const copies = ["Window 2", "Window 3", "Window 4"];
      await becomes(stored, ["Door", "New entity", "Window", ...copies]);
    },
  );

  await t.test("Run scripts leaves claims and the search alone", async () => {
    const scripts = page.getByRole("switch", { name: "Run scripts" });
    await python("window.add_component('Script', scriptSource='CSP.Log(\"started\")')");
    await row("Door").click();
    await button("Claim").click();
    await card("Transform").getByText("Held by you").waitFor();
    const holder = await python("door.get_holder('Transform')");
    await search.fill("door");
    await scripts.click();
    await tab.activity.getByText("started").waitFor();
    await scripts.click();
    await becomes(() => python("window.runner"), null);
    assert.equal(await python("door.get_holder('Transform')"), holder);
    assert.equal(await search.inputValue(), "door");
  });

  await t.test(
    "what failed while the connection was lost is not told once it is back",
    async () => {
      const header = page.locator("header");
      relay.cut();
      await becomes(() => state.textContent(), "Reconnecting");
      await enter(field("position x"), "4");
      await page.getByRole("switch", { name: "Run scripts" }).click();
      await header.locator("[data-kind=refusal]").waitFor();
      await page.evaluate(() => history.back());
      await becomes(() => notes(header), /your edits would be lost/);
      relay.mend();
      await becomes(() => notes(header), "");
      await becomes(() => python("pose.position[0]"), 4);
      assert.match(await page.evaluate(() => location.search), /space1/);
    },
  );

  await t.test("a second Transform is refused, with the reason", async () => {
    await button("Add component").click();
    await page.getByRole("option", { name: "Transform This entity has one already" }).click();
    await becomes(() => notes(tab.details), /has its Transform already, and cannot have another/);
  });
});
