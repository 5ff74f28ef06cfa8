import type { Component, ComponentType, Property } from "syntity";
import { askToRemove } from "../actions.js";
import type { Context } from "../context.js";
import { element, setAttribute, setChildren, setText, Views } from "../dom.js";
import { iconButton } from "../icons.js";
import { Note } from "../note.js";
import { describeLock, describeRules, typeLabel } from "../words.js";
import { AuthorityControls } from "./authority.js";
import { PropertyRow } from "./property.js";

/** The top of a card, which is made anew when the type changes. */
class Heading {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #component: Component;
  readonly #name = element("bdi", "muted");
  readonly #restriction = element("span", "chip");
  readonly #rules = element("bdi", { class: "chip", title: "The type's access, from its schema" });
  readonly #authority: AuthorityControls;
  readonly #remove: HTMLButtonElement;

  constructor(context: Context, component: Component, note: Note, entityNote: Note) {
    const { session } = context;
    const { type } = component;
    const label = typeLabel(type);
    this.#context = context;
    this.#component = component;
    this.#authority = new AuthorityControls(session, component.entity, type, note);
    const remove = () => askToRemove(context, component, entityNote);
    this.#remove = iconButton("trash", `Remove ${label}`, remove);
    const { readAudiences: read, writeAudiences: write } = type;
    setText(
      this.#rules,
      read.includes("all") && write.includes("all") ? "" : describeRules(read, write),
    );
    const title = `${type.description}\ntypeId ${type.typeId}`.trim();
    this.element = element(
      "div",
      "heading",
      element("h3", { title }, label),
      this.#name,
      this.#restriction,
      this.#rules,
      element("span", "spacer"),
      this.#authority.element,
      this.#remove,
    );
  }

  refresh(isLocked: boolean): void {
    const { session } = this.#context;
    const { type, name } = this.#component;
    const needsAdmin = session.canWrite && !session.mayEdit(type);
    setText(this.#name, name);
    setText(this.#restriction, needsAdmin ? "Admins only" : type.replicate ? "" : "This tab only");
    this.#authority.refresh();
    this.#remove.hidden = isLocked;
  }
}

/** One component, with an editor for each of its properties. */
export class ComponentCard {
  readonly element = element("div", { class: "card", role: "group" });
  readonly #context: Context;
  readonly #component: Component;
  readonly #note = new Note();
  readonly #lock = element("p", "lock");
  readonly #body = element("div", "properties");
  readonly #headings: Views<ComponentType, Heading>;
  /** A property that a new schema leaves alone is the same object, so what is being typed stays. */
  readonly #rows: Views<Property, PropertyRow>;

  /** A refused removal is told in `entityNote`, since this card is gone by then. */
  constructor(context: Context, component: Component, entityNote: Note) {
    this.#context = context;
    this.#component = component;
    this.#headings = new Views(() => new Heading(context, component, this.#note, entityNote));
    this.#rows = new Views((property) => new PropertyRow(context, component, property));
  }

  /** `told` is the reason that is on show already, for the whole entity. */
  refresh(told: string | null): void {
    const { session } = this.#context;
    const { type, entity } = this.#component;
    const reason = session.whyNot(entity, "write", type);
    const isLocked = reason !== null;
    const isInHeading = !session.mayEdit(type) || session.otherHolder(entity, type) !== null;
    setText(this.#lock, isInHeading || reason === told ? "" : describeLock(reason));
    const headings = this.#headings.keep([type]);
    const rows = this.#rows.keep(type.properties);
    setAttribute(this.element, "aria-label", typeLabel(type));
    setChildren(this.element, [
      ...headings.map(elementOf),
      this.#lock,
      this.#note.element,
      this.#body,
    ]);
    setChildren(this.#body, rows.map(elementOf));
    for (const view of [...headings, ...rows]) {
      view.refresh(isLocked);
    }
  }
}

function elementOf(view: Heading | PropertyRow): HTMLElement {
  return view.element;
}
