// A world's types, which change while it runs.
import { expectSuccess } from "./errors.js";
import * as c from "./generated/native.js";
import { type Pointer, readUint32 } from "./memory.js";
import { type ComponentType, readTypes, selectTypes, type TypesById } from "./reflection.js";
import { OUT } from "./scratch.js";
import type { Int } from "./values.js";

/** Gives an engine with the world's present types, which the caller destroys. */
export function reflect(world: Pointer): Pointer {
  expectSuccess(c.syn_world_reflect(world, OUT), "read the schemas");
  return readUint32(OUT);
}

export class WorldTypes {
  byId: TypesById;
  #version = 0;
  #lists: (readonly ComponentType[] | undefined)[] = [];
  /** Empty until the types first change. Rows and events may still name one that is retired. */
  readonly #lastKnown = new Map<Int, ComponentType>();

  constructor(ofEngine: TypesById) {
    this.byId = ofEngine;
  }

  /** The same array until the types change. */
  select(areInterfaces: boolean): readonly ComponentType[] {
    const list = this.#lists[Number(areInterfaces)] ?? selectTypes(this.byId, areInterfaces);
    this.#lists[Number(areInterfaces)] = list;
    return list;
  }

  /** What has become of a type that was read earlier. */
  latest(type: ComponentType): ComponentType {
    return this.#lastKnown.get(type.typeId) ?? type;
  }

  retired(typeId: Int): ComponentType | undefined {
    return this.#lastKnown.get(typeId);
  }

  /** Reads the types if they have changed, which overwrites OUT, and says whether they had. */
  follow(world: Pointer): boolean {
    const version = c.syn_world_get_schema_version(world);
    if (version === this.#version) {
      return false;
    }
    const engine = reflect(world);
    try {
      this.byId = readTypes(engine, this.byId);
    } finally {
      c.syn_engine_destroy(engine);
    }
    this.#version = version;
    this.#lists = [];
    for (const type of this.byId.values()) {
      this.#lastKnown.set(type.typeId, type);
    }
    return true;
  }
}
