// What is under the pointer, and where a carried thing would stand.
import type { Entity } from "syntity";
import { Box3, type Object3D, Raycaster, Vector3 } from "three";
import type { Stage } from "./stage.ts";

export interface Hit {
  entity: Entity;
  point: Vector3;
  normal: Vector3;
}

const DOWN = new Vector3(0, -1, 0);
/** Half the width of a fingertip, in pixels. */
const REACH = 22;

export const isLevel = (hit: Hit) => hit.normal.y > 0.9;
export const isDraggable = (entity: Entity) => entity.getComponent("Shape")?.draggable === true;
const isButton = (entity: Entity) => entity.getComponent("LightSwitch") !== null;

/** Only shapes have an entity. */
function solidsOf({ scene }: Stage, except?: Entity): Object3D[] {
  return scene.children.filter(({ userData: { entity } }) => entity?.isAlive && entity !== except);
}

function firstHit(ray: Raycaster, solids: Object3D[]): Hit | undefined {
  const [hit] = ray.intersectObjects(solids, false);
  const normal = hit?.face?.normal.clone().transformDirection(hit.object.matrixWorld);
  return hit && normal && { entity: hit.object.userData.entity, point: hit.point, normal };
}

export function hitUnder({ x, y }: PointerEvent, stage: Stage, except?: Entity): Hit | undefined {
  return firstHit(stage.rayThrough(x, y), solidsOf(stage, except));
}

/** A button is small on a phone, so a press beside it counts, unless it is on a thing to carry. */
export function buttonUnder(event: PointerEvent, stage: Stage): Entity | undefined {
  const entity = hitUnder(event, stage)?.entity;
  if (entity && (isButton(entity) || isDraggable(entity))) {
    return isButton(entity) ? entity : undefined;
  }
  return solidsOf(stage).find(({ userData, matrixWorld }) => {
    const onScreen = stage.pixelOf(new Vector3().setFromMatrixPosition(matrixWorld));
    return onScreen.distanceTo(event) <= REACH && isButton(userData.entity);
  })?.userData.entity;
}

/** On the level surface under the pointer, or at the foot of a steep one, and never inside a solid. */
export function standUnder(event: PointerEvent, stage: Stage, thing: Entity): Vector3 | undefined {
  const [width = 0, height = 0, depth = 0] = thing.getComponent("Shape")?.size ?? [];
  const solids = solidsOf(stage, thing);
  let hit = hitUnder(event, stage, thing);
  if (hit && !isLevel(hit)) {
    const clearance = hit.normal.setY(0).setLength(Math.max(width, depth) / 2);
    hit = firstHit(new Raycaster(hit.point.add(clearance), DOWN), solids);
  }
  if (!hit || !isLevel(hit)) {
    return undefined;
  }
  const centre = hit.point.clone().addScaledVector(DOWN, -height / 2);
  const isInside = solids.some((solid) => new Box3().setFromObject(solid).containsPoint(centre));
  return isInside ? undefined : hit.point;
}
