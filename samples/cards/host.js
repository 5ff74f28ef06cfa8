// The game's back end, and the only code that has the secret. It sets the table and signs tokens.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { Engine } from "syntity";

export const SPACE = "cards";

/** @type {(secretFile: string, user: string, role: string) => Promise<string>} */
export async function signToken(secretFile, user, role) {
  const claims = ["--user", user, "--role", role, "--space", SPACE, "--expires", "12h"];
  const words = ["token", "--secret-file", secretFile, ...claims];
  return (await promisify(execFile)("syntity", words)).stdout.trim();
}

/**
 * Stands in for a sign-in. Players see each other's users, so naming one must not be enough to
 * become it: a tab shows a random key that it keeps to itself, and its user is that key's hash.
 * @type {(secretFile: string, key: string) => Promise<string>}
 */
export function signIn(secretFile, key) {
  const user = `guest-${createHash("sha256").update(key).digest("hex").slice(0, 32)}`;
  return signToken(secretFile, user, "visit");
}

/** @type {(secretFile: string, url: string) => Promise<void>} */
export async function setTable(secretFile, url) {
  const scriptSource = readFileSync(new URL("rules.js", import.meta.url), "utf8");
  const engine = await Engine.create();
  const world = await engine.connect(url, { token: await signToken(secretFile, "host", "admin") });
  world.transaction(() => {
    const table = world.ensureEntity("Table");
    table.ensureComponent("Access", { write: ["server"] });
    table.ensureComponent("Game");
    table.ensureComponent("Script").scriptSource = scriptSource;
  });
  await world.close();
}
