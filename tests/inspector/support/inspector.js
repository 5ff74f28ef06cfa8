// The inspector in Chromium, or with INSPECTOR_BROWSER=firefox in that,
// on a real server, beside a Python peer.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { launchChromium } from "../../javascript/support/chromium.js";
import { launchFirefox } from "../../javascript/support/firefox.js";
import { EFFECTS, ROOT, SCHEMA } from "../../javascript/support/fixtures.js";
import { Server } from "../../javascript/support/server.js";

/** This limit only turns a hang into a failure. */
const PATIENCE_MS = 60_000;

/** Firefox reports this as if the page had thrown it. */
const REFUSED_SOCKET =
  /can’t establish a connection to the server|was interrupted while the page was loading/;

export const SPATIAL = fileURLToPath(new URL("schemas/spatial.json", ROOT));
export const INVENTORY = fileURLToPath(new URL("tests/support/inventory.json", ROOT));

export const isFirefox = process.env.INSPECTOR_BROWSER === "firefox";
const browser = await (isFirefox ? launchFirefox() : launchChromium());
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

/** A server with a secret, and a function that makes its tokens from a role and other flags. */
export async function startLockedServer(t, schemas = []) {
  const syntity = (...words) => execFileSync("syntity", words, { encoding: "utf8" }).trim();
  const folder = mkdtempSync(join(tmpdir(), "syntity-"));
  const [secret, file] = [join(folder, "secret"), join(folder, "schemas.json")];
  writeFileSync(secret, syntity("token", "--new-secret"));
  writeFileSync(file, JSON.stringify(schemas));
  const options = schemas.length > 0 ? ["--schemas", file] : [];
  const server = await Server.start("--secret-file", secret, ...options);
  t.after(() => server.stop().then(() => rmSync(folder, { recursive: true })));
  function sign(role, given = {}) {
    const flags = Object.entries({ user: "ann", space: "*", role, ...given });
    const words = flags.flatMap(([name, value]) => [`--${name}`, value]);
    return syntity("token", "--secret-file", secret, ...words);
  }
  return { server, sign };
}

/** The id of the entity that a tab's address names. */
export function linkedEntity(page) {
  return page.evaluate(() => new URLSearchParams(location.hash.slice(1)).get("entity"));
}

export function pageAddress(space) {
  const { host, pathname } = new URL(space);
  return `http://${host}/?space=${pathname.slice(1)}`;
}

/** A new page costs Firefox a whole window, so there one is emptied and used again. */
const sparePages = [];

async function release(page) {
  if (!isFirefox || page.isClosed()) {
    return page.close();
  }
  await page.evaluate(() => addEventListener("pagehide", () => sessionStorage.clear()));
  await page.goto("about:blank");
  sparePages.push(page);
}

/** Opens a tab, which must not throw, break its policy, or ask anything of another host. */
export async function visit(t, address) {
  const page = sparePages.pop() ?? (await context.newPage());
  const faults = [];
  const watch = (url) => new URL(url).host === new URL(address).host || faults.push(url);
  const listeners = Object.entries({
    pageerror: (error) => REFUSED_SOCKET.test(error.message) || faults.push(error.stack),
    request: (request) => watch(request.url()),
    console: (line) => /Content.Security|Trusted/.test(line.text()) && faults.push(line.text()),
  });
  for (const [kind, listener] of listeners) {
    page.on(kind, listener);
  }
  t.after(async () => {
    await release(page);
    for (const [kind, listener] of listeners) {
      page.off(kind, listener);
    }
    assert.deepEqual(faults, []);
  });
  await page.bringToFront(); // Otherwise its fields would not hear that they are left.
  await page.goto(address);
  const named = (role, name, within = page) => within.getByRole(role, { name, exact: true });
  return {
    page,
    tree: named("tree", "Entities"),
    search: named("searchbox", "Search entities"),
    details: named("region", "Details"),
    unsaved: named("region", "Not saved"),
    dialog: page.getByRole("dialog"),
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
    // Driven from outside, Firefox counts no clicks and ends no drag, so there these two are events.
    async doubleClick(control) {
      if (!isFirefox) {
        return control.dblclick();
      }
      await control.hover();
      const { x, y, width, height } = await control.boundingBox();
      for (const detail of [1, 2]) {
        const click = ([x, y, detail]) => {
          const event = new MouseEvent("click", { bubbles: true, detail });
          document.elementFromPoint(x, y).dispatchEvent(event);
        };
        await page.evaluate(click, [x + width / 2, y + height / 2, detail]);
      }
    },
    async drag(from, to) {
      if (!isFirefox) {
        return from.dragTo(to);
      }
      await from.dispatchEvent("dragstart");
      await to.dispatchEvent("drop");
      await from.dispatchEvent("dragend");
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
