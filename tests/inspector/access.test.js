// Owners and rules, on a server with a secret. The subtests are the steps of one visit.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  becomes,
  pageAddress,
  startLockedServer,
  startPython,
  visit,
} from "./support/inspector.js";

const HAND = {
  typeId: 2001,
  name: "Hand",
  access: { read: "owner", write: "server" },
  properties: [{ key: 0, name: "best", type: "string", defaultValue: "" }],
};

test("owners and rules", async (t) => {
  const { server, sign } = await startLockedServer(t, [HAND]);
  const space = server.newSpace();
  const python = startPython(t, space, sign("admin"));
  await python(
    "table = world.create_entity('Table')",
    "access = table.add_component('Access', owner='ada')",
    "seat = world.create_entity('Seat', parent=table)",
    "seat.add_component('Transform')",
    "seat.add_component('Hand', best='ace')",
    "world.create_entity('Yard')",
  );

  const tab = await visit(t, `${pageAddress(space)}#token=${sign("admin")}`);
  const { page, field, button, row, card, enter, details } = tab;
  const banner = page.getByRole("region", { name: "Viewing as" });
  const usable = ":is(input, textarea, select, button):visible:enabled:not([readonly])";
  const rules = () => python("access.owner, access.read, access.write");

  async function viewAs(user, role, groups = "") {
    await button("View as…").click();
    await field("User").fill(user);
    await field("Role").selectOption(role);
    await enter(field("Groups"), groups);
    await banner.getByText(user, { exact: true }).waitFor();
  }

  await t.test("an admin edits an Access", async () => {
    await row("Table").click();
    await field("write").selectOption("The owner");
    await enter(field("Add a group to write"), "red");
    await enter(field("Add a group to write"), "<b>blue");
    await becomes(rules, ["ada", ["all"], ["owner", "group:red", "group:<b>blue"]]);
    await button("Remove group <b>blue from write").click();
    await becomes(rules, ["ada", ["all"], ["owner", "group:red"]]);
    assert.equal(await field("setByPlayer").isEnabled(), false);
    await button("Remove Access").click();
    await button("Cancel").click();
    assert.equal(await python("access.is_alive"), true);
  });

  await t.test("a child shows its owner, the rules above it and those of its types", async () => {
    await tab.tree.press("ArrowRight");
    await row("Seat").click();
    await details.getByText("Owned by ada").waitFor();
    await card("Rules from above")
      .getByText("Owner: ada · Read: all · Write: owner, group:red")
      .waitFor();
    await card("Hand").getByText("Read: owner · Write: server").waitFor();
    assert.equal(await field("best").isEditable(), true);
  });

  await t.test("as an outsider, what is private is absent and the rest is locked", async () => {
    await viewAs("bob", "Writer");
    await details.getByText(/the Access on .*Table.* gives "write" to/).waitFor();
    assert.equal(await card("Hand").count(), 0);
    assert.equal(await card("Transform").locator(usable).count(), 0);
    assert.equal(await field("Entity name").isEditable(), false);
    for (const name of ["New child", "Duplicate", "Destroy", "Parent Table"]) {
      assert.equal(await button(name).isEnabled(), false, name);
    }
    await tab.tree.press("Delete");
    await becomes(() => tab.notes(page.getByRole("region", { name: "Hierarchy" })), /Access on/);
    assert.equal(await page.getByRole("dialog").count(), 0);
  });

  await t.test("components and entities come and go with the right to read them", async () => {
    await python("access.owner = 'bob'");
    await becomes(() => field("best").inputValue(), "ace");
    await details.getByText(/write .*Hand.* the type's access gives "write" to/).waitFor();
    assert.equal(await field("best").isEditable(), false);
    await field("position x").fill("7");
    await python("access.owner = 'ada'", "access.read = ['owner', 'group:red']");
    await becomes(tab.names, ["Yard"]);
    await details.getByText("hidden from you").waitFor();
    await python("access.read = ['all']");
    await becomes(tab.names, ["Table", "Seat", "Yard"]);
    await becomes(tab.selected, "Seat");
    assert.equal(await field("position x").inputValue(), "7");
    await field("position x").press("Escape");
    assert.equal(await field("position x").inputValue(), "0");
    assert.equal(await card("Hand").count(), 0);
  });

  await t.test("a group's member edits, and a visitor is told why not", async () => {
    await viewAs("cy", "Writer", "green, red");
    await enter(field("position x"), "3");
    await becomes(() => python("seat.get_component('Transform').position"), [3, 0, 0]);
    await viewAs("di", "Visitor", "red");
    await details.getByText("a visitor cannot edit").waitFor();
    assert.equal(await card("Transform").locator(usable).count(), 0);
    assert.equal(await button("New entity").isEnabled(), false);
  });

  await t.test("there is a way back, and only an admin is offered another view", async () => {
    await button("Back to admin").click();
    await banner.waitFor({ state: "detached" });
    await becomes(() => field("best").inputValue(), "ace");
    await button("Token").click();
    await enter(field("Token"), sign("write"));
    await page.getByText("Writer").waitFor();
    assert.equal(await button("View as…").count(), 0);
  });
});
