// Runs the manual's examples. A comment that starts with "=>" is a line of the output.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { EFFECTS, ROOT, runNode } from "./support/fixtures.js";
import { Server } from "./support/server.js";

const examples = (language, page = "docs/javascript.md") =>
  [...readFileSync(new URL(page, ROOT), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter((match) => match[1] === language)
    .map((match) => match[2]);

// Inside the checkout, where the package is found by its name.
const build = fileURLToPath(new URL("build/", ROOT));
mkdirSync(build, { recursive: true });
const folder = mkdtempSync(join(build, "examples-"));
copyFileSync(EFFECTS, join(folder, "effects.json"));
const server = await Server.start();
after(async () => {
  rmSync(folder, { recursive: true });
  await server.stop();
});

function save(name, source) {
  writeFileSync(join(folder, name), source);
  return join(folder, name);
}

const PAGES = ["docs/javascript.md", "docs/large-worlds.md", "docs/undo.md"];
const [first, ...later] = PAGES.flatMap((page) => examples("js", page));
const opening = first.slice(0, first.indexOf("const world"));

for (const [index, example] of [first, ...later.map((text) => opening + text)].entries()) {
  test(`example ${index + 1} prints what it says`, async () => {
    const expected = [...example.matchAll(/\/\/ => (.*\n)/g)].map((match) => match[1]).join("");
    const source = example.replace("ws://127.0.0.1:7420/studio", server.newSpace());
    assert.notEqual(expected, "");
    assert.equal(await runNode(save(`example${index}.mjs`, source)), expected);
  });
}

test("the TypeScript example compiles against the package's types", async () => {
  const [example] = examples("ts");
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022" };
  const project = { compilerOptions, files: [save("example.mts", example)] };
  const tsc = ["node_modules/typescript/bin/tsc", "--project"];
  assert.equal(await runNode(...tsc, save("tsconfig.json", JSON.stringify(project))), "");
});
