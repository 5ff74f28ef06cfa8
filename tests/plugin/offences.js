// Runs in Node and in a page alike.
import { Engine, loadPluginHost } from "syntity";

function moduleOf({ hex, module = "probe", keep }, modules) {
  const bytes = hex ? hex.match(/../g).map((pair) => Number.parseInt(pair, 16)) : modules[module];
  return Uint8Array.from(bytes.slice(0, keep));
}

/** Gives for each offence its errors, and the ticks counted after it, in the next tick, and once mended. */
export async function commitOffences({ schema, offences, modules }) {
  await loadPluginHost();
  const engine = await Engine.create({ schemas: [schema] });
  const world = engine.createWorld({ log: () => {} });
  const plugin = world.createEntity("Rules").addComponent("Plugin");
  const probe = world.createEntity("Probed").addComponent("Probe");
  const errors = [];
  world.on("script_error", ({ text, status }) => errors.push({ text, status }));
  const ticksAfter = (act) => {
    probe.act = act;
    world.tick(0.016);
    return probe.ticks;
  };
  const outcomes = offences.map((offence) => {
    world.setScriptLimits({ callMs: offence.callMs ?? 10, creations: 50 });
    probe.ticks = 0;
    plugin.module = moduleOf(offence, modules);
    const ticks = [ticksAfter(offence.act ?? 0), ticksAfter(0)];
    plugin.module = moduleOf({}, modules);
    plugin.touch("module");
    return { ticks: [...ticks, ticksAfter(0)], errors: errors.splice(0) };
  });
  world.close();
  return outcomes;
}
