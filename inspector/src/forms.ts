// What the forms that join a space have in common.
import { type Child, element } from "./dom.js";
import { Note } from "./note.js";
import type { Settings } from "./settings.js";
import { messageOf } from "./words.js";

/** Joins again with other settings, or rejects and leaves things as they were. */
export type Reopen = (changes: Partial<Settings>) => Promise<void>;

export interface Joining {
  readonly reopen: Reopen;
  /** Goes on with another token, or rejects and leaves things as they were. */
  readonly useToken: (token: string) => Promise<void>;
}

export const REJOINING = "This tab joins again, which frees its claims and ends its undo history.";

/** A form that runs one `submit` at a time, and shows why it failed. */
export function createForm(
  submitLabel: string,
  submit: () => Promise<void>,
  ...fields: Child[]
): { form: HTMLFormElement; note: Note } {
  const note = new Note();
  const go = element("button", "primary", submitLabel);
  const form = element("form", "form", ...fields, note.element, go);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") {
      return;
    }
    form.ariaBusy = "true";
    note.clear();
    await submit().catch((error: unknown) => note.refuse(messageOf(error)));
    form.ariaBusy = "false";
  });
  return { form, note };
}

export function labelled(label: string, control: HTMLElement): HTMLElement {
  return element("label", {}, element("span", {}, label), control);
}

export function createTokenInput(placeholder: string): HTMLInputElement {
  return element("input", { type: "password", autocomplete: "off", placeholder });
}
