// The packages that the compiler stands on are large, so only those who compile install them.
//
// They are optional peers of any version, since a narrower range would keep syntity out of a project
// that has another Babel or esbuild. The versions that work are those of `devDependencies`.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { CompileError } from "./error.js";

const require = createRequire(import.meta.url);

/** @type {Record<string, string>} */
const TOOLS = require("../package.json").devDependencies;

/** @param {string} version */
function parseVersion(version) {
  const [major = 0, minor = 0] = (version.match(/\d+/g) ?? []).map(Number);
  return { major, minor };
}

/**
 * @param {string} name
 * @param {string} range
 */
function isUsable(name, range) {
  try {
    const found = parseVersion(require(`${name}/package.json`).version);
    const wanted = parseVersion(range);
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

/** Throws, with the command that mends it, unless all of them are there. */
export function expectTools() {
  if (Object.entries(TOOLS).every(([name, range]) => isUsable(name, range))) {
    return;
  }
  // All of them, since one that is here for another package's sake may not stay. A "^" would need
  // quotes in some shells, and a major version means the same.
  const wanted = Object.entries(TOOLS).map(([name, range]) => {
    const { major, minor } = parseVersion(range);
    return `${name}@${major || `0.${minor}`}`;
  });
  const command = `npm install ${isGlobal() ? "--global" : "--save-dev"} ${wanted.join(" ")}`;
  throw new CompileError(
    `The script compiler needs tools that are not installed. Run:\n${command}`,
  );
}
