// Runs a server, the pipeline and this page, on loopback, until Ctrl-C. Without --data, nothing is kept.
// Usage: node start.js [--open] [--port PORT] [--data FOLDER]
import { execFile, spawn } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Engine, NotFoundError } from "syntity";
import { createServer, searchForWorkspaceRoot } from "vite";
import { announce, startServer, VITE_SETTINGS } from "../room/launch.js";

const root = fileURLToPath(new URL(".", import.meta.url));
const room = fileURLToPath(new URL("../room", import.meta.url));
const secret = randomBytes(32).toString("hex");

/** @type {(user: string, role: string, space: string) => Promise<string>} */
async function signToken(user, role, space) {
  const words = ["token", "--user", user, "--role", role, "--space", space, "--expires", "24h"];
  const env = { ...process.env, SYNTITY_SECRET: secret };
  return (await promisify(execFile)("syntity", words, { env })).stdout.trim();
}

const address = await startServer(root, ["../room/spatial.json", "schema.json"], { secret });
const [live, draft] = [`${address}/museum`, `${address}/museum-draft`];
const token = await signToken("curator", "admin", "*"); // Only an admin may replace a space.

console.log("Generating the wings, and importing them into the draft.");
const pipeline = spawn(process.env.PYTHON ?? "python3", ["-m", "pipeline", draft], {
  cwd: root,
  env: { ...process.env, SYNTITY_TOKEN: token },
  stdio: "inherit",
});
process.on("exit", () => pipeline.kill());
const [status] = await once(pipeline, "close");
if (status !== 0) {
  process.exit(1);
}

// After the first time, it is for the curators to say when the draft is ready.
const engine = await Engine.create();
const probe = engine.createWorld({ log() {} }); // What it would log, it also throws.
try {
  await probe.connect(live, { token, mustExist: true, interest: {} });
} catch (error) {
  if (!(error instanceof NotFoundError)) {
    throw error;
  }
  await engine.copySpace(draft, live, { token });
}
await probe.close();

/**
 * Anyone may have a token to visit the live space.
 * @type {import("vite").Connect.NextHandleFunction}
 */
function giveTicket(_request, response, next) {
  signToken(`visitor-${randomUUID()}`, "visit", "museum").then((text) => response.end(text), next);
}

Object.assign(process.env, { VITE_LIVE: live, VITE_DRAFT: draft });
const site = await createServer({
  root,
  ...VITE_SETTINGS,
  server: { host: "127.0.0.1", fs: { allow: [searchForWorkspaceRoot(root), room] } },
  // The room's code is to use the packages that are installed here.
  resolve: { dedupe: ["syntity", "three"] },
  plugins: [
    {
      name: "tickets",
      configureServer: (vite) => void vite.middlewares.use("/ticket", giveTicket),
    },
  ],
});
await site.listen();

const page = site.resolvedUrls?.local[0];
announce(
  site,
  `
Visitors  ${page}
Curators  ${page}?curator#${token}
Live      ${live}
Draft     ${draft}`,
);
