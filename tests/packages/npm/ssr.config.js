// Has Vite bundle the package for Node. By default it would leave it in node_modules.
export default {
  ssr: { noExternal: true },
  build: {
    ssr: "src/bundled.js",
    rollupOptions: { output: { entryFileNames: "[name].mjs", chunkFileNames: "[name].mjs" } },
  },
};
