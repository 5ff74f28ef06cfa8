import type { ComponentType, Entity } from "syntity";
import { among, type Choice, choose } from "../chooser.js";
import { button, element, setText } from "../dom.js";
import { icon } from "../icons.js";
import type { Note } from "../note.js";
import { hueOf } from "../peers.js";
import type { Session } from "../session.js";
import { typeLabel } from "../words.js";

/** Who holds a type on an entity, and the buttons that claim it, release it and hand it on. */
export class AuthorityControls {
  readonly element: HTMLElement;
  readonly #session: Session;
  readonly #entity: Entity;
  readonly #type: ComponentType;
  readonly #note: Note;
  readonly #holderName = element("bdi");
  readonly #holder = element("span", "chip holder", icon("lock"), this.#holderName);
  readonly #toggle = button("quiet small", () => this.#claimOrRelease());
  readonly #give = button("quiet small", () => this.#askForHolder(), "Give to…");

  constructor(session: Session, entity: Entity, type: ComponentType, note: Note) {
    this.#session = session;
    this.#entity = entity;
    this.#type = type;
    this.#note = note;
    this.element = element("div", "authority", this.#holder, this.#toggle, this.#give);
  }

  get #isMine(): boolean {
    const holder = this.#entity.getHolder(this.#type);
    return holder !== null && holder === this.#session.connection.peer;
  }

  refresh(): void {
    const session = this.#session;
    const holder = this.#entity.getHolder(this.#type);
    // A session entity is its creator's for good, and what is not replicated has no holder.
    const isOpen = holder !== null || !session.whyNot(this.#entity, "write", this.#type);
    const canMove =
      isOpen &&
      session.mayEdit(this.#type) &&
      this.#type.replicate &&
      this.#entity.lifetime === "persistent";
    this.#holder.hidden = holder === null;
    this.#holder.style.setProperty("--hue", hueOf(holder ?? 0));
    setText(this.#holderName, holder === null ? "" : `Held by ${session.describePeer(holder)}`);
    setText(this.#toggle, this.#isMine ? "Release" : "Claim");
    this.#toggle.hidden = !canMove || (holder !== null && !this.#isMine);
    this.#give.hidden = !canMove || !(this.#isMine || session.connection.role === "admin");
  }

  #claimOrRelease(): void {
    const answer = this.#isMine ? this.#entity.release(this.#type) : this.#entity.claim(this.#type);
    this.#session.request(this.#note, answer);
  }

  #askForHolder(): void {
    const session = this.#session;
    const isAdmin = session.connection.role === "admin";
    const give = (peer: number | null) => {
      const answer =
        isAdmin || peer === null
          ? this.#entity.assign(this.#type, peer)
          : this.#entity.transfer(this.#type, peer);
      session.request(this.#note, answer);
    };
    const choices: Choice[] = session.peers
      .filter(({ role }) => role === "write" || role === "admin")
      .map(({ id, user }) => ({
        label: session.describePeer(id),
        detail: user,
        pick: () => give(id),
      }));
    if (isAdmin) {
      choices.unshift({
        label: "nobody",
        detail: "Any writer may edit it",
        pick: () => give(null),
      });
    }
    choose(`Give ${typeLabel(this.#type)} to`, among(choices));
  }
}
