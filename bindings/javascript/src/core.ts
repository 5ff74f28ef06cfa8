// What a world and its entities, components and systems share: the pointer and the ways to call it.
import type { CallHandler } from "./calls.js";
import { Component } from "./component.js";
import { Entity } from "./entity.js";
import { createError, type SyntityError } from "./errors.js";
import type { Listeners } from "./events.js";
import * as c from "./generated/native.js";
import { Link } from "./link.js";
import { type Pointer, readBuffer, readUint32, readUint64 } from "./memory.js";
import { Moves } from "./moves.js";
import { type ComponentType, spellType, type TypeRef, type TypesById } from "./reflection.js";
import { allocate, OUT, passText, sized, withScratch } from "./scratch.js";
import { toInt } from "./values.js";
import type { World } from "./world.js";
import { WorldTypes } from "./world-types.js";
import { Wrappers } from "./wrappers.js";

/** One call of the library, which gives a status. It runs under the rule of scratch.ts. */
export type Call = (world: Pointer) => number;

/** A call that lists handles. */
type Listing = (world: Pointer, handles: Pointer, capacity: number, count: Pointer) => number;

const FIRST_CAPACITY = 1024;

const forgotten = new FinalizationRegistry<[Pointer, Link]>(([pointer, link]) => {
  link.stop();
  c.syn_world_destroy(pointer);
});

export class Core {
  readonly world: World;
  readonly listeners: Listeners;
  /** Gives another world's core, or throws. World supplies it, since an import would be a cycle. */
  readonly coreOf: (world: unknown) => Core;
  readonly link: Link;
  readonly moves = new Moves(this);
  readonly callHandlers = new Map<string, CallHandler>();
  readonly #entities = new Wrappers<Entity>((handle) => this.hasEntity(handle));
  readonly #components = new Wrappers<Component>((handle) => this.hasComponent(handle));
  readonly #types: WorldTypes;
  #pointer: Pointer;
  #closing = Promise.resolve();
  #transactions = 0;
  #deliveryQueued = false;

  /** Takes over `pointer`. */
  constructor(
    world: World,
    pointer: Pointer,
    types: TypesById,
    listeners: Listeners,
    coreOf: Core["coreOf"],
  ) {
    this.world = world;
    this.#types = new WorldTypes(types);
    this.listeners = listeners;
    this.coreOf = coreOf;
    this.#pointer = pointer;
    this.link = new Link(this, pointer);
    forgotten.register(this, [pointer, this.link], this);
  }

  get isOpen(): boolean {
    return this.#pointer !== 0;
  }

  /** Never keep this across code of the user's, which may close the world. */
  get pointer(): Pointer {
    if (this.#pointer === 0) {
      throw createError(c.SYN_ERR_STATE, "the world is closed");
    }
    return this.#pointer;
  }

  /** The present types, or a closed world's last. Read OUT first, since this may overwrite it. */
  get types(): WorldTypes {
    this.followTypes();
    return this.#types;
  }

  /** Accessors check nothing, so this comes between receiving and any code of the user's. */
  followTypes(): void {
    if (this.isOpen) {
      this.#follow(this.#pointer);
    }
  }

  listTypes(areInterfaces: boolean): readonly ComponentType[] {
    this.#follow(this.pointer);
    return this.#types.select(areInterfaces);
  }

  /** The world is closed to its user at once, and is freed when it has left its space. */
  close(patience: number | null): Promise<void> {
    if (!this.isOpen) {
      return this.#closing;
    }
    const pointer = this.#pointer;
    this.check(c.syn_world_unwind(pointer));
    this.#pointer = 0;
    forgotten.unregister(this);
    this.listeners.clear();
    this.callHandlers.clear();
    this.#entities.clear();
    this.#components.clear();
    const outcome = this.link.leave(this, patience, () => c.syn_world_destroy(pointer));
    this.#closing = outcome.ended(); // Only the first call reports.
    this.link.stop();
    return outcome;
  }

  /** The error of the call that has just failed. */
  failure(status: number): SyntityError {
    this.queueDelivery();
    c.syn_world_get_error(this.pointer, OUT);
    return createError(status, c.read_syn_text(OUT));
  }

  check(status: number): number {
    if (status < 0) {
      throw this.failure(status);
    }
    return status;
  }

  /** Like `check`, for a call that may have left something to report or to send. */
  edited(status: number): number {
    if (!this.#deliveryQueued) {
      this.queueDelivery();
    }
    return this.check(status);
  }

  call(call: Call): number {
    return this.check(withScratch(() => call(this.pointer)));
  }

  edit(call: Call): number {
    return this.edited(this.call(call));
  }

  /** Has events delivered and edits sent once the running code is over. */
  queueDelivery(): void {
    if (!this.#deliveryQueued) {
      this.#deliveryQueued = true;
      queueMicrotask(() => {
        this.#deliveryQueued = false;
        this.link.pollSoon();
        this.deliver();
      });
    }
  }

  /** Gives the log and the events to their listeners. */
  deliver(): void {
    this.followTypes();
    if (this.listeners.deliver(this) && this.isOpen) {
      this.#tidy(false);
    }
  }

  transaction<T>(action: () => T): T {
    this.edit(c.syn_transaction_begin);
    this.#transactions++;
    let result: T;
    try {
      result = action();
      if (Object.prototype.toString.call(result) === "[object Promise]") {
        throw new TypeError("a transaction cannot return a promise: it ends when it returns");
      }
    } catch (error) {
      if (this.isOpen) {
        c.syn_transaction_abort(this.#pointer);
      }
      throw error;
    } finally {
      this.#transactions--;
    }
    this.edit(c.syn_transaction_commit);
    if (this.#transactions === 0) {
      this.#tidy(this.listeners.any);
    }
    return result;
  }

  /** Finds a type or an interface, or throws. */
  type(type: TypeRef): ComponentType {
    const name = spellType(type);
    this.call((world) => c.syn_world_find_type(world, ...passText(name, "a type"), OUT));
    const typeId = readUint64(OUT);
    return this.types.byId.get(typeId) as ComponentType;
  }

  findType(type: TypeRef): ComponentType | null {
    const name = spellType(type);
    const find = () => c.syn_world_find_type(this.pointer, ...passText(name, "a type"), OUT);
    return withScratch(find) === c.SYN_OK ? this.type(name) : null;
  }

  typeId(type: TypeRef): bigint {
    return BigInt(this.type(type).typeId);
  }

  handles(listing: Listing, capacity = FIRST_CAPACITY): BigUint64Array {
    return withScratch(() => {
      const at = allocate(8 * capacity);
      this.check(listing(this.pointer, at, capacity, OUT));
      const count = readUint32(OUT);
      return count > capacity
        ? this.handles(listing, count)
        : new BigUint64Array(readBuffer(at, 8 * count));
    });
  }

  hasEntity(handle: bigint): boolean {
    return this.isOpen && c.syn_entity_is_alive(this.#pointer, handle) !== 0;
  }

  hasComponent(handle: bigint): boolean {
    return this.isOpen && c.syn_component_is_alive(this.#pointer, handle) !== 0;
  }

  entity(handle: bigint): Entity {
    const mayReturn = this.#mayReturn(this.listeners.any);
    return (
      this.#entities.get(handle) ?? this.#entities.add(handle, Entity.wrap(this, handle), mayReturn)
    );
  }

  /** The entity that a call has just left in OUT. */
  foundEntity(): Entity | null {
    const handle = readUint64(OUT);
    return handle === 0n ? null : this.entity(handle);
  }

  /** `type` is what the caller knows of it, which serves if the component is gone already. */
  component(handle: bigint, type?: ComponentType): Component {
    const known = this.#components.get(handle);
    if (known) {
      return known;
    }
    if (type && !type.isInterface) {
      const mayReturn = this.#mayReturn(this.listeners.any);
      const made = Component.wrap(this, handle, this.#types.latest(type));
      return this.#components.add(handle, made, mayReturn);
    }
    if (type && !this.hasComponent(handle)) {
      return Component.wrap(this, handle, type);
    }
    this.check(c.syn_component_get_info(this.pointer, handle, sized(c.syn_component_info)));
    const { type_id: typeId } = c.read_syn_component_info(OUT);
    const { types } = this;
    return this.component(handle, types.byId.get(typeId) ?? types.retired(toInt(typeId)));
  }

  #follow(pointer: Pointer): void {
    if (this.#types.follow(pointer)) {
      for (const component of this.#components) {
        Component.retype(component, this.#types);
      }
    }
  }

  #mayReturn(eventsWait: boolean): boolean {
    return eventsWait || this.#transactions > 0 || this.link.isStarted;
  }

  #tidy(eventsWait: boolean): void {
    this.#entities.tidy(this.#mayReturn(eventsWait));
    this.#components.tidy(this.#mayReturn(eventsWait));
  }
}
