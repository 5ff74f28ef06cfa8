// Property values, to and from the module. Whether a value is allowed is for the library to say.
import { describe, entriesOf } from "./checks.js";
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import {
  heap,
  type Pointer,
  readBool,
  readBuffer,
  readFloat32,
  readFloat64,
  readInt64,
  readUint32,
  writeFloat32,
  writeFloat64,
  writeUint32,
  writeUint64,
} from "./memory.js";
import {
  allocate,
  OUT,
  passBytes,
  passText,
  type Span,
  withScratch,
  writeText,
} from "./scratch.js";

/** An `int` reads as a number when that is exact, and as a BigInt otherwise. */
export type Int = number | bigint;
export type Vec2 = [x: number, y: number];
export type Vec3 = [x: number, y: number, z: number];
export type Vec4 = [x: number, y: number, z: number, w: number];

/** What a list may hold. */
export type Item = boolean | Int | string | Vec2 | Vec3 | Vec4;

/** What a property reads as. Objects and arrays are copies: change one, then assign it back. */
export type Value = Item | Item[] | Uint8Array | Record<string, string>;

/** What may be written to a property. */
export type ValueInput =
  Value | ArrayLike<Item | ArrayLike<number>> | ArrayBuffer | ReadonlyMap<string, string>;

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

function isList(type: number): boolean {
  return type >= c.SYN_VALUE_BOOL_LIST && type <= c.SYN_VALUE_DOUBLE_LIST;
}

function decodeList(list: Pointer): Item[] {
  return withScratch(() => {
    const items: Item[] = [];
    const item = allocate(c.syn_value.sizeof);
    const cursor = allocate(4);
    for (writeUint32(cursor, 0); c.syn_list_next(list, cursor, item) === c.SYN_OK; ) {
      items.push(decodeValue(c.read_syn_value(item)) as Item);
    }
    return items;
  });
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
    case c.SYN_VALUE_DOUBLE:
      return readFloat64(as);
    case c.SYN_VALUE_BYTES:
      return new Uint8Array(
        readBuffer(readUint32(as + c.syn_text.data), readUint32(as + c.syn_text.length)),
      );
    default: {
      if (isList(type)) {
        return decodeList(as - c.syn_value.as);
      }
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
  readonly as: string | bigint | number[] | Uint8Array | { items: (Converted | number)[] };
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

function isArray(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** Stops after an item that no list takes. */
function convertItems(list: ArrayLike<unknown>): Converted {
  const count = Number(list.length);
  if (!(count <= c.SYN_MAX_VALUE_BYTES)) {
    return unconvertible(`an array of length ${count}`);
  }
  const items: (Converted | number)[] = [];
  for (let index = 0; index < count; index++) {
    const item = convertOne(list[index]);
    items.push(item);
    if (typeof item !== "number" && item.type === c.SYN_VALUE_NONE) {
      break;
    }
  }
  return { type: c.SYN_VALUE_ITEMS, count: items.length, as: { items } };
}

/**
 * Reads a value, which may run the user's code. A number stays one, for the library to narrow.
 * `wanted` is the property's type, where that is known.
 */
export function convertValue(
  value: unknown,
  wanted: number = c.SYN_VALUE_NONE,
): Converted | number {
  const isAny = wanted === c.SYN_VALUE_NONE;
  const isBytes = value instanceof Uint8Array || value instanceof ArrayBuffer;
  if (isBytes && (isAny || wanted === c.SYN_VALUE_BYTES)) {
    return { type: c.SYN_VALUE_BYTES, as: new Uint8Array(value) };
  }
  return (isAny || isList(wanted)) && isArray(value) ? convertItems(value) : convertOne(value);
}

function convertOne(value: unknown): Converted | number {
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
  if (isArray(value)) {
    return convertVector(value);
  }
  const entries = entriesOf(value);
  return entries ? convertMap(entries) : unconvertible(describe(value));
}

function writeValue(at: Pointer, value: Converted | number): void {
  if (typeof value === "number") {
    writeUint32(at + c.syn_value.type, c.SYN_VALUE_DOUBLE);
    writeUint32(at + c.syn_value.count, 0);
    writeFloat64(at + c.syn_value.as, value);
    return;
  }
  const { type, count = 0, as } = value;
  writeUint32(at + c.syn_value.type, type);
  writeUint32(at + c.syn_value.count, count);
  if (typeof as === "string") {
    writeText(at + c.syn_value.as, as, "a value");
  } else if (typeof as === "bigint") {
    writeUint64(at + c.syn_value.as, as);
  } else if (Array.isArray(as)) {
    for (let lane = 0; lane < as.length; lane++) {
      writeFloat32(at + c.syn_value.as + 4 * lane, as[lane] as number);
    }
  } else if (as instanceof Uint8Array) {
    writeUint32(at + c.syn_value.as + c.syn_text.data, passBytes(as)[0]);
    writeUint32(at + c.syn_value.as + c.syn_text.length, as.length);
  } else {
    const start = allocate(count * c.syn_value.sizeof);
    writeUint32(at + c.syn_value.as, start);
    for (const [index, item] of as.items.entries()) {
      writeValue(start + index * c.syn_value.sizeof, item);
    }
  }
}

/** For a property that is no list and no `bytes`, where its type changes no conversion. */
export function setPlainValue(core: Core, component: bigint, key: number, given: unknown): void {
  setConverted(core, component, key, convertOne(given));
}

export function setValue(core: Core, component: bigint, key: number, given: unknown): void {
  // Where there is no such property, the write says so.
  const isTyped =
    typeof given === "object" && c.syn_get_property(core.pointer, component, key, OUT) === c.SYN_OK;
  const wanted = isTyped ? readUint32(OUT + c.syn_value.type) : c.SYN_VALUE_NONE;
  setConverted(core, component, key, convertValue(given, wanted));
}

function setConverted(core: Core, component: bigint, key: number, value: Converted | number): void {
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

export function increment(core: Core, component: bigint, key: number, amount: unknown): void {
  const description = `the amount ${describe(amount)}`;
  core.edit((world) => {
    if (typeof amount === "number") {
      return c.syn_increment(world, component, key, amount);
    }
    return typeof amount === "bigint" && BigInt.asIntN(64, amount) === amount
      ? c.syn_increment_int(world, component, key, amount)
      : c.syn_refuse_value(world, component, key, ...passText(description, "it"));
  });
}

export function appendItem(core: Core, component: bigint, key: number, given: unknown): void {
  const item = convertOne(given);
  core.edit((world) => {
    const at = allocate(c.syn_value.sizeof);
    writeValue(at, item);
    return c.syn_append_item(world, component, key, at);
  });
}

export function passOverrides(overrides: (readonly [string, Converted | number])[]): Span {
  const layout = c.syn_override;
  const start = allocate(layout.sizeof * overrides.length);
  heap().fill(0, start, start + layout.sizeof * overrides.length);
  for (const [index, [path, value]] of overrides.entries()) {
    const at = start + layout.sizeof * index;
    writeText(at + layout.path, path, "a path");
    writeValue(at + layout.value, value);
  }
  return [start, overrides.length];
}
