// The corner that says who is here. With React, these stores would go to useSyncExternalStore.
import type { World } from "syntity";
import { createStore, type Store } from "syntity/view";
import { toCss } from "./models.ts";
import type { Visitor } from "./visitor.ts";

const status = document.querySelector("#status") as HTMLElement;
const list = document.querySelector("#visitors") as HTMLElement;

function follow<Value>(store: Store<Value>, show: (value: Value) => void): void {
  let shown = store.getSnapshot();
  show(shown);
  store.subscribe(() => {
    if (shown !== store.getSnapshot()) {
      shown = store.getSnapshot();
      show(shown);
    }
  });
}

export function showPanel(world: World, visitor: Visitor): void {
  const summary = createStore(world, () => {
    const isLit = world.findEntity("Lamp")?.getComponent("LightSource")?.enabled;
    return `The lamp is ${isLit ? "on" : "off"}`;
  });
  follow(summary, (text) => status.replaceChildren(text));

  const visitors = createStore(world, () =>
    Array.from(world.query({ read: ["UserAvatar"] }), ({ entity, UserAvatar: avatar }) => ({
      name: entity === visitor.avatar ? `${avatar.displayName} (you)` : avatar.displayName,
      color: toCss(avatar.color),
    })),
  );
  follow(visitors, (all) => {
    list.replaceChildren();
    for (const { name, color } of all) {
      const item = list.appendChild(document.createElement("li"));
      item.textContent = name;
      item.style.setProperty("--color", color);
    }
  });
}
