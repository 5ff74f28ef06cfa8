// Compiles modern JavaScript or TypeScript, with its imports, to the ES5 that a Script runs.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { compile as lower } from "../dist/script-compiler.js";
import { bundle } from "./bundle.js";
import { CompileError } from "./error.js";
import { describeImports, locatorOf } from "./lines.js";

/**
 * @param {string | URL} file
 * @param {import("./types.js").CompileOptions} options
 */
export async function compile(file, options) {
  const bundled = await bundle(resolve(file instanceof URL ? fileURLToPath(file) : file), options);
  const locate = locatorOf(bundled.map);
  const lowered = lower(bundled.code, { locate, keepsLicences: true });
  if ("fault" in lowered) {
    const place = locate(lowered.line, lowered.column);
    throw new CompileError(`${place ? `${place.file}:${place.line}: ` : ""}${lowered.fault}`);
  }
  return lowered.code + describeImports(bundled.imports);
}
