// The curator's controls: a handle and a form for the chosen exhibit, and the bar with undo and publishing.
import type { Entity, World } from "syntity";
import { createStore, subscribe } from "syntity/view";
import { Box3, type Vector2, Vector3 } from "three";
import { CSS2DObject } from "three/addons/renderers/CSS2DRenderer.js";
import { showProblem } from "../../room/src/shared/notice.ts";
import { follow } from "../../room/src/shared/stores.ts";
import { Choice } from "./choice.ts";
import { isTyping } from "./controls.ts";
import { add, move, turn } from "./curator.ts";
import { find, showStatus } from "./page.ts";
import { fromWing, HALF_LENGTH, HALF_WIDTH, TURN, toWing, UP, wingAt } from "./plan.ts";
import type { Stage } from "./stage.ts";
import { positionOf, type Walker } from "./walker.ts";

type History = ReturnType<World["trackHistory"]>;

const HALL = new Box3(
  new Vector3(-HALF_WIDTH, 0, -HALF_LENGTH - 2),
  new Vector3(HALF_WIDTH, 20, HALF_LENGTH + 2),
);
const FIELDS = ["title", "caption"] as const;
const inputOf = (field: string) => find<HTMLInputElement>(`input[name=${field}]`);

/** Shows why an edit was refused. */
function on(target: Element, type: string, action: (event: PointerEvent) => unknown): void {
  target.addEventListener(type, (event) => {
    (async () => action(event as PointerEvent))().catch(showProblem);
  });
}

/** The point of a wing's floor that is at a pixel, or below the wall that is there. */
function floorAt(stage: Stage, wing: number, { x, y }: Vector2): Vector3 | null {
  const { ray } = stage.rayThrough(x, y);
  ray.set(toWing(wing, ray.origin), ray.direction.applyAxisAngle(UP, -wing * TURN));
  const hit = ray.intersectBox(HALL, new Vector3());
  return hit && fromWing(wing, hit.x, hit.z);
}

function addDragging(handle: HTMLElement, stage: Stage, choice: Choice, history: History): void {
  /** From the pointer to the foot of the exhibit, in pixels. */
  let offset: Vector2 | null = null;
  on(handle, "pointerdown", (event) => {
    if (choice.entity && !offset) {
      handle.setPointerCapture(event.pointerId);
      offset = stage.pixelOf(positionOf(choice.entity)).sub(event);
      history.beginGroup(); // However long it takes, a drag is one step.
    }
  });
  on(handle, "pointermove", (event) => {
    if (choice.entity && offset && event.isPrimary) {
      const wing = wingAt(positionOf(choice.entity));
      const point = floorAt(stage, wing, offset.clone().add(event));
      if (point) {
        move(choice.entity, wing, point);
      }
    }
  });
  on(handle, "lostpointercapture", () => {
    if (offset) {
      offset = null;
      history.endGroup();
    }
  });
}

function addForm(choice: Choice): void {
  for (const field of FIELDS) {
    on(inputOf(field), "change", () =>
      choice.entity?.getComponent("Exhibit")?.setProperty(field, inputOf(field).value),
    );
  }
  on(find("#turn"), "click", () => choice.entity && turn(choice.entity));
  on(find("#remove"), "click", () => choice.entity?.destroy());
}

function showForm(entity: Entity | null): void {
  const exhibit = entity?.getComponent("Exhibit");
  find("#label").hidden = !exhibit;
  find<HTMLButtonElement>("#turn").disabled = exhibit?.hangs ?? true;
  for (const field of FIELDS) {
    if (inputOf(field) !== document.activeElement) {
      inputOf(field).value = exhibit?.[field] ?? "";
    }
  }
}

function addHistory(world: World, history: History): void {
  for (const deed of ["undo", "redo"] as const) {
    on(find(`#${deed}`), "click", async () => {
      const { skipped } = await history[deed]();
      showStatus(skipped.length > 0 ? "What someone else has changed since was left alone." : "");
    });
  }
  addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !isTyping(event)) {
      event.preventDefault();
      find(event.shiftKey ? "#redo" : "#undo").click();
    }
  });
  function show(): void {
    find<HTMLButtonElement>("#undo").disabled = !history.canUndo;
    find<HTMLButtonElement>("#redo").disabled = !history.canRedo;
  }
  subscribe(world, show);
  addEventListener("lostpointercapture", show); // The end of a drag changes nothing in the world.
  show();
}

function addStore(world: World, walker: Walker, choice: Choice): void {
  const menu = find<HTMLSelectElement>("#add");
  const spares = () => world.findEntity("Store")?.children ?? [];
  follow(
    createStore(world, () => spares().map(({ name }) => name)),
    (names) =>
      menu.replaceChildren(new Option("Add…", ""), ...names.map((name) => new Option(name))),
  );
  on(menu, "change", () => {
    const spare = spares().find(({ name }) => name === menu.value);
    menu.value = "";
    menu.blur();
    showStatus("");
    if (spare) {
      const ahead = new Vector3(0, 0, -5).applyAxisAngle(UP, walker.gaze.y).add(walker.position);
      choice.set(add(world, spare, walker.wing, ahead));
      if (choice.entity?.getComponent("Exhibit")?.hangs) {
        walker.approach(choice.entity); // Its wall may be out of sight.
      }
    }
  });
}

export function addTools(
  world: World,
  stage: Stage,
  walker: Walker,
  publish: () => Promise<string>,
) {
  const history = world.trackHistory();
  const handle = new CSS2DObject(document.createElement("button"));
  Object.assign(handle.element, { id: "handle", ariaLabel: "Move" });
  stage.scene.add(handle);

  const choice = new Choice(world, (entity) => {
    showForm(entity);
    handle.visible = entity !== null;
    if (entity) {
      handle.position.copy(positionOf(entity)).y += entity.getComponent("Exhibit")?.hangs
        ? 2.4
        : 1.5;
    }
    stage.isStale = true;
  });
  choice.set(null);
  addDragging(handle.element, stage, choice, history);
  addForm(choice);
  addHistory(world, history);
  addStore(world, walker, choice);

  const button = find<HTMLButtonElement>("#publish");
  on(button, "click", async () => {
    button.disabled = true;
    showStatus("Publishing…");
    try {
      showStatus(await publish());
    } catch (error) {
      showStatus("");
      throw error;
    } finally {
      button.disabled = false;
    }
  });
  find("#tools").hidden = false;
  showStatus("Tap an exhibit to move, label or remove it.");
  return choice;
}
