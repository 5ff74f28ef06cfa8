// What the user has typed and the server has not saved. It is kept apart from the fields, so it
// outlasts the selection, the entity, the connection and a reload.
import { recall, remember } from "../settings.js";
import type { Removed } from "./removed.js";

export interface Draft {
  /** Names its field. */
  readonly key: string;
  readonly entityId: string;
  readonly title: string;
  readonly text: string;
  /** The value when it was last typed in. */
  readonly base?: string;
  /** Why it was not saved when it was last applied, or empty. */
  readonly refusal: string;
}

/** Hears once what became of an edit: why it was refused, or null when it is saved. */
export type Settle = (refusal: string | null) => void;

const UNCONFIRMED = "The page was left before the server confirmed this.";

export class Drafts {
  readonly removed: Removed;
  readonly #storageKey: string;
  readonly #open = new Map<string, Draft>();
  /** Applied, in this order, and waiting for the server. */
  #sent: Draft[] = [];
  #shown = new Set<string>();

  constructor(space: string, removed: Removed) {
    this.removed = removed;
    this.#storageKey = `drafts.${space}`;
    for (const draft of JSON.parse(recall("sessionStorage", this.#storageKey) || "[]")) {
      this.discard(draft.key);
      this.put(draft);
    }
  }

  get areAny(): boolean {
    return this.#open.size > 0;
  }

  get(key: string): Draft | undefined {
    return this.#open.get(key);
  }

  put(draft: Draft): void {
    this.#open.set(draft.key, draft);
    this.#save();
  }

  /** Drops a draft whose text the world has. */
  forget(key: string): void {
    if (this.#open.delete(key)) {
      this.#save();
    }
  }

  /** Drops a draft that the user has given up, who may yet regret that. */
  discard(key: string): void {
    const draft = this.#open.get(key);
    if (draft) {
      this.#setAside(draft);
      this.forget(key);
    }
  }

  /** Takes a draft from its field while it is applied. A refusal brings it back. */
  send(draft: Draft): Settle {
    this.#open.delete(draft.key);
    this.#sent.push(draft);
    this.#save();
    return (refusal) => {
      const later = this.#sent.slice(this.#sent.indexOf(draft) + 1);
      const isOvertaken = this.#open.has(draft.key) || later.some(({ key }) => key === draft.key);
      this.#sent = this.#sent.filter((other) => other !== draft);
      if (refusal !== null && isOvertaken) {
        this.#setAside(draft);
      } else if (refusal !== null) {
        this.#open.set(draft.key, { ...draft, refusal });
      }
      this.#save();
    };
  }

  /** A field says at each refresh that it is on show. */
  noteShown(key: string): void {
    if (this.#open.has(key)) {
      this.#shown.add(key);
    }
  }

  /** Gives those whose field has not been on show since the last call. */
  takeUnseen(): Draft[] {
    const shown = this.#shown;
    this.#shown = new Set();
    return [...this.#open.values()].filter(({ key }) => !shown.has(key));
  }

  #setAside({ key, entityId, title, text }: Draft): void {
    if (text !== "") {
      this.removed.add({ title, time: Date.now(), text, entityId, what: { kind: "draft", key } });
    }
  }

  #save(): void {
    const sent = this.#sent.map((draft) => ({ ...draft, refusal: UNCONFIRMED }));
    remember("sessionStorage", this.#storageKey, JSON.stringify([...sent, ...this.#open.values()]));
  }
}
