import type { Context } from "../context.js";
import { element, setAttribute, setText, uniqueId } from "../dom.js";
import { icon } from "../icons.js";
import { entityLabel, figure, typeLabel } from "../words.js";
import type { TreeNode } from "./model.js";
import type { TreeRows } from "./rows.js";

/** In pixels, as in tree.css. */
export const ROW_HEIGHT = 28;

/** Deeper rows are not indented further, so that their names stay in view. */
const MAX_INDENT = 10;

/** The element of one node that is in view. */
export class Row {
  readonly element: HTMLElement;
  readonly node: TreeNode;
  readonly #name = element("bdi", "name");
  readonly #summary = element("bdi", { class: "summary", "aria-hidden": "true" });
  #components = { version: -1, text: "" };

  constructor(node: TreeNode) {
    const isSession = node.entity.isAlive && node.entity.lifetime === "session";
    this.node = node;
    this.element = element(
      "div",
      { role: "treeitem", id: uniqueId() },
      element("span", "twisty", icon("chevron")),
      icon(isSession ? "session" : "entity"),
      this.#name,
      this.#summary,
    );
  }

  draw({ model, loader, session, selected }: Context, rows: TreeRows): void {
    const { element: row, node } = this;
    if (this.#components.version !== model.componentsVersion) {
      this.#components = { version: model.componentsVersion, text: this.#describeComponents() };
    }
    const isExpanded = rows.isExpanded(node);
    row.style.top = `${node.row * ROW_HEIGHT}px`;
    row.style.setProperty("--indent", String(Math.min(node.level - 1, MAX_INDENT)));
    row.classList.toggle("faint", node.name === "" || !rows.isMatch(node));
    setAttribute(row, "draggable", session.canWrite);
    setAttribute(row, "aria-level", node.level);
    setAttribute(row, "aria-posinset", node.position);
    const { parent } = node;
    const hasAllSiblings = parent
      ? loader.childCount(parent) === parent.children?.size
      : !session.world.isPartial || loader.branches.roots.isLive;
    setAttribute(row, "aria-setsize", hasAllSiblings || rows.isSearching ? node.setSize : -1);
    setAttribute(row, "aria-expanded", isExpanded);
    setAttribute(row, "aria-selected", node.entity === selected);
    setText(this.#name, entityLabel(node.name));
    const loaded = node.children?.size ?? 0;
    const total = loader.childCount(node);
    const all = total === undefined ? "…" : figure(total);
    if (isExpanded === false) {
      setText(this.#summary, all);
    } else if (total !== loaded && !rows.isSearching) {
      setText(this.#summary, `${figure(loaded)} of ${all}`);
    } else {
      setText(this.#summary, this.#components.text);
    }
  }

  /** Nearly everything has a Transform, so that says little. */
  #describeComponents(): string {
    const { entity } = this.node;
    const names = entity.isAlive ? entity.getComponents().map(({ type }) => typeLabel(type)) : [];
    const [first = "", ...others] = names.filter((name) => name !== "Transform");
    return others.length > 0 ? `${first} +${others.length}` : first;
  }
}
