import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Component, Engine, NotFoundError, SyntityError, ValidationError } from "syntity";
import { createWorld } from "./support/fixtures.js";

const add = (t, type) => createWorld(t).createEntity().addComponent(type);

test("a refusal is an error with the library's status and message", (t) => {
  const fx = add(t, "DistortionAudioEffect");
  fx.gain = 0.5;
  assert.throws(
    () => {
      fx.gain = 2;
    },
    (error) => {
      assert.ok(error instanceof ValidationError && error instanceof SyntityError);
      assert.deepEqual([error.name, error.status], ["ValidationError", "range"]);
      assert.match(error.message, /DistortionAudioEffect.*gain/);
      return true;
    },
  );
  assert.deepEqual([fx.gain, fx.getProperty("gain"), fx.getProperty(0)], [0.5, 0.5, 0.5]);
});

test("a misspelt property throws, read or written, in strict code or not", (t) => {
  const fx = add(t, 808);
  assert.throws(() => fx.gian, NotFoundError);
  assert.throws(() => fx.Gain, NotFoundError);
  assert.throws(() => Object.assign(fx, { gian: 1 }), { status: "not_found", message: /gian/ });
  assert.throws(() => new Function("fx", "fx.gian = 1")(fx), NotFoundError);
  assert.deepEqual(["gain" in fx, "gian" in fx], [true, false]);
});

test("a component can be awaited, printed and compared", async (t) => {
  const fx = add(t, 808);
  assert.equal(await fx, fx);
  assert.ok(fx instanceof Component);
  assert.equal(fx.entity.getComponent(808), fx);
  assert.equal(inspect(fx), "DistortionAudioEffect { gain: 0.25, level: 0.5, mode: 0 }");
  assert.equal(`${fx}`, "[object Component]");
  assert.match(inspect(fx.entity), /^Entity "" [0-9a-f]{32}$/);
  fx.remove();
  assert.equal(inspect(fx), "DistortionAudioEffect <removed>");
});

test("an int is a number when that is exact, else a BigInt", (t) => {
  const all = add(t, "Everything");
  const cases = [
    [5n, 5],
    [2 ** 53 - 1, 2 ** 53 - 1],
    [-(2n ** 53n) + 1n, -(2 ** 53) + 1],
    [2n ** 53n, 2n ** 53n],
    [-(2n ** 63n), -(2n ** 63n)],
  ];
  for (const [written, read] of cases) {
    all.count = written;
    assert.equal(all.count, read);
  }
  for (const refused of [2n ** 63n, -(2n ** 63n) - 1n, 2n ** 64n + 1n, 2 ** 53, 0.5]) {
    assert.throws(() => all.setProperty("count", refused), ValidationError);
  }
  assert.equal(all.count, -(2n ** 63n));
});

test("a string is refused in every lane of every vector", (t) => {
  const all = add(t, "Everything");
  const before = all.getProperties();
  for (const name of ["size", "offset", "tint"]) {
    for (const lane of before[name].keys()) {
      const value = before[name].map((number, index) => (index === lane ? "0.5" : number));
      const refusal = { status: "type", message: new RegExp(name) };
      assert.throws(() => Object.assign(all, { [name]: value }), refusal, inspect(value));
      assert.throws(() => all.setProperty(name, value), refusal, inspect(value));
    }
  }
  assert.deepEqual(all.getProperties(), before);
});

test("nothing is coerced", (t) => {
  const all = add(t, "Everything");
  const before = all.getProperties();
  const nowhere = [null, undefined, Symbol("s"), () => 1, new Date(), new Set(), [], [1], ["1", 2]];
  const wrong = {
    flag: [0, "true"],
    count: ["1", true],
    amount: ["1", true, { valueOf: () => 1 }, Object(1)],
    label: [1, ["a"], { toString: () => "a" }],
    offset: [[1, 2], [1, 2, "3"], [1, 2, null], [1n, 2n, 3n], new Array(3), new Array(1e9), "abc"],
    tags: [{ a: 1 }, { a: null }, { a: ["b"] }, new Map([[1, "b"]]), [["a", "b"]], "a"],
  };
  for (const [name, values] of Object.entries(wrong)) {
    for (const value of [...values, ...nowhere, new DataView(new ArrayBuffer(12))]) {
      const refusal = { status: "type", message: new RegExp(name) };
      assert.throws(() => Object.assign(all, { [name]: value }), refusal, inspect(value));
    }
  }
  assert.deepEqual(all.getProperties(), before);
});

test("vectors and maps are copied both ways", (t) => {
  const all = add(t, "Everything");
  all.offset = new Float64Array([4, 5, 6]);
  all.offset[0] = 9;
  assert.deepEqual(all.offset, [4, 5, 6]);
  all.tags = new Map([["b", ""]]);
  all.tags = { ...all.tags, "": "c" };
  assert.deepEqual(all.tags, { "": "c", b: "" });
  all.tags = {};
  assert.deepEqual(all.tags, {});
});

test("text of every size and width round-trips", (t) => {
  const all = add(t, "Everything");
  const edges = "\ufeff\x7f\x80\u07ff\u0800\uffff\u{10000}\u{10ffff}";
  for (const text of [
    edges,
    ...[65535, 65536, 65537].map((n) => "a".repeat(n)),
    edges.repeat(1e5),
  ]) {
    all.label = text;
    assert.ok(all.label === text);
  }
  for (const text of ["a\0b", "\ud83d", "\ude00\ud83d", "a".repeat(5e6)]) {
    assert.throws(() => all.setProperty("label", text), { status: "value" });
    assert.throws(() => all.setProperty("tags", { [text]: "a" }), { status: "value" });
    assert.throws(() => all.setProperty("tags", { a: text }), { status: "value" });
  }
  assert.throws(() => all.setProperty("tags", { "a\0b\0c": "d" }), { status: "value" });
});

test("__proto__ is data, as a key and as a name", async (t) => {
  const all = add(t, "Everything");
  all.tags = JSON.parse('{"__proto__": "a", "constructor": "b"}');
  assert.deepEqual(Object.entries(all.tags), [
    ["__proto__", "a"],
    ["constructor", "b"],
  ]);
  assert.equal(Object.getPrototypeOf(all.tags), Object.prototype);

  const properties = [{ key: 0, name: "__proto__", type: "vec2", defaultValue: [1, 2] }];
  const odd = await Engine.create({ schemas: [{ typeId: 2, name: "__proto__", properties }] });
  const world = odd.createWorld();
  const component = world.createEntity("__proto__").addComponent("__proto__");
  assert.equal(world.findEntity("__proto__"), component.entity);
  assert.deepEqual(Object.entries(component.getProperties()), [["__proto__", [1, 2]]]);
  const [row] = world.query({ read: ["__proto__"] });
  assert.deepEqual(Object.keys(row), ["__proto__", "entity"]);
});

test("a property with the name of a member stays reachable", async () => {
  const names = ["name", "type", "entity", "remove", "getProperty", "constructor", "toString"];
  const properties = [...names, "then", "length"].map((name, key) => ({
    key,
    name,
    type: "int",
    defaultValue: key,
  }));
  const odd = await Engine.create({ schemas: [{ typeId: 2, name: "Odd", properties }] });
  const entity = odd.createWorld().createEntity();
  const component = entity.addComponent("Odd", { name: 70 }, { name: "first" });
  assert.deepEqual([component.name, component.getProperty("name")], ["first", 70]);
  for (const name of names) {
    assert.throws(() => Object.assign(component, { [name]: 1 }), /use setProperty/);
    component.setProperty(name, 40);
    assert.equal(component.getProperty(name), 40);
  }
  assert.deepEqual([component.then, component.length, component.entity], [7, 8, entity]);
  component.remove();
  assert.equal(component.isAlive, false);
});

test("several values are written together or not at all", (t) => {
  const entity = createWorld(t).createEntity();
  assert.throws(() => entity.addComponent(808, { gain: 1, level: 7 }), { status: "range" });
  assert.deepEqual(entity.getComponents(), []);
  const fx = entity.addComponent(808, { gain: 1 });
  assert.throws(() => fx.setProperties({ gain: 0, levle: 1 }), NotFoundError);
  assert.deepEqual(fx.getProperties(), { gain: 1, level: 0.5, mode: 0 });
});

test("a component knows its place and its changes", (t) => {
  const world = createWorld(t);
  const entity = world.createEntity();
  const [light, speaker] = ["Light", "Speaker"].map((type) => entity.addComponent(type));
  assert.ok(light.number < speaker.number);
  assert.deepEqual(
    entity.getComponents("Emitter").map((emitter) => [emitter.type.name, emitter.intensity]),
    [
      ["Light", 1],
      ["Speaker", 0.5],
    ],
  );
  world.tick(0);
  world.tick(0);
  const { generation } = light;
  light.range = 2;
  assert.ok(light.generation > generation);
  assert.deepEqual([light.hasChanged(), light.hasChanged("intensity")], [true, false]);
});
