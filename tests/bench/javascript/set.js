// Times `fx.gain = x` beside the wasm export that makes the same write, in nanoseconds.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Component, Engine, World } from "syntity";
import * as c from "../../../bindings/javascript/dist/generated/native.js";

const ROUNDS = 200;
const LOOPS = 20_000;

const engine = await Engine.create({ schemas: [pathToFileURL("samples/effects.json")] });
const world = engine.createWorld();
const effect = world.createEntity().addComponent("DistortionAudioEffect");

function assign(fx) {
  for (let loop = 0; loop < LOOPS; loop++) {
    fx.gain = 0.5;
    fx.gain = 0.75;
  }
}

function callExport(setFloat, pointer, handle) {
  for (let loop = 0; loop < LOOPS; loop++) {
    setFloat(pointer, handle, 0, 0.5);
    setFloat(pointer, handle, 0, 0.75);
  }
}

const sides = {
  ours: () => assign(effect),
  bare: () => callExport(c.syn_set_float, World.coreOf(world).pointer, Component.handleOf(effect)),
};
const best = { ours: Infinity, bare: Infinity };
for (let round = 0; round < ROUNDS; round++) {
  for (const [side, write] of Object.entries(sides)) {
    effect.gain = 0;
    const start = performance.now();
    write();
    best[side] = Math.min(best[side], ((performance.now() - start) * 1e6) / LOOPS / 2);
    assert.equal(effect.gain, 0.75);
  }
}
world.close();
console.log(JSON.stringify(best));
