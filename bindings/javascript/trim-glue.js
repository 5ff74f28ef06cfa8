// Usage: node trim-glue.js GLUE
// Emscripten's glue has a function for each export of the C API. The package calls the exports
// themselves, but a bundler cannot tell, and would ship a quarter more script.
import { readFileSync, writeFileSync } from "node:fs";

const [path = ""] = process.argv.slice(2);
const forwarder = /var (_syn_\w+)\s*=\s*Module\["\1"\]\s*=\s*function\s*\(\)\s*\{[^}]*\};/g;
writeFileSync(path, readFileSync(path, "utf8").replace(forwarder, ""));
