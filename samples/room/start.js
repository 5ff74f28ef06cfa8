// Runs a server and this page, on loopback, until Ctrl-C. Without --data, nothing is kept.
// Usage: node start.js [--open] [--port PORT] [--data FOLDER]
import { fileURLToPath } from "node:url";
import { createServer } from "vite";
import { announce, startServer, VITE_SETTINGS } from "./launch.js";

const root = fileURLToPath(new URL(".", import.meta.url));
const schemas = ["spatial.json", "schema.json"];
const address = await startServer(root, schemas, { flags: ["--run-scripts"] });
process.env.VITE_SPACE = `${address}/room`;
const site = await createServer({ root, ...VITE_SETTINGS });
await site.listen();

announce(
  site,
  `
The room       ${site.resolvedUrls?.local[0]}  (open it twice)
The inspector  ${address.replace("ws:", "http:")}/?space=room
The space      ${process.env.VITE_SPACE}`,
);
