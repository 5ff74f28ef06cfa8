// Usage: node inline-wasm.js WASM SCRIPT. Writes the module that src/inline.ts imports.
import { readFileSync, writeFileSync } from "node:fs";

const [wasm = "", script = ""] = process.argv.slice(2);
writeFileSync(script, `export default "${readFileSync(wasm, "base64")}";\n`);
