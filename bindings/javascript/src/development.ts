// The entry for development servers. Vite's moves a package's code into its cache and leaves the
// wasm file behind, so this takes the module from a script, which moves along.
import { platform } from "./platform.js";

export * from "./index.js";

platform.findWasm = async () => {
  const { default: base64 } = await import("./syntity-inline.js");
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
};
