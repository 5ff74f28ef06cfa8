import { chromium } from "playwright-core";
import { findBrowser } from "./browsers.js";

/** Starts the system's Chromium, headless. */
export function launchChromium(flags = ["--disable-gpu"], { backForwardCache = false } = {}) {
  const executablePath = findBrowser("Chromium", ["chromium", "chromium-browser"]);
  const ignoreDefaultArgs = backForwardCache ? ["--disable-back-forward-cache"] : [];
  return chromium.launch({ executablePath, ignoreDefaultArgs, args: [...flags, "--disable-quic"] });
}
