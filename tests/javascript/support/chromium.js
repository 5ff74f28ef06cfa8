import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Starts the system's Chromium, headless. Without one, the test file is skipped, except in CI. */
export function launchChromium(flags = ["--disable-gpu"], { backForwardCache = false } = {}) {
  const executablePath =
    process.env.CHROMIUM ??
    process.env.PATH.split(delimiter)
      .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
      .find(existsSync);
  if (!executablePath) {
    console.error("Chromium was not found. Put it on PATH, or its path in CHROMIUM.");
    process.exit(process.env.CI ? 1 : 77);
  }

  const ignoreDefaultArgs = backForwardCache ? ["--disable-back-forward-cache"] : [];
  return chromium.launch({ executablePath, ignoreDefaultArgs, args: [...flags, "--disable-quic"] });
}
