// Authority may be held over a type of which the entity has no component.
import type { ComponentType, Entity } from "syntity";
import { element } from "../dom.js";
import type { Note } from "../note.js";
import type { Session } from "../session.js";
import { typeLabel } from "../words.js";
import { AuthorityControls } from "./authority.js";

/** A session entity has none to list, since every type there is its creator's. */
export function heldAbsentTypes(entity: Entity): ComponentType[] {
  const types = entity.lifetime === "persistent" ? entity.world.types : [];
  return types.filter(
    (type) => !type.isInterface && entity.getHolder(type) !== null && !entity.getComponent(type),
  );
}

/** Stands in for the card of a component that only its holder may add. */
export class HeldCard {
  readonly element: HTMLElement;
  readonly #authority: AuthorityControls;

  constructor(session: Session, entity: Entity, type: ComponentType, note: Note) {
    const label = typeLabel(type);
    this.#authority = new AuthorityControls(session, entity, type, note);
    const heading = element(
      "div",
      "heading",
      element("h3", {}, label),
      element("span", "chip", "No component"),
      element("span", "spacer"),
      this.#authority.element,
    );
    const attributes = { class: "card absent", role: "group", "aria-label": label };
    this.element = element("div", attributes, heading);
  }

  refresh(): void {
    this.#authority.refresh();
  }
}
