import type { Drafts, Settle } from "../kept/drafts.js";
import type { Note } from "../note.js";

/** Where a value is, for keeping what is typed for it. */
export interface Place {
  readonly drafts: Drafts;
  readonly entityId: string;
  /** With a binding's label, it names one field for good. */
  readonly key: string;
  describe(): string;
}

/** Ties an editor to one value in the world. */
export interface Binding<T> {
  /** The name of its control, for assistive technology. */
  readonly label: string;
  readonly note: Note;
  readonly place: Place;
  read(): T;
  /** Says whether the value was taken. What `make` throws is shown as a refusal is. */
  write(make: () => T, settle?: Settle): boolean;
}

export interface Editor {
  readonly element: HTMLElement;
  /** Shows the value as it is now, except where that would undo the user's work. */
  refresh(isLocked: boolean): void;
}

/** A part of a value. Writing it keeps the other parts as they are at that moment. */
export function partOf<Whole, Part>(
  whole: Binding<Whole>,
  name: string,
  get: (value: Whole) => Part,
  set: (value: Whole, part: Part) => Whole,
): Binding<Part> {
  return {
    label: `${whole.label} ${name}`.trim(),
    note: whole.note,
    place: whole.place,
    read: () => get(whole.read()),
    write: (make, settle) => whole.write(() => set(whole.read(), make()), settle),
  };
}

/** Several editors as one, inside `element`. */
export function group(element: HTMLElement, editors: readonly Editor[]): Editor {
  return {
    element,
    refresh(isLocked) {
      for (const editor of editors) {
        editor.refresh(isLocked);
      }
    },
  };
}
