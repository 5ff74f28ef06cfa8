import type { Entity } from "syntity";
import { messageOf, quoteEntity } from "./words.js";

/** The server can name an entity that is gone only by its id. The page knows what it was called. */
export class EntityNames {
  readonly #names = new Map<string, string>();

  /** For an entity that an edit may be about to touch. */
  note(entity: Entity | null): void {
    if (entity?.isAlive) {
      this.#names.set(entity.id, entity.name);
    }
  }

  /** Gives an error's message, with names in place of ids. */
  explain(error: unknown): string {
    return messageOf(error).replace(/(?<=entity )[0-9a-f]{32}\b/g, (id) => {
      const name = this.#names.get(id);
      return name === undefined ? id : quoteEntity(name);
    });
  }
}
