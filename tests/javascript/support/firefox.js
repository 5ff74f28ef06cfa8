import { firefox } from "playwright-core";
import { findBrowser } from "./browsers.js";

const PREFERENCES = {
  // The tests use only 127.0.0.1, and Firefox's own services are to reach nothing.
  "network.dns.disabled": true,
  // The rest saves processor time: one process for all tabs, which stays between them.
  "fission.autostart": false,
  "dom.ipc.processCount": 1,
  "dom.ipc.keepProcessesAlive.web": 1,
  "dom.ipc.processPrelaunch.enabled": false,
  "javascript.options.wasm_optimizingjit": false,
  "ui.caretBlinkTime": 0,
  // After a failure, Firefox would hold back a WebSocket to the same address, ever longer.
  "network.websocket.delay-failed-reconnects": false,
};

/** Starts the system's Firefox, headless. Playwright drives a stock one by WebDriver BiDi. */
export function launchFirefox() {
  const executablePath = findBrowser("Firefox", ["firefox-esr", "firefox"]);
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs: PREFERENCES });
}
