// A drag looks around, a tap walks or chooses an exhibit, and the keys walk.
import type { Entity } from "syntity";
import { MathUtils, Vector2 } from "three";
import { wingAt } from "./plan.ts";
import type { Stage } from "./stage.ts";
import type { Walker } from "./walker.ts";

/** How far a finger may slip in a tap, in pixels. */
const SLIP = 6;
const KEYS: Record<string, [right: number, ahead: number]> = {
  KeyW: [0, 1],
  KeyS: [0, -1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

export const isTyping = ({ target }: Event) =>
  target instanceof HTMLInputElement || target instanceof HTMLSelectElement;

function addKeys(walker: Walker): void {
  const held = new Set<string>();
  function steer(): void {
    walker.drive.set(0, 0);
    for (const code of held) {
      walker.drive.add(new Vector2(...(KEYS[code] ?? [])));
    }
  }
  addEventListener("keydown", (event) => {
    if (!isTyping(event) && !event.ctrlKey && !event.metaKey) {
      held.add(event.code);
      steer();
    }
  });
  addEventListener("keyup", ({ code }) => {
    held.delete(code);
    steer();
  });
  addEventListener("blur", () => {
    held.clear();
    steer();
  });
}

export function addControls(
  stage: Stage,
  walker: Walker,
  choose: (exhibit: Entity | null) => void,
) {
  const canvas = stage.renderer.domElement;
  let press: { id: number; at: Vector2; isDrag: boolean } | null = null;

  function tap({ x, y }: PointerEvent): void {
    const hit = stage.pick(x, y);
    const isExhibit = hit?.entity.getComponent("Exhibit") && wingAt(hit.point) === walker.wing;
    choose(hit && isExhibit ? hit.entity : null);
    if (hit && !isExhibit) {
      walker.walkTo(hit.point);
    }
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.isPrimary && event.button === 0) {
      press = { id: event.pointerId, at: new Vector2(event.x, event.y), isDrag: false };
      canvas.setPointerCapture(event.pointerId);
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (press?.id === event.pointerId && (press.isDrag || press.at.distanceTo(event) > SLIP)) {
      const perPixel = (1.3 * MathUtils.degToRad(stage.camera.getEffectiveFOV())) / innerHeight;
      walker.look((event.x - press.at.x) * perPixel, (event.y - press.at.y) * perPixel);
      press.at.set(event.x, event.y);
      press.isDrag = true;
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press?.id === event.pointerId && !press.isDrag) {
      tap(event);
    }
  });
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => {
    if (press?.id === pointerId) {
      press = null;
    }
  });
  addKeys(walker);
}
