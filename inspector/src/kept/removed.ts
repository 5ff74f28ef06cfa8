// What the user has removed or discarded. It is kept as text, so it outlasts the undo history, which
// ends with the world.
import type { Component, Entity, Value, ValueInput, ValueType, World } from "syntity";
import { recall, remember } from "../settings.js";
import { componentLabel, entityLabel } from "../words.js";

export interface Removal {
  readonly title: string;
  readonly time: number;
  /** A subtree's scene, a component's values, or what was typed. */
  readonly text: string;
  readonly entityId: string;
  readonly what:
    | { readonly kind: "entity"; readonly parentId: string | null }
    | { readonly kind: "component"; readonly typeId: string; readonly name: string }
    | { readonly kind: "draft"; readonly key: string };
}

const MAX_REMOVALS = 100;
/** Browsers store about five million characters for a tab, and the drafts need room too. */
const MAX_STORED_CHARACTERS = 2_000_000;

/** JSON has no exact form for a large integer or for bytes. */
function spellValue(_: string, value: Value): unknown {
  if (typeof value === "bigint") {
    return String(value);
  }
  return value instanceof Uint8Array ? [...value] : value;
}

function spellValues(component: Component): string {
  const { properties } = component.type;
  const values = properties.map(({ name, key }) => [name || key, component.getProperty(key)]);
  return JSON.stringify(Object.fromEntries(values), spellValue);
}

function readValue(type: ValueType, spelt: unknown): ValueInput {
  switch (type) {
    case "int":
      return BigInt(spelt as string);
    case "int[]":
      return (spelt as string[]).map(BigInt);
    case "bytes":
      return Uint8Array.from(spelt as number[]);
    default:
      return spelt as ValueInput;
  }
}

function writeValues(component: Component, text: string): void {
  const values = new Map(Object.entries(JSON.parse(text)));
  for (const { key, name, formerNames, type } of component.type.properties) {
    const names = [name, ...formerNames, String(key)];
    const spelt = names.map((each) => values.get(each)).find((value) => value !== undefined);
    // Some properties are the server's to write, and have their value already.
    const present = JSON.stringify(component.getProperty(key), spellValue);
    if (spelt !== undefined && JSON.stringify(spelt) !== present) {
      component.setProperty(key, readValue(type, spelt));
    }
  }
}

export function removalOfEntity(entity: Entity): Removal {
  const what = { kind: "entity", parentId: entity.parent?.id ?? null } as const;
  const title = entityLabel(entity.name);
  return { title, time: Date.now(), text: entity.toJson(), entityId: entity.id, what };
}

export function removalOfComponent(component: Component): Removal {
  const { entity, type, name } = component;
  const what = { kind: "component", typeId: String(type.typeId), name } as const;
  const title = componentLabel(component);
  return { title, time: Date.now(), text: spellValues(component), entityId: entity.id, what };
}

/** Whether the world has it again, as after an undo. */
export function isBack(world: World, { what, entityId, text }: Removal): boolean {
  const entity = world.findEntityById(entityId);
  if (!entity || what.kind !== "component") {
    return entity !== null && what.kind === "entity";
  }
  const twins = entity.getComponents().filter(({ type }) => String(type.typeId) === what.typeId);
  return twins.some((twin) => twin.name === what.name && spellValues(twin) === text);
}

/** Makes an entity or a component again, in one edit. An entity whose parent is gone is a root. */
export function putBack(world: World, { what, entityId, text }: Removal): void {
  world.transaction(() => {
    if (what.kind === "entity") {
      world.loadJson(text);
    }
    const entity = world.findEntityById(entityId);
    if (!entity) {
      throw new Error("its entity is not in the space");
    }
    if (what.kind === "component") {
      writeValues(entity.addComponent(BigInt(what.typeId), {}, { name: what.name }), text);
    } else if (what.kind === "entity" && what.parentId) {
      entity.parent = world.findEntityById(what.parentId);
    }
  });
}

export class Removed {
  /** The latest comes first. */
  all: readonly Removal[];
  readonly #storageKey: string;

  constructor(space: string) {
    this.#storageKey = `removed.${space}`;
    this.all = JSON.parse(recall("sessionStorage", this.#storageKey) || "[]");
  }

  add(removal: Removal): void {
    this.#keep([removal, ...this.all].slice(0, MAX_REMOVALS));
  }

  delete(removal: Removal): void {
    this.#keep(this.all.filter((other) => other !== removal));
  }

  #keep(all: readonly Removal[]): void {
    let room = MAX_STORED_CHARACTERS;
    const stored = all.filter(({ text }) => {
      const fits = text.length <= room;
      room -= fits ? text.length : 0;
      return fits;
    });
    this.all = all;
    remember("sessionStorage", this.#storageKey, JSON.stringify(stored));
  }
}
