// Turns the pointer into what a visitor does. Dragging anything else orbits the camera.
import { Vector2 } from "three";
import { buttonUnder, hitUnder, isDraggable, isLevel, standUnder } from "./pointing.ts";
import { showProblem } from "./shared/notice.ts";
import type { Stage } from "./stage.ts";
import type { Visitor } from "./visitor.ts";

export function addControls(stage: Stage, visitor: Visitor): void {
  const canvas = stage.renderer.domElement;
  const pressedAt = new Vector2();
  const isStill = ({ x, y }: PointerEvent) => pressedAt.distanceTo({ x, y }) < 5;

  function onDown(event: PointerEvent): void {
    pressedAt.set(event.x, event.y);
    const hit = hitUnder(event, stage);
    if (hit && event.button === 0 && isDraggable(hit.entity)) {
      stage.orbit.enabled = false;
      canvas.setPointerCapture(event.pointerId);
      visitor.pickUp(hit.entity).catch(showProblem);
    }
  }

  function onMove(event: PointerEvent): void {
    const { carried } = visitor;
    if (carried) {
      const stand = isStill(event) ? undefined : standUnder(event, stage, carried);
      if (stand) {
        visitor.carryTo(stand);
      }
      canvas.style.cursor = "grabbing";
    } else {
      const hit = hitUnder(event, stage);
      const isLive = (hit && isDraggable(hit.entity)) || buttonUnder(event, stage);
      canvas.style.cursor = isLive ? "pointer" : "";
    }
  }

  function onUp(event: PointerEvent): void {
    if (event.button === 0 && isStill(event)) {
      const button = buttonUnder(event, stage);
      const hit = hitUnder(event, stage);
      if (button) {
        visitor.press(button).catch(showProblem);
      } else if (hit && isLevel(hit) && hit.point.y < 0.1) {
        visitor.goal.copy(hit.point).setY(0);
      }
    }
    letGo();
  }

  function letGo(): void {
    stage.orbit.enabled = true;
    visitor.putDown().catch(showProblem);
  }

  /** Further fingers are only for the orbit, whose own listeners come after these. */
  function listen(type: `pointer${"down" | "move" | "up" | "cancel"}`, action: typeof onUp): void {
    canvas.addEventListener(type, (event) => event.isPrimary && action(event), { capture: true });
  }
  listen("pointerdown", onDown);
  listen("pointermove", onMove);
  listen("pointerup", onUp);
  listen("pointercancel", letGo);
}
