// Data of types and keys that this tab has no schema for.
import type { Entity, UnknownComponent, UnknownValue } from "syntity";
import type { Context } from "../context.js";
import { button, element } from "../dom.js";
import { shorten } from "../words.js";

const INTERVAL_MS = 500;
const MAX_VALUE_LENGTH = 2000;
const DISPUTE = "The schema has another type for this key, so its editor shares nothing.";

function createRow({ key, type, json, disputed }: UnknownValue): HTMLElement {
  return element(
    "div",
    "property",
    element("span", "label", `key ${key} · ${type}`),
    element("code", {}, shorten(json, MAX_VALUE_LENGTH)),
    disputed ? element("p", { class: "note", "data-kind": "hint" }, DISPUTE) : "",
  );
}

function createCard({ typeId, type, name, values }: UnknownComponent): HTMLElement {
  const title = type ? `More of ${type.name || typeId}` : `Type ${typeId}`;
  const labels = [element("bdi", "muted", name), element("span", "chip", "No schema")];
  const rows = [...values].sort((left, right) => left.key - right.key).map(createRow);
  return element(
    "div",
    { class: "card", role: "group", "aria-label": title },
    element("div", "heading", element("h3", {}, title), ...labels),
    element("div", "properties", ...rows),
  );
}

/** Differs whenever the cards would. */
function fingerprint(components: readonly UnknownComponent[]): string {
  const shown = components.map(({ typeId, name, values }) => [
    typeId,
    name,
    values.map(({ key, type, json }) => [key, type, json]),
  ]);
  return JSON.stringify(shown);
}

export class UnknownData {
  readonly element: HTMLElement;
  readonly #entity: Entity;
  readonly #cards = element("div", "cards");
  readonly #load: HTMLElement;
  #due = 0;
  #shown = "[]";

  constructor(context: Context, entity: Entity) {
    this.#entity = entity;
    this.#load = element(
      "p",
      { class: "buttons muted", hidden: true },
      "A schema gives these their names and editors.",
      button("small", () => context.askForSchemas(), "Load a schema file"),
    );
    this.element = element("div", "cards unknown", this.#cards, this.#load);
  }

  refresh(): void {
    const start = performance.now();
    if (start >= this.#due) {
      this.#read();
      // Long values make a read slow, and then reads are rare.
      this.#due = start + Math.max(INTERVAL_MS, 20 * (performance.now() - start));
    }
  }

  #read(): void {
    const found = this.#entity.getUnknownComponents();
    const state = fingerprint(found);
    if (state !== this.#shown) {
      this.#shown = state;
      this.#load.hidden = found.length === 0;
      this.#cards.replaceChildren(...found.map(createCard));
    }
  }
}
