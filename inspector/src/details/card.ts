import type { Component } from "syntity";
import type { Context } from "../context.js";
import { element, setText } from "../dom.js";
import { iconButton } from "../icons.js";
import { Note } from "../note.js";
import { typeLabel } from "../words.js";
import { AuthorityControls } from "./authority.js";
import { PropertyRow } from "./property.js";

/** One component, with an editor for each of its properties. */
export class ComponentCard {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #component: Component;
  readonly #name = element("bdi", "muted");
  readonly #restriction = element("span", "chip");
  readonly #authority: AuthorityControls;
  readonly #remove: HTMLButtonElement;
  readonly #rows: PropertyRow[];

  /** A refused removal is told in `entityNote`, since this card is gone by then. */
  constructor(context: Context, component: Component, entityNote: Note) {
    const { session } = context;
    const { type } = component;
    const label = typeLabel(type);
    const note = new Note();
    this.#context = context;
    this.#component = component;
    this.#authority = new AuthorityControls(session, component.entity, type, note);
    this.#rows = type.properties.map((property) => new PropertyRow(context, component, property));
    this.#remove = iconButton("trash", `Remove ${label}`, () => {
      if (session.edit(entityNote, () => component.remove())) {
        context.focus("details");
      }
    });
    const title = `${type.description}\ntypeId ${type.typeId}`.trim();
    const heading = element(
      "div",
      "heading",
      element("h3", { title }, label),
      this.#name,
      this.#restriction,
      element("span", "spacer"),
      this.#authority.element,
      this.#remove,
    );
    const body = element("div", "properties", ...this.#rows.map((row) => row.element));
    const attributes = { class: "card", role: "group", "aria-label": label };
    this.element = element("div", attributes, heading, note.element, body);
  }

  refresh(): void {
    const { session } = this.#context;
    const { type, entity, name } = this.#component;
    const isLocked = !session.mayEdit(type) || session.otherHolder(entity, type) !== null;
    const needsAdmin = session.canWrite && !session.mayEdit(type);
    setText(this.#name, name);
    setText(this.#restriction, needsAdmin ? "Admins only" : type.replicate ? "" : "This tab only");
    this.#authority.refresh();
    this.#remove.hidden = isLocked;
    for (const row of this.#rows) {
      row.refresh(isLocked);
    }
  }
}
