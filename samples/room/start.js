// Runs a server and this page, on loopback, until Ctrl-C. Without --data, nothing is kept.
// Usage: node start.js [--open] [--port PORT] [--data FOLDER] [--flock MODULE]
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { createServer } from "vite";
import { announce, options, startServer, VITE_SETTINGS } from "./launch.js";

const root = fileURLToPath(new URL(".", import.meta.url));
const schemas = ["spatial.json", "schema.json"];
const address = await startServer(root, schemas, { flags: ["--run-scripts"] });
const space = `${address}/room`;
process.env.VITE_SPACE = space;
if (options.flock) {
  const program = fileURLToPath(new URL("../plugins/add-flock.js", import.meta.url));
  execFileSync(process.execPath, [program, space, options.flock]);
}
const site = await createServer({ root, ...VITE_SETTINGS });
await site.listen();

announce(
  site,
  `
The room       ${site.resolvedUrls?.local[0]}  (open it twice)
The inspector  ${address.replace("ws:", "http:")}/?space=room
The space      ${space}`,
);
