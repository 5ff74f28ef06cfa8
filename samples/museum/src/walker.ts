// This tab's avatar, whose eyes are the camera.
import type { Entity, World } from "syntity";
import { Euler, MathUtils, Quaternion, Vector2, Vector3 } from "three";
import { describeGuest } from "../../room/src/shared/guest.ts";
import { fromWing, HALF_LENGTH, keepInside, TURN, UP, wingAt, wrap } from "./plan.ts";

const EYE_HEIGHT = 1.7;
const METRES_A_SECOND = 5;
/** From the middle of a plinth or a bench. */
const CLEARANCE = 1;
/** A slow frame is walked in pieces, so that it jumps over nothing. */
const STEP_SECONDS = 1 / 30;
/** Along a wing, where one stands on coming in. */
const ENTRANCE = HALF_LENGTH - 1.6;
const RESTING_PITCH = 0.12;

export const positionOf = (entity: Entity) => new Vector3(...entity.globalPose.position);

export class Walker {
  readonly avatar: Entity;
  readonly position = new Vector3();
  readonly gaze = new Euler(0, 0, 0, "YXZ");
  /** What the keys ask for: X is to the right, and Y is ahead. */
  readonly drive = new Vector2();
  readonly #angle: number;
  #route: Vector3[] = [];
  /** What to turn towards. */
  #sight: Vector3 | null = null;

  constructor(world: World, name: string | null, wing: number) {
    const { displayName, color, angle } = describeGuest(world.connection.peer ?? 1, name);
    this.#angle = angle;
    this.avatar = world.createEntity(displayName, { lifetime: "session" });
    this.avatar.addComponent("Transform");
    this.avatar.addComponent("UserAvatar", { displayName, color });
    this.jumpTo(wing);
  }

  get wing(): number {
    return wingAt(this.position);
  }

  get eyes(): Vector3 {
    return this.position.clone().setY(EYE_HEIGHT);
  }

  jumpTo(wing: number): void {
    this.#follow([], null);
    this.position.copy(this.#entrance(wing, 1));
    this.gaze.set(RESTING_PITCH, wing * TURN, 0);
    this.#share();
  }

  walkTo(point: Vector3): void {
    this.#follow([keepInside(point)], null);
  }

  /** Through the door to the next wing, or with -1 to the previous one. */
  walkOn(way: 1 | -1): void {
    const wing = wrap(this.wing + way);
    const door = fromWing(this.wing, 0, -way * (HALF_LENGTH - 1));
    const farEnd = fromWing(wing, 0, -way * HALF_LENGTH).setY(3.5);
    this.#follow([door, fromWing(wing, 0, way * HALF_LENGTH), this.#entrance(wing, way)], farEnd);
  }

  /** Goes to stand before an exhibit. */
  approach(entity: Entity): void {
    const [at, hangs] = [positionOf(entity), entity.getComponent("Exhibit")?.hangs];
    const facing = new Vector3(0, 0, 1).applyQuaternion(
      new Quaternion(...entity.globalPose.rotation),
    );
    const away = hangs ? facing.setLength(3.6) : this.position.clone().sub(at).setLength(2.7);
    this.#follow([keepInside(away.add(at))], at.setY(hangs ? 1.9 : 1.2));
  }

  look(yaw: number, pitch: number): void {
    this.#sight = null;
    this.gaze.y += yaw;
    this.gaze.x = MathUtils.clamp(this.gaze.x + pitch, -1.1, 1.2);
  }

  walk(dt: number): void {
    if (this.drive.lengthSq() > 0) {
      this.#follow([], null);
    }
    const pieces = Math.ceil(dt / STEP_SECONDS);
    for (let piece = 0; piece < pieces; piece++) {
      this.#step(dt / pieces);
      this.#turn(dt / pieces);
    }
    this.#share();
  }

  #entrance(wing: number, way: number): Vector3 {
    return fromWing(
      wing,
      0.7 * Math.sin(this.#angle),
      way * (ENTRANCE + 0.8 * Math.cos(this.#angle)),
    );
  }

  #follow(route: Vector3[], sight: Vector3 | null): void {
    this.#route = route;
    this.#sight = sight;
  }

  #step(dt: number): void {
    const [goal] = this.#route;
    const ahead = new Vector3(this.drive.x, 0, -this.drive.y).applyAxisAngle(UP, this.gaze.y);
    const step = (goal?.clone().sub(this.position) ?? ahead).clampLength(0, METRES_A_SECOND * dt);
    if (!goal && step.lengthSq() === 0) {
      return;
    }
    const before = this.position.clone();
    this.position.add(step);
    for (const { entity, Exhibit } of this.avatar.world.query({ read: ["Exhibit"] })) {
      if (!Exhibit.hangs) {
        const centre = positionOf(entity).setY(0);
        this.position.sub(centre).clampLength(CLEARANCE, Number.MAX_VALUE).add(centre);
      }
    }
    this.position.copy(keepInside(this.position));
    // It has arrived, or can come no nearer.
    if (goal && before.distanceTo(goal) - this.position.distanceTo(goal) < 0.01 * dt) {
      this.#route.shift();
    }
  }

  #turn(dt: number): void {
    if (this.#sight) {
      const { x, y, z } = this.#sight.clone().sub(this.eyes);
      const turn = Math.atan2(-x, -z) - this.gaze.y;
      const yaw = Math.atan2(Math.sin(turn), Math.cos(turn)); // the short way round
      const pitch = Math.atan2(y, Math.hypot(x, z)) - this.gaze.x;
      this.gaze.y += yaw * 5 * dt;
      this.gaze.x += pitch * 5 * dt;
      if (this.#route.length === 0 && Math.hypot(yaw, pitch) < 0.003) {
        this.#sight = null;
      }
    }
  }

  /** Writing a value that is already there sends nothing. */
  #share(): void {
    if (this.avatar.isAlive) {
      this.avatar.getComponent("Transform")?.setProperties({
        position: this.position.toArray(),
        rotation: new Quaternion().setFromAxisAngle(UP, this.gaze.y).toArray(),
      });
    }
  }
}
