// esbuild is a program of its own for each system, so only those who bundle scripts install it.
//
// It is an optional peer of any version, since a narrower range would keep syntity out of a project
// that has another. The versions that work are those of `devDependencies`.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { CompileError } from "./error.js";

const require = createRequire(import.meta.url);

/** @type {string} */
const WANTED = require("../package.json").devDependencies.esbuild;

/** @param {string} version */
function parseVersion(version) {
  const [major = 0, minor = 0] = (version.match(/\d+/g) ?? []).map(Number);
  return { major, minor };
}

function isUsable() {
  try {
    const found = parseVersion(require("esbuild/package.json").version);
    const wanted = parseVersion(WANTED);
    return found.major === wanted.major && found.minor >= wanted.minor;
  } catch {
    return false;
  }
}

/** Global packages are in a node_modules that belongs to no project. */
function isGlobal() {
  const [project, inside] = import.meta.url.split("/node_modules/");
  return inside !== undefined && !existsSync(new URL(`${project}/package.json`));
}

/** Throws, with the command that mends it, unless esbuild is there. */
export function expectTools() {
  if (isUsable()) {
    return;
  }
  // A "^" would need quotes in some shells, and this means the same.
  const { major, minor } = parseVersion(WANTED);
  const wanted = `esbuild@${major || `0.${minor}`}`;
  const command = `npm install ${isGlobal() ? "--global" : "--save-dev"} ${wanted}`;
  throw new CompileError(`syntity-script needs esbuild, which is not installed. Run:\n${command}`);
}
