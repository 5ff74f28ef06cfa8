// The bar across the top, which says what is wrong.
const outage = document.querySelector("#outage") as HTMLElement;
const problem = document.querySelector("#problem") as HTMLElement;

/** Stays until it is replaced. An empty text takes it away. */
export function showOutage(text: string): void {
  outage.textContent = text;
}

/** Stays until the visitor tries something else. */
export function showProblem(error: Error): void {
  problem.textContent = error.message;
}

addEventListener("pointerdown", () => problem.replaceChildren(), { capture: true });
