// A dialog that picks one thing from a list that typing narrows.
import { refreshWhileOpen, showDialog } from "./dialog.js";
import { element, setAttribute, setText, uniqueId } from "./dom.js";

export interface Choice {
  readonly label: string;
  readonly detail: string;
  pick(): void;
}

/** Gives the choices for what has been typed, in lower case. Only the first few are asked for. */
export type Finder = (query: string) => Iterable<Choice>;

/** For choices that must be loaded first: whether they are, and why some may be missing. */
export interface Progress {
  readonly isLoaded: boolean;
  readonly caveat: string;
}

const MAX_SHOWN = 100;
const ALL_THERE: Progress = { isLoaded: true, caveat: "" };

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

/** `load` gets the text as it is typed, at each change and each refresh. */
export function choose(
  title: string,
  find: Finder,
  load: (query: string) => Progress = () => ALL_THERE,
): HTMLDialogElement {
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
  let progress = ALL_THERE;
  /** Whether Enter was pressed before the choices had loaded. */
  let picksFirst = false;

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
    progress = load(input.value.trim());
    choices = firstOf(find(input.value.trim().toLowerCase()));
    list.replaceChildren(...choices.map(createOption));
    const more = choices.length === MAX_SHOWN ? `These are the first ${MAX_SHOWN}.` : "";
    setText(status, progress.caveat || (choices.length === 0 ? "Nothing matches." : more));
    activate(0);
  }

  function refresh(): void {
    if (load(input.value.trim()).isLoaded !== progress.isLoaded) {
      narrow();
      pick(picksFirst ? choices[0] : undefined);
      picksFirst = false;
    }
  }

  input.addEventListener("input", () => {
    picksFirst = false;
    narrow();
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      activate(active + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      picksFirst = !progress.isLoaded && active === 0;
      pick(picksFirst ? undefined : choices[active]);
    }
  });
  const dialog = showDialog(title, input, list, status);
  narrow();
  refreshWhileOpen(dialog, refresh);
  return dialog;
}
