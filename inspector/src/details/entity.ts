// The editors of one entity.
import type { Component, ComponentType, Entity } from "syntity";
import { askForParent, askToDestroy, createEntity, duplicateEntity } from "../actions.js";
import { among, choose } from "../chooser.js";
import type { Context } from "../context.js";
import { button, element, setChildren, setText, Views } from "../dom.js";
import { TextField } from "../editors/text-field.js";
import { icon, iconButton } from "../icons.js";
import { Note } from "../note.js";
import { entityLabel, typeLabel } from "../words.js";
import { ComponentCard } from "./card.js";
import { HeldCard, heldAbsentTypes } from "./held.js";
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
  /** All that a reader cannot use. */
  readonly #buttons: HTMLButtonElement[];

  constructor(context: Context, entity: Entity) {
    const note = this.#note;
    this.entity = entity;
    this.#context = context;
    this.#cards = new Views((component) => new ComponentCard(context, component, note));
    this.#heldCards = new Views((type) => new HeldCard(context.session, entity, type, note));
    this.#unknown = new UnknownData(context, entity);
    this.name = this.#createNameField();

    const tools = [
      iconButton("addChild", "New child", () => createEntity(context, entity, note)),
      iconButton("copy", "Duplicate", () => {
        duplicateEntity(context, entity, note);
        context.focus("details");
      }),
      iconButton("trash", "Destroy", () => this.#destroy()),
    ];
    const move = () => askForParent(context, entity, note);
    const parent = button(
      "quiet small",
      move,
      element("span", "muted", "Parent "),
      this.#parentName,
    );
    const add = button("add", () => this.#askForComponent(), icon("add"), "Add component");
    this.#buttons = [...tools, parent, add];
    this.element = element(
      "div",
      "entity",
      element("h2", "unseen", "Selected entity"),
      element("div", "title", this.name.element, ...tools),
      element("div", "facts", parent, this.#facts, element("code", { title: "Its id" }, entity.id)),
      note.element,
      this.#cardList,
      this.#unknown.element,
      add,
    );
  }

  refresh(): void {
    const { session } = this.#context;
    const { parent, lifetime, creator } = this.entity;
    const maker = creator === null ? "" : ` · made by ${session.describePeer(creator)}`;
    this.name.refresh(!session.canWrite);
    setText(this.#parentName, parent ? entityLabel(parent.name) : "none");
    setText(this.#facts, LIFETIMES[lifetime] + maker);
    for (const control of this.#buttons) {
      control.disabled = !session.canWrite;
    }
    const cards = [
      ...this.#cards.keep(this.entity.getComponents()),
      ...this.#heldCards.keep(heldAbsentTypes(this.entity)),
    ];
    setChildren(
      this.#cardList,
      cards.map((card) => card.element),
    );
    for (const card of cards) {
      card.refresh();
    }
    this.#unknown.refresh();
  }

  #createNameField(): TextField {
    const { entity } = this;
    const note = this.#note;
    const write = (make: () => string) =>
      this.#context.session.edit(note, () => {
        entity.name = make();
      });
    const binding = { label: "Entity name", note, read: () => entity.name, write };
    return new TextField(binding, { placeholder: entityLabel("") });
  }

  /** It stays selected, so that a refusal brings this editor back with the reason. */
  #destroy(): void {
    const node = this.#context.model.get(this.entity);
    if (node) {
      askToDestroy(this.#context, node, this.#note, () => this.#context.focus("tree"));
    }
  }

  #askForComponent(): void {
    const { session } = this.#context;
    const types = session.world.types.filter((type) => session.mayEdit(type));
    const choices = types.map((type) => ({
      label: typeLabel(type),
      detail: type.description,
      pick: () => {
        const isAdded = session.edit(this.#note, () => {
          const added = this.entity.addComponent(type);
          this.refresh();
          const card = this.#cards.get(added)?.element;
          card
            ?.querySelector<HTMLElement>(".property :is(input, select, textarea, button)")
            ?.focus();
        });
        if (!isAdded) {
          this.#note.element.scrollIntoView({ block: "nearest" });
        }
      },
    }));
    choose(
      "Add component",
      among(choices.sort((left, right) => left.label.localeCompare(right.label))),
    );
  }
}
