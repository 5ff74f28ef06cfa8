// Usage: node node.js URL SCRIPT_FILE
import { readFileSync } from "node:fs";
import { runJob } from "./job.js";

const [url, script] = process.argv.slice(2);
const schema = new URL("effects.json", import.meta.url);
console.log(JSON.stringify(await runJob(schema, url, readFileSync(script, "utf8"))));
