// The hierarchy as plain objects: read once, and then kept current from events. Nothing here
// recurses, since a hierarchy may be of any depth.
import type { ComponentType, Entity, World } from "syntity";
import { entityLabel } from "../words.js";

const MAX_PATH_NAMES = 4;
const MAX_INSERTIONS = 64;

function compare(left: TreeNode, right: TreeNode): number {
  if (left.sortKey === right.sortKey) {
    return left.serial - right.serial;
  }
  return left.sortKey < right.sortKey ? -1 : 1;
}

function insertSorted(nodes: TreeNode[], node: TreeNode): void {
  let low = 0;
  for (let high = nodes.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (compare(nodes[middle] as TreeNode, node) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  nodes.splice(low, 0, node);
}

/** Siblings by name. Changes gather until the order is next needed. */
export class Siblings {
  #sorted: TreeNode[] = [];
  readonly #added = new Set<TreeNode>();
  readonly #removed = new Set<TreeNode>();

  get size(): number {
    return this.#sorted.length + this.#added.size - this.#removed.size;
  }

  get sorted(): readonly TreeNode[] {
    if (this.#removed.size > 0) {
      this.#sorted = this.#sorted.filter((node) => !this.#removed.has(node));
      this.#removed.clear();
    }
    if (this.#added.size > MAX_INSERTIONS) {
      this.#sorted = [...this.#sorted, ...this.#added].sort(compare);
      this.#added.clear();
    } else if (this.#added.size > 0) {
      for (const node of this.#added) {
        insertSorted(this.#sorted, node);
      }
      this.#added.clear();
    }
    return this.#sorted;
  }

  add(node: TreeNode): void {
    this.#added.add(node);
  }

  delete(node: TreeNode): void {
    if (!this.#added.delete(node)) {
      this.#removed.add(node);
    }
  }
}

export class TreeNode {
  readonly entity: Entity;
  /** Keeps equal names in a steady order. */
  readonly serial: number;
  name = "";
  lowerName = "";
  sortKey = "";
  parent: TreeNode | null = null;
  children: Siblings | null = null;
  /** The list that it is in. */
  siblings: Siblings | null = null;

  // The rest is for TreeRows, and is kept here because a field is much faster than a Map.
  isExpanded = false;
  /** The last search that it matched, and the last that it or a descendant matched. */
  matchedIn = 0;
  shownIn = 0;
  row = 0;
  level = 0;
  position = 0;
  setSize = 0;

  constructor(entity: Entity, serial: number) {
    this.entity = entity;
    this.serial = serial;
  }

  /** Whether it has children, loaded or not. */
  get isParent(): boolean {
    return Boolean(this.children?.size) || (this.entity.isAlive && this.entity.isPartial);
  }

  rename(name: string): void {
    this.name = name;
    this.lowerName = name.toLowerCase();
    // A number sorts by its length first, so that "Seat 9" precedes "Seat 10".
    const numbered = this.lowerName.replace(/\d+/g, (digits) => {
      return `0${String.fromCharCode(digits.length)}${digits}`;
    });
    this.sortKey = numbered || "\uffff";
  }
}

function* walk(tops: readonly TreeNode[], except?: TreeNode): Generator<TreeNode> {
  const stack = tops.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (node === except) {
      continue;
    }
    yield node;
    for (const child of node.children?.sorted.toReversed() ?? []) {
      stack.push(child);
    }
  }
}

/** A node, and then all of its descendants. */
export function descend(node: TreeNode): Generator<TreeNode> {
  return walk([node]);
}

/** Whether its subtree has more nodes than `limit`. That many at most are visited. */
export function hasMoreThan(top: TreeNode, limit: number): boolean {
  let found = 1;
  for (const node of descend(top)) {
    found += node.children?.size ?? 0;
    if (found > limit) {
      return true;
    }
  }
  return false;
}

/** Whether none of its subtree is outside the view. */
export function isLoadedWhole(top: TreeNode): boolean {
  if (top.entity.world.isPartial) {
    for (const { entity } of descend(top)) {
      if (entity.isAlive && entity.isPartial) {
        return false;
      }
    }
  }
  return true;
}

export function isId(text: string): boolean {
  return /^(?!0+$)[0-9a-f]{32}$/.test(text);
}

/** The types and interfaces that have `part` in their name, in lower case, or as their typeId. */
export function typesMatching({ types, interfaces }: World, part: string): ComponentType[] {
  return [...types, ...interfaces].filter(
    (type) => type.name.toLowerCase().includes(part) || String(type.typeId) === part,
  );
}

export function isWithin(node: TreeNode, ancestor: TreeNode): boolean {
  let above: TreeNode | null = node;
  while (above && above !== ancestor) {
    above = above.parent;
  }
  return above !== null;
}

/** The names of its nearest ancestors. */
export function pathOf(node: TreeNode): string {
  const names: string[] = [];
  let above = node.parent;
  for (; above && names.length < MAX_PATH_NAMES; above = above.parent) {
    names.unshift(entityLabel(above.name));
  }
  return (above ? ["…", ...names] : names).join(" / ");
}

export class TreeModel {
  readonly roots = new Siblings();
  /** These grow when the hierarchy or a name changes, and when a component or a type does. */
  version = 0;
  componentsVersion = 0;
  readonly #world: World;
  readonly #nodes = new Map<Entity, TreeNode>();
  /** The ids of those that were expanded when they left the view, so that they return so. */
  readonly #leftExpanded = new Set<string>();
  #lastSerial = 0;

  constructor(world: World) {
    this.#world = world;
    this.#load();
    world.on("overflow", () => this.#load());
    world.on("parent_changed", ({ entity }) => this.#read(entity));
    world.on("entity_created", ({ entity, entityId }) => {
      this.#ensure(entity).isExpanded ||= this.#leftExpanded.delete(entityId);
      this.#read(entity);
    });
    world.on("entity_destroyed", ({ entity, entityId, cause }) => {
      if (cause === "interest" && this.get(entity)?.isExpanded) {
        this.#leftExpanded.add(entityId);
      }
      this.#read(entity);
    });
    world.on("name_changed", ({ entity, component }) => component ?? this.#read(entity));
    for (const kind of ["component_added", "component_removed", "schema_changed"] as const) {
      world.on(kind, () => this.componentsVersion++);
    }
  }

  get size(): number {
    return this.#nodes.size;
  }

  /** In no order. */
  get nodes(): Iterable<TreeNode> {
    return this.#nodes.values();
  }

  /** In the order of the tree, without the subtree of `except`. */
  walk(except?: TreeNode): Generator<TreeNode> {
    return walk(this.roots.sorted, except);
  }

  get(entity: Entity | null): TreeNode | undefined {
    return entity ? this.#nodes.get(entity) : undefined;
  }

  findById(id: string): TreeNode | undefined {
    return isId(id) ? this.get(this.#world.findEntityById(id)) : undefined;
  }

  /** A node must match every word of the query: a part of its name, its id, or "type:" and a part
   * of the name of one of its components' types. */
  matcher(query: string): (node: TreeNode) => boolean {
    const tests = query
      .toLowerCase()
      .split(/\s+/)
      .map((word): ((node: TreeNode) => boolean) => {
        if (word.startsWith("type:")) {
          const owners = this.#ownersOf(word.slice("type:".length));
          return (node) => owners.has(node.entity);
        }
        const identified = this.findById(word);
        return (node) => node === identified || node.lowerName.includes(word);
      });
    return tests.reduce((earlier, test) => (node) => earlier(node) && test(node));
  }

  #ownersOf(part: string): Set<Entity> {
    const owners = new Set<Entity>();
    for (const type of typesMatching(this.#world, part)) {
      for (const entity of this.#world.query({ read: [type] }).entities) {
        owners.add(entity);
      }
    }
    return owners;
  }

  #load(): void {
    for (const entity of new Set([...this.#nodes.keys(), ...this.#world.entities])) {
      this.#read(entity);
    }
    this.componentsVersion++;
  }

  #ensure(entity: Entity): TreeNode {
    let node = this.#nodes.get(entity);
    if (!node) {
      node = new TreeNode(entity, ++this.#lastSerial);
      this.#nodes.set(entity, node);
    }
    return node;
  }

  /** Takes the entity as it is now, whatever the event said: later ones may have overtaken it. */
  #read(entity: Entity): void {
    this.version++;
    const node = this.#ensure(entity);
    node.siblings?.delete(node);
    if (!entity.isAlive) {
      this.#nodes.delete(entity);
      return;
    }
    const { name, parent } = entity;
    node.rename(name);
    node.parent = parent && this.#ensure(parent);
    if (node.parent) {
      node.parent.children ??= new Siblings();
    }
    node.siblings = node.parent?.children ?? this.roots;
    node.siblings.add(node);
  }
}
