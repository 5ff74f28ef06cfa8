import { defineConfig } from "vite";

export default defineConfig({
  build: { target: "es2022", chunkSizeWarningLimit: 1000 },
  server: { host: "127.0.0.1" },
});
