// Room in the module's memory for the arguments and results of a call.
//
// No code of the user's may run inside `withScratch`, since it could close the world or overwrite a
// result: read getters and iterables first, and bring only primitives and our own arrays.
import { expectString } from "./checks.js";
import { createError } from "./errors.js";
import * as c from "./generated/native.js";
import { heap, type Pointer, writeUint32 } from "./memory.js";

/** The two arguments that stand for a text or an array. */
export type Span = [at: Pointer, length: number];

const OUT_BYTES = 256;
const ARENA_BYTES = 64 * 1024;
const MAX_BLOCK_BYTES = 2 ** 31 - 1;

/** Where a call leaves its result, which must be read before the next call. */
export let OUT: Pointer;
let top: Pointer;
let end: Pointer;
/** Blocks that were too large for the arena. */
const spilled: Pointer[] = [];

export function createScratch(): void {
  OUT = c.malloc(OUT_BYTES + ARENA_BYTES);
  top = OUT + OUT_BYTES;
  end = top + ARENA_BYTES;
}

/** Runs `action`, then frees what it allocated. */
export function withScratch<T>(action: () => T): T {
  const topBefore = top;
  const spilledBefore = spilled.length;
  try {
    return action();
  } finally {
    top = topBefore;
    if (spilled.length > spilledBefore) {
      for (const block of spilled.splice(spilledBefore)) {
        c.free(block);
      }
    }
  }
}

export function allocate(size: number): Pointer {
  if (size <= end - top) {
    const block = top;
    top += (size + 7) & ~7;
    return block;
  }
  const block = size <= MAX_BLOCK_BYTES ? c.malloc(size) : 0;
  if (block === 0) {
    throw createError(c.SYN_ERR_MEMORY, `out of memory: ${size} bytes were needed`);
  }
  spilled.push(block);
  return block;
}

/** Prepares OUT for a struct that starts with its size. */
export function sized(layout: { sizeof: number }): Pointer {
  writeUint32(OUT, layout.sizeof);
  return OUT;
}

export function passBytes(bytes: Uint8Array): Span {
  const at = allocate(bytes.length);
  heap().set(bytes, at);
  return [at, bytes.length];
}

export function passHandles(handles: BigUint64Array): Span {
  return [passBytes(new Uint8Array(handles.buffer))[0], handles.length];
}

function encodedSize(point: number): number {
  return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
}

function encodedLength(text: string): number {
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const size = encodedSize(text.codePointAt(index) as number);
    length += size;
    index += size >> 2;
  }
  return length;
}

/**
 * Passes a string as UTF-8. TextEncoder would silently replace a lone surrogate; this encodes it
 * as it stands, for the library to refuse.
 */
export function passText(value: unknown, what: string): Span {
  const text = expectString(value, what);
  const length = encodedLength(text);
  const start = allocate(length);
  const bytes = heap();
  let at = start;
  for (let index = 0; index < text.length; index++) {
    const point = text.codePointAt(index) as number;
    const size = encodedSize(point);
    let shift = 6 * (size - 1);
    bytes[at++] = size === 1 ? point : (0xff00 >> size) | (point >> shift);
    for (shift -= 6; shift >= 0; shift -= 6) {
      bytes[at++] = 0x80 | ((point >> shift) & 0x3f);
    }
    index += size >> 2;
  }
  return [start, length];
}

/** Fills a `syn_text`. */
export function writeText(at: Pointer, value: unknown, what: string): void {
  const [data, length] = passText(value, what);
  writeUint32(at + c.syn_text.data, data);
  writeUint32(at + c.syn_text.length, length);
}

/** Passes a JSON document, as text or as the bytes of a file. */
export function passDocument(document: string | Uint8Array): Span {
  return typeof document === "string" ? passText(document, "a document") : passBytes(document);
}
