// How C types lie in the memory of a 32-bit wasm module, and what JavaScript sees of them.

/**
 * @import { Api } from "./parse-tree.js"
 * @typedef {{ size: number, alignment: number }} Extent
 * @typedef {Extent & { kind: "scalar", script: string, reader: string }} Scalar
 * @typedef {Extent & { kind: "array", element: Type, length: number }} Sequence
 * @typedef {{ name: string, type: Type, offset: number }} Field
 * @typedef {Extent & { kind: "struct" | "union", name: string, fields: Field[] }} Compound
 * @typedef {Scalar | Sequence | Compound} Type
 */

/**
 * @param {number} size
 * @param {string} script Its TypeScript type.
 * @param {string} reader The function of memory.ts that reads it.
 * @returns {Scalar}
 */
function scalar(size, script, reader) {
  return { kind: "scalar", size, alignment: size, script, reader };
}

const POINTER = scalar(4, "Pointer", "readUint32");
const ENUM = scalar(4, "number", "readInt32");
const SCALARS = new Map([
  ["bool", scalar(1, "boolean", "readBool")],
  ["int32_t", scalar(4, "number", "readInt32")],
  ["uint32_t", scalar(4, "number", "readUint32")],
  ["int64_t", scalar(8, "bigint", "readInt64")],
  ["uint64_t", scalar(8, "bigint", "readUint64")],
  ["float", scalar(4, "number", "readFloat32")],
  ["double", scalar(8, "number", "readFloat64")],
]);

/**
 * @param {number} offset
 * @param {number} alignment
 */
function align(offset, alignment) {
  return Math.ceil(offset / alignment) * alignment;
}

/**
 * @param {Api} api
 * @param {import("./parse-tree.js").Struct} struct
 * @returns {Compound}
 */
export function layOut(api, struct) {
  let end = 0;
  let alignment = 1;
  const fields = struct.fields.map((field) => {
    const type = resolve(api, field.type);
    const offset = struct.isUnion ? 0 : align(end, type.alignment);
    end = Math.max(end, offset + type.size);
    alignment = Math.max(alignment, type.alignment);
    return { name: field.name, type, offset };
  });
  const kind = struct.isUnion ? "union" : "struct";
  return { kind, name: struct.name, size: align(end, alignment), alignment, fields };
}

/**
 * Throws on a type that it does not know, so that a new one stops the build.
 * @param {Api} api
 * @param {string} spelling
 * @returns {Type}
 */
export function resolve(api, spelling) {
  const name = spelling.replaceAll("q(const).", "");
  const [, length, rest] = /^a\((\d+)\)\.(.*)$/.exec(name) ?? [];
  if (rest) {
    const element = resolve(api, rest);
    const size = element.size * Number(length);
    return { kind: "array", element, length: Number(length), size, alignment: element.alignment };
  }
  if (name.startsWith("p.")) {
    return POINTER;
  }
  if (api.enums.has(name)) {
    return ENUM;
  }
  const struct = api.structs.get(name);
  if (struct) {
    return layOut(api, struct);
  }
  const alias = api.typedefs.get(name);
  const type = alias ? resolve(api, alias) : SCALARS.get(name);
  if (!type) {
    throw new Error(`the type ${spelling} has no wasm form`);
  }
  return type;
}
