// The entities whose children are loaded: all of them, or one page if they are many.
import { NotFoundError, type Subtree } from "syntity";
import type { TreeNode } from "../tree/model.js";
import type { Questions } from "./questions.js";

export const PAGE_SIZE = 500;

/** A page takes a term for each child. With the searches and the pins, this keeps within 4,096. */
const MAX_PAGED = 5;
const MAX_BRANCHES = 100;

export class Branch {
  /** Null for the roots. */
  readonly node: TreeNode | null;
  readonly id: string | null;
  /** As of the last listing: how many children it has, and for those on the page how many they have. */
  total: number | undefined;
  counts = new Map<string, number>();
  /** Where the page starts. */
  skip = 0;
  isStale = true;
  /** False while there is no room for its page. */
  hasRoom = true;

  constructor(node: TreeNode | null) {
    this.node = node;
    this.id = node?.entity.id ?? null;
  }

  get isPaged(): boolean {
    return this.total !== undefined && this.total > PAGE_SIZE;
  }

  /** Whether the interest follows all its children as they come and go. */
  get isLive(): boolean {
    return this.total !== undefined && !this.isPaged;
  }

  get terms(): Subtree[] {
    if (this.isPaged) {
      return this.hasRoom ? [...this.counts.keys()].map((root) => ({ root, depth: 0 })) : [];
    }
    return this.isLive && this.id !== null ? [{ root: this.id, depth: 1 }] : [];
  }

  /** The place of the last page. */
  get lastSkip(): number {
    return Math.max(Math.ceil((this.total ?? 0) / PAGE_SIZE) - 1, 0) * PAGE_SIZE;
  }

  turnTo(skip: number): void {
    this.skip = Math.max(0, Math.min(skip, this.lastSkip));
    this.isStale = true;
  }

  async list(questions: Questions): Promise<void> {
    this.isStale = false;
    const { matches, total } = await questions
      .list(this.id, this.skip, PAGE_SIZE)
      .catch((error: unknown) => {
        if (error instanceof NotFoundError) {
          return { matches: [], total: 0 }; // A peer has just destroyed it.
        }
        throw error;
      });
    this.total = total;
    this.counts = new Map(matches.map(({ id, childCount }) => [id, childCount]));
    if (this.skip > this.lastSkip) {
      this.turnTo(this.lastSkip);
    }
  }
}

export class Branches {
  readonly roots = new Branch(null);
  /** The roots and those in view. */
  inView: Branch[] = [this.roots];
  /** Those that were in view longest ago come first. */
  readonly #open = new Map<TreeNode, Branch>();

  get all(): Branch[] {
    return [this.roots, ...this.#open.values()];
  }

  get(node: TreeNode | null): Branch | undefined {
    return node ? this.#open.get(node) : this.roots;
  }

  /** Takes the expanded nodes that are in view. Others stay while there is room for them. */
  show(nodes: ReadonlySet<TreeNode>): void {
    this.inView = [this.roots];
    for (const node of nodes) {
      const branch = this.#open.get(node) ?? new Branch(node);
      this.#open.delete(node);
      this.#open.set(node, branch);
      this.inView.push(branch);
    }
    for (const node of this.#open.keys()) {
      const isSpare = this.#open.size > MAX_BRANCHES && !nodes.has(node);
      if (isSpare || !node.isExpanded || !node.entity.isAlive) {
        this.#open.delete(node);
      }
    }
    this.shareRoom();
  }

  shareRoom(): void {
    const paged = new Set([...this.inView, ...this.all.reverse()].filter((one) => one.isPaged));
    for (const [index, branch] of [...paged].entries()) {
      branch.hasRoom = index < MAX_PAGED;
    }
  }
}
