// Tabs of the room in Chromium.
import { createInterface } from "node:readline";
import { after } from "node:test";
import { launchChromium } from "../javascript/support/chromium.js";

const browser = await launchChromium(["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);
after(() => browser.close());

/** What any page has thrown. */
export const problems = [];

export const readLines = (stream) => createInterface(stream)[Symbol.asyncIterator]();
export const label = (tab, name) => tab.locator(`[data-entity="${name}"]`);
export const sees = (tab, text) => tab.getByText(text, { exact: true }).waitFor();

/** The addresses that start.js prints, by their names, up to the one named `last`. */
export async function readAddresses(child, last) {
  const printed = {};
  for await (const line of readLines(child.stdout)) {
    const [, what, address] = /^(?:The )?(\w+) +(\w+:\/\/\S+)/.exec(line) ?? [];
    printed[what] = address;
    if (printed[last]) {
      break;
    }
  }
  return printed;
}

export async function openTab(address, options = {}, prepare = () => {}) {
  const viewport = { width: 480, height: 320 }; // Few pixels, since they are drawn in software.
  const tab = await browser.newPage({ viewport, deviceScaleFactor: 0.5, ...options });
  tab.setDefaultTimeout(90_000);
  tab.on("pageerror", (error) => problems.push(error));
  await prepare(tab);
  await tab.goto(address);
  return tab;
}

/** Where the top of an entity is on the screen. */
export async function spot(tab, name) {
  const { x, y } = await label(tab, name).evaluate((at) => at.getBoundingClientRect().toJSON());
  return [x, y];
}

export async function grab(tab, name) {
  const [x, y] = await spot(tab, name);
  await tab.mouse.move(x, y + 2);
  await tab.mouse.down();
  return (right, down) => tab.mouse.move(x + right, y + down);
}
