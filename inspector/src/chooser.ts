// A dialog that picks one thing from a list that typing narrows.
import { showDialog } from "./dialog.js";
import { element, setAttribute, setText, uniqueId } from "./dom.js";

export interface Choice {
  readonly label: string;
  readonly detail: string;
  pick(): void;
}

/** Gives the choices for what has been typed, in lower case. Only the first few are asked for. */
export type Finder = (query: string) => Iterable<Choice>;

const MAX_SHOWN = 100;

export function among(choices: readonly Choice[]): Finder {
  return (query) => choices.filter(({ label }) => label.toLowerCase().includes(query));
}

function firstOf(choices: Iterable<Choice>): Choice[] {
  const first: Choice[] = [];
  for (const choice of choices) {
    if (first.push(choice) === MAX_SHOWN) {
      break;
    }
  }
  return first;
}

export function choose(title: string, find: Finder): void {
  const list = element("div", { role: "listbox", id: uniqueId(), "aria-label": title });
  const status = element("p", { class: "muted", role: "status" });
  const input = element("input", {
    role: "combobox",
    placeholder: "Type to narrow the list",
    spellcheck: "false",
    "aria-label": title,
    "aria-controls": list.id,
    "aria-expanded": "true",
    "aria-autocomplete": "list",
  });
  let choices: Choice[] = [];
  let active = 0;

  function pick(choice: Choice | undefined): void {
    if (choice) {
      dialog.close();
      choice.pick();
    }
  }

  function activate(index: number): void {
    list.children[active]?.setAttribute("aria-selected", "false");
    active = Math.max(0, Math.min(index, choices.length - 1));
    const option = list.children[active];
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    setAttribute(input, "aria-activedescendant", option?.id ?? null);
  }

  function createOption(choice: Choice): HTMLElement {
    const texts = [element("bdi", {}, choice.label), element("bdi", "muted", choice.detail)];
    const option = element("div", { role: "option", id: uniqueId() }, ...texts);
    option.addEventListener("click", () => pick(choice));
    return option;
  }

  function narrow(): void {
    choices = firstOf(find(input.value.trim().toLowerCase()));
    list.replaceChildren(...choices.map(createOption));
    const more = choices.length === MAX_SHOWN ? `These are the first ${MAX_SHOWN}.` : "";
    setText(status, choices.length === 0 ? "Nothing matches." : more);
    activate(0);
  }

  input.addEventListener("input", narrow);
  input.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      activate(active + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      pick(choices[active]);
    }
  });
  const dialog = showDialog(title, input, list, status);
  narrow();
}
