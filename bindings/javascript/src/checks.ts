// Wasm coerces whatever it is given, so arguments are checked for their JavaScript type first.

/** Describes a value for a message, without running any of its code. */
export function describe(value: unknown): string {
  switch (typeof value) {
    case "undefined":
    case "boolean":
    case "number":
      return String(value);
    case "string":
      return value.length <= 40 ? JSON.stringify(value) : "a string";
    case "object":
      return value === null ? "null" : Array.isArray(value) ? "an array" : "an object";
    default:
      return `a ${typeof value}`;
  }
}

export function wrongArgument(what: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${what} must be ${expected}, not ${describe(value)}`);
}

export function expectString(value: unknown, what: string): string {
  if (typeof value !== "string") {
    throw wrongArgument(what, "a string", value);
  }
  return value;
}

export function expectBoolean(value: unknown, what: string): boolean {
  if (typeof value !== "boolean") {
    throw wrongArgument(what, "true or false", value);
  }
  return value;
}

export function expectNumber(value: unknown, what: string): number {
  if (typeof value !== "number") {
    throw wrongArgument(what, "a number", value);
  }
  return value;
}

export function expectUint32(value: unknown, what: string): number {
  if (typeof value !== "number" || value >>> 0 !== value) {
    throw wrongArgument(what, "a whole number from 0 to 4294967295", value);
  }
  return value;
}

export function expectInt32(value: unknown, what: string): number {
  if (typeof value !== "number" || (value | 0) !== value) {
    throw wrongArgument(what, "a whole number of 32 bits", value);
  }
  return value;
}

export function expectFunction<T>(value: T, what: string): T {
  if (typeof value !== "function") {
    throw wrongArgument(what, "a function", value);
  }
  return value;
}

/** For a callback whose work must be over when it returns. */
export function expectSynchronous<T>(value: T, what: string): T {
  if (Object.prototype.toString.call(expectFunction(value, what)) === "[object AsyncFunction]") {
    throw new TypeError(`${what} cannot be async: it ends when it returns`);
  }
  return value;
}

export function expectArray<T>(value: readonly T[], what: string): T[] {
  if (!Array.isArray(value)) {
    throw wrongArgument(what, "an array", value);
  }
  return Array.from(value);
}

/** The entries of an object literal or a Map, or undefined for anything else. */
export function entriesOf(value: unknown): [unknown, unknown][] | undefined {
  const tag = Object.prototype.toString.call(value);
  if (tag === "[object Map]") {
    return Array.from(value as Map<unknown, unknown>, ([key, item]) => [key, item]);
  }
  return tag === "[object Object]" ? Object.entries(value as object) : undefined;
}

export function expectEntries(value: unknown, what: string): [string, unknown][] {
  const entries = entriesOf(value);
  if (!entries) {
    throw wrongArgument(what, "an object", value);
  }
  return entries.map(([key, item]) => [expectString(key, `a key of ${what}`), item]);
}

/** Copies options, which runs their getters now, and refuses any that is not among `names`. */
export function expectOptions<T extends object>(
  options: T | undefined,
  names: readonly (keyof T & string)[],
): Partial<T> {
  if (options === undefined) {
    return {};
  }
  const entries = expectEntries(options, "the options");
  for (const [name] of entries) {
    if (!(names as readonly string[]).includes(name)) {
      throw new TypeError(`unknown option ${describe(name)}; there are: ${names.join(", ")}`);
    }
  }
  return Object.fromEntries(entries) as Partial<T>;
}

/** The value of a generated enum's member. */
export function expectMember(members: Record<string, number>, name: unknown, what: string): number {
  if (typeof name !== "string" || !Object.hasOwn(members, name)) {
    throw wrongArgument(what, `one of ${Object.keys(members).join(", ")}`, name);
  }
  return members[name] as number;
}

/** The name of a generated enum's member. */
export function memberName<T extends Record<string, number>>(members: T, value: number): keyof T {
  for (const name in members) {
    if (members[name] === value) {
      return name;
    }
  }
  return String(value);
}

/** The bytes of a buffer or a view, as an array whose length cannot have been overridden. */
export function bytesOf(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

/** JSON text, the bytes of a JSON file, or what `JSON.parse` gave. */
export type JsonDocument = string | ArrayBuffer | ArrayBufferView | object;

export function expectDocument(value: unknown, what: string): string | Uint8Array {
  if (typeof value === "string") {
    return value;
  }
  if (Array.isArray(value) || entriesOf(value)) {
    return JSON.stringify(value);
  }
  const bytes = bytesOf(value);
  if (!bytes) {
    throw wrongArgument(what, "JSON as text, bytes or an object", value);
  }
  return bytes;
}
