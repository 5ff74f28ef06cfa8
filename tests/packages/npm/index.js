// The page. Its query has the server's `url`, the `script`, and perhaps the address of the `wasm`.
import { init } from "syntity";
import schema from "./effects.json";
import { runJob } from "./job.js";

async function main({ url, script, wasm }) {
  if (wasm) {
    await init({ wasm });
  }
  return runJob(schema, url, script);
}

globalThis.outcome = main(Object.fromEntries(new URLSearchParams(location.search)));
