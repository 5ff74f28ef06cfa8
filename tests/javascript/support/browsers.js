import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Gives the path of one of the system's browsers. Without it, the test file is skipped, except in CI. */
export function findBrowser(name, programs) {
  const variable = name.toUpperCase();
  const path =
    process.env[variable] ??
    process.env.PATH.split(delimiter)
      .flatMap((folder) => programs.map((program) => join(folder, program)))
      .find(existsSync);
  if (!path) {
    console.error(`${name} was not found. Put it on PATH, or its path in ${variable}.`);
    process.exit(process.env.CI ? 1 : 77);
  }
  return path;
}
