// The Access components of an entity's ancestors, which bind it too.
import type { Component, Entity } from "syntity";
import type { Context } from "../context.js";
import { button, element, setChildren, setText, Views } from "../dom.js";
import { describeRules, entityLabel } from "../words.js";

/** The nearest comes first. */
function accessAbove({ parent }: Entity): Component[] {
  const found: Component[] = [];
  for (let above = parent; above; above = above.parent) {
    found.push(...above.getComponents("Access"));
  }
  return found;
}

class RuleRow {
  readonly element: HTMLElement;
  readonly #access: Component;
  readonly #place = element("bdi");
  readonly #rules = element("bdi");

  constructor(context: Context, access: Component) {
    const go = () => {
      context.select(access.entity);
      context.focus("details");
    };
    this.#access = access;
    this.element = element("li", {}, button("quiet small", go, this.#place), this.#rules);
  }

  refresh(): void {
    const access = this.#access;
    const owner = access.getProperty("owner");
    const audiences = (name: string) => access.getProperty(name) as string[];
    const rules = describeRules(audiences("read"), audiences("write"));
    setText(this.#place, entityLabel(access.entity.name));
    setText(this.#rules, owner ? `Owner: ${owner} · ${rules}` : rules);
  }
}

export class RulesAbove {
  readonly element: HTMLElement;
  readonly #entity: Entity;
  readonly #list = element("ul");
  readonly #rows: Views<Component, RuleRow>;

  constructor(context: Context, entity: Entity) {
    const attributes = { class: "card rules", role: "group", "aria-label": "Rules from above" };
    const heading = element("div", "heading", element("h3", {}, "Rules from above"));
    this.#entity = entity;
    this.#rows = new Views((access) => new RuleRow(context, access));
    this.element = element("div", attributes, heading, this.#list);
  }

  refresh(): void {
    const rows = this.#rows.keep(accessAbove(this.#entity));
    this.element.hidden = rows.length === 0;
    setChildren(
      this.#list,
      rows.map((row) => row.element),
    );
    for (const row of rows) {
      row.refresh();
    }
  }
}
