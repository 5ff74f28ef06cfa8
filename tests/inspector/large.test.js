// A space of 100,000 entities that is loaded whole, of which the page draws only those in view.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Server } from "../javascript/support/server.js";
import { becomes, openSpace } from "./support/inspector.js";

test("100,000 entities", async (t) => {
  const server = await Server.start();
  t.after(() => server.stop());
  const { page, python, tree, search, row, names, count, selected, press } = await openSpace(
    t,
    server,
    "rocks = list(world.create_entities(80_000, ['Transform']).entities)",
    "for index, rock in enumerate(rocks): rock.name = f'Rock {index}'",
    "link = chain = world.create_entity('Chain')",
    "for index in range(19_999): link = world.create_entity(f'Link {index}', parent=link)",
  );
  const topRow = async () => {
    const { x, y } = await tree.boundingBox();
    const read = ([x, y]) => document.elementFromPoint(x, y).textContent;
    return page.evaluate(read, [x + 100, y + 14]);
  };
  await page.getByRole("button", { name: "Load all" }).click();
  await becomes(count, "100,000 entities");
  await tree.focus();
  assert.deepEqual((await names()).slice(0, 3), ["Chain", "Rock 0", "Rock 1"]);

  await press("End");
  await becomes(selected, "Rock 79999");
  assert.equal(await row("Rock 79999").getAttribute("aria-posinset"), "80001");
  await tree.evaluate((view) => view.scrollTo(0, 28 * 40_001));
  await becomes(topRow, "Rock 40000");
  assert.ok((await names()).length < 100);

  // What is in view stays there while a peer changes the rows above it.
  await python("for rock in rocks[:1000]: rock.destroy()", "rocks[40_001].name = 'Rock 40000b'");
  await row("Rock 40000b").waitFor();
  assert.equal(await topRow(), "Rock 40000");
  await becomes(count, "99,000 entities");

  await search.fill("rock 7777");
  await becomes(count, "17 of 99,000 entities");
  await search.fill("type:light");
  await becomes(count, "0 of 99,000 entities");
  await python("link.add_component('Light')");
  await becomes(count, "1 of 99,000 entities");
  await press("Enter");
  await becomes(() => row("Link 19998").getAttribute("aria-level"), "20000");
  await search.fill(await python("rocks[5000].id"));
  await becomes(names, ["Rock 5000"]);

  await search.fill("");
  await python("chain.destroy()");
  await becomes(count, "79,000 entities");
});
