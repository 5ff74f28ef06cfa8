export function find<Kind extends Element = HTMLElement>(selector: string): Kind {
  return document.querySelector(selector) as Kind;
}

/** Stays until the next tap. */
export function showStatus(text: string): void {
  find("#status").textContent = text;
}

// Not at the press, since the buttons might then move from under the finger.
addEventListener("click", () => showStatus(""), { capture: true });
