// The middle panel: the selected entity, or why there is none.
import type { Context } from "../context.js";
import { element, setChildren, setText } from "../dom.js";
import { icon } from "../icons.js";
import { EntityEditor } from "./entity.js";

export class DetailsPanel {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #message = element("p", { role: "status" });
  readonly #empty = element("div", "empty muted", icon("entity"), this.#message);
  #editor: EntityEditor | undefined;

  constructor(context: Context) {
    const attributes = { class: "details", tabindex: -1, "aria-label": "Details" };
    this.#context = context;
    this.element = element("section", attributes, this.#empty);
  }

  refresh(): void {
    const { selected } = this.#context;
    if (this.#editor?.entity !== selected) {
      this.#editor = selected?.isAlive ? new EntityEditor(this.#context, selected) : undefined;
      setChildren(this.element, this.#editor ? [this.#empty, this.#editor.element] : [this.#empty]);
    }
    // An entity may come back, if the server refuses to destroy it, so its editor only hides.
    const isShown = this.#editor?.entity.isAlive === true;
    this.#empty.hidden = isShown;
    setText(this.#message, isShown ? "" : this.#explain());
    if (this.#editor) {
      this.#editor.element.hidden = !isShown;
    }
    if (isShown) {
      this.#editor?.refresh();
    }
  }

  focus(onName: boolean): void {
    const field = this.#editor?.name.element;
    if (onName && field) {
      field.focus();
      field.select();
    } else {
      this.element.focus();
    }
  }

  #explain(): string {
    const { selected, awaited, loader, session } = this.#context;
    if (selected) {
      return "This entity has been destroyed.";
    }
    if (awaited) {
      const absence = "This entity is not in the space, or is hidden from you.";
      return loader.covers(awaited) ? absence : "Loading…";
    }
    if (loader.size > 0) {
      return "Select an entity to see its components.";
    }
    return `This space is empty.${session.canWrite ? " Press Ctrl+Enter to make an entity." : ""}`;
  }
}
