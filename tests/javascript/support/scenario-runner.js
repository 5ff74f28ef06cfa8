// Runs the scenarios that tests/scenarios/README.md describes, in Node or in a page.
import { Component, Entity, SyntityError } from "syntity";

const FLOATS = { nan: Number.NaN, inf: Infinity, "-inf": -Infinity };
const ABORT = Symbol("abort");
const FAILURE = new Error("a system fails as its scenario says");

const toFloat = (value) => FLOATS[value] ?? value;
const toText = (value) => (Array.isArray(value) ? String.fromCharCode(...value) : value);

function toValue(tagged) {
  const [[form, value]] = Object.entries(tagged);
  return {
    bool: () => value,
    int: () => BigInt(value),
    float: () => toFloat(value),
    string: () => toText(value),
    vector: () => value.map(toFloat),
    map: () => Object.fromEntries(value.map((entry) => entry.map(toText))),
  }[form]();
}

function tag(component, property) {
  const value = component.getProperty(property);
  const { type } = component.type.properties.find(({ key, name }) =>
    [key, name].includes(property),
  );
  if (type === "int") {
    return { int: String(value) };
  }
  if (type === "stringToStringMap") {
    return { map: Object.entries(value).sort(([a], [b]) => compareCodePoints(a, b)) };
  }
  return { [type.startsWith("vec") ? "vector" : type]: value };
}

function compareCodePoints(a, b) {
  const spell = (text) => [...text].map((one) => one.codePointAt(0).toString(16).padStart(6, "0"));
  return spell(a).join("") < spell(b).join("") ? -1 : 1;
}

function matches(actual, expected) {
  if (typeof expected === "number") {
    return typeof actual === "number" && Object.is(Math.fround(actual), Math.fround(expected));
  }
  if (Array.isArray(expected)) {
    return typeof actual === "string"
      ? actual === toText(expected)
      : actual?.length === expected.length && expected.every((one, i) => matches(actual[i], one));
  }
  if (typeof expected === "object" && expected !== null) {
    return Object.entries(expected).every(([name, one]) => matches(actual?.[name], one));
  }
  return actual === expected;
}

class Run {
  named = new Map();
  unread = new Map();
  ran = [];
  /** Inside a transaction or a system, where no listener runs. */
  depth = 0;

  constructor(engine) {
    this.engine = engine;
    this.named.set("world", this.createWorld());
  }

  createWorld() {
    const world = this.engine.createWorld({ logLevel: "off" });
    this.unread.set(world, []);
    world.on("*", (event) => this.unread.get(world).push(event));
    return world;
  }

  get(name) {
    if (name !== undefined && !this.named.has(name)) {
      throw new Error(`nothing is named ${name}`);
    }
    return this.named.get(name) ?? null;
  }

  nameOf(object) {
    return [...this.named].find(([, known]) => known === object)?.[0] ?? "?";
  }

  /** Puts names in place of entities and components. */
  present(result) {
    if (result instanceof Entity || result instanceof Component) {
      return this.nameOf(result);
    }
    return Array.isArray(result) ? result.map((item) => this.present(item)) : result;
  }

  substitute(value) {
    if (typeof value === "string" && value.startsWith("$") && this.named.has(value.slice(1))) {
      return this.named.get(value.slice(1));
    }
    if (typeof value !== "object" || value === null) {
      return value;
    }
    const entries = Object.entries(value).map(([key, item]) => [
      key,
      key === "steps" ? item : this.substitute(item),
    ]);
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }

  nested(steps) {
    this.depth++;
    try {
      this.steps(steps);
    } finally {
      this.depth--;
    }
  }

  steps(steps) {
    for (const step of steps) {
      this.step(this.substitute(step));
    }
  }

  step(step) {
    const fail = (why) => new Error(`${JSON.stringify(step).slice(0, 300)}: ${why}`);
    if (!Object.hasOwn(OPERATIONS, step.do)) {
      throw fail("unknown operation");
    }
    let result;
    try {
      result = OPERATIONS[step.do](this.get(step.on ?? "world"), step, this);
    } catch (error) {
      if (!(error instanceof SyntityError)) {
        throw error;
      }
      if (error.status !== step.error || !error.message.includes(step.message ?? "")) {
        throw fail(`failed with ${error.status}: ${error.message}`);
      }
      return;
    }
    if (step.error) {
      throw fail("did not fail");
    }
    if (step.as) {
      this.named.set(step.as, result);
    }
    if ("expect" in step && !matches(this.present(result), step.expect)) {
      throw fail(`gave ${JSON.stringify(this.present(result))}`);
    }
  }
}

const OPERATIONS = {
  world: (_, __, run) => run.createWorld(),
  create: (world, { name, parent, local }, run) =>
    world.createEntity(toText(name), {
      parent: run.get(parent),
      lifetime: local ? "local" : "persistent",
    }),
  ensure: (world, { name }) => world.ensureEntity(toText(name)),
  find: (world, { name }) => world.findEntity(toText(name)),
  entities: (world, _, run) => run.present(world.entities).sort(),
  save: (world) => world.toJson(),
  load: (world, { scene }) => world.loadJson(toText(scene)),
  instantiate: (world, { scene, parent }, run) =>
    world.instantiate(toText(scene), { parent: run.get(parent) }),
  events(world, _, run) {
    if (run.depth === 0) {
      world.poll();
    }
    return run.unread
      .get(world)
      .splice(0)
      .map(({ kind, origin, entity, component, key, name, text }) => {
        const objects = { entity: run.present(entity), component: run.present(component) };
        return { kind, origin, ...objects, key, name, text };
      });
  },
  transaction(world, { steps, abort }, run) {
    try {
      world.transaction(() => {
        run.nested(steps);
        if (abort) {
          throw ABORT;
        }
      });
    } catch (error) {
      if (error !== ABORT) {
        throw error;
      }
    }
  },
  system(world, { name, stage, priority, query = {}, steps = [], fails = [] }, run) {
    let runCount = 0;
    const { parents_first: parentsFirst = false, ...terms } = query;
    const system = ({ rows }) => {
      const entities = run.present([...rows].map((row) => row.entity));
      run.ran.push([name, ...(parentsFirst ? entities : entities.sort())]);
      run.nested(steps);
      if (fails.includes(++runCount)) {
        throw FAILURE;
      }
    };
    world.addSystem(system, { name, stage, priority, query: { ...terms, parentsFirst } });
  },
  tick(world, _, run) {
    try {
      world.tick(0.25);
    } catch (error) {
      if (error !== FAILURE) {
        throw error;
      }
      run.ran.push("failed");
    }
    return run.ran.splice(0);
  },
  needs_tick: (world) => world.needsTick,
  id: (entity) => entity.id,
  name: (entity) => entity.name,
  rename(entity, { name }) {
    entity.name = toText(name);
  },
  parent: (entity) => entity.parent,
  set_parent(entity, { parent }, run) {
    entity.parent = run.get(parent);
  },
  children: (entity, _, run) => run.present(entity.children).sort(),
  pose: (entity) => entity.globalPose,
  clone: (entity) => entity.clone(),
  move: (entity, { to }, run) => entity.moveTo(run.get(to)),
  destroy: (entity) => entity.destroy(),
  add: (entity, { type, name }) => entity.addComponent(type, undefined, { name: toText(name) }),
  ensure_component: (entity, { type, name }) =>
    entity.ensureComponent(type, undefined, { name: toText(name) }),
  component: (entity, { type }) => entity.getComponent(type),
  components: (entity, { type }) => entity.getComponents(type),
  post: (entity, { name, text }) => entity.postMessage(toText(name), toText(text)),
  get: (component, { property }) => tag(component, property),
  set(component, { property, value }) {
    if (typeof property === "string") {
      component[property] = toValue(value);
    } else {
      component.setProperty(property, toValue(value));
    }
  },
  changed: (component, { property }) => component.hasChanged(property),
  touch: (component, { property }) => component.touch(property),
  action: (component, { name, text }) => component.invokeAction(toText(name), toText(text)),
  remove: (component) => component.remove(),
  alive: (object) => object.isAlive,
};

export function runScenario(engine, scenario) {
  const run = new Run(engine);
  try {
    run.steps(scenario.steps);
  } finally {
    for (const world of run.unread.keys()) {
      world.close();
    }
  }
}
