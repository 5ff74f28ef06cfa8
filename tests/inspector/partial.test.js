// Spaces that are too large to load whole, which the page loads as it is looked at.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Server, startRelay } from "../javascript/support/server.js";
import {
  becomes,
  linkedEntity,
  openSpace,
  pageAddress,
  SPATIAL,
  visit,
} from "./support/inspector.js";

const MUSEUM = [
  "def fill(parent, name, count):",
  "    return [world.create_entity(f'{name} {index}', parent=parent) for index in range(count)]",
  "east, west, store = map(world.create_entity, ['East', 'West', 'Store'])",
  "for room in fill(east, 'Room', 3): fill(room, f'Vase {room.name[-1]}', 4)",
  "for hall in fill(west, 'Hall', 20): fill(hall, 'Seat', 10)",
  "crates = fill(store, 'Crate', 12_000)",
];

async function startServer(t, ...options) {
  const server = await Server.start("--schemas", SPATIAL, ...options);
  t.after(() => server.stop());
  return server;
}

const summaryOf = (row) => () => row.locator(".summary").textContent();
const toggle = (row) => row.locator(".twisty").click();

test("a large space loads as it is looked at", async (t) => {
  const tab = await openSpace(t, await startServer(t, "--max-view", "5000"), ...MUSEUM);
  const { page, python, row, names, count, search, press, selected, button, notes, card } = tab;
  const dialog = page.getByRole("dialog");
  const find = async (query, name = query) => {
    await search.fill(query);
    await press("Enter");
    await becomes(selected, name);
  };

  await t.test("branches, which then follow a peer's edits", async () => {
    await becomes(count, "3 of 12,238 entities loaded");
    assert.equal(await summaryOf(row("Store"))(), "12,000");
    await toggle(row("East"));
    await becomes(names, ["East", "Room 0", "Room 1", "Room 2", "Store", "West"]);
    await becomes(summaryOf(row("Room 1")), "4");
    await python("find('Vase 1 0').parent = east", "find('Room 2').parent = west");
    await becomes(names, ["East", "Room 0", "Room 1", "Vase 1 0", "Store", "West"]);
    await toggle(row("East"));
    await becomes(count, "3 of 12,238 entities loaded");
  });

  await t.test("pages of a parent that has many children", async () => {
    const pager = card("Pages of Store");
    await toggle(row("Store"));
    await becomes(summaryOf(row("Store")), "500 of 12,000");
    assert.equal(await row("Crate 0").getAttribute("aria-setsize"), "-1");
    await button("Next page", pager).click({ clickCount: 3 });
    await row("Crate 1500").waitFor();
    assert.equal(await pager.textContent(), "Store1,501–2,000 of 12,000");
    await becomes(count, "503 of 12,238 entities loaded");
  });

  await t.test("a new entity stays while it is selected, though it is on no page", async () => {
    await row("Store").click();
    await press("Control+Shift+Enter");
    await becomes(() => card("Pages of Store").textContent(), /of 12,001$/);
    await page.waitForTimeout(2200); // The server keeps what a peer has made for two seconds.
    await page.keyboard.type("Éclair\n");
    await becomes(() => python("store.children[-1].name"), "Éclair");
    await python("store.children[-1].parent = find('Hall 3')");
  });

  await t.test("searches, which say when they are cut short", async () => {
    await search.fill("1199 crate");
    await becomes(count, "12 of 12,239 entities");
    await search.fill("crate");
    await becomes(count, /^[\d,]+ of 12,239 entities\. More may match/);
    await find("éCLAIR", "Éclair");
    await python("crates[7777].add_component('Link', target=crates[8888].id)");
    await find("type:link", "Crate 7777");
    await becomes(count, "1 of 12,239 entities");
  });

  await t.test("references, links and the list of parents", async () => {
    await search.fill("");
    await button("target Crate 8888").waitFor();
    await button("Go to target").click();
    await becomes(() => linkedEntity(page), await python("crates[8888].id"));
    await page.reload();
    await becomes(selected, "Crate 8888");
    await press("Control+m");
    await dialog.getByText("only the loaded entities").waitFor();
    await page.keyboard.type("vase 0 3\n");
    await becomes(() => python("crates[8888].parent.name"), "Vase 0 3");
  });

  await t.test("an edit can be undone after its entity has gone out of sight", async () => {
    await find("Crate 5000");
    await tab.enter(tab.field("Entity name"), "Chest");
    await find("Crate 6000");
    await page.waitForTimeout(2200); // The server keeps what a peer has edited for two seconds.
    assert.equal(await python("crates[5000].name"), "Chest");
    await press("Control+z");
    await becomes(() => python("crates[5000].name"), "Crate 5000");
  });

  await t.test("a subtree is loaded whole before it is cloned or destroyed", async () => {
    const size = () => python("len(world.entities)");
    await page.goto(pageAddress(tab.space));
    await row("West").click();
    await press("Control+d");
    await becomes(size, 12_239 + 227);
    await page.goto(pageAddress(tab.space));
    await row("East").click();
    await press("Delete");
    assert.match(await dialog.textContent(), /“East”.*with 11 descendants\./);
    await button("Destroy", dialog).click();
    await becomes(size, 12_239 + 227 - 12);
    await press("Control+z");
    await becomes(size, 12_239 + 227);
    await press("Control+y");
    await becomes(size, 12_239 + 227 - 12);
  });

  await t.test("a subtree that no view can hold takes the whole space", async () => {
    await row("Store").click();
    await press("Delete");
    await becomes(() => notes(page), /Nothing was done.*“Store”.*Load all/);
    await button("Load all").click();
    await becomes(count, "12,454 entities");
    await tab.tree.press("Delete");
    await button("Destroy", dialog).click();
    await becomes(() => python("len(world.entities)"), 454);
  });
});

test("scripts in a large space", async (t) => {
  const { page, python, row, card, button, count } = await openSpace(
    t,
    await startServer(t),
    ...MUSEUM,
    "script = east.add_component('Script', scriptSource='missing()')",
    "world.record_events('script_error')",
    "world.flush()",
    "with engine.connect(url, name='Runner', run_scripts=True) as runner:",
    "    world.wait_until(lambda: runner.tick(0) and False or world.read_events())",
  );
  await row("East").click();
  await becomes(() => page.locator(".findings").textContent(), /^While running on .*\n.*missing/);
  await card("Script").getByText("descendants that are not loaded").waitFor();
  await button("Load and try").click();
  await card("Script").getByText("Fails in a copy of this entity and its descendants").waitFor();

  await python(
    "pose = east.add_component('Transform')",
    "script.scriptSource = 'ThisEntity.position = [1, 2, 3]'",
  );
  await page.getByRole("switch", { name: "Run scripts" }).click();
  await becomes(() => python("pose.position"), [1, 2, 3]);
  assert.match(await count(), /of 12,238 entities loaded/);
});

test("a space of roots, through fast clicks, a lost connection and a sudden crowd", async (t) => {
  const server = await startServer(t, "--max-question-rate", "4", "--max-view", "1200");
  const {
    python,
    space,
    page: first,
  } = await openSpace(
    t,
    server,
    "rocks = [world.create_entity(f'Rock {index}') for index in range(12_000)]",
    "world.create_entity('Moss', parent=rocks[1])",
  );
  await first.close();
  const relay = await startRelay(t, space);
  const { page, row, card, button, count, state, field, notes, enter } = await visit(
    t,
    pageAddress(relay.url),
  );
  const pager = card("Pages of Roots");
  await becomes(count, "500 of 12,001 entities loaded");
  await row("Rock 2").click();
  for (let click = 0; click < 12; click++) {
    await button("Next page", pager).click();
  }
  await row("Rock 6000").waitFor();
  assert.equal(await notes(page), "");

  relay.cut();
  await becomes(() => state.textContent(), "Reconnecting");
  await enter(field("Entity name"), "Rock 2b");
  await button("Previous page", pager).click({ clickCount: 12 });
  relay.mend();
  await toggle(row("Rock 1"));
  await row("Moss").waitFor();
  assert.equal(await python("rocks[2].name"), "Rock 2b");

  await python("for index in range(3000): world.create_entity('Ant', parent=rocks[1])");
  await becomes(summaryOf(row("Rock 1")), "500 of 3,001");
  await becomes(() => field("Entity name").inputValue(), "Rock 2b");
  assert.equal(await notes(page), "");

  // One more page is more than this server allows in a view.
  await python("for index in range(600): world.create_entity('Bee', parent=rocks[1].children[1])");
  await toggle(row("Ant").first());
  await becomes(() => notes(page), /^Not all that is on show could load: .*--max-view/);
});
