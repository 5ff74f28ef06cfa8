import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Engine } from "syntity";

export const ROOT = new URL("../../../", import.meta.url);
export const SCHEMA = new URL("tests/scenarios/schema/components.json", ROOT);
export const EFFECTS = new URL("samples/effects.json", ROOT);

export const engine = await Engine.create({ schemas: [SCHEMA, EFFECTS] });

export function readScenarios() {
  const folder = new URL("tests/scenarios/", ROOT);
  const files = readdirSync(folder).filter((file) => file.endsWith(".json"));
  assert.notEqual(files.length, 0);
  return files.flatMap((file) =>
    JSON.parse(readFileSync(new URL(file, folder), "utf8")).map((scenario) => ({
      ...scenario,
      name: `${file}: ${scenario.name}`,
    })),
  );
}

/** An offline world that closes with the test. */
export function createWorld(t, options) {
  const world = engine.createWorld(options);
  t.after(() => world.close());
  return world;
}

/** Collects a world's events in an array. */
export function record(world, kind = "*") {
  const events = [];
  world.on(kind, (event) => events.push(event));
  return events;
}

/** Waits for something that happens by itself. The limit only turns a hang into a failure. */
export async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `never came true: ${condition}`);
    await sleep(5);
  }
}

/** Runs Node in the repository's root, and gives what it printed. It must exit by itself. */
export async function runNode(...words) {
  const { stdout } = await promisify(execFile)(process.execPath, words, {
    cwd: ROOT,
    timeout: 120_000,
  });
  return stdout;
}

export function runModule(source, ...flags) {
  return runNode(...flags, "--input-type=module", "--eval", source);
}
