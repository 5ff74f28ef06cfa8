import type { Entity } from "syntity";
import type { Session } from "./session.js";
import type { TreeModel } from "./tree/model.js";

/** What the workspace offers to its panels. */
export interface Context {
  readonly session: Session;
  readonly model: TreeModel;
  readonly selected: Entity | null;
  /** Shows an entity's editors, and reveals it in the tree. */
  select(entity: Entity | null): void;
  focus(place: "tree" | "details" | "name"): void;
  askForSchemas(): void;
}
