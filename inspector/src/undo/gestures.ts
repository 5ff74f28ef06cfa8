import type { History } from "syntity";

const ENDINGS = ["pointerup", "pointercancel", "keyup", "blur"];

/** Whether it is one of many edits that a drag or a held key makes. */
function isPartOfGesture(event: Event): boolean {
  const target = event.target as Element;
  return event instanceof KeyboardEvent
    ? /^Arrow(Up|Down)$/.test(event.key) && target.matches(".number")
    : target.matches("[type=range], [type=color]");
}

/** Makes each drag and each held key one step. Gives a function that ends the present one. */
export function groupGestures(history: History, signal: AbortSignal): () => void {
  let isOpen = false;
  function begin(event: Event): void {
    if (!isOpen && isPartOfGesture(event)) {
      isOpen = true;
      history.beginGroup();
    }
  }
  function end(): void {
    if (isOpen) {
      isOpen = false;
      history.endGroup();
    }
  }
  // These must run before the editors' own listeners.
  const options = { signal, capture: true };
  addEventListener("keydown", begin, options);
  addEventListener("input", begin, options);
  for (const type of ENDINGS) {
    addEventListener(type, end, options);
  }
  // A picker is not in the page, so only its closing tells. A slider changes at each repeat of a key.
  const isPicker = ({ target }: Event) => (target as Element).matches("[type=color]");
  addEventListener("change", (event) => isPicker(event) && end(), options);
  return end;
}
