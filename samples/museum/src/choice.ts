// The exhibit that this tab has chosen, and the card that tells a visitor about it.
import type { Entity, World } from "syntity";
import { subscribe } from "syntity/view";
import { find } from "./page.ts";

export class Choice {
  #entity: Entity | null = null;
  readonly #show: (entity: Entity | null) => void;

  /** `show` is called whenever the choice or the exhibit may have changed. */
  constructor(world: World, show: (entity: Entity | null) => void) {
    this.#show = show;
    subscribe(world, () => show(this.entity));
  }

  /** Null also once it has been removed, or has left the view. */
  get entity(): Entity | null {
    return this.#entity?.isAlive ? this.#entity : null;
  }

  set(entity: Entity | null): void {
    find("input:focus")?.blur(); // What was typed there belongs to the former choice.
    this.#entity = entity;
    this.#show(entity);
  }
}

export function showCard(entity: Entity | null): void {
  const exhibit = entity?.getComponent("Exhibit");
  find("#card").hidden = !exhibit?.title;
  find("#card h2").textContent = exhibit?.title ?? "";
  find("#card p").textContent = exhibit?.caption ?? "";
}
