// Runs a server and a page, on loopback, until Ctrl-C. It imports no package, so that a sample in
// another folder can use it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";

export const { values: options } = parseArgs({
  options: {
    open: { type: "boolean" },
    port: { type: "string" },
    data: { type: "string" },
    flock: { type: "string" },
  },
});

/** The port that the other samples expect, or 0 for any if that is taken. */
function choosePort() {
  return new Promise((choose) => {
    const listener = createServer().on("error", () => choose(0));
    listener.listen(7420, "127.0.0.1", () => listener.close(() => choose(7420)));
  });
}

/**
 * Gives the server's address. It also writes the components' types, for an editor and for tsc.
 * @param {string} root The sample's folder.
 * @param {string[]} schemas Files in it.
 * @param {{ flags?: string[], secret?: string }} settings
 * @returns {Promise<string>}
 */
export async function startServer(root, schemas, { flags = [], secret }) {
  const listen = `127.0.0.1:${options.port ?? (await choosePort())}`;
  const data = options.data ? resolve(options.data) : mkdtempSync(join(tmpdir(), "syntity-"));
  const files = schemas.flatMap((file) => ["--schemas", file]);
  const server = spawn(
    "syntity",
    ["serve", "--listen", listen, "--data", data, ...flags, ...files],
    {
      cwd: root,
      // The secret of a real server, left in the shell, must not lock this one.
      env: { ...process.env, SYNTITY_SECRET: secret },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  server.on("error", ({ message }) =>
    console.error(`Cannot run syntity from the PATH: ${message}`),
  );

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
  execFileSync("syntity", ["gen", "--lang", "typescript", "--out", "src", ...schemas], {
    cwd: root,
  });
  return address;
}

/** @type {import("vite").InlineConfig} */
export const VITE_SETTINGS = {
  // The packages need no bundling ahead, and Ctrl-C during that makes Vite print a stack.
  optimizeDeps: { noDiscovery: true },
  logLevel: "warn",
  clearScreen: false,
};

/**
 * Prints the addresses, and opens the page if that was asked for.
 * @type {(site: import("vite").ViteDevServer, addresses: string) => void}
 */
export function announce(site, addresses) {
  const fate = options.data ? `keeps the data in ${resolve(options.data)}` : "discards the data";
  console.log(`${addresses}\n\nCtrl-C stops them, and ${fate}.`);

  const { BROWSER, DISPLAY, WAYLAND_DISPLAY } = process.env;
  const hasBrowser = process.platform !== "linux" || BROWSER || DISPLAY || WAYLAND_DISPLAY;
  if (options.open && hasBrowser) {
    site.openBrowser();
  }
}
