import { defineConfig } from "vite";

export default defineConfig({
  // Bundled ahead of time, the package would look for its wasm file in Vite's cache.
  optimizeDeps: { exclude: ["syntity"] },
  build: { target: "es2022", chunkSizeWarningLimit: 1000 },
  server: { host: "127.0.0.1" },
});
