// Usage: node build.js FOLDER. Bundles the script compiler, and writes to the folder:
//   script-compiler.js       a module, for browsers, Node and syntity-script
//   script-compiler.es5.js   the same for Duktape: an expression whose value is `compile`
//   script-compiler.txt      the licences of the packages in them
// Several builds share the folder, so it does nothing while those are newer than its inputs.
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle, describeLicences } from "./tools/bundle.js";
import { toEs5 } from "./tools/es5.js";

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {string} path */
function changedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  /** @type {number[]} */
  const times = stats?.isDirectory()
    ? readdirSync(path).map((name) => changedAt(join(path, name)))
    : [];
  return Math.max(stats?.mtimeMs ?? 0, ...times);
}

/**
 * Another build may be reading the file.
 * @param {string} path
 * @param {string} text
 */
function replace(path, text) {
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}

/** The tables for regular expressions are large and seldom needed, so Duktape parses them late. */
async function buildForDuktape() {
  const main = await bundle(here("src/compile.js"), "cjs", ["regexpu-core"]);
  const patterns = await bundle("regexpu-core", "cjs");
  const lazy = `var rewrite;
    function require() {
      return function (pattern, flags, options) {
        rewrite = rewrite || (0, eval)(${JSON.stringify(await toEs5(patterns.code))})();
        return rewrite(pattern, flags, options);
      };
    }`;
  return `(function () { ${lazy}\nreturn ${await toEs5(main.code)}(require).compile; })()\n`;
}

const folder = process.argv[2] ?? ".";
const last = join(folder, "script-compiler.es5.js");
if (changedAt(last) <= Math.max(changedAt(here(".")), changedAt(here("../package-lock.json")))) {
  const { code, packages } = await bundle(here("src/compile.js"), "esm");
  const names = packages.map(
    (path) => JSON.parse(readFileSync(`${path}/package.json`, "utf8")).name,
  );
  const heading = `/*! Syntity's script compiler. THIRD-PARTY-NOTICES has the licences of: ${names.join(", ")} */\n`;
  mkdirSync(folder, { recursive: true });
  replace(join(folder, "script-compiler.js"), heading + code);
  replace(join(folder, "script-compiler.txt"), describeLicences(packages));
  replace(last, heading + (await buildForDuktape()));
}
