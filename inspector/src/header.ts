// The bar at the top: the space, the state of the connection, and the tab's settings.
import type { ConnectionInfo } from "syntity";
import type { Context } from "./context.js";
import { askForSchemas, askForToken, showShortcuts } from "./dialogs.js";
import { button, element, setAttribute, setText } from "./dom.js";
import type { Joining } from "./forms.js";
import { iconButton } from "./icons.js";
import { Note } from "./note.js";
import type { Session } from "./session.js";
import { switchTheme } from "./theme.js";
import { UndoControls } from "./undo/controls.js";
import { showVersions } from "./versions.js";
import { askForIdentity, createIdentityBanner } from "./view-as.js";
import { ROLES } from "./words.js";

const STATES = {
  offline: "Offline",
  connecting: "Connecting",
  connected: "Connected",
  reconnecting: "Reconnecting",
  closed: "Disconnected",
};

function describeTrouble({ state, reason, unsavedBytes }: ConnectionInfo): string {
  const cause = reason ? ` The cause: ${reason}.` : "";
  if (state === "closed") {
    return `This is the space as it was when the connection ended.${cause}`;
  }
  const edits = unsavedBytes > 0 ? "Your edits are waiting" : "Edits will wait";
  const end = state === "connected" ? "the server can save again" : "the connection is back";
  return `${edits} in this tab until ${end}.${cause}`;
}

export class Header {
  readonly element: HTMLElement;
  readonly note = new Note();
  readonly #session: Session;
  readonly #state = element("span", { class: "state", role: "status", "aria-label": "Connection" });
  readonly #role = element("span", { class: "chip", title: "Your role" });
  readonly #saving = element("span", "muted");
  readonly #trouble = element("span", { role: "alert" });
  readonly #banner: HTMLElement;
  readonly #rejoin: HTMLElement;
  readonly #renew: HTMLElement;
  readonly #viewAs: HTMLElement;
  readonly #scripts: HTMLElement;
  readonly #undo: UndoControls;
  readonly #versions: HTMLElement;
  #wasWell = true;

  /** `signal` ends its listening to the page. */
  constructor(context: Context, joining: Joining, signal: AbortSignal) {
    const { session } = context;
    const { space, viewAs } = session.settings;
    const { reopen } = joining;
    const { note } = this;
    const toggleScripts = () => session.request(note, session.toggleScripts());
    const scripts = button("quiet switch", toggleScripts, "Run scripts");
    scripts.role = "switch";
    scripts.title = "Offer this tab as a runner of the space's scripts, and see what they log";
    const logo = element("img", { src: "icon.svg", alt: "", width: 22, height: 22 });

    this.#session = session;
    this.#scripts = scripts;
    this.#versions = button("quiet", () => showVersions(context), "Versions");
    this.#undo = new UndoControls(context, note, signal);
    this.#rejoin = button("", () => session.request(note, reopen({})), "Join again");
    this.#renew = button("", () => askForToken(joining), "Give a new token");
    this.#viewAs = button("quiet", () => askForIdentity(viewAs, reopen), "View as…");
    const goBack = () => session.request(note, reopen({ viewAs: null }));
    const identity = viewAs ? createIdentityBanner(viewAs, goBack) : "";
    this.#banner = element("div", "banner", this.#trouble, this.#renew, this.#rejoin);
    const bar = element(
      "div",
      "bar",
      element("a", { class: "brand", href: "./", title: "Open another space" }, logo, "Syntity"),
      element("h1", {}, space),
      this.#state,
      this.#role,
      this.#saving,
      element("span", "spacer"),
      this.#undo.element,
      scripts,
      this.#versions,
      this.#viewAs,
      button("quiet", () => askForSchemas(session, reopen), "Schemas"),
      button("quiet", () => askForToken(joining), "Token"),
      iconButton("keyboard", "Keyboard shortcuts", showShortcuts),
      iconButton("theme", "Switch between light and dark", switchTheme),
    );
    const dismiss = iconButton("close", "Dismiss", () => note.clear());
    const notice = element("div", "notice", note.element, dismiss);
    this.element = element("header", {}, bar, identity, this.#banner, notice);
  }

  refresh(): void {
    const { connection } = this.#session;
    const { state, role, status, unsavedBytes } = connection;
    setText(this.#state, STATES[state]);
    setAttribute(this.#state, "data-state", state);
    setText(this.#role, ROLES[role]);
    setText(this.#saving, unsavedBytes > 0 && state === "connected" ? "Saving…" : "");
    const isWell = state === "connected" && status !== "storage";
    setText(this.#trouble, isWell ? "" : describeTrouble(connection));
    this.#banner.hidden = isWell;
    if (isWell && !this.#wasWell) {
      this.note.clear(); // What could not be done meanwhile can be now.
    }
    this.#wasWell = isWell;
    this.#undo.refresh();
    setAttribute(this.#scripts, "aria-checked", this.#session.runner !== null);
    this.#viewAs.hidden = role !== "admin" && !this.#session.settings.viewAs;
    this.#versions.hidden = role !== "admin";
    this.#rejoin.hidden = state !== "closed";
    this.#renew.hidden = status !== "permission";
  }
}
