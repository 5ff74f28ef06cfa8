// Runs a server and this page, on loopback, until Ctrl-C. Without --data, nothing is kept.
// Usage: node start.js [--open] [--port PORT] [--data FOLDER]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer as createListener } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createServer } from "vite";

const { values: options } = parseArgs({
  options: { open: { type: "boolean" }, port: { type: "string" }, data: { type: "string" } },
});

/** The port that the other samples expect, or 0 for any if that is taken. */
function choosePort() {
  return new Promise((choose) => {
    const listener = createListener().on("error", () => choose(0));
    listener.listen(7420, "127.0.0.1", () => listener.close(() => choose(7420)));
  });
}

const root = fileURLToPath(new URL(".", import.meta.url));
const listen = `127.0.0.1:${options.port ?? (await choosePort())}`;
const data = options.data ? resolve(options.data) : mkdtempSync(join(tmpdir(), "syntity-room-"));

// The secret of a real server, left in the shell, must not lock this one.
const { SYNTITY_SECRET: _, ...env } = process.env;
const files = ["spatial.json", "schema.json"];
const schemas = files.flatMap((file) => ["--schemas", file]);
const words = ["serve", "--listen", listen, "--data", data, "--run-scripts", ...schemas];
const server = spawn("syntity", words, {
  cwd: root,
  env,
  stdio: ["ignore", "pipe", "inherit"],
});
server.on("error", ({ message }) => console.error(`Cannot run syntity from the PATH: ${message}`));

// However this ends, the server goes first, and then its data.
server.on("close", (status) => process.exit(status === 0 ? 0 : 1));
process.on("exit", () => {
  server.kill("SIGKILL");
  if (!options.data) {
    rmSync(data, { recursive: true, force: true });
  }
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => server.kill());
}

const [address] = await once(createInterface(server.stdout), "line");
// For an editor and for tsc. The page itself takes its schemas from the server.
execFileSync("syntity", ["gen", "--lang", "typescript", "--out", "src", ...files], { cwd: root });
process.env.VITE_SPACE = `${address}/room`;
// The room's packages need no bundling ahead, and Ctrl-C during that makes Vite print a stack.
const optimizeDeps = { noDiscovery: true };
const site = await createServer({ root, optimizeDeps, logLevel: "warn", clearScreen: false });
await site.listen();

console.log(`
The room       ${site.resolvedUrls?.local[0]}  (open it twice)
The inspector  ${address.replace("ws:", "http:")}/?space=room
The space      ${process.env.VITE_SPACE}

Ctrl-C stops them, and ${options.data ? `keeps the space in ${data}` : "discards the space"}.`);

const { BROWSER, DISPLAY, WAYLAND_DISPLAY } = process.env;
const hasBrowser = process.platform !== "linux" || BROWSER || DISPLAY || WAYLAND_DISPLAY;
if (options.open && hasBrowser) {
  site.openBrowser();
}
