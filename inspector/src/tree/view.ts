// The scrolling tree. Only the rows in view, and the selected one, have elements.
import type { Context } from "../context.js";
import { element, setAttribute, setChildren, Views } from "../dom.js";
import { isWithin, type TreeNode } from "./model.js";
import { ROW_HEIGHT, Row } from "./row.js";
import type { TreeRows } from "./rows.js";

/** Rows beyond each edge, so that scrolling shows no gap before the next frame. */
const SPARE_ROWS = 12;

type Move = (node: TreeNode, parent: TreeNode | null) => void;

export class TreeView {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #rows: TreeRows;
  readonly #content = element("div", { role: "none" });
  readonly #views = new Views((node: TreeNode) => new Row(node));
  #drawn: Row[] = [];
  #dragged: TreeNode | undefined;

  constructor(context: Context, rows: TreeRows, move: Move) {
    this.#context = context;
    this.#rows = rows;
    const attributes = { role: "tree", tabindex: 0, "aria-label": "Entities" };
    this.element = element("div", attributes, this.#content);
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("click", (event) => this.#onClick(event));
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#allowDragging(move);
  }

  /** The selected node, if it has a row. */
  get #current(): TreeNode | undefined {
    const node = this.#context.model.get(this.#context.selected);
    return node && this.#rows.has(node) ? node : undefined;
  }

  /** The expanded nodes that have a row in view, or a child that has. */
  get branchesInView(): Set<TreeNode> {
    const nodes = this.#drawn.flatMap(({ node }) => (node.parent ? [node.parent, node] : [node]));
    return new Set(nodes.filter((node) => node.isExpanded && node.entity.isAlive));
  }

  draw(): void {
    if (this.#context.session.world.isClosed) {
      return;
    }
    this.#updateRows();
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    const nodes = this.#rows.nodes.slice(first, end);
    const current = this.#current;
    // Assistive technology needs the one, and a drag would end without the other.
    for (const node of [current, this.#dragged]) {
      if (node && this.#rows.has(node) && !nodes.includes(node)) {
        nodes.push(node);
      }
    }
    this.#drawn = this.#views.keep(nodes.sort((left, right) => left.row - right.row));
    for (const row of this.#drawn) {
      row.draw(this.#context, this.#rows);
    }
    setChildren(
      this.#content,
      this.#drawn.map((row) => row.element),
    );
    const active = current && this.#views.get(current);
    setAttribute(this.element, "aria-activedescendant", active?.element.id ?? null);
  }

  scrollToSelection(): void {
    this.#updateRows();
    const current = this.#current;
    if (current) {
      const { scrollTop, clientHeight } = this.element;
      const top = current.row * ROW_HEIGHT;
      this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - clientHeight));
    }
  }

  /** What is in view stays there when rows come or go above it. */
  #updateRows(): void {
    const { scrollTop } = this.element;
    const anchorRow = Math.floor(scrollTop / ROW_HEIGHT);
    const anchor = scrollTop > 0 ? this.#rows.nodes[anchorRow] : undefined;
    if (this.#rows.update()) {
      this.#content.style.height = `${this.#rows.nodes.length * ROW_HEIGHT}px`;
      if (anchor && this.#rows.has(anchor) && anchor.row !== anchorRow) {
        this.element.scrollTop = scrollTop + (anchor.row - anchorRow) * ROW_HEIGHT;
      }
    }
  }

  #rowAt({ target }: Event): Row | undefined {
    return this.#drawn.find((row) => row.element.contains(target as Node));
  }

  #select(node: TreeNode | null | undefined): void {
    if (node) {
      this.#context.select(node.entity);
    }
  }

  #onClick(event: MouseEvent): void {
    const node = this.#rowAt(event)?.node;
    const isExpanded = node ? this.#rows.isExpanded(node) : null;
    const toggles = event.detail === 2 || (event.target as Element).closest(".twisty");
    if (node && isExpanded !== null && toggles) {
      this.#rows.expand(node, !isExpanded);
    } else {
      this.#select(node);
    }
  }

  #onKey(event: KeyboardEvent): void {
    if (event.altKey || event.metaKey) {
      return;
    }
    this.#updateRows();
    const { nodes } = this.#rows;
    const current = this.#current;
    const row = current?.row ?? -1;
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1;
    const targets: Partial<Record<string, number>> = {
      ArrowDown: row + 1,
      ArrowUp: row - 1,
      PageDown: row + page,
      PageUp: row - page,
      Home: 0,
      End: nodes.length - 1,
    };
    const target = targets[event.key];
    if (target !== undefined) {
      this.#select(nodes[Math.max(0, Math.min(target, nodes.length - 1))]);
    } else if (current && (event.key === "ArrowLeft" || event.key === "ArrowRight")) {
      this.#step(current, event.key === "ArrowRight");
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Opens or closes a node, or else goes to its first child or to its parent. */
  #step(node: TreeNode, inwards: boolean): void {
    const isExpanded = this.#rows.isExpanded(node);
    if (isExpanded === !inwards) {
      this.#rows.expand(node, inwards);
    } else if (!inwards) {
      this.#select(node.parent);
    } else if (isExpanded) {
      this.#select(this.#rows.nodes[node.row + 1]);
    }
  }

  /** Dropping on a row makes that the parent; dropping below the rows makes a root. */
  #allowDragging(move: Move): void {
    const tree = this.element;
    const unmark = () => tree.parentElement?.querySelector(".drop")?.classList.remove("drop");
    tree.addEventListener("dragstart", (event) => {
      this.#dragged = this.#rowAt(event)?.node;
      event.dataTransfer?.setData("text/plain", this.#dragged?.entity.id ?? "");
    });
    tree.addEventListener("dragover", (event) => {
      const row = this.#rowAt(event);
      unmark();
      if (this.#dragged && !(row && isWithin(row.node, this.#dragged))) {
        event.preventDefault();
        (row?.element ?? tree).classList.add("drop");
      }
    });
    tree.addEventListener("drop", (event) => {
      event.preventDefault();
      if (this.#dragged) {
        move(this.#dragged, this.#rowAt(event)?.node ?? null);
      }
    });
    tree.addEventListener("dragleave", unmark);
    tree.addEventListener("dragend", () => {
      this.#dragged = undefined;
      unmark();
    });
  }
}
