// The main job, for Node and for pages.
import { Engine, ValidationError, version } from "syntity";
import { snapshot } from "syntity/view";

export async function runJob(schema, url, scriptSource) {
  const engine = await Engine.create({ schemas: [schema] });
  const world = await engine.connect(url);
  const amp = world.createEntity("Amp");
  const fx = amp.addComponent("DistortionAudioEffect", { gain: 0.5 });
  let refusal;
  try {
    fx.gain = 2;
  } catch (error) {
    refusal = error instanceof ValidationError && error.status;
  }
  amp.addComponent("Script", { scriptSource });
  // The script starts once the server has made this world its runner.
  for (let round = 0; round < 100 && fx.level === 0.5; round++) {
    world.tick(1 / 60);
    await world.sync();
  }
  await world.flush();
  const values = snapshot(fx);
  world.close();
  return { version, refusal, values };
}
