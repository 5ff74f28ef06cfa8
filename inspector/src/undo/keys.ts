// Decides whether Ctrl+Z is about the text in a field, or about the space.

/** Whether it has the focus, and holds text that the user has typed and not applied. */
function isTypedIn(target: EventTarget | null): boolean {
  const fields =
    "[data-typing=true], .code textarea, dialog input, :not(:placeholder-shown)[type=search]";
  return target instanceof Element && target === document.activeElement && target.matches(fields);
}

/** A browser may keep one undo list for all fields, and would then change one that was applied long ago. */
export function guardTextUndo(signal: AbortSignal): void {
  const guard = (event: InputEvent) => {
    if (event.inputType.startsWith("history") && !isTypedIn(event.target)) {
      event.preventDefault();
    }
  };
  addEventListener("beforeinput", guard, { signal });
}
