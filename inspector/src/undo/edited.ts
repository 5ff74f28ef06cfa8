import type { Entity } from "syntity";
import type { Loader } from "../loading/loader.js";
import type { Session } from "../session.js";

const MAX_KEPT = 100;

/** Keeps the entities of the latest edits loaded in a large space, since undoing those needs them. */
export class EditedEntities {
  readonly #session: Session;
  readonly #loader: Loader;
  /** The latest comes first. */
  #ids: string[] = [];
  #selected: string[] = [];
  #editCount = 0;

  constructor(session: Session, loader: Loader) {
    this.#session = session;
    this.#loader = loader;
  }

  /** An edit is about the entity that was selected before it or is selected after, or its parent. */
  follow(selected: Entity | null): void {
    const before = this.#selected;
    const family = selected?.isAlive ? [selected, selected.parent] : [];
    this.#selected = family.flatMap((entity) => entity?.id ?? []);
    if (this.#editCount !== this.#session.editCount) {
      this.#editCount = this.#session.editCount;
      this.#ids = [...new Set([...this.#selected, ...before, ...this.#ids])].slice(0, MAX_KEPT);
    }
  }

  pin(): void {
    for (const id of this.#ids) {
      this.#loader.pin(id);
    }
  }
}
