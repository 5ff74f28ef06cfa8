// Plays the edits of measure_bytes.py, which come on standard input, through a Colyseus room.
// Prints the length of the message that each sends to a reader. Usage: node traffic.js URL
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { Client } from "@colyseus/sdk";

function toRow({ entity, position = [], rotation = [], scale = [], ...effect }) {
  const name = (names, lanes) => lanes.map((lane, index) => [names[index], lane]);
  const transform = Object.fromEntries([
    ...name(["x", "y", "z"], position),
    ...name(["rx", "ry", "rz", "rw"], rotation),
    ...name(["sx", "sy", "sz"], scale),
  ]);
  return { id: String(entity), transform, effect };
}

const nextChange = (room) => new Promise((resolve) => room.onStateChange.once(resolve));

function assertHolds(room, rows) {
  for (const { id, ...parts } of rows) {
    for (const [part, values] of Object.entries(parts)) {
      for (const [name, value] of Object.entries(values)) {
        assert.equal(room.state.entities.get(id)[part][name], Math.fround(value));
      }
    }
  }
}

async function joinAndCount(client) {
  const room = await client.joinOrCreate("scene");
  const lengths = [];
  room.connection.transport.ws.addEventListener("message", ({ data }) => {
    lengths.push(data.byteLength);
  });
  await nextChange(room);
  return { room, lengths };
}

const [scene, ...edits] = (await json(process.stdin)).map((edit) => edit.map(toRow));
const client = new Client(process.argv[2]);
const { room: writer } = await joinAndCount(client);
writer.send("write", scene);
await nextChange(writer);

const { room: reader, lengths } = await joinAndCount(client);
assertHolds(reader, scene);
for (const rows of edits) {
  writer.send("write", rows);
  await nextChange(reader);
  assertHolds(reader, rows);
}
assert.equal(lengths.length, 1 + edits.length);
console.log(JSON.stringify(lengths));
await Promise.all([reader.leave(), writer.leave()]);
