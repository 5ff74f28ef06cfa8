// The first step: esbuild joins the imports and drops TypeScript's types.
import { readFile } from "node:fs/promises";
import { basename, dirname, extname, sep } from "node:path";
import { build } from "esbuild";
import { decodeText, ValidationError } from "../dist/node.js";
import { listCallbacks } from "../dist/script-compiler.js";
import { CompileError } from "./error.js";

/** The modules "CSP" and "OKO" stand for the global of the same name. */
export const BUILT_IN = "built-in";

/** @type {import("esbuild").Plugin} */
const builtInModules = {
  name: BUILT_IN,
  setup(plugin) {
    plugin.onResolve({ filter: /^(CSP|OKO)$/ }, () => ({ path: "CSP", namespace: BUILT_IN }));
    plugin.onLoad({ filter: /./, namespace: BUILT_IN }, () => ({
      contents: "export var Log = globalThis.CSP.Log; export default globalThis.CSP;",
    }));
  },
};

/**
 * Bundling hides the file's own names, so its callbacks are made globals before that.
 * @param {string} source
 * @param {boolean} typed
 */
function exposeCallbacks(source, typed) {
  try {
    return listCallbacks(source, typed)
      .map((name) => `\n;if (typeof ${name} === "function") globalThis.${name} ??= ${name};`)
      .join("");
  } catch {
    // esbuild words the fault, or reads what Babel would need a plugin for.
    return "";
  }
}

/** @param {import("esbuild").Message} message */
function describe({ location, text }) {
  return location ? `${location.file}:${location.line}:${location.column + 1}: ${text}` : text;
}

/**
 * @param {string} path
 * @returns {Promise<string>}
 */
async function read(path) {
  try {
    return await decodeText(await readFile(path), path);
  } catch (cause) {
    if (cause instanceof ValidationError) {
      throw new CompileError(cause.message, { cause });
    }
    const { code } = /** @type {NodeJS.ErrnoException} */ (cause);
    const reason = code === "ENOENT" ? "there is no such file" : code;
    throw new CompileError(`cannot read ${path}: ${reason}`, { cause });
  }
}

/**
 * @param {string} path
 * @returns {Promise<import("esbuild").OnLoadResult>}
 */
async function readImport(path) {
  try {
    return { contents: await read(path), loader: "default" };
  } catch (error) {
    if (error instanceof CompileError) {
      return { errors: [{ text: error.message }] };
    }
    throw error;
  }
}

/**
 * @param {string} path An absolute one.
 * @param {import("./types.js").CompileOptions} options
 * @returns {Promise<{code: string, map: string, imports: string[]}>}
 */
export async function bundle(path, { source }) {
  const text = source ?? (await read(path));
  const typed = /^\.[cm]?ts$/.test(extname(path));
  const contents = text + exposeCallbacks(text, typed);
  /** @type {import("esbuild").Plugin} */
  const entry = {
    name: "entry",
    setup(plugin) {
      plugin.onResolve({ filter: /./ }, ({ kind }) => (kind === "entry-point" ? { path } : null));
      plugin.onLoad({ filter: /./, namespace: "file" }, async (file) => {
        if (file.path === path) {
          return { contents, loader: typed ? "ts" : "js" };
        }
        // An installed package is not the user's to save again.
        return file.path.split(sep).includes("node_modules") ? null : readImport(file.path);
      });
    },
  };
  try {
    const { outputFiles, metafile } = await build({
      entryPoints: [basename(path)],
      absWorkingDir: dirname(path),
      outfile: "script.out.js",
      write: false,
      metafile: true,
      bundle: true,
      format: "iife",
      platform: "neutral",
      mainFields: ["module", "main"],
      target: "es2022",
      supported: { bigint: false, "regexp-lookbehind-assertions": false },
      logOverride: { bigint: "error", "unsupported-regexp": "error" },
      sourcemap: "external",
      sourcesContent: false,
      legalComments: "inline",
      logLevel: "silent",
      plugins: [entry, builtInModules],
    });
    /** @param {string} ending */
    const output = (ending) => outputFiles.find((file) => file.path.endsWith(ending))?.text ?? "";
    const imports = Object.keys(metafile.inputs).filter(
      (name) => name !== basename(path) && !name.startsWith(`${BUILT_IN}:`),
    );
    return { code: output(".js"), map: output(".map"), imports };
  } catch (cause) {
    const { errors } = /** @type {Partial<import("esbuild").BuildFailure>} */ (cause);
    throw errors ? new CompileError(errors.map(describe).join("\n"), { cause }) : cause;
  }
}
