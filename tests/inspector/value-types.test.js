// The editors of doubles, bytes and lists, with a Python peer on the other side.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Server } from "../javascript/support/server.js";
import { becomes, INVENTORY, openSpace } from "./support/inspector.js";

const server = await Server.start("--schemas", INVENTORY);
after(() => server.stop());

test("doubles, bytes and lists have editors that reach the other peer", async (t) => {
  const { python, row, card, field, button, enter, notes } = await openSpace(
    t,
    server,
    "bag = world.create_entity('Bag').add_component('Inventory', longitude=-0.127758312345)",
  );
  const holds = (source, expected) => becomes(() => python(source), expected);
  await row("Bag").click();

  assert.equal(await field("longitude").inputValue(), "-0.127758312345");
  await enter(field("longitude"), "51.123456789012");
  await holds("bag.longitude", 51.123456789012);

  assert.equal(await field("icon").inputValue(), "00 ff");
  await enter(field("icon"), "0a0B 0c");
  const file = { name: "a.bin", mimeType: "application/octet-stream", buffer: Buffer.alloc(300) };
  await field("payload file").setInputFiles(file);
  await holds("bag.icon.hex(), len(bag.payload)", ["0a0b0c", 300]);
  await field("payload").waitFor({ state: "hidden" });

  await button("Add to tags").click();
  await enter(field("tags item 1"), "far too long");
  assert.match(await notes(card("Inventory")), /item 1: .* maxBytes of 8/);
  await enter(field("tags item 1"), "rope");
  await button("Remove item 0 from tags").click();
  await enter(field("path item 0 y"), "7");
  await button("Add to sizes").click();
  await field("sizes item 0").selectOption("Large");
  await holds("bag.tags, bag.path, bag.sizes", [["rope"], [[1, 7, 3]], [5]]);

  await python("bag.serials = range(60)");
  await button("Show more of 60 items").click();
  assert.equal(await field("serials item 59").inputValue(), "59");
});
