// Where the visitor is: the wing's name, the map, and the buttons to walk on.
import type { World } from "syntity";
import { createStore } from "syntity/view";
import { MathUtils } from "three";
import { toCss } from "../../room/src/shared/models.ts";
import { follow } from "../../room/src/shared/stores.ts";
import { find } from "./page.ts";
import { TURN, WINGS, wrap } from "./plan.ts";
import type { Walker } from "./walker.ts";

function addToMap(index: number, go: () => void): SVGElement {
  const tile = document.createElementNS("http://www.w3.org/2000/svg", "path");
  tile.setAttribute("d", "M31 -4 45 -6V6L31 4Z");
  tile.setAttribute("transform", `rotate(${-MathUtils.radToDeg(index * TURN)})`);
  tile.setAttribute("role", "button");
  tile.tabIndex = 0;
  tile.append(document.createElementNS(tile.namespaceURI, "title"));
  tile.addEventListener("click", go);
  tile.addEventListener("keydown", ({ key }) => key === "Enter" && go());
  return find("#map").appendChild(tile);
}

/** Gives the function to call when the walker has moved. `leave` is called on going to another wing. */
export function showGuide(world: World, walker: Walker, place: string, leave: () => void) {
  const tiles = Array.from({ length: WINGS }, (_, at) => addToMap(at, () => walker.jumpTo(at)));
  find("#previous").addEventListener("click", () => walker.walkOn(-1));
  find("#next").addEventListener("click", () => walker.walkOn(1));
  find("nav").hidden = false;

  // Every wing's own entity is in the view, but only a near one has children there.
  const wings = createStore(world, () =>
    Array.from(world.query({ read: ["Wing"] }), ({ entity, Wing: { index, title, color } }) => ({
      index: Number(index),
      title,
      color: toCss(color),
      isLoaded: entity.children.length > 0,
    })),
  );

  let here = walker.wing;
  function show(): void {
    const all = wings.getSnapshot();
    for (const { index, title, color, isLoaded } of all) {
      const tile = tiles[index];
      tile?.setAttribute("fill", color);
      tile?.firstElementChild?.replaceChildren(title);
      tile?.classList.toggle("loaded", isLoaded);
      tile?.classList.toggle("here", index === here);
    }
    const wingBy = (way: number) => all.find(({ index }) => index === wrap(here + way));
    find("#place").textContent = `${place} · Wing ${here + 1}`;
    find("h1").textContent = wingBy(0)?.title ?? "";
    find("header").style.setProperty("--color", wingBy(0)?.color ?? null);
    find("#previous").textContent = wingBy(-1)?.title ?? "";
    find("#next").textContent = wingBy(1)?.title ?? "";
    find("#loaded").textContent = `${all.filter(({ isLoaded }) => isLoaded).length} loaded`;
  }
  follow(wings, show);

  return () => {
    const heading = -MathUtils.radToDeg(walker.gaze.y);
    find("#arrow").setAttribute("transform", `translate(0 -4) rotate(${heading})`);
    if (here !== walker.wing) {
      here = walker.wing;
      leave();
      show();
    }
  };
}
