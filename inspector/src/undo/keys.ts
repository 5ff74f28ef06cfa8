// Decides whether Ctrl+Z is about the text in a field, or about the space.
import { spellKeys } from "../keys.js";

export type Direction = "undo" | "redo";

const DIRECTIONS: Partial<Record<string, Direction>> = {
  "Ctrl+Z": "undo",
  "Ctrl+Shift+Z": "redo",
  "Ctrl+Y": "redo",
};

/** Whether it has the focus, and holds text that the user has typed and not applied. */
function isTypedIn(target: EventTarget | null): boolean {
  const fields =
    "[data-typing=true], .code textarea, dialog input, :not(:placeholder-shown)[type=search]";
  return target instanceof Element && target === document.activeElement && target.matches(fields);
}

export function listenToUndoKeys(step: (direction: Direction) => void, signal: AbortSignal): void {
  function onKey(event: KeyboardEvent): void {
    const direction = DIRECTIONS[spellKeys(event)];
    if (direction && !isTypedIn(event.target) && !document.querySelector("dialog[open]")) {
      event.preventDefault();
      step(direction);
    }
  }
  // A browser may keep one undo list for all fields, and would then change one that was left long ago.
  function guard(event: InputEvent): void {
    if (event.inputType.startsWith("history") && !isTypedIn(event.target)) {
      event.preventDefault();
    }
  }
  addEventListener("keydown", onKey, { signal });
  addEventListener("beforeinput", guard, { signal });
}
