// The editors of one entity.
import type { Component, ComponentType, Entity } from "syntity";
import { askForParent, askToDestroy, createEntity, duplicateEntity } from "../actions.js";
import { among, choose } from "../chooser.js";
import type { Context } from "../context.js";
import { button, element, setChildren, setText, Views } from "../dom.js";
import type { Binding } from "../editors/editor.js";
import { TextField } from "../editors/text-field.js";
import { icon, iconButton } from "../icons.js";
import { Note } from "../note.js";
import { describeLock, entityLabel, typeLabel } from "../words.js";
import { ComponentCard } from "./card.js";
import { HeldCard, heldAbsentTypes } from "./held.js";
import { RulesAbove } from "./rules.js";
import { UnknownData } from "./unknown.js";

const LIFETIMES = {
  persistent: "Persistent",
  session: "Lasts for a session",
  local: "This tab only",
};

export class EntityEditor {
  readonly element: HTMLElement;
  readonly entity: Entity;
  readonly name: TextField;
  readonly #context: Context;
  readonly #note = new Note();
  readonly #parentName = element("bdi");
  readonly #facts = element("bdi");
  readonly #cardList = element("div", "cards");
  readonly #cards: Views<Component, ComponentCard>;
  readonly #heldCards: Views<ComponentType, HeldCard>;
  readonly #unknown: UnknownData;
  readonly #rulesAbove: RulesAbove;
  readonly #lock = element("p", "lock");
  /** Each with why it cannot be used now, or null. */
  readonly #buttons: [HTMLButtonElement, () => string | null][];

  constructor(context: Context, entity: Entity) {
    const { session } = context;
    const note = this.#note;
    this.entity = entity;
    this.#context = context;
    this.#cards = new Views((component) => new ComponentCard(context, component, note));
    this.#heldCards = new Views((type) => new HeldCard(session, entity, type, note));
    this.#unknown = new UnknownData(context, entity);
    this.#rulesAbove = new RulesAbove(context, entity);
    this.name = this.#createNameField();

    const addChild = iconButton("addChild", "New child", () => createEntity(context, entity, note));
    const duplicate = iconButton("copy", "Duplicate", () => {
      duplicateEntity(context, entity, note);
      context.focus("details");
    });
    const destroy = iconButton("trash", "Destroy", () => this.#destroy());
    const move = () => askForParent(context, entity, note);
    const parent = button(
      "quiet small",
      move,
      element("span", "muted", "Parent "),
      this.#parentName,
    );
    const add = button("add", () => this.#askForComponent(), icon("add"), "Add component");
    this.#buttons = [
      [addChild, () => session.whyNot(entity, "add_child")],
      [duplicate, () => session.whyNotDuplicate(entity)],
      [parent, () => session.whyNot(entity, "move")],
      [destroy, () => session.whyNot(entity, "destroy")],
      [add, () => session.whyReadOnly],
    ];
    this.element = element(
      "div",
      "entity",
      element("h2", "unseen", "Selected entity"),
      element("div", "title", this.name.element, addChild, duplicate, destroy),
      element("div", "facts", parent, this.#facts, element("code", { title: "Its id" }, entity.id)),
      this.#lock,
      note.element,
      this.#rulesAbove.element,
      this.#cardList,
      this.#unknown.element,
      add,
    );
  }

  refresh(): void {
    const { session } = this.#context;
    const { parent, lifetime, creator, owner } = this.entity;
    const maker = creator === null ? "" : ` · made by ${session.describePeer(creator)}`;
    const whyNotRename = session.whyNot(this.entity, "rename");
    this.name.refresh(whyNotRename !== null);
    this.name.element.title = describeLock(whyNotRename);
    setText(this.#parentName, parent ? entityLabel(parent.name) : "none");
    setText(this.#facts, LIFETIMES[lifetime] + maker + (owner ? ` · Owned by ${owner}` : ""));
    const reasons = this.#buttons.map(([control, whyNot]) => {
      const reason = whyNot();
      control.disabled = reason !== null;
      control.title = describeLock(reason) || (control.ariaLabel ?? "");
      return reason;
    });
    // The others are mostly the same rule in other words, and are in the controls' titles.
    const told = whyNotRename ?? reasons.find(Boolean) ?? null;
    setText(this.#lock, describeLock(told));
    this.#rulesAbove.refresh();
    const cards = [
      ...this.#cards.keep(this.entity.getComponents()),
      ...this.#heldCards.keep(heldAbsentTypes(this.entity)),
    ];
    setChildren(
      this.#cardList,
      cards.map((card) => card.element),
    );
    for (const card of cards) {
      card.refresh(told);
    }
    this.#unknown.refresh();
  }

  #createNameField(): TextField {
    const { entity } = this;
    const note = this.#note;
    const { session, drafts } = this.#context;
    let name = entity.name;
    const binding: Binding<string> = {
      label: "Entity name",
      note,
      place: { drafts, entityId: entity.id, key: entity.id, describe: () => entityLabel(name) },
      // A field may be left after its entity is gone.
      read() {
        name = entity.isAlive ? entity.name : name;
        return name;
      },
      write: (make, settle) =>
        session.edit(note, () => Object.assign(entity, { name: make() }), settle),
    };
    return new TextField(binding, { placeholder: entityLabel("") });
  }

  /** It stays selected, so that a refusal brings this editor back with the reason. */
  #destroy(): void {
    const node = this.#context.model.get(this.entity);
    if (node) {
      askToDestroy(this.#context, node, this.#note, () => this.#context.focus("tree"));
    }
  }

  #add(type: ComponentType): void {
    const { entity } = this;
    const former = entity.isAlive ? entity.getComponent(type) : null;
    const isAdded = this.#context.session.edit(this.#note, () => {
      const added = entity.addComponent(type);
      // For a type of which an entity has at most one, the library gives that one.
      if (added === former) {
        throw new Error(`this entity has its ${typeLabel(type)} already, and cannot have another`);
      }
      this.refresh();
      const card = this.#cards.get(added)?.element;
      card?.querySelector<HTMLElement>(".property :is(input, select, textarea, button)")?.focus();
    });
    if (!isAdded) {
      this.#note.element.scrollIntoView({ block: "nearest" });
    }
  }

  #askForComponent(): void {
    const { session } = this.#context;
    const types = session.world.types.filter((type) => !type.isInterface && session.mayEdit(type));
    const choices = types.map((type) => ({
      label: typeLabel(type),
      detail:
        describeLock(session.whyNot(this.entity, "write", type)) ||
        (this.entity.getComponent(type) ? "This entity has one already." : type.description),
      pick: () => this.#add(type),
    }));
    choose(
      "Add component",
      among(choices.sort((left, right) => left.label.localeCompare(right.label))),
    );
  }
}
