// The left panel: the tree, its search, and the keys that edit it.
import type { Deed } from "syntity";
import {
  askForParent,
  askToDestroy,
  createEntity,
  describeShortfall,
  duplicateEntity,
  moveEntity,
} from "../actions.js";
import type { Context } from "../context.js";
import { element, setAttribute, setText } from "../dom.js";
import { icon, iconButton } from "../icons.js";
import { showRemoved } from "../kept/removed-dialog.js";
import { spellKeys } from "../keys.js";
import type { Finding } from "../loading/finding.js";
import { Note } from "../note.js";
import { count, describeLock, figure } from "../words.js";
import { Extent } from "./extent.js";
import type { TreeNode } from "./model.js";
import { TreeRows } from "./rows.js";
import { TreeView } from "./view.js";

export class TreePanel {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #rows: TreeRows;
  readonly #view: TreeView;
  readonly #extent: Extent;
  readonly #note = new Note();
  readonly #count = element("p", "footer muted");
  readonly #add: HTMLButtonElement;
  readonly #search = element("input", {
    type: "search",
    spellcheck: "false",
    placeholder: "Name, id or type:Name",
    "aria-label": "Search entities",
    "aria-keyshortcuts": "/",
  });
  #finding: Finding | null = null;
  /** Whether Enter was pressed in the search, and its results have yet to load. */
  #goesToFirst = false;

  constructor(context: Context) {
    this.#context = context;
    this.#rows = new TreeRows(context.model);
    this.#view = new TreeView(context, this.#rows, (node, parent) => {
      moveEntity(context, node.entity, parent?.entity ?? null, this.#note);
    });
    this.#extent = new Extent(context, this.#rows);
    this.#add = iconButton("add", "New entity", () => createEntity(context, null, this.#note));
    const search = element("div", "search", icon("search"), this.#search);
    const removed = iconButton("removed", "Removed", () => showRemoved(context));
    this.element = element(
      "section",
      { class: "outline", "aria-label": "Hierarchy" },
      element("div", "tools", search, this.#add, removed),
      this.#note.element,
      this.#view.element,
      this.#extent.element,
      this.#count,
    );
    this.#search.addEventListener("input", () => this.#onSearch());
    this.#search.addEventListener("keydown", (event) => this.#onSearchKey(event));
    this.#view.element.addEventListener("keydown", (event) => this.#onTreeKey(event));
  }

  refresh(): void {
    const { loader, session } = this.#context;
    const { isSearching, query } = this.#rows;
    this.#view.draw();
    this.#finding = loader.find("tree", query);
    if (session.world.isPartial) {
      loader.branches.show(isSearching ? new Set() : this.#view.branchesInView);
    }
    this.#extent.refresh();
    this.#add.disabled = !session.canWrite;
    this.#add.title = describeLock(session.whyReadOnly) || "New entity";
    setAttribute(this.#count, "aria-live", isSearching ? "polite" : null);
    setText(this.#count, this.#summarize());
    if (this.#goesToFirst && this.#finding?.isLoaded !== false) {
      this.#goesToFirst = false;
      // Selecting refreshes every panel, so it cannot be done in the middle of that.
      queueMicrotask(() => document.activeElement === this.#search && this.#goToFirst());
    }
  }

  /** Brings the selection into view, unless the search leaves it out. */
  reveal(): void {
    const node = this.#context.model.get(this.#context.selected);
    this.#note.clear();
    if (node) {
      this.#rows.reveal(node);
      this.#view.scrollToSelection();
    }
  }

  focus(): void {
    this.#view.element.focus();
  }

  focusSearch(): void {
    this.#search.focus();
    this.#search.select();
  }

  endSearch(): void {
    if (this.#search.value !== "") {
      this.#search.value = "";
      this.#onSearch();
    }
  }

  #summarize(): string {
    const { model, loader, session } = this.#context;
    const all = count(loader.size, "entity", "entities");
    if (!this.#rows.isSearching) {
      return session.world.isPartial ? `${figure(model.size)} of ${all} loaded` : all;
    }
    const found = `${figure(this.#rows.matchCount)} of ${all}`;
    if (this.#finding?.isLoaded === false) {
      return "Searching…";
    }
    const caveat = this.#finding ? describeShortfall(this.#context, this.#finding) : "";
    return caveat ? `${found}. ${caveat}` : found;
  }

  #goToFirst(): void {
    this.#view.draw();
    const first = this.#rows.nodes.find((node) => this.#rows.isMatch(node));
    if (first) {
      this.#context.select(first.entity);
      this.focus();
    }
  }

  #onSearch(): void {
    this.#goesToFirst = false;
    this.#rows.search(this.#search.value);
    this.#view.element.scrollTop = 0;
    if (!this.#rows.isSearching) {
      this.reveal();
    }
  }

  #onSearchKey(event: KeyboardEvent): void {
    if (event.key === "Escape") {
      this.endSearch();
    } else if ((event.key === "Enter" || event.key === "ArrowDown") && !event.isComposing) {
      event.preventDefault();
      this.#goesToFirst = this.#context.loader.find("tree", this.#rows.query)?.isLoaded === false;
      if (!this.#goesToFirst) {
        this.#goToFirst();
      }
    }
  }

  #onTreeKey(event: KeyboardEvent): void {
    if (!event.ctrlKey && !event.metaKey && /^[\p{L}\p{N}]$/u.test(event.key)) {
      this.focusSearch(); // The letter then lands there.
      return;
    }
    const action = this.#actionFor(spellKeys(event));
    if (action) {
      event.preventDefault();
      if (!event.repeat) {
        action();
      }
    }
  }

  #actionFor(keys: string): (() => void) | undefined {
    const context = this.#context;
    const note = this.#note;
    const node = context.model.get(context.selected);
    if (keys === "Enter") {
      return () => context.focus("details");
    }
    const { session } = context;
    const unless = (whyNot: () => string | null, action: () => void) => () => {
      const reason = whyNot();
      return reason ? note.refuse(describeLock(reason)) : action();
    };
    if (keys === "Ctrl+Enter") {
      return unless(
        () => session.whyReadOnly,
        () => createEntity(context, null, note),
      );
    }
    if (!node?.entity.isAlive) {
      return undefined;
    }
    const { entity } = node;
    const may = (deed: Deed, action: () => void) =>
      unless(() => session.whyNot(entity, deed), action);
    const destroy = may("destroy", () => this.#destroy(node));
    const actions: Partial<Record<string, () => void>> = {
      "Ctrl+Shift+Enter": may("add_child", () => createEntity(context, entity, note)),
      F2: may("rename", () => context.focus("name")),
      "Ctrl+M": may("move", () => askForParent(context, entity, note)),
      "Ctrl+D": unless(
        () => session.whyNotDuplicate(entity),
        () => duplicateEntity(context, entity, note),
      ),
      Delete: destroy,
      Backspace: destroy,
    };
    return actions[keys];
  }

  /** The selection goes to what takes its place. */
  #destroy(node: TreeNode): void {
    askToDestroy(this.#context, node, this.#note, () => {
      const { nodes } = this.#rows;
      const next = nodes.find((other) => other.row > node.row && other.entity.isAlive);
      const heir = next ?? nodes.findLast((other) => other.entity.isAlive);
      this.#context.select(heir?.entity ?? null);
    });
  }
}
