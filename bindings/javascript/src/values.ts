// Property values, to and from the module. Whether a value is allowed is for the library to say.
import { describe, entriesOf } from "./checks.js";
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import { readBool, readFloat32, readInt64, writeFloat32 } from "./memory.js";
import { allocate, OUT, passText } from "./scratch.js";

/** An `int` reads as a number when that is exact, and as a BigInt otherwise. */
export type Int = number | bigint;
export type Vec2 = [x: number, y: number];
export type Vec3 = [x: number, y: number, z: number];
export type Vec4 = [x: number, y: number, z: number, w: number];

/** What a property reads as. Vectors and maps are copies: change one, then assign it back. */
export type Value = boolean | Int | string | Vec2 | Vec3 | Vec4 | Record<string, string>;

/** What may be written to a property. */
export type ValueInput = Value | ArrayLike<number> | ReadonlyMap<string, string>;

const MAX_LANES = 4;

export function toInt(value: bigint): Int {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : value;
}

function decodeMap(packed: string): Record<string, string> {
  const texts = packed.split("\0");
  const entries: [string, string][] = [];
  for (let index = 1; index < texts.length; index += 2) {
    entries.push([texts[index - 1] as string, texts[index] as string]);
  }
  // Unlike assignment, this keeps "__proto__" as an ordinary key.
  return Object.fromEntries(entries);
}

export function decodeValue({ type, as }: ReturnType<typeof c.read_syn_value>): Value {
  switch (type) {
    case c.SYN_VALUE_BOOL:
      return readBool(as);
    case c.SYN_VALUE_INT:
      return toInt(readInt64(as));
    case c.SYN_VALUE_FLOAT:
      return readFloat32(as);
    case c.SYN_VALUE_STRING:
      return c.read_syn_text(as);
    case c.SYN_VALUE_MAP:
      return decodeMap(c.read_syn_text(as));
    default: {
      const lanes: number[] = [];
      for (let lane = 0; lane < type - c.SYN_VALUE_VEC2 + 2; lane++) {
        lanes.push(readFloat32(as + 4 * lane));
      }
      return lanes as Vec2 | Vec3 | Vec4;
    }
  }
}

export function getFloat(core: Core, component: bigint, key: number): number {
  core.check(c.syn_get_float(core.pointer, component, key, OUT));
  return readFloat32(OUT);
}

export function getValue(core: Core, component: bigint, key: number): Value {
  core.check(c.syn_get_property(core.pointer, component, key, OUT));
  return decodeValue(c.read_syn_value(OUT));
}

function refuse(core: Core, component: bigint, key: number, description: string): void {
  core.edit((world) => c.syn_refuse_value(world, component, key, ...passText(description, "it")));
}

function setVector(core: Core, component: bigint, key: number, list: ArrayLike<unknown>): void {
  const count = Number(list.length);
  if (!(count >= 2 && count <= MAX_LANES)) {
    refuse(core, component, key, `an array of length ${count}`);
    return;
  }
  const lanes: number[] = [];
  for (let index = 0; index < count; index++) {
    const lane = list[index];
    if (typeof lane !== "number") {
      refuse(core, component, key, `an array that holds ${describe(lane)}`);
      return;
    }
    lanes.push(lane);
  }
  core.edit((world) => {
    const at = allocate(4 * lanes.length);
    for (const [index, lane] of lanes.entries()) {
      writeFloat32(at + 4 * index, lane);
    }
    return c.syn_set_vector(world, component, key, at, lanes.length);
  });
}

function setMap(core: Core, component: bigint, key: number, entries: [unknown, unknown][]): void {
  let packed = "";
  for (const text of entries.flat()) {
    if (typeof text !== "string") {
      refuse(core, component, key, `a map that holds ${describe(text)}`);
      return;
    }
    packed += `${text}\0`;
  }
  core.edit((world) =>
    c.syn_set_map(world, component, key, ...passText(packed, "a map"), entries.length),
  );
}

export function setValue(core: Core, component: bigint, key: number, value: unknown): void {
  if (typeof value === "number") {
    core.edited(c.syn_set_number(core.pointer, component, key, value));
  } else if (typeof value === "boolean") {
    core.edited(c.syn_set_bool(core.pointer, component, key, value));
  } else if (typeof value === "string") {
    core.edit((world) => c.syn_set_string(world, component, key, ...passText(value, "a value")));
  } else if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) === value) {
      core.edited(c.syn_set_int(core.pointer, component, key, value));
    } else {
      refuse(core, component, key, "a BigInt of more than 64 bits");
    }
  } else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    setVector(core, component, key, value as ArrayLike<unknown>);
  } else {
    const entries = entriesOf(value);
    if (entries) {
      setMap(core, component, key, entries);
    } else {
      refuse(core, component, key, describe(value));
    }
  }
}
