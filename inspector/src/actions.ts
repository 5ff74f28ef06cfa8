// What can be done to an entity, from the tree or from its editors.
import { type Entity, LimitError } from "syntity";
import { type Choice, choose, type Progress } from "./chooser.js";
import type { Context } from "./context.js";
import { confirm } from "./dialog.js";
import type { Finding } from "./loading/finding.js";
import type { Note } from "./note.js";
import { descend, isLoadedWhole, pathOf, type TreeNode } from "./tree/model.js";
import { count, entityLabel, messageOf, shorten } from "./words.js";

/** Makes an edit that changes the tree, whose counts and pages do not follow by themselves. */
function editTree({ session, loader }: Context, note: Note, change: () => void): boolean {
  loader.outdate();
  return session.edit(note, change);
}

/** Runs `action` once an entity's whole subtree is loaded. It stays so until `release` is called. */
export function withSubtree(
  { model, loader }: Context,
  entity: Entity,
  note: Note,
  action: (release: () => void) => void,
): void {
  const node = model.get(entity);
  if (!node || isLoadedWhole(node)) {
    action(node ? loader.hold(entity, undefined) : () => {});
    return;
  }
  const name = `“${shorten(entityLabel(node.name), 60)}”`;
  const release = loader.hold(entity, (failure) => {
    if (failure) {
      const isLarge = failure instanceof LimitError;
      const reason = isLarge ? "it is too large. Choose Load all first" : messageOf(failure);
      note.refuse(`Nothing was done, since not all of ${name} could be loaded: ${reason}.`);
    } else if (entity.isAlive) {
      note.clear();
      action(release);
    } else {
      note.refuse(`${name} has been destroyed.`);
      release();
    }
  });
  note.inform(`Loading all of ${name}…`);
}

export function createEntity(context: Context, parent: Entity | null, note: Note): void {
  editTree(context, note, () => {
    context.select(context.session.world.createEntity("New entity", { parent }));
    context.focus("name");
  });
}

export function duplicateEntity(context: Context, entity: Entity, note: Note): void {
  withSubtree(context, entity, note, (release) => {
    editTree(context, note, () => context.select(entity.clone()));
    release();
  });
}

export function moveEntity(
  context: Context,
  entity: Entity,
  parent: Entity | null,
  note: Note,
): void {
  editTree(context, note, () => {
    entity.parent = parent;
    context.select(entity);
  });
}

/** `then` runs once it is gone from this world. The server may yet bring it back. */
export function askToDestroy(context: Context, node: TreeNode, note: Note, then: () => void): void {
  withSubtree(context, node.entity, note, (release) => {
    const descendants = [...descend(node)].length - 1;
    const others = descendants > 0 ? ` with ${count(descendants, "descendant")}` : "";
    const title = `Destroy “${shorten(entityLabel(node.name), 60)}”?`;
    const text = `It goes for every peer${others}. This cannot be undone.`;
    const dialog = confirm(title, text, "Destroy", () => {
      if (editTree(context, note, () => node.entity.destroy())) {
        then();
      }
    });
    dialog.addEventListener("close", release);
  });
}

/** Why a search of a large space may have missed something, or else empty. */
export function describeShortfall({ session }: Context, { query, isComplete }: Finding): string {
  if (!isComplete) {
    return "More may match: narrow the search.";
  }
  const hasOwnTypes = session.settings.schemas.length > 0 && /(^|\s)type:/i.test(query);
  return hasOwnTypes ? "A type that only this tab knows is found only where it is loaded." : "";
}

/** Offers every entity that is not within `except`, and null under the label `none`. */
export function chooseEntity(
  context: Context,
  options: { title: string; none: string; except?: TreeNode | undefined },
  pick: (entity: Entity | null) => void,
): void {
  const { title, none, except } = options;
  const { model, loader, session } = context;
  function* find(query: string): Iterable<Choice> {
    if (query === "") {
      yield { label: none, detail: "", pick: () => pick(null) };
    }
    const matches = model.matcher(query);
    for (const node of model.walk(except)) {
      if (matches(node)) {
        const detail = pathOf(node);
        yield { label: entityLabel(node.name), detail, pick: () => pick(node.entity) };
      }
    }
  }
  function load(query: string): Progress {
    const finding = loader.find("chooser", query);
    if (!finding) {
      const caveat = "These are only the loaded entities. Type to search them all.";
      return { isLoaded: true, caveat: session.world.isPartial ? caveat : "" };
    }
    const { isLoaded } = finding;
    return { isLoaded, caveat: isLoaded ? describeShortfall(context, finding) : "Searching…" };
  }
  choose(title, find, load).addEventListener("close", () => loader.find("chooser", ""));
}

export function askForParent(context: Context, entity: Entity, note: Note): void {
  const options = { title: "Move under", none: "No parent", except: context.model.get(entity) };
  chooseEntity(context, options, (parent) => moveEntity(context, entity, parent, note));
}
