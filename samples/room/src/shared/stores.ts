// Keeps parts of a page up to date. With React, these stores would go to useSyncExternalStore.
import type { Entity, World } from "syntity";
import { createStore, type Store } from "syntity/view";
import { toCss } from "./models.ts";

export function follow<Value>(store: Store<Value>, show: (value: Value) => void): void {
  let shown = store.getSnapshot();
  show(shown);
  store.subscribe(() => {
    if (shown !== store.getSnapshot()) {
      shown = store.getSnapshot();
      show(shown);
    }
  });
}

export function showVisitors(world: World, own: Entity): void {
  const list = document.querySelector("#visitors") as HTMLElement;
  const visitors = createStore(world, () =>
    Array.from(world.query({ read: ["UserAvatar"] }), ({ entity, UserAvatar: avatar }) => ({
      name: entity === own ? `${avatar.displayName} (you)` : avatar.displayName,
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
