// The walking load of native/load.c, for Colyseus.
// Usage: node walk-load.js URL PEERS OBSERVERS WARM_STEPS STEPS
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Callbacks, Client } from "@colyseus/sdk";
import { HEIGHT_A_PEER, MARGIN, SIGHT, squaredDistance, walkPosition } from "./walk.js";

const STEP_MS = 50;
const DRAIN_MS = 3000;

const [url, ...counts] = process.argv.slice(2);
const [peers, observers, warmSteps, measuredSteps] = counts.map(Number);
const steps = warmSteps + measuredSteps;
const sentAt = Array.from({ length: peers }, () => new Float64Array(steps + 1));
const latencies = [];
let lastStep = 0;
let lateSteps = 0;

function watch(callbacks, avatar) {
  const peer = avatar.y / HEIGHT_A_PEER;
  let seen;
  callbacks.listen(avatar, "x", (x) => {
    let step = lastStep;
    while (walkPosition(peers, peer, step).x !== x) {
      assert(step-- > 0);
    }
    // A step that a later one replaced on the way has arrived when that one does.
    for (seen ??= step; seen < step; ) {
      if (++seen > warmSteps) {
        latencies.push(performance.now() - sentAt[peer][seen]);
      }
    }
  });
}

async function join(peer) {
  const room = await new Client(url).joinOrCreate("walk", walkPosition(peers, peer, 0));
  if (peer >= observers) {
    room.connection.events.onmessage = () => {};
    return room;
  }
  const callbacks = Callbacks.get(room);
  callbacks.onAdd("avatars", (avatar, sessionId) => {
    if (sessionId !== room.sessionId) {
      watch(callbacks, avatar);
    }
  });
  return room;
}

function hasFinalView(room, self) {
  const center = walkPosition(peers, self, steps);
  return rooms.every(({ sessionId }, peer) => {
    const expected = walkPosition(peers, peer, steps);
    const distance = Math.sqrt(squaredDistance(center, expected));
    const shown = room.state.avatars.get(sessionId);
    return shown
      ? shown.x === expected.x && distance <= SIGHT * MARGIN + 0.01
      : distance >= SIGHT - 0.01;
  });
}

const rooms = [];
while (rooms.length < peers) {
  rooms.push(await join(rooms.length));
}
const start = performance.now() + 250;
for (let step = 1; step <= steps; step++) {
  lastStep = step;
  if (step === warmSteps + 1) {
    console.log("start");
  }
  for (const [peer, room] of rooms.entries()) {
    const due = start + (step - 1 + peer / peers) * STEP_MS;
    if (due > performance.now()) {
      await sleep(due - performance.now());
    }
    sentAt[peer][step] = performance.now();
    lateSteps += step > warmSteps && sentAt[peer][step] > due + STEP_MS ? 1 : 0;
    const { x, z } = walkPosition(peers, peer, step);
    room.send("move", { x, z });
  }
}
console.log("stop");
const countFinished = () => rooms.slice(0, observers).filter(hasFinalView).length;
const deadline = performance.now() + DRAIN_MS;
while (countFinished() < observers && performance.now() < deadline) {
  await sleep(10);
}

latencies.sort((first, second) => first - second);
const arrivals = latencies.length;
const [p50, p99] = [0.5, 0.99].map((share) => latencies[Math.floor(share * arrivals)]);
const lateShare = lateSteps / (peers * measuredSteps);
const result = { arrivals, finished: countFinished(), late_share: lateShare, p50, p99 };
process.stdout.write(`${JSON.stringify(result)}\n`, () => process.exit());
