// The tree as a flat list: the nodes that are expanded into view, or those that a search finds.
import type { Siblings, TreeModel, TreeNode } from "./model.js";

/** A space this small starts with everything expanded. */
const MAX_EXPANDED_AT_FIRST = 50;

export class TreeRows {
  nodes: TreeNode[] = [];
  matchCount = 0;
  readonly #model: TreeModel;
  #query = "";
  #search = 0;
  /** What has been collapsed during this search, which otherwise shows all that it finds. */
  readonly #folded = new Set<TreeNode>();
  #listedVersion = -1;

  constructor(model: TreeModel) {
    this.#model = model;
    if (model.size <= MAX_EXPANDED_AT_FIRST) {
      for (const node of model.nodes) {
        node.isExpanded = true;
      }
    }
  }

  get query(): string {
    return this.#query;
  }

  get isSearching(): boolean {
    return this.#query !== "";
  }

  search(query: string): void {
    this.#query = query.trim();
    this.#folded.clear();
    this.#listedVersion = -1;
  }

  /** Whether it has a row. */
  has(node: TreeNode): boolean {
    return this.nodes[node.row] === node;
  }

  /** False for an ancestor that is listed only to place what was found. */
  isMatch(node: TreeNode): boolean {
    return !this.isSearching || node.matchedIn === this.#search;
  }

  /** Null if it has nothing to show. */
  isExpanded(node: TreeNode): boolean | null {
    if (!this.isSearching) {
      return node.isParent ? node.isExpanded : null;
    }
    if (this.#folded.has(node)) {
      return false;
    }
    return this.nodes[node.row + 1]?.parent === node ? true : null;
  }

  expand(node: TreeNode, isExpanded: boolean): void {
    if (!this.isSearching) {
      node.isExpanded = isExpanded;
    } else if (isExpanded) {
      this.#folded.delete(node);
    } else {
      this.#folded.add(node);
    }
    this.#listedVersion = -1;
  }

  /** Expands its ancestors, for now and for when the search ends. */
  reveal(node: TreeNode): void {
    for (let above = node.parent; above; above = above.parent) {
      if (this.#folded.delete(above) || !above.isExpanded) {
        this.#listedVersion = -1;
      }
      above.isExpanded = true;
    }
  }

  /** Lists the rows again if they may have changed, and says whether it did. */
  update(): boolean {
    const { version, componentsVersion } = this.#model;
    const current = version + (/type:/i.test(this.#query) ? componentsVersion : 0);
    if (current === this.#listedVersion) {
      return false;
    }
    this.#listedVersion = current;
    if (this.isSearching) {
      this.#markMatches();
    }
    this.#list();
    return true;
  }

  #markMatches(): void {
    const matches = this.#model.matcher(this.#query);
    const search = ++this.#search;
    this.matchCount = 0;
    for (const node of this.#model.nodes) {
      if (matches(node)) {
        this.matchCount++;
        node.matchedIn = search;
        let above: TreeNode | null = node;
        for (; above && above.shownIn !== search; above = above.parent) {
          above.shownIn = search;
        }
      }
    }
  }

  #list(): void {
    const { isSearching } = this;
    const stack: TreeNode[] = [];
    const push = ({ sorted }: Siblings, level: number) => {
      const shown = isSearching ? sorted.filter((node) => node.shownIn === this.#search) : sorted;
      for (let position = shown.length; position > 0; position--) {
        const node = shown[position - 1] as TreeNode;
        node.level = level;
        node.position = position;
        node.setSize = shown.length;
        stack.push(node);
      }
    };
    this.nodes = [];
    push(this.#model.roots, 1);
    for (let node = stack.pop(); node; node = stack.pop()) {
      node.row = this.nodes.push(node) - 1;
      if (node.children && (isSearching ? !this.#folded.has(node) : node.isExpanded)) {
        push(node.children, node.level + 1);
      }
    }
  }
}
