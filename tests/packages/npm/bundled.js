// A program for Node that is bundled first. Usage: node BUNDLE URL SCRIPT
import schema from "./effects.json";
import { runJob } from "./job.js";

runJob(schema, ...process.argv.slice(2)).then((outcome) => console.log(JSON.stringify(outcome)));
