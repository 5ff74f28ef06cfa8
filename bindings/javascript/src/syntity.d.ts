/** The glue that Emscripten writes beside the wasm module. Resolves once the module has started. */
export default function start(hooks: {
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ): object;
  locateFile(name: string): string;
  syntityPlugins(): object;
  syntityCreateSocket(url: string, protocol: string, caFile: string, maxBytes: number): unknown;
  syntityPrepareRequest(request: never): void;
  syntityCompile(source: string, limitMs: number): { status: number; line: number; text: string };
}): Promise<unknown>;
