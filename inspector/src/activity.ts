// The log: refusals, what scripts print, messages, and who comes and goes.
import type { Log, LogLevel } from "syntity";
import { button, element, setChildren } from "./dom.js";
import { shorten } from "./words.js";

interface Line {
  readonly level: LogLevel;
  readonly text: string;
  readonly time: Date;
  readonly repeats: number;
  /** Made in the next refresh, so that a flood of lines costs few elements. */
  item?: HTMLElement;
}

const MAX_LINES = 200;
const MAX_LENGTH = 2000;

function createItem({ level, text, time, repeats }: Line): HTMLElement {
  return element(
    "li",
    { "data-level": level },
    element("time", {}, time.toTimeString().slice(0, 8)),
    element("bdi", {}, text),
    repeats > 1 ? element("span", "chip", `×${repeats}`) : "",
  );
}

export class Activity {
  readonly element: HTMLElement;
  readonly #list = element("ol", { class: "lines", tabindex: 0, "aria-label": "Latest first" });
  #lines: Line[] = [];

  constructor() {
    const clear = () => {
      this.#lines = [];
    };
    const heading = element("div", "heading", element("h2", {}, "Activity"));
    heading.append(element("span", "spacer"), button("quiet small", clear, "Clear"));
    this.element = element(
      "section",
      { class: "activity", "aria-label": "Activity" },
      heading,
      this.#list,
    );
  }

  readonly log: Log = (level, whole) => {
    const text = shorten(whole, MAX_LENGTH);
    const repeated = this.#lines[0]?.text === text ? this.#lines.shift() : undefined;
    this.#lines.unshift({ level, text, time: new Date(), repeats: 1 + (repeated?.repeats ?? 0) });
    this.#lines.splice(MAX_LINES);
  };

  refresh(): void {
    const items = this.#lines.map((line) => {
      line.item ??= createItem(line);
      return line.item;
    });
    setChildren(this.#list, items);
  }
}
