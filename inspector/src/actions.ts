// What can be done to an entity, from the tree or from its editors.
import { type Component, type Entity, LimitError } from "syntity";
import { type Choice, choose, type Progress } from "./chooser.js";
import type { Context } from "./context.js";
import { confirm } from "./dialog.js";
import type { Settle } from "./kept/drafts.js";
import { removalOfComponent, removalOfEntity } from "./kept/removed.js";
import type { Finding } from "./loading/finding.js";
import type { Note } from "./note.js";
import { descend, isLoadedWhole, pathOf, type TreeNode } from "./tree/model.js";
import { count, entityLabel, messageOf, quoteEntity, typeLabel } from "./words.js";

const WAY_BACK = "You can undo this, or put it back from Removed.";

/** Makes an edit that changes the tree, whose counts and pages do not follow by themselves. */
export function editTree(
  { session, loader }: Context,
  note: Note,
  change: () => void,
  settle?: Settle,
): boolean {
  loader.outdate();
  return session.edit(note, change, settle);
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
  const name = quoteEntity(node.name);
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
    context.selectNew(context.session.world.createEntity("New entity", { parent }));
    context.focus("name");
  });
}

/** "Door" gives "Door 2", or a higher number if a sibling has that. */
function nameForCopy({ name, parent, world }: Entity): string {
  const taken = new Set((parent?.children ?? world.roots).map((sibling) => sibling.name));
  const [, stem = name, digits = "1"] = /^(.*) ([1-9]\d{0,8})$/s.exec(name) ?? [];
  let number = Number(digits) + 1;
  while (taken.has(`${stem} ${number}`)) {
    number++;
  }
  return name && `${stem} ${number}`;
}

export function duplicateEntity(context: Context, entity: Entity, note: Note): void {
  const duplicate = () => Object.assign(entity.clone(), { name: nameForCopy(entity) });
  withSubtree(context, entity, note, (release) => {
    editTree(context, note, () => context.selectNew(entity.world.transaction(duplicate)));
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
    context.session.entityNames.note(parent);
    entity.parent = parent;
    context.select(entity);
  });
}

/** `then` runs once it is gone from this world. The server may yet bring it back. */
export function askToDestroy(context: Context, node: TreeNode, note: Note, then: () => void): void {
  withSubtree(context, node.entity, note, (release) => {
    const descendants = [...descend(node)].length - 1;
    const others = descendants > 0 ? ` with ${count(descendants, "descendant")}` : "";
    const title = `Destroy ${quoteEntity(node.name)}?`;
    const destroy = () => {
      const removal = removalOfEntity(node.entity);
      node.entity.destroy();
      context.drafts.removed.add(removal);
    };
    const dialog = confirm(title, `It goes for every peer${others}. ${WAY_BACK}`, "Destroy", () => {
      if (editTree(context, note, destroy)) {
        then();
      }
    });
    dialog.addEventListener("close", release);
  });
}

export function askToRemove(context: Context, component: Component, note: Note): void {
  const { type, entity } = component;
  const title = `Remove ${typeLabel(type)} from ${quoteEntity(entity.name)}?`;
  const effect =
    type.name === "Access"
      ? "Whoever it keeps out will then be able to read and write, here and below."
      : "It goes for every peer.";
  const remove = () => {
    const removal = removalOfComponent(component);
    component.remove();
    context.drafts.removed.add(removal);
  };
  confirm(title, `${effect} ${WAY_BACK}`, "Remove", () => {
    if (context.session.edit(note, remove)) {
      context.focus("details");
    }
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
