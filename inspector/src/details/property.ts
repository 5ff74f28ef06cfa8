// One property of a component: its name, the editor that its schema calls for, and its note.
import type { Component, Item, Property, Value } from "syntity";
import type { Context } from "../context.js";
import { element } from "../dom.js";
import { AudiencesEditor } from "../editors/audiences.js";
import { bytesEditor } from "../editors/bytes.js";
import type { Binding, Editor } from "../editors/editor.js";
import { ListEditor } from "../editors/list.js";
import { MapEditor } from "../editors/map.js";
import { formatFloat } from "../editors/numbers.js";
import { referenceEditor } from "../editors/reference.js";
import { menuEditor, numberEditor, switchEditor } from "../editors/scalars.js";
import { TextField } from "../editors/text-field.js";
import { uriEditor } from "../editors/uri.js";
import { colorEditor, rotationEditor, vectorEditor } from "../editors/vectors.js";
import { Note } from "../note.js";
import { componentLabel, propertyLabel } from "../words.js";
import { ScriptEditor } from "./script.js";

function createVectorEditor(binding: Binding<number[]>, { laneCount, format }: Property): Editor {
  if (format === "color") {
    return colorEditor(binding, "rgba".slice(0, laneCount));
  }
  return format === "quaternion"
    ? rotationEditor(binding)
    : vectorEditor(binding, "xyzw".slice(0, laneCount));
}

function createEditor(binding: Binding<Value>, property: Property, context: Context): Editor {
  if (property.itemType && property.format === "audience") {
    return new AudiencesEditor(binding as Binding<string[]>);
  }
  if (property.itemType) {
    const item = { ...property, type: property.itemType, itemType: null };
    return new ListEditor(binding as Binding<Item[]>, item, (one) =>
      createEditor(one as Binding<Value>, item, context),
    );
  }
  if (property.options.length > 0) {
    return menuEditor(binding, property);
  }
  if (property.laneCount > 1) {
    return createVectorEditor(binding as Binding<number[]>, property);
  }
  switch (property.type) {
    case "bool":
      return switchEditor(binding as Binding<boolean>);
    case "string":
      if (property.format === "uri") {
        return uriEditor(binding as Binding<string>, context.session);
      }
      return property.format === "entity"
        ? referenceEditor(binding as Binding<string>, context)
        : new TextField(binding as Binding<string>);
    case "bytes":
      return bytesEditor(binding as Binding<Uint8Array>);
    case "stringToStringMap":
      return new MapEditor(binding as Binding<Record<string, string>>);
    default:
      return numberEditor(binding as Binding<number>, property);
  }
}

function describe(property: Property): string {
  const { description, type, elementType, key, minimum, maximum, maxBytes, maxItems } = property;
  const spell = (bound: number | bigint) =>
    elementType === "float" ? formatFloat(Number(bound)) : bound;
  const facts = [
    type,
    minimum !== null && maximum !== null && `${spell(minimum)} to ${spell(maximum)}`,
    maxBytes && `at most ${maxBytes} bytes`,
    maxItems && `at most ${maxItems} items`,
    `key ${key}`,
  ];
  return `${description}\n${facts.filter(Boolean).join(", ")}`.trim();
}

export class PropertyRow {
  readonly element: HTMLElement;
  readonly #component: Component;
  readonly #key: number;
  readonly #editor: Editor;
  readonly #isKeptByServer: boolean;
  readonly #note = new Note();
  /** The component's generation at the last read, so that a long value is not copied for nothing. */
  #generation: number | bigint = -1;
  #value: Value = "";

  constructor(context: Context, component: Component, property: Property) {
    const label = propertyLabel(property);
    const { entity, type, number } = component;
    const title = componentLabel(component);
    const binding: Binding<Value> = {
      label,
      note: this.#note,
      place: {
        drafts: context.drafts,
        entityId: entity.id,
        key: `${entity.id}/${type.typeId}/${number}`,
        describe: () => (component.isAlive ? componentLabel(component) : title),
      },
      read: () => this.#read(),
      write: (make, settle) =>
        context.session.edit(this.#note, () => component.setProperty(property.key, make()), settle),
    };
    const isScript = component.type.name === "Script" && property.name === "scriptSource";
    this.#component = component;
    this.#key = property.key;
    this.#isKeptByServer = component.type.name === "Access" && property.name === "setByPlayer";
    this.#editor = isScript
      ? new ScriptEditor(context, component, binding as Binding<string>)
      : createEditor(binding, property, context);
    this.element = element(
      "div",
      isScript ? "property wide" : "property",
      element("bdi", { class: "label", title: describe(property) }, label),
      this.#editor.element,
      this.#note.element,
    );
  }

  refresh(isLocked: boolean): void {
    this.#editor.refresh(isLocked || this.#isKeptByServer);
  }

  /** A component or a property that is gone keeps its last value, for a field that is left after that. */
  #read(): Value {
    const component = this.#component;
    if (component.isAlive && component.generation !== this.#generation) {
      const properties = component.world.findType(component.type)?.properties;
      if (properties?.some(({ key }) => key === this.#key)) {
        this.#value = component.getProperty(this.#key);
      }
      this.#generation = component.generation;
    }
    return this.#value;
  }
}
