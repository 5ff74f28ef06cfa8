// Property values, to and from the module. Whether a value is allowed is for the library to say.
import { describe, entriesOf } from "./checks.js";
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import {
  heap,
  type Pointer,
  readBool,
  readFloat32,
  readInt64,
  writeFloat32,
  writeFloat64,
  writeUint32,
  writeUint64,
} from "./memory.js";
import { allocate, OUT, passText, type Span, writeText } from "./scratch.js";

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

/** The fields of a `syn_value`. With no type, `as` describes what no property takes. */
interface Converted {
  readonly type: number;
  readonly count?: number;
  readonly as: string | bigint | number[];
}

function unconvertible(description: string): Converted {
  return { type: c.SYN_VALUE_NONE, as: description };
}

function convertVector(list: ArrayLike<unknown>): Converted {
  const count = Number(list.length);
  if (!(count >= 2 && count <= MAX_LANES)) {
    return unconvertible(`an array of length ${count}`);
  }
  const lanes: number[] = [];
  for (let index = 0; index < count; index++) {
    const lane = list[index];
    if (typeof lane !== "number") {
      return unconvertible(`an array that holds ${describe(lane)}`);
    }
    lanes.push(lane);
  }
  return { type: c.SYN_VALUE_VEC2 + lanes.length - 2, as: lanes };
}

function convertMap(entries: [unknown, unknown][]): Converted {
  let packed = "";
  for (const text of entries.flat()) {
    if (typeof text !== "string") {
      return unconvertible(`a map that holds ${describe(text)}`);
    }
    packed += `${text}\0`;
  }
  return { type: c.SYN_VALUE_MAP, count: entries.length, as: packed };
}

/** Reads a value, which may run the user's code. A number stays one, for the library to narrow. */
export function convertValue(value: unknown): Converted | number {
  switch (typeof value) {
    case "number":
      return value;
    case "boolean":
      return { type: c.SYN_VALUE_BOOL, as: value ? 1n : 0n };
    case "string":
      return { type: c.SYN_VALUE_STRING, as: value };
    case "bigint":
      return BigInt.asIntN(64, value) === value
        ? { type: c.SYN_VALUE_INT, as: value }
        : unconvertible("a BigInt of more than 64 bits");
  }
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return convertVector(value as ArrayLike<unknown>);
  }
  const entries = entriesOf(value);
  return entries ? convertMap(entries) : unconvertible(describe(value));
}

function writeValue(at: Pointer, { type, count = 0, as }: Converted): void {
  writeUint32(at + c.syn_value.type, type);
  writeUint32(at + c.syn_value.count, count);
  if (typeof as === "string") {
    writeText(at + c.syn_value.as, as, "a value");
  } else if (typeof as === "bigint") {
    writeUint64(at + c.syn_value.as, as);
  } else {
    for (let lane = 0; lane < as.length; lane++) {
      writeFloat32(at + c.syn_value.as + 4 * lane, as[lane] as number);
    }
  }
}

export function setValue(core: Core, component: bigint, key: number, given: unknown): void {
  const value = convertValue(given);
  core.edit((world) => {
    if (typeof value === "number") {
      return c.syn_set_number(world, component, key, value);
    }
    if (value.type === c.SYN_VALUE_NONE) {
      return c.syn_refuse_value(world, component, key, ...passText(value.as, "it"));
    }
    const at = allocate(c.syn_value.sizeof);
    writeValue(at, value);
    return c.syn_set_property(world, component, key, at);
  });
}

export function passOverrides(overrides: (readonly [string, Converted | number])[]): Span {
  const layout = c.syn_override;
  const start = allocate(layout.sizeof * overrides.length);
  heap().fill(0, start, start + layout.sizeof * overrides.length);
  for (const [index, [path, value]] of overrides.entries()) {
    const at = start + layout.sizeof * index;
    writeText(at + layout.path, path, "a path");
    if (typeof value === "number") {
      writeFloat64(at + layout.number, value);
    } else {
      writeValue(at + layout.value, value);
    }
  }
  return [start, overrides.length];
}
