// Rewrites a bundle of the compiler as ES5. Speed counts here, since Duktape runs the result.
import { template, transformAsync, types } from "@babel/core";
import forOf from "@babel/plugin-transform-for-of";
import presetEnv from "@babel/preset-env";
import { transform } from "esbuild";
import { prototypeKeys } from "../src/duktape.js";

/** Those that Babel makes of its own code when it is built. */
const ASSUMPTIONS = `constantSuper ignoreFunctionLength ignoreToPrimitiveHint mutableTemplateObject
  noClassCalls noDocumentAll noNewArrows pureGetters setClassMethods setComputedProperties
  setPublicClassFields superIsCallableConstructor`;

/** What the rewritten code calls. A sticky pattern has an empty alternative, which matches in place. */
const PRELUDE = `
  function asArray(items) { return Array.isArray(items) ? items : Array.from(items); }
  function sticky(pattern) {
    return {
      lastIndex: 0,
      test: function (text) { return this.exec(text) !== null; },
      exec: function (text) {
        pattern.lastIndex = this.lastIndex;
        var match = pattern.exec(text);
        match = match && match.pop() === undefined ? match : null;
        this.lastIndex = match ? pattern.lastIndex : 0;
        return match;
      },
    };
  }`;

/** @type {import("@babel/core").PluginObj} */
const forDuktape = {
  visitor: {
    RegExpLiteral(path) {
      const { pattern, flags } = path.node;
      if (flags.includes("y")) {
        const global = types.regExpLiteral(`${pattern}|()`, flags.replace("y", "g"));
        path.replaceWith(template.expression.ast`sticky(${global})`);
      }
    },
    // An index is several times as fast as an iterator, and nearly every loop is over an array.
    ForOfStatement({ node }) {
      node.right = template.expression.ast`asArray(${node.right})`;
    },
  },
};

/**
 * @param {string} code A CommonJS module.
 * @returns {Promise<string>} A function that takes `require`, and gives the module's exports.
 */
export async function toEs5(code) {
  const lowered = await transformAsync(code, {
    babelrc: false,
    configFile: false,
    browserslistConfigFile: false,
    sourceType: "script",
    targets: { ie: "11" },
    assumptions: Object.fromEntries(ASSUMPTIONS.split(/\s+/).map((name) => [name, true])),
    plugins: [forDuktape, prototypeKeys, [forOf, { assumeArray: true }]],
    // Duktape has symbols of its own.
    presets: [[presetEnv, { modules: false, exclude: ["transform-typeof-symbol"] }]],
    compact: true,
  });
  const body = `"use strict";
    var module = {};
    ${PRELUDE}
    ${lowered?.code}
    return module.exports;`;
  const small = await transform(`function load(require) { ${body} }`, {
    minify: true,
    target: "es5",
  });
  return `(${small.code})`;
}
