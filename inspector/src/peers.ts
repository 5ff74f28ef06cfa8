import type { Peer } from "syntity";
import { element, setText } from "./dom.js";
import type { Session } from "./session.js";
import { peerLabel } from "./words.js";

/** The golden angle keeps the colours of successive peers far apart. */
export function hueOf(peer: number): string {
  return String((peer * 137.5 + 100) % 360);
}

function createItem(peer: Peer, isSelf: boolean): HTMLElement {
  const name = peerLabel(peer) || `Peer ${peer.id}`;
  const [initial = ""] = name;
  const avatar = element("span", { class: "avatar", "aria-hidden": "true" }, initial);
  avatar.style.setProperty("--hue", hueOf(peer.id));
  const facts = [`#${peer.id}`, peer.role, isSelf && "you", !peer.connected && "away"];
  return element(
    "li",
    { "data-away": !peer.connected },
    avatar,
    element("bdi", { title: name }, name),
    element("bdi", "muted", facts.filter(Boolean).join(" · ")),
  );
}

/** Everyone in the space. */
export class PeerList {
  readonly element: HTMLElement;
  readonly #session: Session;
  readonly #count = element("span", "muted");
  readonly #list = element("ul", { tabindex: 0 });
  #shown = "";

  constructor(session: Session) {
    const heading = element("div", "heading", element("h2", {}, "Peers"), this.#count);
    this.#session = session;
    this.element = element(
      "section",
      { class: "peers", "aria-label": "Peers" },
      heading,
      this.#list,
    );
  }

  refresh(): void {
    const { peers, connection } = this.#session;
    const state = JSON.stringify(peers);
    if (state !== this.#shown) {
      this.#shown = state;
      setText(this.#count, String(peers.length));
      this.#list.replaceChildren(
        ...peers.map((one) => createItem(one, one.id === connection.peer)),
      );
    }
  }
}
