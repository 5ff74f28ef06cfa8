import assert from "node:assert/strict";
import { File } from "node:buffer";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decodeText, Engine, SchemaError, StateError, version } from "syntity";
import * as native from "../../bindings/javascript/dist/generated/native.js";
import { OUT } from "../../bindings/javascript/dist/scratch.js";
import { EFFECTS, engine, ROOT, runModule } from "./support/fixtures.js";

const text = readFileSync(EFFECTS, "utf8");
const broken = '[\n{"typeId": 900, "name": "Bad", "properties": [{"key": 0, "name": "x"}]}]';

test("the package, the library and the header have one version", () => {
  native.syn_version(OUT);
  assert.equal(version, native.read_syn_text(OUT));
  const header = readFileSync(new URL("capi/include/syntity/base.h", ROOT), "utf8");
  assert.equal(version, /^#define SYN_VERSION "(.+)"$/m.exec(header)[1]);
});

test("the version is known before the wasm module loads", async () => {
  const printed = await runModule('import { version } from "syntity"; console.log(version);');
  assert.equal(printed, `${version}\n`);
});

test("a schema is text, bytes, an object, a File or a URL", async () => {
  const expected = (await Engine.create({ schemas: [text] })).toJson();
  assert.match(expected, /DistortionAudioEffect/);
  const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
  const sources = [utf16, JSON.parse(text), new File([text], "a.json"), EFFECTS, expected];
  for (const source of sources) {
    assert.equal((await Engine.create({ schemas: [source] })).toJson(), expected);
  }
});

test("a file's bytes become text by their byte order mark", async () => {
  assert.equal(await decodeText(Buffer.from("\ufeffé🎸\r\n", "utf16le")), "é🎸\r\n");
  assert.equal(await decodeText(new Blob(["\ufeffé"])), "é");
  await assert.rejects(decodeText(new File([Buffer.from("café", "latin1")], "a.js")), {
    name: "ValidationError",
    message: /^a\.js:1:4: error: the text is not valid UTF-8; save the file/,
  });
  await assert.rejects(decodeText("a.js"), TypeError);
});

test("an invalid schema is refused with its place", async () => {
  await assert.rejects(
    Engine.create({ schemas: [text, new File([broken], "bad.json")] }),
    (error) => {
      assert.ok(error instanceof SchemaError);
      assert.equal(error.status, "schema");
      assert.match(error.message, /^bad\.json:2:\d+: error: /);
      const [{ severity, file, line, path }] = error.diagnostics;
      assert.deepEqual([severity, file, line, path], ["error", "bad.json", 2, "[0].properties[0]"]);
      return true;
    },
  );
});

test("skipInvalid keeps the rest and reports what it dropped", async () => {
  const lenient = await Engine.create({ schemas: [broken, text], skipInvalid: true });
  assert.equal(lenient.findType("Bad"), null);
  assert.equal(lenient.findType(808).name, "DistortionAudioEffect");
  assert.equal(lenient.diagnostics[0].file, "schemas[0]");
});

test("a file that is missing, or a schema of the wrong type, is named", async () => {
  const schemas = [new URL("no such.json", ROOT)];
  await assert.rejects(Engine.create({ schemas }), { status: "schema", message: /no such\.json/ });
  await assert.rejects(Engine.create({ schemas: [text, null] }), /schemas\[1\] must be JSON/);
  await assert.rejects(Engine.create({ schemas: text }), /schemas must be an array/);
  await assert.rejects(Engine.create({ schema: [] }), /unknown option "schema"/);
  assert.throws(() => new Engine({ schemas: [] }), /Engine\.create/);
});

test("reflection gives the whole schema, frozen", async () => {
  const [, steps, mode, , , code, secret] = engine.findType("Bounded").properties;
  assert.deepEqual([steps.minimum, steps.maximum], [-3, 9007199254740993n]);
  assert.deepEqual(
    mode.options.map(({ name, value }) => [name, value]),
    [
      ["Vintage", 0],
      ["Modern", 5],
    ],
  );
  assert.deepEqual([mode.minimum, code.maxBytes, secret.scriptable], [null, 4, false]);
  const everything = engine.findType("org.example.tests/Everything");
  assert.equal(everything, engine.findType(100));
  assert.equal(
    everything.properties
      .map((one) => `${one.elementType} ${one.laneCount} ${one.packedSize}`)
      .join(", "),
    "bool 1 1, int 1 8, float 1 4, string 1 0, float 2 8, float 3 12, float 4 16, stringToStringMap 1 0",
  );
  assert.deepEqual(
    everything.properties.map(({ type, defaultValue }) => [type, defaultValue]).slice(-2),
    [
      ["vec4", [1, 2, 3, 4]],
      ["stringToStringMap", { a: "b" }],
    ],
  );
  assert.deepEqual(engine.findType("Light").interfaces, [engine.findType("Emitter")]);
  assert.equal(engine.findType("Light").interfaces[0], engine.findType("Emitter"));
  assert.ok(engine.interfaces.includes(engine.findType("Emitter")));
  assert.ok(engine.types.every((type) => !type.isInterface));
  assert.equal(engine.findType("Emitter").isInterface, true);
  assert.equal(engine.findType(engine.findType("Emitter").typeId).name, "Emitter");
  assert.equal(engine.types[0].builtIn, true);
  assert.throws(() => everything.properties.pop(), TypeError);

  const tagged = { typeId: 5, name: "Tag", description: "A tag.", "x-icon": [1], properties: [] };
  const { extras, description } = (await Engine.create({ schemas: [tagged] })).findType("Tag");
  assert.deepEqual([extras, description], [{ "x-icon": [1] }, "A tag."]);
});

test("a type can be stringified and cloned with its interfaces", () => {
  const light = engine.findType("Light");
  const { typeId, interfaces } = JSON.parse(JSON.stringify(light));
  assert.equal(typeId, light.typeId);
  assert.equal(interfaces[0].name, "Emitter");
  assert.equal(engine.findType(interfaces[0]), light.interfaces[0]);
  assert.deepEqual(structuredClone(light), light);
});

test("a world outlives its closed engine", async () => {
  const short = await Engine.create({ schemas: [text] });
  const world = short.createWorld();
  short.close();
  short.close();
  assert.throws(() => short.createWorld(), StateError);
  assert.throws(() => short.toJson(), StateError);
  assert.equal(world.createEntity().addComponent(808).gain, 0.25);
  world.close();
});

test("engines with different schemas share nothing", async () => {
  const schema = (defaultValue, key) => ({
    typeId: 7,
    name: "Same",
    properties: [{ key, name: "value", type: "int", defaultValue }],
  });
  let previous;
  for (let round = 0; round < 100; round++) {
    const current = await Engine.create({ schemas: [schema(round, round % 3)] });
    const world = current.createWorld();
    const same = world.createEntity().addComponent("Same");
    assert.equal(same.value, round);
    if (previous) {
      assert.equal(previous.same.value, round - 1);
      previous.world.close();
      assert.throws(() => previous.same.value, StateError);
    }
    current.close();
    previous = { world, same };
  }
});

test("the wasm module may come from elsewhere, and a failed load can be repeated", async () => {
  const printed = await runModule(`
    import { Engine, init } from "syntity";
    await init({ wasm: "nowhere.wasm" }).catch((error) => console.log(error.message));
    await init({ wasm: "bindings/javascript/dist/syntity.wasm" });
    console.log((await Engine.create()).types[0].name);`);
  assert.match(printed, /^cannot load nowhere\.wasm: .*init\(\{ wasm \}\)\nTransform\n$/);
});
