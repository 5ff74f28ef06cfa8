// The inspector in Chromium, on a real server, beside a Python peer.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { launchChromium } from "../../javascript/support/chromium.js";
import { EFFECTS, ROOT, SCHEMA } from "../../javascript/support/fixtures.js";

/** This limit only turns a hang into a failure. */
const PATIENCE_MS = 60_000;

export const SPATIAL = fileURLToPath(new URL("schemas/spatial.json", ROOT));
export const INVENTORY = fileURLToPath(new URL("tests/support/inventory.json", ROOT));

const browser = await launchChromium();
const context = await browser.newContext({ viewport: { width: 1280, height: 900 } });
context.setDefaultTimeout(PATIENCE_MS);
after(() => browser.close());

/** Waits until `read` gives `expected`, or text that matches it. */
export async function becomes(read, expected) {
  const isPattern = expected instanceof RegExp;
  const deadline = Date.now() + PATIENCE_MS;
  let actual = await read();
  while (!(isPattern ? expected.test(actual) : isDeepStrictEqual(actual, expected))) {
    if (Date.now() > deadline) {
      (isPattern ? assert.match : assert.deepEqual)(actual, expected);
    }
    await sleep(20);
    actual = await read();
  }
}

/** Gives a function that runs Python in the space, and resolves once its edits are saved. */
export function startPython(t, space, token = "") {
  const files = [new URL("peer.py", import.meta.url), SCHEMA, EFFECTS];
  const [program, ...schemas] = files.map((url) => fileURLToPath(url));
  const words = [program, space, token, ...schemas, SPATIAL, INVENTORY];
  const child = spawn(process.env.PYTHON ?? "python3", words, {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(child, "close");
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  t.after(() => child.kill() && ended);
  return async (...lines) => {
    child.stdin.write(`${JSON.stringify(lines.join("\n"))}\n`);
    const { value, done } = await answers.next();
    assert.ok(!done, "the Python peer ended");
    return JSON.parse(value);
  };
}

export function pageAddress(space) {
  const { host, pathname } = new URL(space);
  return `http://${host}/?space=${pathname.slice(1)}`;
}

/** Opens a tab, which must not throw, break its policy, or ask anything of another host. */
export async function visit(t, address) {
  const page = await context.newPage();
  const faults = [];
  const watch = (url) => new URL(url).host === new URL(address).host || faults.push(url);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => watch(request.url()));
  page.on(
    "console",
    (line) => /Content.Security|Trusted/.test(line.text()) && faults.push(line.text()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  const named = (role, name, within = page) => within.getByRole(role, { name, exact: true });
  return {
    page,
    tree: named("tree", "Entities"),
    search: named("searchbox", "Search entities"),
    details: named("region", "Details"),
    peers: named("region", "Peers"),
    activity: named("region", "Activity"),
    state: named("status", "Connection"),
    row: (name) => named("treeitem", name),
    card: (name) => named("group", name),
    button: (name, within) => named("button", name, within),
    field: (name, within = page) => within.getByLabel(name, { exact: true }),
    names: () => page.locator("[role=treeitem] .name").allTextContents(),
    selected: () => page.locator("[role=treeitem][aria-selected=true] .name").textContent(),
    count: () => page.locator(".footer").textContent(),
    /** All that the notes within an element say. */
    notes: async (within) => (await within.getByRole("alert").allTextContents()).join(""),
    async press(...keys) {
      for (const key of keys) {
        await page.keyboard.press(key);
      }
    },
    async enter(field, text) {
      await field.fill(text);
      await field.press("Enter");
    },
  };
}

/** A new space that Python fills with `lines`, and a tab on it. */
export async function openSpace(t, server, ...lines) {
  const space = server.newSpace();
  const python = startPython(t, space);
  await python(...lines);
  const tab = await visit(t, pageAddress(space));
  await tab.tree.waitFor();
  return { ...tab, python, space };
}
