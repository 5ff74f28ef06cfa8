import { element, setAttribute, setText, uniqueId } from "./dom.js";

/** A line beside a control that says what became of its last edit. Empty, it takes no room. */
export class Note {
  readonly element = element("p", { class: "note", id: uniqueId(), role: "alert" });

  refuse(text: string): void {
    this.#show("refusal", text);
  }

  inform(text: string): void {
    this.#show("hint", text);
  }

  clear(): void {
    this.#show(null, "");
  }

  #show(kind: string | null, text: string): void {
    setAttribute(this.element, "data-kind", kind);
    setText(this.element, text);
  }
}
