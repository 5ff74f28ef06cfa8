// The corner that says who is here.
import type { World } from "syntity";
import { createStore } from "syntity/view";
import { follow, showVisitors } from "./shared/stores.ts";
import type { Visitor } from "./visitor.ts";

const status = document.querySelector("#status") as HTMLElement;

export function showPanel(world: World, visitor: Visitor): void {
  const summary = createStore(world, () => {
    const isLit = world.findEntity("Lamp")?.getComponent("LightSource")?.enabled;
    return `The lamp is ${isLit ? "on" : "off"}`;
  });
  follow(summary, (text) => status.replaceChildren(text));
  showVisitors(world, visitor.avatar);
}
