// Usage: node visit.js URL. Opens a page in Chromium, and prints as JSON what its global `outcome`
// comes to, and the address and the text of each download.
import { launchChromium } from "../javascript/support/chromium.js";

const browser = await launchChromium();
try {
  const page = await browser.newPage();
  const responses = [];
  page.on("response", (response) => responses.push(response));
  page.on("console", (message) => console.error(message.text()));
  page.on("pageerror", (error) => console.error(error));
  page.setDefaultTimeout(120_000);
  await page.goto(process.argv[2]);
  await page.waitForFunction(() => "outcome" in globalThis);
  const outcome = await page.evaluate(() => globalThis.outcome);
  const downloads = {};
  for (const response of responses.filter((response) => response.ok())) {
    downloads[new URL(response.url()).pathname] = (await response.body()).toString("latin1");
  }
  console.log(JSON.stringify({ outcome, downloads }));
} finally {
  await browser.close();
}
