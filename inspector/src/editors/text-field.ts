import { element, setAttribute } from "../dom.js";
import { shorten } from "../words.js";
import { Drafting } from "./drafting.js";
import type { Binding, Editor } from "./editor.js";

export interface TextFieldOptions {
  /** Makes it a number's field: gives the text for one step up or down, or throws. */
  readonly step?: (text: string, direction: 1 | -1) => string;
  readonly placeholder?: string;
  /** Leaving it applies nothing. */
  readonly waitsForEnter?: boolean;
}

/**
 * A field that follows its value until the user types. From then it holds a draft, which Enter or
 * leaving applies and Escape takes back. A draft that is refused stays, to be mended.
 */
export class TextField implements Editor {
  readonly element: HTMLInputElement | HTMLTextAreaElement;
  readonly #binding: Binding<string>;
  readonly #drafting: Drafting;
  readonly #step: TextFieldOptions["step"];
  #shown = "";

  constructor(binding: Binding<string>, options: TextFieldOptions = {}) {
    const { step, placeholder, waitsForEnter } = options;
    const attributes = {
      spellcheck: "false",
      autocomplete: "off",
      placeholder: placeholder ?? false,
      "aria-label": binding.label,
      "aria-describedby": binding.note.element.id,
      "data-typing": "false",
    };
    // Strings get a text area, because an input would drop their line breaks.
    this.element = step
      ? element("input", { ...attributes, class: "number" })
      : element("textarea", { ...attributes, rows: 1 });
    const field: HTMLElement = this.element;
    this.#binding = binding;
    this.#drafting = new Drafting(
      binding,
      (now) => `Changed to “${shorten(now, 60)}” meanwhile. Enter keeps yours; Esc takes that.`,
    );
    this.#step = step;
    field.addEventListener("input", () => this.#onInput());
    field.addEventListener("keydown", (event) => this.#onKey(event));
    field.addEventListener("blur", () => {
      // Going to another window is not leaving the field, and passing through applies no old draft.
      if (document.activeElement !== field && field.dataset.typing === "true" && !waitsForEnter) {
        this.apply();
      }
    });
  }

  get hasDraft(): boolean {
    return this.#drafting.draft !== undefined;
  }

  refresh(isLocked: boolean): void {
    this.element.readOnly = isLocked;
    this.#follow();
  }

  apply(): void {
    this.#drafting.apply();
    this.#endTyping();
  }

  #follow(): void {
    const text = this.#drafting.follow();
    const { draft } = this.#drafting;
    setAttribute(this.element, "data-draft", draft ? "" : null);
    setAttribute(this.element, "aria-invalid", draft?.refusal ? true : null);
    if (text !== this.#shown) {
      this.#show(text);
    }
  }

  /** Keeps the caret, or a selection of everything, for the typing that may be about to start. */
  #show(text: string): void {
    const field = this.element;
    const { selectionStart: start, selectionEnd: end, value } = field;
    this.#shown = text;
    field.value = text;
    if (document.activeElement === field) {
      const endOfNew = (index: number | null) =>
        index === value.length ? field.value.length : index;
      field.setSelectionRange(start === 0 ? 0 : endOfNew(start), endOfNew(end));
    }
  }

  #onInput(): void {
    this.#shown = this.element.value;
    this.#drafting.type(this.#shown);
    this.element.dataset.typing = "true";
    this.#follow();
  }

  #endTyping(): void {
    this.element.dataset.typing = "false";
    this.#follow();
  }

  #onKey(event: KeyboardEvent): void {
    const { key } = event;
    if (event.isComposing) {
      return;
    }
    if (key === "Enter" && !event.shiftKey) {
      this.apply();
    } else if (key === "Escape" && this.hasDraft) {
      this.#drafting.discard();
      this.#endTyping();
    } else if (this.#step && !this.element.readOnly && (key === "ArrowUp" || key === "ArrowDown")) {
      this.#nudge(this.#step, key === "ArrowUp" ? 1 : -1);
    } else {
      return;
    }
    event.preventDefault();
  }

  #nudge(step: NonNullable<TextFieldOptions["step"]>, direction: 1 | -1): void {
    const text = this.#drafting.draft?.text ?? this.#binding.read();
    if (this.#binding.write(() => step(text, direction))) {
      this.#drafting.forget();
      this.#endTyping();
    }
  }
}
