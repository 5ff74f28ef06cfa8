// The page: a form that opens a space, or the workspace of the space that is open.
import { Activity } from "./activity.js";
import { element } from "./dom.js";
import { createGate } from "./gate.js";
import { Session } from "./session.js";
import { loadSettings, type Settings, saveSettings, takeToken } from "./settings.js";
import { startTheme } from "./theme.js";
import { messageOf } from "./words.js";
import { Workspace } from "./workspace.js";

const activity = new Activity();
let settings = loadSettings();
let workspace: Workspace | undefined;

/** Joins with other settings. The old workspace stays unless that succeeds. */
async function open(changes: Partial<Settings>): Promise<void> {
  if (workspace && workspace.session.world.connection.state === "reconnecting") {
    if (changes.token === undefined) {
      throw new Error("wait until the connection is back");
    }
    // Joining afresh would lose the edits that wait.
    workspace.session.world.setToken(changes.token);
    settings = { ...settings, token: changes.token };
    saveSettings(settings);
    return;
  }
  // A refusal has been shown already, where its edit was made.
  await workspace?.session.world.flush().catch(() => undefined);
  const session = await Session.open({ ...settings, ...changes }, activity.log);
  workspace?.close();
  settings = session.settings;
  saveSettings(settings);
  document.title = `${settings.space} · Syntity inspector`;
  workspace = new Workspace(session, activity, open);
  workspace.show();
}

async function start(): Promise<void> {
  let failure = "";
  saveSettings(settings);
  if (settings.space) {
    const text = `Opening ${settings.space}…`;
    document.body.replaceChildren(element("main", "gate", element("p", { role: "status" }, text)));
    try {
      return await open({});
    } catch (error) {
      failure = messageOf(error);
    }
  }
  document.body.replaceChildren(createGate(settings, failure, open));
  document.querySelector<HTMLElement>("[autofocus]")?.focus();
}

addEventListener("hashchange", () => {
  const token = takeToken();
  if (token !== null) {
    saveSettings({ ...settings, token });
    location.reload();
  }
});
addEventListener("beforeunload", (event) => {
  if (workspace?.hasUnsavedWork) {
    event.preventDefault();
  }
});
// A field that loses the focus applies its text.
addEventListener("pagehide", () => document.querySelector<HTMLElement>(":focus")?.blur());

startTheme();
await start();
