// The load of native/load.c, for Colyseus. Usage: node load.js URL PEERS WARM_STEPS STEPS
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Callbacks, Client } from "@colyseus/sdk";

const STEP_MS = 50;
const DRAIN_MS = 3000;

const [url, ...counts] = process.argv.slice(2);
const [peers, warmSteps, measuredSteps] = counts.map(Number);
const steps = warmSteps + measuredSteps;
const sentAt = Array.from({ length: peers }, () => new Float64Array(steps + 1));
const latencies = new Float64Array(peers * (peers - 1) * measuredSteps);
let arrivals = 0;
let lateSteps = 0;

const sleepUntil = (time) => sleep(Math.max(0, time - performance.now()));

function watch(callbacks, avatar) {
  let seen = 0;
  callbacks.listen(avatar, "x", (step) => {
    assert(step >= seen && step <= steps);
    // A step that a later one replaced on the way has arrived when that one does.
    const now = performance.now();
    while (seen < step) {
      if (++seen > warmSteps) {
        latencies[arrivals++] = now - sentAt[avatar.y][seen];
      }
    }
  });
}

async function join() {
  const room = await new Client(url).joinOrCreate("avatars");
  const callbacks = Callbacks.get(room);
  callbacks.onAdd("avatars", (avatar, sessionId) => {
    if (sessionId !== room.sessionId) {
      watch(callbacks, avatar);
    }
  });
  return room;
}

async function move(room, peer, start) {
  for (let step = 1; step <= steps; step++) {
    const due = start + (step - 1 + peer / peers) * STEP_MS;
    await sleepUntil(due);
    sentAt[peer][step] = performance.now();
    lateSteps += step > warmSteps && sentAt[peer][step] > due + STEP_MS ? 1 : 0;
    room.send("move", { x: step, y: peer, z: step / 7 });
  }
}

const rooms = [];
while (rooms.length < peers) {
  rooms.push(await join());
}
const start = performance.now() + 250;
const moving = Promise.all(rooms.map((room, peer) => move(room, peer, start)));
await sleepUntil(start + warmSteps * STEP_MS);
console.log("start");
await sleepUntil(start + steps * STEP_MS);
console.log("stop");
await moving;
const deadline = performance.now() + DRAIN_MS;
while (arrivals < latencies.length && performance.now() < deadline) {
  await sleep(10);
}
await Promise.all(rooms.map((room) => room.leave()));

const sorted = latencies.subarray(0, arrivals).sort();
const [p50, p99] = [0.5, 0.99].map((share) => sorted[Math.floor(share * arrivals)]);
const lateShare = lateSteps / (peers * measuredSteps);
const finished = Math.floor((peers * arrivals) / latencies.length);
console.log(JSON.stringify({ arrivals, finished, late_share: lateShare, p50, p99 }));
