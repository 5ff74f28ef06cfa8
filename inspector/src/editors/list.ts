// The editor of a list: its items' own editors, and buttons to add and remove one.
import type { Item, Property } from "syntity";
import { element, setChildren, setText, Views } from "../dom.js";
import { iconButton, removeButton } from "../icons.js";
import { count } from "../words.js";
import { type Binding, type Editor, partOf } from "./editor.js";

const PAGE = 50;

/** What a new item starts as, which passes the rules of `item`. */
function blankOf({ type, options, minimum, maximum, laneCount, format }: Property): Item {
  if (options[0]) {
    return options[0].value as Item;
  }
  if (laneCount > 1) {
    const isOne = (lane: number) => format === "color" || (format === "quaternion" && lane === 3);
    return Array.from({ length: laneCount }, (_, lane) => Number(isOne(lane))) as Item;
  }
  if (type === "string" || type === "bool") {
    return type === "string" ? "" : false;
  }
  return minimum !== null && maximum !== null && (minimum > 0 || maximum < 0) ? minimum : 0;
}

function withItem(items: Item[], index: number, item: Item): Item[] {
  if (index >= items.length) {
    throw new Error(`item ${index} has been removed`);
  }
  return items.map((other, at) => (at === index ? item : other));
}

export class ListEditor implements Editor {
  readonly element: HTMLElement;
  readonly #binding: Binding<Item[]>;
  readonly #blank: Item;
  readonly #createEditor: (binding: Binding<Item>) => Editor;
  readonly #list = element("div", "stack");
  readonly #rows = new Views((index: number) => this.#createRow(index));
  readonly #more = element("button", { type: "button", class: "quiet small" });
  readonly #add: HTMLButtonElement;
  #limit = PAGE;
  #isLocked = true;

  /** `item` describes one item as if it were a property. */
  constructor(
    binding: Binding<Item[]>,
    item: Property,
    createEditor: (binding: Binding<Item>) => Editor,
  ) {
    this.#binding = binding;
    this.#blank = blankOf(item);
    this.#createEditor = createEditor;
    this.#add = iconButton("add", `Add to ${binding.label}`, () => {
      binding.write(() => [...binding.read(), this.#blank]);
    });
    this.#more.addEventListener("click", () => {
      this.#limit += PAGE;
      this.refresh(this.#isLocked);
    });
    const adder = element("div", "item", element("span"), this.#add);
    this.element = element("div", "stack", this.#list, this.#more, adder);
  }

  refresh(isLocked: boolean): void {
    const { length } = this.#binding.read();
    const rows = this.#rows.keep([...Array(Math.min(length, this.#limit)).keys()]);
    for (const row of rows) {
      row.refresh(isLocked);
    }
    setChildren(
      this.#list,
      rows.map((row) => row.element),
    );
    this.#isLocked = isLocked;
    this.#more.hidden = length <= this.#limit;
    setText(this.#more, `Show more of ${count(length, "item", "items")}`);
    this.#add.disabled = isLocked;
  }

  #createRow(index: number): Editor {
    const binding = this.#binding;
    const editor = this.#createEditor(
      partOf(
        binding,
        `item ${index}`,
        (items) => items[index] ?? this.#blank,
        (items, item) => withItem(items, index, item),
      ),
    );
    const remove = removeButton(`Remove item ${index} from ${binding.label}`, () => {
      if (binding.write(() => binding.read().filter((_, at) => at !== index))) {
        this.#add.focus();
      }
    });
    return {
      element: element("div", "item", editor.element, remove),
      refresh(isLocked) {
        editor.refresh(isLocked);
        remove.disabled = isLocked;
      },
    };
  }
}
