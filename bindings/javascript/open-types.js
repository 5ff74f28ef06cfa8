// Usage: node open-types.js FOLDER. Takes the `#private` marks out of the declarations there.
// Vue types what is in a `ref` as a copy of its public members. With the mark, the compiler would
// refuse that copy wherever the class itself is asked for.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [folder = ""] = process.argv.slice(2);
for (const name of readdirSync(folder).filter((file) => file.endsWith(".d.ts"))) {
  const path = join(folder, name);
  writeFileSync(path, readFileSync(path, "utf8").replace(/^ *#private;\r?\n/gm, ""));
}
