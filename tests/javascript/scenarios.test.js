import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, loadCompiler } from "syntity";
import { readScenarios, SCHEMA } from "./support/fixtures.js";
import { runScenario } from "./support/scenario-runner.js";

const engine = await Engine.create({ schemas: [SCHEMA] });
await loadCompiler();

for (const scenario of readScenarios()) {
  test(scenario.name, () => runScenario(engine, scenario));
}

test("the runner fails a scenario that is wrong", () => {
  const run = (step) => () => runScenario(engine, { steps: [step] });
  assert.throws(run({ do: "dance" }), /unknown operation/);
  assert.throws(run({ do: "entities", expect: ["?"] }), /gave \[\]/);
  assert.throws(run({ do: "create", name: "A", error: "value" }), /did not fail/);
  assert.throws(run({ do: "load", scene: "{" }), /failed with scene/);
  assert.throws(run({ do: "load", scene: "{", error: "scene", message: "zebra" }), /failed with/);
});
