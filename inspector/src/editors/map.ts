// The editor of a map from strings to strings.
import { element, setChildren, setText, Views } from "../dom.js";
import { iconButton, removeButton } from "../icons.js";
import type { Settle } from "../kept/drafts.js";
import { count } from "../words.js";
import { type Binding, type Editor, partOf } from "./editor.js";
import { TextField } from "./text-field.js";

/** A Map, since in an object "__proto__" would be no ordinary key. */
type Entries = Map<string, string>;

const PAGE = 50;

function byKey([left]: [string, string], [right]: [string, string]): number {
  return left < right ? -1 : 1;
}

function withNewKey(entries: Entries, key: string, value: string): Entries {
  if (entries.has(key)) {
    throw new Error(`there is a key “${key}” already`);
  }
  return new Map(entries).set(key, value);
}

function without(entries: Entries, key: string): Entries {
  return new Map([...entries].filter(([other]) => other !== key));
}

export class MapEditor implements Editor {
  readonly element: HTMLElement;
  readonly #binding: Binding<Entries>;
  readonly #source: Binding<Record<string, string>>;
  readonly #list = element("div", "stack");
  readonly #rows = new Views((key: string) => this.#createRow(key));
  readonly #more = element("button", { type: "button", class: "quiet small" });
  readonly #newKey: TextField;
  readonly #adder: HTMLElement;
  #copy: { of: object | null; entries: Entries } = { of: null, entries: new Map() };
  #keys: string[] = [];
  #limit = PAGE;
  #isLocked = true;

  constructor(binding: Binding<Record<string, string>>) {
    const { label } = binding;
    this.#source = binding;
    this.#binding = {
      ...binding,
      read: () => this.#entries,
      write: (make, settle) => binding.write(() => Object.fromEntries(make()), settle),
    };
    const write = (make: () => string, settle?: Settle) => this.#add(make(), settle);
    this.#newKey = new TextField(
      { ...binding, label: `${label} new key`, read: () => "", write },
      { placeholder: "New key", waitsForEnter: true },
    );
    const add = iconButton("add", `Add to ${label}`, () =>
      this.#newKey.hasDraft ? this.#newKey.apply() : this.#newKey.element.focus(),
    );
    this.#adder = element("div", "entry", this.#newKey.element, element("span"), add);
    this.#more.addEventListener("click", () => {
      this.#limit += PAGE;
      this.#draw();
    });
    this.element = element("div", "stack", this.#list, this.#more, this.#adder);
  }

  get #entries(): Entries {
    const value = this.#source.read();
    if (value !== this.#copy.of) {
      this.#copy = { of: value, entries: new Map(Object.entries(value).sort(byKey)) };
    }
    return this.#copy.entries;
  }

  refresh(isLocked: boolean): void {
    this.#isLocked = isLocked;
    if (!isLocked) {
      this.#newKey.refresh(false);
    }
    this.#draw();
  }

  /** A row that is in use stays, even if a peer has removed its entry. */
  #draw(focusKey?: string): void {
    const all = [...this.#entries.keys()];
    const inUse = this.#keys.filter((key) => this.#rows.get(key)?.isInUse());
    const wanted = [...all.slice(0, this.#limit), ...inUse];
    this.#keys = [...new Set(focusKey === undefined ? wanted : [...wanted, focusKey])].sort();
    const rows = this.#rows.keep(this.#keys);
    for (const row of rows) {
      row.refresh(this.#isLocked);
    }
    setChildren(
      this.#list,
      rows.map((row) => row.element),
    );
    this.#more.hidden = all.length <= this.#limit;
    setText(this.#more, `Show more of ${count(all.length, "entry", "entries")}`);
    this.#adder.hidden = this.#isLocked;
    if (focusKey !== undefined) {
      this.#rows.get(focusKey)?.value.element.focus();
    }
  }

  #add(key: string, settle: Settle | undefined): boolean {
    const isAdded = this.#binding.write(() => withNewKey(this.#entries, key, ""), settle);
    if (isAdded) {
      this.#draw(key);
    }
    return isAdded;
  }

  #createRow(key: string) {
    const binding = this.#binding;
    let renamed = key;
    const rename = (entries: Entries, text: string) => {
      const changed = withNewKey(without(entries, key), text, entries.get(key) ?? "");
      renamed = text;
      return changed;
    };
    const name = new TextField(partOf(binding, `key ${key}`, () => key, rename));
    // A renamed entry has a new row, and the focus follows it there.
    const follow = (isStaying: boolean) => {
      if (isStaying && !this.#entries.has(key) && this.#entries.has(renamed)) {
        this.#draw(renamed);
      }
    };
    const field: HTMLElement = name.element;
    field.addEventListener("keydown", (event) => follow(event.key === "Enter"));
    field.addEventListener("blur", (event) => follow(event.relatedTarget === value.element));
    const value = new TextField(
      partOf(
        binding,
        `value of ${key}`,
        (entries) => entries.get(key) ?? "",
        (entries, text) => new Map(entries).set(key, text),
      ),
    );
    const remove = removeButton(`Remove ${key} from ${binding.label}`, () => {
      if (binding.write(() => without(this.#entries, key))) {
        this.#newKey.element.focus();
      }
    });
    const row = element("div", "entry", name.element, value.element, remove);
    return {
      element: row,
      value,
      isInUse: () =>
        name.hasDraft || value.hasDraft || (this.#entries.has(key) && row.matches(":focus-within")),
      refresh(isLocked: boolean) {
        name.refresh(isLocked);
        value.refresh(isLocked);
        remove.disabled = isLocked;
      },
    };
  }
}
