// What can be done to an entity, from the tree or from its editors.
import type { Entity } from "syntity";
import { type Choice, choose } from "./chooser.js";
import type { Context } from "./context.js";
import { confirm } from "./dialog.js";
import type { Note } from "./note.js";
import { descend, pathOf, type TreeNode } from "./tree/model.js";
import { count, entityLabel, shorten } from "./words.js";

export function createEntity(context: Context, parent: Entity | null, note: Note): void {
  const { session } = context;
  session.edit(note, () => {
    context.select(session.world.createEntity("New entity", { parent }));
    context.focus("name");
  });
}

export function duplicateEntity(context: Context, entity: Entity, note: Note): void {
  context.session.edit(note, () => context.select(entity.clone()));
}

export function moveEntity(
  context: Context,
  entity: Entity,
  parent: Entity | null,
  note: Note,
): void {
  context.session.edit(note, () => {
    entity.parent = parent;
    context.select(entity);
  });
}

/** `then` runs once it is gone from this world. The server may yet bring it back. */
export function askToDestroy(context: Context, node: TreeNode, note: Note, then: () => void): void {
  const descendants = [...descend(node)].length - 1;
  const others = descendants > 0 ? ` with ${count(descendants, "descendant")}` : "";
  const title = `Destroy “${shorten(entityLabel(node.name), 60)}”?`;
  confirm(title, `It goes for every peer${others}. This cannot be undone.`, "Destroy", () => {
    if (context.session.edit(note, () => node.entity.destroy())) {
      then();
    }
  });
}

/** Offers every entity that is not within `except`, and null under the label `none`. */
export function chooseEntity(
  context: Context,
  options: { title: string; none: string; except?: TreeNode | undefined },
  pick: (entity: Entity | null) => void,
): void {
  const { title, none, except } = options;
  choose(title, function* (query): Iterable<Choice> {
    if (query === "") {
      yield { label: none, detail: "", pick: () => pick(null) };
    }
    const matches = context.model.matcher(query);
    for (const node of context.model.walk(except)) {
      if (matches(node)) {
        const detail = pathOf(node);
        yield { label: entityLabel(node.name), detail, pick: () => pick(node.entity) };
      }
    }
  });
}

export function askForParent(context: Context, entity: Entity, note: Note): void {
  const options = { title: "Move under", none: "No parent", except: context.model.get(entity) };
  chooseEntity(context, options, (parent) => moveEntity(context, entity, parent, note));
}
