// The entry for development servers. Vite's moves a package's code into its cache and leaves the
// wasm file behind.
import { readInlineWasm } from "./inline.js";
import { platform } from "./platform.js";

export * from "./index.js";

platform.findWasm = readInlineWasm;
