// Joins the compiler and the parts of Babel that it uses.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string} name */
const standIn = (name) => join(ROOT, "compiler", "src", "stand-ins", name);

/** @type {import("esbuild").Plugin} */
const adjustments = {
  name: "adjustments",
  setup(plugin) {
    plugin.onResolve({ filter: /^\.\/source-map\.js$/ }, () => ({
      path: standIn("source-map.js"),
    }));
    // esbuild follows a computed path only if it is relative.
    plugin.onLoad({ filter: /regexpu-core.rewrite-pattern\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("`regenerate-unicode", "`../regenerate-unicode"),
    }));
  },
};

/**
 * @param {string} entry
 * @param {"esm" | "cjs"} format
 * @param {string[]} external
 * @returns {Promise<{code: string, packages: string[]}>} With the folder of each package in it.
 */
export async function bundle(entry, format, external = []) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    absWorkingDir: ROOT,
    bundle: true,
    write: false,
    metafile: true,
    minify: true,
    format,
    external,
    target: "es2022",
    legalComments: "none",
    define: { "process.env": "{}" },
    alias: {
      "@babel/code-frame": standIn("code-frame.js"),
      "@babel/core": standIn("core.cjs"),
      "@babel/helper-compilation-targets": standIn("targets.js"),
      assert: standIn("assert.cjs"),
      debug: standIn("debug.cjs"),
      semver: standIn("semver.js"),
    },
    plugins: [adjustments],
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  return {
    code: outputFiles[0]?.text ?? "",
    packages: [...new Set(folders)].sort().map((folder) => join(ROOT, folder)),
  };
}

/**
 * Gives each text once, after the packages that are under it.
 * @param {string[]} packages
 */
export function describeLicences(packages) {
  /** @type {Map<string, string[]>} */
  const users = new Map();
  for (const folder of packages) {
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    if (!file) {
      throw new Error(`${name} has no licence file`);
    }
    const text = readFileSync(join(folder, file), "utf8").trim();
    users.set(text, [...(users.get(text) ?? []), `${name} ${version}`]);
  }
  return Array.from(users, ([text, names]) => `${names.join(", ")}:\n\n${text}\n`).join("\n");
}
