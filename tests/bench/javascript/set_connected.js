// Times shuffled writes to a connected world, with their tick, their sending and the server's answer,
// beside the same writes and their encoding in @colyseus/schema. Prints nanoseconds for each write.
// Usage, from the repository's root: node set_connected.js URL_OF_AN_EMPTY_SPACE
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Decoder, Encoder } from "@colyseus/schema";
import { Engine } from "syntity";
import { Effect, Entity, SceneState, Transform } from "../colyseus/scene.js";

const ENTITIES = 100_000;
const WRITES_PER_TICK = 10_000;
const TURNS = 5;
const ROUNDS_PER_TURN = 8;
const EFFECT = "DistortionAudioEffect";

async function withSyntity(url) {
  const engine = await Engine.create({ schemas: [pathToFileURL("samples/effects.json")] });
  const world = await engine.connect(url);
  const effects = Array.from({ length: ENTITIES }, () => {
    const entity = world.createEntity();
    entity.addComponent("Transform");
    return entity.addComponent(EFFECT);
  });
  await world.flush();
  return {
    async play({ order, gain }) {
      for (let write = 0; write < order.length; write++) {
        effects[order[write]].gain = gain;
      }
      world.tick(0);
      await world.flush();
    },
    // The reader joins last, or its work would count as the writer's.
    async gainsOfReader() {
      const reader = await engine.connect(url);
      const gains = effects.map(
        (effect) => reader.findEntityById(effect.entity.id).getComponent(EFFECT).gain,
      );
      await Promise.all([reader.close(), world.close()]);
      return gains;
    },
  };
}

function withColyseus() {
  Encoder.BUFFER_SIZE = 32 << 20;
  const state = new SceneState();
  const encoder = new Encoder(state);
  const effects = Array.from({ length: ENTITIES }, (_, index) => {
    const effect = new Effect({ gain: 0.5, level: 0, mode: 0 });
    state.entities.set(String(index), new Entity({ transform: new Transform(), effect }));
    return effect;
  });
  const messages = [Uint8Array.from(encoder.encodeAll())];
  encoder.discardChanges();
  return {
    play({ order, gain }) {
      for (let write = 0; write < order.length; write++) {
        effects[order[write]].gain = gain;
      }
      const patch = encoder.encode();
      encoder.discardChanges();
      return patch;
    },
    keep: (patch) => messages.push(Uint8Array.from(patch)),
    gainsOfReader() {
      const reader = new Decoder(new SceneState());
      for (const message of messages) {
        reader.decode(message);
      }
      return effects.map((_, index) => reader.state.entities.get(String(index)).effect.gain);
    },
  };
}

const all = Uint32Array.from({ length: ENTITIES }, (_, index) => index);
let seed = ENTITIES;

function makeRound(number) {
  for (let place = 0; place < WRITES_PER_TICK; place++) {
    seed = (seed * 48271) % 0x7fffffff;
    const other = place + (seed % (ENTITIES - place));
    [all[place], all[other]] = [all[other], all[place]];
  }
  return { order: all.slice(0, WRITES_PER_TICK), gain: 0.5 + (number + 1) / 1024 };
}

const sides = { ours: await withSyntity(process.argv[2]), peer: withColyseus() };
const rounds = Array.from({ length: TURNS * ROUNDS_PER_TURN }, (_, number) => makeRound(number));
const best = { ours: Infinity, peer: Infinity };
// Turns of a few rounds spread noise over both, and still let each warm the cache.
for (let first = 0; first < rounds.length; first += ROUNDS_PER_TURN) {
  for (const [name, side] of Object.entries(sides)) {
    for (const round of rounds.slice(first, first + ROUNDS_PER_TURN)) {
      // Processor time, since the wait for the server is not the client's work.
      const start = process.cpuUsage();
      const patch = await side.play(round);
      const { user, system } = process.cpuUsage(start);
      best[name] = Math.min(best[name], ((user + system) * 1000) / WRITES_PER_TICK);
      side.keep?.(patch);
    }
  }
}

const wanted = new Map(
  rounds.flatMap(({ order, gain }) => Array.from(order, (index) => [index, gain])),
);
for (const [name, side] of Object.entries(sides)) {
  const gains = await side.gainsOfReader();
  for (const [index, gain] of wanted) {
    assert.equal(gains[index], gain, `a reader has missed a write of ${name}`);
  }
}
console.log(JSON.stringify(best));
