// An engine's schemas as frozen data. An engine never changes, so they are read once.
import { wrongArgument } from "./checks.js";
import { expectSuccess } from "./errors.js";
import * as c from "./generated/native.js";
import { type Pointer, readUint64 } from "./memory.js";
import { OUT, sized } from "./scratch.js";
import { decodeValue, type Int, toInt, type Value } from "./values.js";

/** What a list's items may be. */
export type ItemType = "bool" | "int" | "float" | "double" | "string" | "vec2" | "vec3" | "vec4";

export type ValueType = ItemType | `${ItemType}[]` | "bytes" | "stringToStringMap";

/** The unknown and `x-` members of a part of a schema. */
export type Extras = Readonly<Record<string, unknown>>;

export interface PropertyOption {
  readonly name: string;
  readonly value: Value;
  readonly description: string;
  readonly extras: Extras;
}

/** A property. Those of an interface have only a name, a type and a description. */
export interface Property {
  readonly key: number;
  readonly name: string;
  /** The other names that it answers to. */
  readonly formerNames: readonly string[];
  readonly type: ValueType;
  /** Null unless it is a list. The lanes, range, options, format and `maxBytes` are then an item's. */
  readonly itemType: ItemType | null;
  readonly maxItems: number | null;
  /** The type of one lane: "float" for a vector, else `type`. */
  readonly elementType: ValueType;
  /** 2 to 4 for a vector, else 1. */
  readonly laneCount: number;
  /** The bytes of one value in a typed array, or 0 if it has no such form. */
  readonly packedSize: number;
  readonly defaultValue: Value | null;
  /** Both are null where there is no range. */
  readonly minimum: Int | null;
  readonly maximum: Int | null;
  readonly options: readonly PropertyOption[];
  readonly maxBytes: number | null;
  /** "color", "quaternion", "uri", "entity", "audience", or empty. */
  readonly format: string;
  readonly scriptable: boolean;
  readonly description: string;
  readonly extras: Extras;
}

/** A component type or an interface. */
export interface ComponentType {
  /** An interface's is a BigInt that the engine makes up. `JSON.stringify` writes it as a string. */
  readonly typeId: Int;
  readonly name: string;
  /** The other names that it answers to. */
  readonly formerNames: readonly string[];
  /** The namespaced name, or empty. */
  readonly id: string;
  readonly isInterface: boolean;
  readonly builtIn: boolean;
  readonly scriptable: boolean;
  readonly replicate: boolean;
  /** Who may read its components, such as `["all"]` or `["owner", "group:red"]`. */
  readonly readAudiences: readonly string[];
  /** Who may write them. */
  readonly writeAudiences: readonly string[];
  readonly description: string;
  /** In the order of their keys. */
  readonly properties: readonly Property[];
  /** The interfaces that it implements. */
  readonly interfaces: readonly ComponentType[];
  readonly extras: Extras;
}

/** A type or an interface: its name, namespaced id or typeId, or an object that holds one. */
export type TypeRef = string | Int | { readonly typeId: Int } | { readonly interface: string };

export type TypesById = ReadonlyMap<bigint, ComponentType>;

const READING = "read the schemas";

function freezeDeeply<T>(value: T): T {
  // A typed array cannot be frozen.
  if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) {
    Object.values(Object.freeze(value)).forEach(freezeDeeply);
  }
  return value;
}

function list<T>(length: number, read: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => read(index));
}

/** Gives `old` if it says the same, so that what has not changed is still the same object. */
function reuse<T>(old: T | undefined, fresh: T): T {
  const spell = (value: T) =>
    JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}n` : part));
  return old && spell(old) === spell(fresh) ? old : fresh;
}

/** `textAt` puts each text at OUT. */
function readTexts(textAt: (index: number) => number): string[] {
  const texts: string[] = [];
  while (textAt(texts.length) === c.SYN_OK) {
    texts.push(c.read_syn_text(OUT));
  }
  return texts;
}

function readFormerNames(engine: Pointer, typeId: bigint, key: number): string[] {
  return readTexts((at) => c.syn_engine_get_former_name_at(engine, typeId, key, at, OUT));
}

function readOption(engine: Pointer, typeId: bigint, key: number, index: number): PropertyOption {
  const out = sized(c.syn_option_info);
  expectSuccess(c.syn_engine_get_option_at(engine, typeId, key, index, out), READING);
  const { name, value, description, extras } = c.read_syn_option_info(OUT);
  return { name, value: decodeValue(value), description, extras: JSON.parse(extras) };
}

function nameOf(type: number): ValueType {
  c.syn_value_type_name(type, OUT);
  return c.read_syn_text(OUT) as ValueType;
}

let typeNumbers: Map<ValueType, number> | undefined;

export function numberOf(type: ValueType): number {
  typeNumbers ??= new Map(Object.values(c.syn_value_type).map((one) => [nameOf(one), one]));
  return typeNumbers.get(type) as number;
}

function readProperty(engine: Pointer, typeId: bigint, index: number): Property {
  const out = sized(c.syn_property_info);
  expectSuccess(c.syn_engine_get_property_at(engine, typeId, index, out), READING);
  const info = c.read_syn_property_info(OUT);
  const [defaultValue = null, minimum = null, maximum = null] = [
    info.default_value,
    info.minimum,
    info.maximum,
  ].map((value) => (value.type === c.SYN_VALUE_NONE ? undefined : decodeValue(value)));
  return {
    key: info.key,
    name: info.name,
    formerNames: readFormerNames(engine, typeId, info.key),
    type: nameOf(info.type),
    itemType: info.item_type ? (nameOf(info.item_type) as ItemType) : null,
    maxItems: info.max_items || null,
    elementType: nameOf(info.element_type),
    laneCount: info.lane_count,
    packedSize: info.packed_size,
    defaultValue,
    minimum: minimum as Int | null,
    maximum: maximum as Int | null,
    options: list(info.option_count, (option) => readOption(engine, typeId, info.key, option)),
    maxBytes: info.max_bytes || null,
    format: info.format,
    scriptable: info.scriptable,
    description: info.description,
    extras: JSON.parse(info.extras),
  };
}

/** JSON.stringify throws on a BigInt, and would do so for every type that has an interface. */
function makeSerializable(type: ComponentType): ComponentType {
  const toJSON = () => ({ ...type, typeId: String(type.typeId) });
  return type.isInterface ? Object.defineProperty(type, "toJSON", { value: toJSON }) : type;
}

function readType(
  engine: Pointer,
  typeId: bigint,
  known: TypesById,
  old: ComponentType | undefined,
): ComponentType {
  const oldProperties = new Map(old?.properties.map((property) => [property.key, property]));
  expectSuccess(c.syn_engine_get_type(engine, typeId, sized(c.syn_type_info)), READING);
  const info = c.read_syn_type_info(OUT);
  return {
    typeId: toInt(typeId),
    name: info.name,
    formerNames: readFormerNames(engine, typeId, c.SYN_ANY_KEY),
    id: info.id,
    isInterface: info.is_interface,
    builtIn: info.built_in,
    scriptable: info.scriptable,
    replicate: info.replicate,
    readAudiences: readTexts((at) => c.syn_engine_get_read_audience_at(engine, typeId, at, OUT)),
    writeAudiences: readTexts((at) => c.syn_engine_get_write_audience_at(engine, typeId, at, OUT)),
    description: info.description,
    properties: list(info.property_count, (index) => {
      const property = readProperty(engine, typeId, index);
      return reuse(oldProperties.get(property.key), property);
    }),
    interfaces: list(info.interface_count, (index) => {
      expectSuccess(c.syn_engine_get_interface_at(engine, typeId, index, OUT), READING);
      return known.get(readUint64(OUT)) as ComponentType;
    }),
    extras: JSON.parse(info.extras),
  };
}

/** A type or a property that is as it was `before` is the object from there. */
export function readTypes(engine: Pointer, before?: TypesById): TypesById {
  const typeIds = list(c.syn_engine_get_type_count(engine), (index) => {
    expectSuccess(c.syn_engine_get_type_at(engine, index, OUT), READING);
    return readUint64(OUT);
  });
  const known = new Map<bigint, ComponentType>();
  // Interfaces are listed last and implement nothing, so each is read before its implementers.
  for (const typeId of typeIds.reverse()) {
    const old = before?.get(typeId);
    const type = makeSerializable(readType(engine, typeId, known, old));
    known.set(typeId, reuse(old, freezeDeeply(type)));
  }
  return new Map([...known].reverse());
}

/** The component types, or else the interfaces. */
export function selectTypes(types: TypesById, areInterfaces: boolean): readonly ComponentType[] {
  return Object.freeze([...types.values()].filter((type) => type.isInterface === areInterfaces));
}

/** Spells a type as the library looks it up: by name, or by typeId in decimal. */
export function spellType(type: TypeRef): string {
  const holder = type as { typeId?: unknown; interface?: unknown } | null;
  const name = holder?.typeId ?? holder?.interface ?? type;
  if (typeof name !== "string" && typeof name !== "number" && typeof name !== "bigint") {
    throw wrongArgument("a type", "a name or a typeId", type);
  }
  return String(name);
}
