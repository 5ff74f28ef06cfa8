// The ring of wings. In a wing's own frame, -Z leads to the next one and +X is outwards.
import { MathUtils, Vector3 } from "three";
import plan from "../plan.json";

export const { wings: WINGS, halfWidth: HALF_WIDTH, halfLength: HALF_LENGTH } = plan;
/** The angle from one wing to the next. */
export const TURN = (2 * Math.PI) / WINGS;
export const UP = new Vector3(0, 1, 0);
const MIDDLE = new Vector3(plan.ringRadius, 0, 0);
/** How near a visitor comes to a wall. */
const CLEARANCE = 0.7;

export const wrap = (index: number) => MathUtils.euclideanModulo(index, WINGS);
export const wingAt = ({ x, z }: Vector3) => wrap(Math.round(Math.atan2(-z, x) / TURN));

export function fromWing(index: number, x: number, z: number): Vector3 {
  return new Vector3(x, 0, z).add(MIDDLE).applyAxisAngle(UP, index * TURN);
}

export function toWing(index: number, point: Vector3): Vector3 {
  return point
    .clone()
    .applyAxisAngle(UP, -index * TURN)
    .sub(MIDDLE);
}

/** The nearest point of the floor where a visitor may stand: in a hall, or in a passage. */
export function keepInside(point: Vector3): Vector3 {
  const index = wingAt(point);
  const { x, z } = toWing(index, point);
  const within = (value: number, half: number) =>
    MathUtils.clamp(value, CLEARANCE - half, half - CLEARANCE);
  const inHall = fromWing(index, within(x, HALF_WIDTH), within(z, HALF_LENGTH));
  const inPassage = fromWing(index, within(x, plan.doorHalfWidth), z);
  return inHall.distanceTo(point) < inPassage.distanceTo(point) ? inHall : inPassage;
}

/** The places for pictures: the middle of each bay, and either side of each door. */
export const HOOKS = [-1, 1].flatMap((side) => {
  const besideDoor = (side * (plan.doorHalfWidth + HALF_WIDTH)) / 2;
  return [
    ...Array.from({ length: plan.bays }, (_, bay) => ({
      x: side * HALF_WIDTH,
      z: HALF_LENGTH * ((2 * bay + 1) / plan.bays - 1),
      yaw: (-side * Math.PI) / 2,
    })),
    { x: besideDoor, z: -HALF_LENGTH, yaw: 0 },
    { x: besideDoor, z: HALF_LENGTH, yaw: Math.PI },
  ];
});
