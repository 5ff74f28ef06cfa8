// What a curator does to the draft. Each method is one step of the history.
import type { Entity, World } from "syntity";
import { MathUtils, Matrix4, Quaternion, type Vector3 } from "three";
import { frameOf } from "../../room/src/shared/stage.ts";
import { fromWing, HALF_LENGTH, HALF_WIDTH, HOOKS, TURN, toWing, UP } from "./plan.ts";
import { positionOf } from "./walker.ts";

/** The key that the import gives to the root of the spare exhibits. */
export const STORE = "gltf:Store";
/** From a wall to the middle of a plinth. */
const CLEARANCE = 1.1;

const within = (value: number, half: number) =>
  MathUtils.clamp(value, CLEARANCE - half, half - CLEARANCE);

function nearestFreeHook(picture: Entity, wing: number, point: Vector3) {
  const taken = [...picture.world.query({ read: ["Exhibit"] })]
    .filter(({ entity, Exhibit }) => Exhibit.hangs && entity !== picture)
    .map(({ entity }) => positionOf(entity));
  const [hook] = HOOKS.map(({ x, z, yaw }) => ({ at: fromWing(wing, x, z), yaw }))
    .filter(({ at }) => taken.every((other) => other.distanceTo(at) > 1))
    .sort((a, b) => a.at.distanceTo(point) - b.at.distanceTo(point));
  if (!hook) {
    throw new Error("This wing's walls are full. Remove a picture first.");
  }
  return hook;
}

/** Puts an exhibit as near to a point as it can go in a wing: on the floor, or on a wall. */
export function move(entity: Entity, wing: number, point: Vector3): void {
  const transform = entity.ensureComponent("Transform");
  const toParent = frameOf(entity.parent).invert();
  if (entity.getComponent("Exhibit")?.hangs) {
    const { at, yaw } = nearestFreeHook(entity, wing, point);
    const turn = new Matrix4().makeRotationY(wing * TURN + yaw).premultiply(toParent);
    transform.setProperties({
      position: at.applyMatrix4(toParent).toArray(),
      rotation: new Quaternion().setFromRotationMatrix(turn).toArray(),
    });
  } else {
    const wanted = toWing(wing, point);
    const stand = fromWing(wing, within(wanted.x, HALF_WIDTH), within(wanted.z, HALF_LENGTH));
    transform.position = stand.applyMatrix4(toParent).toArray();
  }
}

export function turn(entity: Entity): void {
  const transform = entity.ensureComponent("Transform");
  const eighth = new Quaternion().setFromAxisAngle(UP, Math.PI / 4);
  transform.rotation = eighth.multiply(new Quaternion(...transform.rotation)).toArray();
}

/** The new exhibit refers to the spare's asset, so nothing is uploaded. */
export function add(world: World, spare: Entity, wing: number, point: Vector3): Entity {
  const rows = [...world.query({ read: ["Wing"] })];
  const parent = rows.find(({ Wing }) => Wing.index === wing)?.entity ?? null;
  return world.transaction(() => {
    const entity = spare.clone();
    entity.parent = parent;
    move(entity, wing, point);
    return entity;
  });
}
