import { element, setAttribute } from "../dom.js";
import { shorten } from "../words.js";
import type { Binding, Editor } from "./editor.js";

export interface TextFieldOptions {
  /** Makes it a number's field: gives the text for one step up or down, or throws. */
  readonly step?: (text: string, direction: 1 | -1) => string;
  readonly placeholder?: string;
}

/**
 * A field that follows its value until the user types. From then it holds a draft, which Enter or
 * leaving applies and Escape takes back. A draft that is refused stays, to be mended.
 */
export class TextField implements Editor {
  readonly element: HTMLInputElement | HTMLTextAreaElement;
  readonly #binding: Binding<string>;
  readonly #step: TextFieldOptions["step"];
  #shown = "";
  #hasDraft = false;

  constructor(binding: Binding<string>, { step, placeholder }: TextFieldOptions = {}) {
    const attributes = {
      spellcheck: "false",
      autocomplete: "off",
      placeholder: placeholder ?? false,
      "aria-label": binding.label,
      "aria-describedby": binding.note.element.id,
    };
    // Strings get a text area, because an input would drop their line breaks.
    this.element = step
      ? element("input", { ...attributes, class: "number" })
      : element("textarea", { ...attributes, rows: 1 });
    const field: HTMLElement = this.element;
    this.#binding = binding;
    this.#step = step;
    field.addEventListener("input", () => this.#setDraft(true));
    field.addEventListener("keydown", (event) => this.#onKey(event));
    field.addEventListener("blur", () => {
      // Going to another window is not leaving the field.
      if (document.activeElement !== field) {
        this.#apply();
      }
    });
  }

  get hasDraft(): boolean {
    return this.#hasDraft;
  }

  refresh(isLocked: boolean): void {
    const text = this.#binding.read();
    this.element.readOnly = isLocked;
    if (text === this.#shown) {
      return;
    }
    this.#shown = text;
    if (this.#hasDraft) {
      const now = shorten(text, 60);
      this.#binding.note.inform(
        `Changed to “${now}” meanwhile. Enter keeps yours; Esc takes that.`,
      );
    } else {
      this.#show();
    }
  }

  /** Keeps the caret, or a selection of everything, for the typing that may be about to start. */
  #show(): void {
    const field = this.element;
    const { selectionStart: start, selectionEnd: end, value } = field;
    field.value = this.#shown;
    if (document.activeElement === field) {
      const endOfNew = (index: number | null) =>
        index === value.length ? field.value.length : index;
      field.setSelectionRange(start === 0 ? 0 : endOfNew(start), endOfNew(end));
    }
  }

  #setDraft(hasDraft: boolean): void {
    this.#hasDraft = hasDraft;
    setAttribute(this.element, "data-draft", hasDraft ? "" : null);
    setAttribute(this.element, "aria-invalid", null);
  }

  #apply(): void {
    if (!this.#hasDraft) {
      return;
    }
    // Writing may remove this field, and so blur it and come here again.
    this.#setDraft(false);
    if (this.#binding.write(() => this.element.value)) {
      this.#shown = this.#binding.read();
      this.#show();
    } else {
      this.#setDraft(true);
      setAttribute(this.element, "aria-invalid", true);
    }
  }

  #onKey(event: KeyboardEvent): void {
    const { key } = event;
    if (event.isComposing) {
      return;
    }
    if (key === "Enter" && !event.shiftKey) {
      this.#apply();
    } else if (key === "Escape" && this.#hasDraft) {
      this.#setDraft(false);
      this.#binding.note.clear();
      this.#show();
    } else if (this.#step && !this.element.readOnly && (key === "ArrowUp" || key === "ArrowDown")) {
      this.#nudge(this.#step, key === "ArrowUp" ? 1 : -1);
    } else {
      return;
    }
    event.preventDefault();
  }

  #nudge(step: NonNullable<TextFieldOptions["step"]>, direction: 1 | -1): void {
    const text = this.#hasDraft ? this.element.value : this.#binding.read();
    if (this.#binding.write(() => step(text, direction))) {
      this.#setDraft(false);
      this.#shown = this.#binding.read();
      this.#show();
    }
  }
}
