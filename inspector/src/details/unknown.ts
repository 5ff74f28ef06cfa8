// Data of types and keys that this tab has no schema for. A world shows those only in its scenes,
// and a scene is of a whole subtree.
import type { Entity } from "syntity";
import type { Context } from "../context.js";
import { button, element } from "../dom.js";
import { hasMoreThan } from "../tree/model.js";
import { shorten } from "../words.js";

interface SavedProperty {
  readonly key: number;
  readonly type: string | number;
  readonly value: unknown;
  readonly disputed?: boolean;
}

interface SavedComponent {
  readonly typeId: number;
  readonly name?: string;
  readonly properties?: readonly SavedProperty[];
}

const INTERVAL_MS = 500;
/** Beyond this many entities, the subtree is saved only when the user asks. */
const MAX_WATCHED = 1000;
const MAX_VALUE_LENGTH = 2000;
const DISPUTE = "The schema has another type for this key, so its editor shares nothing.";

function readComponents(entity: Entity): readonly SavedComponent[] {
  // Ints are quoted, so that parsing rounds none. Inside a string these quotes would be escaped.
  const text = entity.toJson().replace(/("type": "int", "value": )(-?\d+)/g, '$1"$2"');
  const scene: { entities: { id: string; components?: SavedComponent[] }[] } = JSON.parse(text);
  const { id } = entity;
  return scene.entities.find((saved) => saved.id === id)?.components ?? [];
}

function createRow({ key, type, value, disputed }: SavedProperty): HTMLElement {
  const text = type === "int" ? String(value) : JSON.stringify(value);
  return element(
    "div",
    "property",
    element("span", "label", `key ${key} · ${type}`),
    element("code", {}, shorten(text, MAX_VALUE_LENGTH)),
    disputed ? element("p", { class: "note", "data-kind": "hint" }, DISPUTE) : "",
  );
}

export class UnknownData {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #entity: Entity;
  readonly #cards = element("div", "cards");
  readonly #look = button("quiet small", () => this.#read(), "Look for data that has no schema");
  readonly #load: HTMLElement;
  #due = 0;
  #shown = "[]";

  constructor(context: Context, entity: Entity) {
    this.#context = context;
    this.#entity = entity;
    this.#load = element(
      "p",
      { class: "buttons muted", hidden: true },
      "A schema gives these their names and editors.",
      button("small", () => context.askForSchemas(), "Load a schema file"),
    );
    this.element = element("div", "cards unknown", this.#cards, this.#load, this.#look);
  }

  refresh(): void {
    const start = performance.now();
    if (start >= this.#due) {
      const node = this.#context.model.get(this.#entity);
      const isWatched = node !== undefined && !hasMoreThan(node, MAX_WATCHED);
      this.#look.hidden = isWatched;
      if (isWatched) {
        this.#read();
      }
      // Long values make a read slow, and then reads are rare.
      this.#due = start + Math.max(INTERVAL_MS, 20 * (performance.now() - start));
    }
  }

  #read(): void {
    const { engine } = this.#context.session.world;
    const found = readComponents(this.#entity).flatMap(({ typeId, name, properties = [] }) => {
      const type = engine.findType(typeId);
      const isKnown = ({ key, disputed }: SavedProperty) =>
        !disputed && type?.properties.some((property) => property.key === key);
      const unknown = properties.filter((property) => !isKnown(property));
      const title = type ? `More of ${type.name || typeId}` : `Type ${typeId}`;
      return type && unknown.length === 0 ? [] : [{ title, name: name ?? "", unknown }];
    });
    const state = JSON.stringify(found);
    if (state === this.#shown) {
      return;
    }
    this.#shown = state;
    this.#load.hidden = found.length === 0;
    const cards = found.map(({ title, name, unknown }) => {
      const labels = [element("bdi", "muted", name), element("span", "chip", "No schema")];
      return element(
        "div",
        { class: "card", role: "group", "aria-label": title },
        element("div", "heading", element("h3", {}, title), ...labels),
        element("div", "properties", ...unknown.map(createRow)),
      );
    });
    this.#cards.replaceChildren(...cards);
  }
}
