// Runs plug-ins in the JavaScript engine, for capi/src/plugin/machine_hosted.c. The wasm module
// calls the host's functions, so none of them throws. It imports no code of the package's entry,
// which a bundler would then have to split.
import type { Pointer } from "./memory.js";
import preparer from "./plugin-preparer.js";

export interface PluginHost {
  open(machine: Pointer, at: Pointer, length: number, pages: number, outText: Pointer): number;
  call(
    machine: Pointer,
    point: number,
    tag: number,
    dt: number,
    fuel: Pointer,
    outText: Pointer,
  ): number;
  copy(machine: Pointer, address: number, at: Pointer, length: number, toModule: number): boolean;
  close(machine: Pointer): void;
}

/** See capi/src/plugin/module.h. */
interface Prepared {
  memory: WebAssembly.Memory;
  fuel: WebAssembly.Global;
  [point: number]: ((tag: number, dt: number) => void) | undefined;
}

interface Library {
  memory: WebAssembly.Memory;
  syn_hosted_serve(machine: Pointer, number: number): number;
}

interface Preparer {
  memory: WebAssembly.Memory;
  syn_module_prepare(
    at: Pointer,
    length: number,
    pages: number,
    out: Pointer,
    room: number,
  ): number;
}

const OK = 0;
const PAGE_BYTES = 65536;
const STOPPED = new Error("stopped");
const STACK_FOR_LIBRARY: number[] = new Array(8192).fill(0);

/** Gives the prepared module, or why it is refused. An instance's memory never shrinks, so none is kept. */
function prepare(program: WebAssembly.Module, module: Uint8Array, pages: number) {
  const { memory, syn_module_prepare } = new WebAssembly.Instance(program)
    .exports as unknown as Preparer;
  const allocate = (size: number) => memory.grow(Math.ceil(size / PAGE_BYTES)) * PAGE_BYTES;
  const at = allocate(module.length);
  new Uint8Array(memory.buffer).set(module, at);
  for (let room = PAGE_BYTES; ; ) {
    const out = allocate(room);
    const length = syn_module_prepare(at, module.length, pages, out, room);
    if (length <= room) {
      const bytes = new Uint8Array(memory.buffer, out, Math.abs(length));
      return length < 0 ? new TextDecoder().decode(bytes) : bytes;
    }
    room = length;
  }
}

function ignore(): void {}

const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

function hostFunction(library: Library, machine: Pointer, number: number) {
  return (...values: (number | bigint)[]): number => {
    // A stack that ran out inside the library would leave an edit half made, so it must run out here.
    Reflect.apply(ignore, undefined, STACK_FOR_LIBRARY);
    new BigInt64Array(library.memory.buffer, machine >>> 0, values.length).set(values.map(BigInt));
    const result = library.syn_hosted_serve(machine, number);
    if (result < 0) {
      throw STOPPED;
    }
    return result;
  };
}

function instantiate(library: Library, machine: Pointer, module: WebAssembly.Module): Prepared {
  const functions = WebAssembly.Module.imports(module).map(({ name }) => [
    name,
    hostFunction(library, machine, name.charCodeAt(0) - "a".charCodeAt(0)),
  ]);
  const instance = new WebAssembly.Instance(module, { host: Object.fromEntries(functions) });
  return instance.exports as unknown as Prepared;
}

// Firefox has an error of its own for this.
const isOverflow = (error: unknown) =>
  error instanceof RangeError || (error instanceof Error && error.name === "InternalError");

/** The library's exports are read at each call, since it may not have been loaded yet. */
export async function createHost(
  loaded: { exports: WebAssembly.Exports },
  fail: (status: number, text: string, outText: Pointer) => number,
  errors: { script: number; limit: number },
): Promise<PluginHost> {
  const library = () => loaded.exports as unknown as Library;
  const program = await WebAssembly.compile(
    Uint8Array.from(atob(preparer), (byte) => byte.charCodeAt(0)),
  );
  const instances = new Map<Pointer, Prepared>();
  const instanceOf = (machine: Pointer) => instances.get(machine) as Prepared;
  const bytesAt = (at: Pointer, length: number) =>
    new Uint8Array(library().memory.buffer, at >>> 0, length);
  const fields = () => new DataView(library().memory.buffer);
  return {
    open(machine, at, length, pages, outText) {
      try {
        const prepared = prepare(program, bytesAt(at, length), pages);
        if (typeof prepared === "string") {
          return fail(errors.script, prepared, outText);
        }
        instances.set(machine, instantiate(library(), machine, new WebAssembly.Module(prepared)));
        return OK;
      } catch (error) {
        const fault = error instanceof WebAssembly.CompileError ? "is damaged" : "cannot be set up";
        return fail(errors.script, `its module ${fault}: ${reasonOf(error)}`, outText);
      }
    },

    call(machine, point, tag, dt, fuel, outText) {
      const instance = instanceOf(machine);
      instance.fuel.value = fields().getBigInt64(fuel >>> 0, true);
      try {
        instance[point]?.(tag, dt);
        return OK;
      } catch (error) {
        const status = isOverflow(error) ? errors.limit : errors.script;
        return fail(status, reasonOf(error), outText);
      } finally {
        fields().setBigInt64(fuel >>> 0, instance.fuel.value, true);
      }
    },

    copy(machine, address, at, length, toModule) {
      const { buffer } = instanceOf(machine).memory;
      if ((address >>> 0) + length > buffer.byteLength) {
        return false;
      }
      const theirs = new Uint8Array(buffer, address >>> 0, length);
      if (toModule) {
        theirs.set(bytesAt(at, length));
      } else {
        bytesAt(at, length).set(theirs);
      }
      return true;
    },

    close(machine) {
      instances.delete(machine);
    },
  };
}
