// Usage: node bundle-ws.js SCRIPT. Writes the module that src/ws.d.ts declares.
// As a dependency, "ws" would not survive every bundler: it calls `require`, which esbuild's ES
// modules lack, and it looks for native add-ons at run time.
import { readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const folder = dirname(createRequire(import.meta.url).resolve("ws/package.json"));
const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const licence = readFileSync(join(folder, "LICENSE"), "utf8");

/**
 * Turns each `require` of a module of Node's into an `import`.
 * @type {import("esbuild").Plugin}
 */
const importBuiltins = {
  name: "import-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
      kind === "require-call" && isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `import builtin from "node:${path.replace(/^node:/, "")}"; module.exports = builtin;`,
    }));
  },
};

await build({
  stdin: { contents: 'export default () => require("./lib/websocket.js");', resolveDir: folder },
  absWorkingDir: folder,
  outfile: process.argv[2],
  bundle: true,
  platform: "node",
  format: "esm",
  banner: { js: `/*! ws ${version}\n\n${licence}*/` },
  // Leaves out the add-ons.
  define: { "process.env.WS_NO_BUFFER_UTIL": "true", "process.env.WS_NO_UTF_8_VALIDATE": "true" },
  minifySyntax: true,
  plugins: [importBuiltins],
});
