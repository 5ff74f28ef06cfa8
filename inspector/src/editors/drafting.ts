import type { Draft } from "../kept/drafts.js";
import type { Binding } from "./editor.js";

/** Ties a field's text to its value and to its draft, which is kept outside the field. */
export class Drafting {
  readonly #binding: Binding<string>;
  readonly key: string;
  readonly #describeChange: (value: string) => string;
  /** The draft that the field has been told of, and the value at that time. */
  #known: Draft | undefined;
  #base = "";

  constructor(binding: Binding<string>, describeChange: (value: string) => string) {
    this.#binding = binding;
    this.key = `${binding.place.key}/${binding.label}`;
    this.#describeChange = describeChange;
  }

  get draft(): Draft | undefined {
    return this.#binding.place.drafts.get(this.key);
  }

  /** Gives the text to show now, and tells of a refusal or of a change under the draft. */
  follow(): string {
    const { note, place } = this.#binding;
    const value = this.#binding.read();
    // One from before a reload may have been saved after all.
    if (this.draft !== this.#known && this.draft?.text === value) {
      place.drafts.forget(this.key);
    }
    const { draft } = this;
    if (draft?.refusal && draft !== this.#known) {
      note.refuse(draft.refusal);
    } else if (draft && value !== (draft === this.#known ? this.#base : (draft.base ?? value))) {
      note.inform(this.#describeChange(value));
    }
    this.#known = draft;
    this.#base = value;
    place.drafts.noteShown(this.key);
    return draft?.text ?? value;
  }

  /** `base` is the value that the user meant to replace. */
  type(text: string, base = this.#base): void {
    const { place, label } = this.#binding;
    const title = `${place.describe()} · ${label}`;
    const { entityId } = place;
    this.#known = { key: this.key, entityId, title, text, base, refusal: "" };
    place.drafts.put(this.#known);
  }

  /** Says whether there was a draft, and the library took it. */
  apply(): boolean {
    const { draft } = this;
    const { drafts } = this.#binding.place;
    return draft !== undefined && this.#binding.write(() => draft.text, drafts.send(draft));
  }

  /** For when the value has taken the draft's place by other means. */
  forget(): void {
    this.#binding.place.drafts.forget(this.key);
  }

  discard(): void {
    this.#binding.place.drafts.discard(this.key);
    this.#binding.note.clear();
  }
}
