// The entry, which loads whether or not the compiler's tools are installed.
import { expectTools } from "./tools.js";

export { CompileError } from "./error.js";

/** @type {typeof import("./types.js").compileScript} */
export async function compileScript(file, options = {}) {
  expectTools();
  const { compile } = await import("./compile.js");
  return compile(file, options);
}
