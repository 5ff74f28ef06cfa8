import type { Entity } from "syntity";
import type { Drafts } from "./kept/drafts.js";
import type { Loader } from "./loading/loader.js";
import type { Session } from "./session.js";
import type { TreeModel } from "./tree/model.js";

/** What the workspace offers to its panels. */
export interface Context {
  readonly session: Session;
  readonly model: TreeModel;
  readonly loader: Loader;
  readonly drafts: Drafts;
  readonly selected: Entity | null;
  /** The id of an entity that will be selected once it has loaded or is no longer hidden, or empty. */
  readonly awaited: string;
  /** Shows an entity's editors, and reveals it in the tree. */
  select(entity: Entity | null): void;
  /** The same for one that may have yet to load. */
  selectById(id: string): void;
  /** Selects one that has just been made, and ends a search, which might leave it out. */
  selectNew(entity: Entity): void;
  focus(place: "tree" | "details" | "name"): void;
  askForSchemas(): void;
}
