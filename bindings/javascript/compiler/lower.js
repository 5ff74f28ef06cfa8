// The second step: Babel rewrites newer syntax as ES5.
import { createRequire } from "node:module";
import { transformAsync, types } from "@babel/core";
import { CompileError } from "./error.js";

/** The project's own Babel settings are for another engine. */
export const BABEL_OPTIONS = /** @type {const} */ ({
  babelrc: false,
  configFile: false,
  browserslistConfigFile: false,
  sourceType: "script",
  targets: { ie: "11" },
});

/**
 * Duktape's Reflect.get and Reflect.set take no receiver, which `super` needs. Babel's helpers have
 * a way of their own, once they find these absent.
 * @type {import("@babel/core").PluginObj}
 */
const withoutReflect = {
  visitor: {},
  post(file) {
    file.path.traverse({
      MemberExpression(path) {
        const inHelper = path.findParent((parent) => parent.parent === file.path.node);
        const uses = path.matchesPattern("Reflect.get") || path.matchesPattern("Reflect.set");
        if (uses && inHelper?.isFunctionDeclaration()) {
          path.replaceWith(types.nullLiteral());
        }
      },
    });
  },
};

/**
 * @typedef {object} Lowered
 * @property {string} code
 * @property {string} map
 * @property {import("@babel/core").types.File} tree
 */

/**
 * @param {string} code
 * @returns {Promise<Lowered>}
 */
export async function lower(code) {
  const preset = createRequire(import.meta.url).resolve("@babel/preset-env");
  const result = await transformAsync(code, {
    ...BABEL_OPTIONS,
    // Duktape has symbols of its own.
    presets: [[preset, { modules: false, exclude: ["transform-typeof-symbol"] }]],
    plugins: [withoutReflect],
    ast: true,
    sourceMaps: true,
    // Duktape's errors have lines and no columns, so each statement needs a line to itself.
    compact: false,
    highlightCode: false,
    shouldPrintComment: (comment) => /^!|@license|@preserve/.test(comment),
  }).catch((/** @type {Error} */ cause) => {
    throw new CompileError(cause.message.replace(/^unknown( file)?: /, ""), { cause });
  });
  if (!result?.ast) {
    throw new CompileError("Babel gave no result");
  }
  return { code: result.code ?? "", map: JSON.stringify(result.map), tree: result.ast };
}
