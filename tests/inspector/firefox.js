// The same tests in Firefox, all in one browser, since each takes seconds to start.
import { readdirSync } from "node:fs";

/** These are about loading large spaces, and would cost Firefox half a minute more. */
const CHROMIUM_ONLY = ["large.test.js", "partial.test.js"];

process.env.INSPECTOR_BROWSER = "firefox";
for (const name of readdirSync(new URL(".", import.meta.url))) {
  if (name.endsWith(".test.js") && !CHROMIUM_ONLY.includes(name)) {
    await import(`./${name}`);
  }
}
