// The third step: the built-ins that the script uses and Duktape lacks.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { transformFromAstAsync, types } from "@babel/core";
import { build } from "esbuild";
import { BABEL_OPTIONS } from "./lower.js";
import { SMALL_POLYFILLS } from "./small-polyfills.js";

const require = createRequire(import.meta.url);

/** Modules that only mend the corners of what Duktape has are left out. Its sort is not stable. */
const LACKING = new Set(
  Object.entries({
    "es.": "aggregate-error map promise set weak-map weak-set",
    "es.array.": `at copy-within fill find find-index find-last find-last-index flat flat-map from
      includes iterator of sort to-reversed to-sorted to-spliced with`,
    "es.map.": "group-by",
    "es.math.": "acosh asinh atanh cosh expm1 fround log1p sinh tanh",
    "es.object.": "entries from-entries get-own-property-descriptors group-by has-own values",
    "es.promise.": "all-settled any finally with-resolvers",
    "es.string.": `at-alternative iterator match-all pad-end pad-start raw replace-all trim-end
      trim-start`,
    "es.symbol.": "async-iterator",
  }).flatMap(([prefix, names]) => names.split(/\s+/).map((name) => prefix + name)),
);

/**
 * What Babel's helpers cannot do without. They name much more, behind tests for its presence.
 * @type {Record<string, string[]>}
 */
const NEEDED_BY_HELPER = {
  _asyncToGenerator: ["es.promise"],
  _asyncIterator: ["es.promise", "es.array.iterator", "es.symbol.async-iterator"],
  _wrapAsyncGenerator: ["es.promise", "es.symbol.async-iterator"],
  _iterableToArray: ["es.array.from", "es.string.iterator"],
  _iterableToArrayLimit: ["es.string.iterator"],
  _createForOfIteratorHelper: ["es.string.iterator"],
  _wrapRegExp: ["es.weak-map"],
};

/**
 * @param {import("./lower.js").Lowered} lowered
 * @returns {Promise<string[]>}
 */
export async function findPolyfills({ tree }) {
  // The bundle is one expression, so each function beside it is a helper.
  const statements = tree.program.body;
  const used = new Set(
    statements
      .filter((node) => types.isFunctionDeclaration(node))
      .flatMap((helper) => NEEDED_BY_HELPER[helper.id?.name ?? ""] ?? []),
  );
  /** @param {string} name */
  const note = (name) => {
    used.add(name);
    return false;
  };
  const { version } = require("core-js/package.json");
  const own = statements.filter((node) => !types.isFunctionDeclaration(node));
  await transformFromAstAsync(types.program(own), undefined, {
    ...BABEL_OPTIONS,
    code: false,
    plugins: [
      [
        require.resolve("babel-plugin-polyfill-corejs3"),
        { method: "usage-global", version, shouldInjectPolyfill: note },
      ],
    ],
  });
  return [...LACKING].filter((name) => used.has(name));
}

/**
 * @param {string[]} names
 * @returns {Promise<string>} Whole lines.
 */
export async function buildPolyfills(names) {
  if (names.every((name) => SMALL_POLYFILLS.has(name))) {
    return names.map((name) => `${SMALL_POLYFILLS.get(name)}\n`).join("");
  }
  const lines = names.map((name) => `require("core-js/modules/${name}.js");`);
  if (names.includes("es.promise")) {
    lines.push(
      "globalThis.onunhandledrejection = function (event) { reportError(event.reason); };",
    );
  }
  const { outputFiles } = await build({
    stdin: { contents: lines.join("\n"), resolveDir: fileURLToPath(new URL(".", import.meta.url)) },
    write: false,
    bundle: true,
    minify: true,
    format: "iife",
    target: "es5",
    logLevel: "silent",
  });
  return `// core-js (MIT licence): ${names.join(" ")}\n${outputFiles[0]?.text}`;
}
