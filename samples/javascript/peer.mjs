// Joins a space, reads a component that it knows only from a schema, and moves its entity.
//
//     node peer.mjs ws://127.0.0.1:7420/studio effects.json [PROPERTY]
//
// With the name of a property that the schema lacks, it stays until someone publishes that.
import { pathToFileURL } from "node:url";
import { Engine } from "syntity";

const [url, schemaPath, awaited] = process.argv.slice(2);
if (!url || !schemaPath) {
  console.error("usage: node peer.mjs URL SCHEMA [PROPERTY]");
  process.exit(2);
}

const engine = await Engine.create({ schemas: [pathToFileURL(schemaPath)] });
const world = await engine.connect(url, { name: "JavaScript", runScripts: false });
try {
  const amp = world.findEntity("Amp");
  const fx = amp?.getComponent("DistortionAudioEffect");
  if (!amp || !fx) {
    throw new Error("the space has no Amp with a DistortionAudioEffect");
  }
  // A float has 32 bits, so 0.6 reads back as 0.6000000238418579.
  const [gain, level] = [fx.gain, fx.level].map((value) => Number(value.toPrecision(6)));

  amp.ensureComponent("Transform").position = [1, 2, 3];
  await world.flush(); // Resolves once the server has saved it.
  console.log(`sees gain ${gain}, level ${level}, mode ${fx.mode}; sets position to 1, 2, 3`);

  if (awaited) {
    while (!(awaited in fx)) {
      await new Promise((resolve) => world.on("schema_changed", resolve));
    }
    console.log(`now has ${awaited} ${fx[awaited]}`);
  }
} finally {
  world.close(); // The process can now exit.
}
