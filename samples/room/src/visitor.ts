// What this tab does to the shared world: walk, carry and press.
import { AuthorityError, type Entity, type Vec3, type World } from "syntity";
import { Quaternion, Vector3 } from "three";
import { describeGuest } from "./shared/guest.ts";
import { frameOf } from "./shared/stage.ts";

/** One drag, which may be over before the server has answered its claim. */
interface Grip {
  readonly entity: Entity;
  isGranted: boolean;
  /** Where the thing is to stand. */
  point: Vector3 | null;
}

const METRES_A_SECOND = 3;
/** A circle about the table that is clear of furniture. */
const START_RADIUS = 2.4;
const UP = new Vector3(0, 1, 0);

/** That another visitor was quicker is no fault, and the thing's label says who. */
function unlessTaken(error: unknown): void {
  if (!(error instanceof AuthorityError)) {
    throw error;
  }
}

export class Visitor {
  readonly avatar: Entity;
  /** Where the avatar is walking to. */
  readonly goal: Vector3;
  #grip: Grip | null = null;
  #lastClaim: Promise<unknown> = Promise.resolve();

  constructor(world: World, name: string | null) {
    const { displayName, color, angle } = describeGuest(world.connection.peer ?? 1, name);
    const start: Vec3 = [START_RADIUS * Math.cos(angle), 0, START_RADIUS * Math.sin(angle)];
    this.goal = new Vector3(...start);
    this.avatar = world.createEntity(displayName, { lifetime: "session" });
    this.avatar.addComponent("Transform", { position: start });
    this.avatar.addComponent("UserAvatar", { displayName, color });
    this.#face(new Vector3(3, 0, 3));
  }

  get carried(): Entity | null {
    return this.#grip?.entity.isAlive ? this.#grip.entity : null;
  }

  walk(dt: number): void {
    const transform = this.avatar.isAlive ? this.avatar.getComponent("Transform") : null;
    const position = transform ? new Vector3(...transform.position) : this.goal;
    const step = this.goal.clone().sub(position);
    if (transform && step.length() > 0.01) {
      this.#face(this.goal);
      transform.position = position.add(step.clampLength(0, METRES_A_SECOND * dt)).toArray();
    }
  }

  /** Resolves once the lamp has switched, here too. */
  async press(button: Entity): Promise<void> {
    await button.call("press");
  }

  /** The server grants one claim, so of two who reach for a thing, one gets it. */
  pickUp(entity: Entity): Promise<void> {
    const grip: Grip = { entity, isGranted: false, point: null };
    this.#grip = grip;
    const answer = this.#lastClaim.then(() => this.#claim(grip));
    this.#lastClaim = Promise.allSettled([answer]);
    return answer;
  }

  /** Stands what is carried on a point, once the claim is granted and for as long as it lasts. */
  carryTo(point: Vector3): void {
    if (this.#grip) {
      this.#grip.point = point;
      this.#place(this.#grip);
    }
  }

  /** The release waits for its claim and the move. A later claim waits too, so it stays behind. */
  async putDown(): Promise<void> {
    const grip = this.#grip;
    this.#grip = null;
    await this.#lastClaim;
    if (grip?.isGranted && grip.entity.isAlive) {
      await grip.entity.release("Transform").catch(unlessTaken);
    }
  }

  async #claim(grip: Grip): Promise<void> {
    try {
      await grip.entity.claim("Transform");
    } catch (error) {
      if (this.#grip === grip) {
        this.#grip = null;
      }
      return unlessTaken(error);
    }
    grip.isGranted = true;
    this.#place(grip);
  }

  #place({ entity, isGranted, point }: Grip): void {
    if (point && isGranted && entity.isAlive && entity.hasAuthority("Transform")) {
      const height = entity.getComponent("Shape")?.size[1] ?? 0;
      const centre = point.clone().addScaledVector(UP, height / 2);
      const position = centre.applyMatrix4(frameOf(entity.parent).invert()).toArray();
      entity.ensureComponent("Transform").position = position;
      this.#face(point);
    }
  }

  #face(point: Vector3): void {
    const transform = this.avatar.isAlive ? this.avatar.getComponent("Transform") : null;
    if (transform) {
      const [x, , z] = transform.position;
      const angle = Math.atan2(x - point.x, z - point.z);
      transform.rotation = new Quaternion().setFromAxisAngle(UP, angle).toArray();
    }
  }
}
