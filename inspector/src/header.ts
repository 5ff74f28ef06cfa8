// The bar at the top: the space, the state of the connection, and the tab's settings.
import type { ConnectionInfo } from "syntity";
import { askForSchemas, askForToken, showShortcuts } from "./dialogs.js";
import { button, element, setAttribute, setText } from "./dom.js";
import type { Reopen } from "./forms.js";
import { iconButton } from "./icons.js";
import { Note } from "./note.js";
import type { Session } from "./session.js";
import { switchTheme } from "./theme.js";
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
  readonly #session: Session;
  readonly #state = element("span", { class: "state", role: "status", "aria-label": "Connection" });
  readonly #role = element("span", { class: "chip", title: "Your role" });
  readonly #saving = element("span", "muted");
  readonly #trouble = element("span", { role: "alert" });
  readonly #banner: HTMLElement;
  readonly #rejoin: HTMLElement;
  readonly #renew: HTMLElement;
  readonly #viewAs: HTMLElement;

  constructor(session: Session, reopen: Reopen) {
    const { space, runScripts, viewAs } = session.settings;
    const note = new Note();
    const toggleScripts = () => {
      session.request(note, reopen({ runScripts: !runScripts }));
      if (session.world.isPartial) {
        note.inform("Loading the whole space, which a runner of scripts needs…");
      }
    };
    const scripts = button("quiet switch", toggleScripts, "Run scripts");
    scripts.role = "switch";
    scripts.ariaChecked = String(runScripts);
    scripts.title = "Offer this tab as a runner of the space's scripts, and see what they log";
    const logo = element("img", { src: "icon.svg", alt: "", width: 22, height: 22 });

    this.#session = session;
    this.#rejoin = button("", () => session.request(note, reopen({})), "Join again");
    this.#renew = button("", () => askForToken(reopen), "Give a new token");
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
      scripts,
      this.#viewAs,
      button("quiet", () => askForSchemas(session, reopen), "Schemas"),
      button("quiet", () => askForToken(reopen), "Token"),
      iconButton("keyboard", "Keyboard shortcuts", showShortcuts),
      iconButton("theme", "Switch between light and dark", switchTheme),
    );
    this.element = element("header", {}, bar, identity, this.#banner, note.element);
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
    this.#viewAs.hidden = role !== "admin" && !this.#session.settings.viewAs;
    this.#rejoin.hidden = state !== "closed";
    this.#renew.hidden = status !== "permission";
  }
}
