// Turns the pointer into what a visitor does. Dragging anything else orbits the camera.
import type { Entity } from "syntity";
import { Raycaster, Vector2, type Vector3 } from "three";
import { showProblem } from "./panel.ts";
import type { Stage } from "./stage.ts";
import type { Visitor } from "./visitor.ts";

interface Hit {
  entity: Entity;
  point: Vector3;
  isLevel: boolean;
}

const isButton = (entity: Entity) => entity.getComponent("LightSwitch") !== null;
const isDraggable = (entity: Entity) => entity.getComponent("Shape")?.draggable === true;

function hitsUnder({ clientX, clientY }: PointerEvent, { scene, camera }: Stage): Hit[] {
  const ray = new Raycaster();
  const pointer = new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
  ray.setFromCamera(pointer, camera);
  return ray.intersectObjects(scene.children, false).flatMap(({ object, point, face }) => {
    const entity: Entity | undefined = object.userData.entity; // Only shapes have one.
    return entity?.isAlive ? { entity, point, isLevel: (face?.normal.y ?? 0) > 0.9 } : [];
  });
}

export function addControls(stage: Stage, visitor: Visitor): void {
  const canvas = stage.renderer.domElement;
  const pressedAt = new Vector2();
  const isStill = ({ x, y }: PointerEvent) => pressedAt.distanceTo({ x, y }) < 5;

  function onDown(event: PointerEvent): void {
    pressedAt.set(event.x, event.y);
    const [hit] = hitsUnder(event, stage);
    if (hit && event.button === 0 && event.isPrimary && isDraggable(hit.entity)) {
      stage.orbit.enabled = false;
      canvas.setPointerCapture(event.pointerId);
      visitor.pickUp(hit.entity).catch(showProblem);
    }
  }

  function onMove(event: PointerEvent): void {
    const hits = hitsUnder(event, stage);
    const ground = hits.find(({ entity, isLevel }) => isLevel && entity !== visitor.carried);
    if (ground && !isStill(event)) {
      visitor.carryTo(ground.point);
    }
    const entity = visitor.carried ?? hits[0]?.entity;
    const isLive = entity?.isAlive && (isDraggable(entity) || isButton(entity));
    canvas.style.cursor = visitor.carried ? "grabbing" : isLive ? "pointer" : "";
  }

  function onUp(event: PointerEvent): void {
    const [hit] = event.button === 0 && isStill(event) ? hitsUnder(event, stage) : [];
    if (hit && isButton(hit.entity)) {
      visitor.press(hit.entity);
    } else if (hit?.isLevel && hit.point.y < 0.1) {
      visitor.goal.copy(hit.point).setY(0);
    }
    letGo();
  }

  function letGo(): void {
    stage.orbit.enabled = true;
    visitor.putDown().catch(showProblem);
  }

  canvas.addEventListener("pointerdown", onDown, { capture: true }); // before the orbit's own
  canvas.addEventListener("pointermove", onMove);
  canvas.addEventListener("pointerup", onUp);
  canvas.addEventListener("pointercancel", letGo);
}
