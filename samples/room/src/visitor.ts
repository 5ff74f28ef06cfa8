// What this tab does to the shared world: walk, carry and press.
import { AuthorityError, type Entity, type Vec3, type World } from "syntity";
import { Quaternion, Vector3 } from "three";
import { frameOf } from "./stage.ts";

type Guest = [name: string, color: Vec3, start: Vec3];

const GUESTS: Guest[] = [
  ["Coral", [1, 0.25, 0.2], [2.1, 0, -0.8]],
  ["Sky", [0.15, 0.55, 1], [-1.6, 0, 1.4]],
  ["Lime", [0.4, 0.8, 0.12], [3.3, 0, -0.9]],
  ["Orchid", [0.75, 0.3, 0.95], [-2.2, 0, 2.9]],
  ["Amber", [1, 0.55, 0.06], [-2.3, 0, -0.4]],
  ["Mint", [0.15, 0.85, 0.6], [0.6, 0, -2.8]],
];
const METRES_A_SECOND = 3;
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
  #carried: Entity | null = null;

  constructor(world: World, name: string | null) {
    const peer = world.connection.peer ?? 1;
    const [guest, color, start] = GUESTS[(peer - 1) % GUESTS.length] as Guest;
    const displayName = name ?? guest;
    this.goal = new Vector3(...start);
    this.avatar = world.createEntity(displayName, { lifetime: "session" });
    this.avatar.addComponent("Transform", { position: start });
    this.avatar.addComponent("UserAvatar", { displayName, color });
    this.#face(new Vector3(3, 0, 3));
  }

  get carried(): Entity | null {
    return this.#carried;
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

  press(button: Entity): void {
    button.postMessage("entityClick", { id: button.id });
  }

  /** The server grants one claim, so of two who reach for a thing, one gets it. */
  async pickUp(entity: Entity): Promise<void> {
    this.#carried = entity;
    try {
      await entity.claim("Transform");
    } catch (error) {
      if (this.#carried === entity) {
        this.#carried = null;
      }
      unlessTaken(error);
    }
  }

  /** Stands what is carried on a point, once the claim is granted and for as long as it lasts. */
  carryTo(point: Vector3): void {
    const entity = this.#carried;
    if (entity?.isAlive && entity.hasAuthority("Transform")) {
      const height = entity.getComponent("Shape")?.size[1] ?? 0;
      const centre = point.clone().addScaledVector(UP, height / 2);
      const position = centre.applyMatrix4(frameOf(entity.parent).invert()).toArray();
      entity.ensureComponent("Transform").position = position;
      this.#face(point);
    }
  }

  /** Requests keep their order, so this is right even while the claim is on its way. */
  async putDown(): Promise<void> {
    const entity = this.#carried;
    this.#carried = null;
    if (entity?.isAlive) {
      await entity.release("Transform").catch(unlessTaken);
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
