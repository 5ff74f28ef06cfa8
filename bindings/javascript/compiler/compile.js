// Compiles modern JavaScript or TypeScript, with its imports, to the ES5 that a Script runs.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "./bundle.js";
import { describeImports, describeLines } from "./lines.js";
import { lower } from "./lower.js";
import { buildPolyfills, findPolyfills } from "./polyfills.js";

/**
 * @param {string | URL} file
 * @param {import("./types.js").CompileOptions} options
 */
export async function compile(file, options) {
  const bundled = await bundle(resolve(file instanceof URL ? fileURLToPath(file) : file), options);
  const lowered = await lower(bundled.code);
  const polyfills = await buildPolyfills(await findPolyfills(lowered));
  const lines = describeLines([lowered.map, bundled.map], polyfills.split("\n").length - 1);
  return `${polyfills}${lowered.code}\n${lines}${describeImports(bundled.imports)}`;
}
