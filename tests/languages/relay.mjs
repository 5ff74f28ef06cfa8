// The JavaScript leg of test_relay.py: node relay.mjs URL SCHEMA
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Engine } from "syntity";

function bits(number) {
  assert.equal(Math.fround(number), number);
  const buffer = Buffer.alloc(4);
  buffer.writeFloatBE(number);
  return buffer.toString("hex");
}

const bytes = (text) => Buffer.from(text).toString("hex");

const [url, schema] = process.argv.slice(2);
const engine = await Engine.create({ schemas: [pathToFileURL(schema)] });
const world = await engine.connect(url);
const copies = world.createEntity("JavaScript 🎸");

for (const { count, amount, offset, label, tags } of world
  .findEntity("Python 🎸")
  .getComponents()) {
  const texts = [label, ...Object.keys(tags), ...Object.values(tags)];
  console.log([count, ...[amount, ...offset].map(bits), ...texts.map(bytes)].join(" "));

  const copy = Object.assign(copies.addComponent("Everything"), {
    count,
    amount,
    offset,
    label,
    tags,
  });
  assert.throws(() => copy.setProperty("label", "\ud83c"), { status: "value" });
}

await world.flush();
world.close();
