// Reading the module's memory. Any call may grow it, which detaches its views, so none is kept.

/** An address in the module's memory. */
export type Pointer = number;

let memory: WebAssembly.Memory;
let bytes = new Uint8Array(0);
let fields = new DataView(bytes.buffer);
// A leading U+FEFF is part of the user's text.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @internal */
export function attachMemory(exported: WebAssembly.Memory): void {
  memory = exported;
}

/** All of the memory, valid until the next call into the module. */
export function heap(): Uint8Array {
  if (bytes.length === 0) {
    bytes = new Uint8Array(memory.buffer);
    fields = new DataView(memory.buffer);
  }
  return bytes;
}

function view(): DataView {
  heap();
  return fields;
}

export const readBool = (at: Pointer): boolean => view().getUint8(at) !== 0;
export const readInt32 = (at: Pointer): number => view().getInt32(at, true);
export const readUint32 = (at: Pointer): number => view().getUint32(at, true);
export const readInt64 = (at: Pointer): bigint => view().getBigInt64(at, true);
export const readUint64 = (at: Pointer): bigint => view().getBigUint64(at, true);
export const readFloat32 = (at: Pointer): number => view().getFloat32(at, true);
export const readFloat64 = (at: Pointer): number => view().getFloat64(at, true);

export const writeBool = (at: Pointer, value: boolean): void => view().setUint8(at, +value);
export const writeUint32 = (at: Pointer, value: number): void => view().setUint32(at, value, true);
export const writeFloat32 = (at: Pointer, value: number): void =>
  view().setFloat32(at, value, true);
export const writeFloat64 = (at: Pointer, value: number): void =>
  view().setFloat64(at, value, true);
export const writeUint64 = (at: Pointer, value: bigint): void =>
  view().setBigUint64(at, value, true);

export function readText(at: Pointer, length: number): string {
  return length === 0 ? "" : decoder.decode(heap().subarray(at, at + length));
}

/** Copies bytes out of the module. */
export function readBuffer(at: Pointer, length: number): ArrayBuffer {
  return heap().slice(at, at + length).buffer;
}
