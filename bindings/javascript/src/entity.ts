import { type CopyAssetsOptions, copyAssets } from "./assets.js";
import { call } from "./calls.js";
import { expectMember, expectOptions, memberName, wrongArgument } from "./checks.js";
import type { Component, ComponentOf, PropertiesOf } from "./component.js";
import { expectPeer, type Peer, type WaitOptions } from "./connection.js";
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import { type Pointer, readBool, readInt32, readUint32, readUint64 } from "./memory.js";
import { type MessageOptions, postMessage } from "./messages.js";
import type { TypeRef } from "./reflection.js";
import { OUT, passText } from "./scratch.js";
import { readUnknown, type UnknownComponent } from "./unknown.js";
import { getValue, setValue, type Value, type ValueInput, type Vec3, type Vec4 } from "./values.js";
import type { World } from "./world.js";

/** Replicated and saved; replicated until its creator's session ends; or in this world alone. */
export type Lifetime = keyof typeof c.syn_lifetime;

/** What a peer may or may not do with an entity. "read" and "write" are about one type. */
export type Deed = keyof typeof c.syn_deed;

/** A place in space: right-handed, Y up, in metres. The rotation is a quaternion. */
export interface Pose {
  position: Vec3;
  rotation: Vec4;
  scale: Vec3;
}

export interface ComponentOptions {
  /** Tells it from the entity's other components of its type. */
  name?: string | undefined;
}

export interface MoveOptions {
  /** An entity of the destination. */
  parent?: Entity | null | undefined;
}

const ANY_TYPE = 2n ** 64n - 1n;

/** A named thing in a world, with components and children. One entity is always one object. */
export class Entity {
  readonly #core: Core;
  readonly #handle: bigint;

  private constructor(core: Core, handle: bigint) {
    this.#core = core;
    this.#handle = handle;
  }

  /** @internal */
  static wrap(core: Core, handle: bigint): Entity {
    return new Entity(core, handle);
  }

  /** @internal Gives 0 for null. */
  static handleOf(value: unknown, what: string): bigint {
    if (value === null) {
      return 0n;
    }
    if (typeof value !== "object" || !(#handle in value)) {
      throw wrongArgument(what, "an Entity or null", value);
    }
    return value.#handle;
  }

  get world(): World {
    return this.#core.world;
  }

  /** False once it is destroyed or its world is closed. */
  get isAlive(): boolean {
    return this.#core.hasEntity(this.#handle);
  }

  /** 32 hexadecimal digits, the same in every world and scene. */
  get id(): string {
    const text = OUT + c.syn_id.sizeof;
    this.#read(c.syn_entity_get_id);
    this.#core.call((world) => c.syn_world_format_id(world, OUT, text));
    return c.read_syn_text(text);
  }

  get lifetime(): Lifetime {
    return memberName(c.syn_lifetime, readInt32(this.#read(c.syn_entity_get_lifetime)));
  }

  /** The peer that made it, which may have left, or null. */
  get creator(): number | null {
    return readUint32(this.#read(c.syn_entity_get_creator)) || null;
  }

  /** The user that the nearest `Access` names, or for a session entity its creator's, or null. */
  get owner(): string | null {
    return c.read_syn_text(this.#read(c.syn_entity_get_owner)) || null;
  }

  /** The peer that runs its Owner scripts, `SERVER_PEER` for the server, or null. */
  get runner(): number | null {
    return readUint32(this.#read(c.syn_entity_get_runner)) || null;
  }

  get name(): string {
    return c.read_syn_text(this.#read(c.syn_entity_get_name));
  }

  set name(name: string) {
    this.#core.edit((world) =>
      c.syn_entity_set_name(world, this.#handle, ...passText(name, "name")),
    );
  }

  /** Null for a root. A new parent leaves the Transform's values as they are. */
  get parent(): Entity | null {
    this.#read(c.syn_entity_get_parent);
    return this.#core.foundEntity();
  }

  set parent(parent: Entity | null) {
    const handle = Entity.handleOf(parent, "parent");
    this.#core.edit((world) => c.syn_entity_set_parent(world, this.#handle, handle));
  }

  get children(): Entity[] {
    const handles = this.#core.handles((world, ...out) =>
      c.syn_entity_get_children(world, this.#handle, ...out),
    );
    return Array.from(handles, (handle) => this.#core.entity(handle));
  }

  /** Whether it has children outside the world's view. */
  get isPartial(): boolean {
    return readBool(this.#read(c.syn_entity_is_partial));
  }

  /** Its pose in the world, composed from its own and its ancestors'. */
  get globalPose(): Pose {
    return c.read_syn_pose(this.#read(c.syn_entity_get_global_pose));
  }

  /** All of its components, in order. */
  get components(): ComponentOf<string>[] {
    return this.getComponents<string>();
  }

  /** Adds a component with `values` over its defaults. If one is refused, nothing is added. */
  addComponent<Type extends TypeRef>(
    type: Type,
    values?: Partial<PropertiesOf<Type>>,
    options?: ComponentOptions,
  ): ComponentOf<Type> {
    return this.#add(c.syn_component_add, type, values, options) as ComponentOf<Type>;
  }

  /**
   * Like `addComponent`, unless there is one of this type and name. Peers get the same one.
   * `values` are initial values: they apply only if this adds it, as the server judges.
   */
  ensureComponent<Type extends TypeRef>(
    type: Type,
    values?: Partial<PropertiesOf<Type>>,
    options?: ComponentOptions,
  ): ComponentOf<Type> {
    const ensure = values === undefined ? c.syn_component_ensure : c.syn_component_ensure_initial;
    return this.#add(ensure, type, values, options) as ComponentOf<Type>;
  }

  /** The first component of a type or an interface, or null. */
  getComponent<Type extends TypeRef>(type: Type): ComponentOf<Type> | null {
    const core = this.#core;
    const info = core.type(type);
    core.call((world) => c.syn_entity_get_component(world, this.#handle, BigInt(info.typeId), OUT));
    const handle = readUint64(OUT);
    return handle === 0n ? null : (core.component(handle, info) as ComponentOf<Type>);
  }

  /** The components of a type or an interface, or all of them, in order. */
  getComponents<Type extends TypeRef>(type?: Type): ComponentOf<Type>[] {
    const core = this.#core;
    const info = type === undefined ? undefined : core.type(type);
    const typeId = info ? BigInt(info.typeId) : ANY_TYPE;
    const handles = core.handles((world, ...out) =>
      c.syn_entity_get_components(world, this.#handle, typeId, ...out),
    );
    return Array.from(handles, (handle) => core.component(handle, info) as ComponentOf<Type>);
  }

  /** Copies what it holds of types and keys that the world has no schema for, by number. */
  getUnknownComponents(): UnknownComponent[] {
    return readUnknown(this.#core, this.#handle);
  }

  /** Reads by a path such as "Arm/Bulb/Light.range": names of children, a type and a property. */
  getPropertyAt(path: string): Value {
    return getValue(this.#core, ...this.#find(path));
  }

  setPropertyAt(path: string, value: ValueInput): void {
    setValue(this.#core, ...this.#find(path), value);
  }

  /** Destroys it with its components and its descendants. */
  destroy(): void {
    this.#core.edit((world) => c.syn_entity_destroy(world, this.#handle));
  }

  /** Has the server refuse the open transaction if this entity is gone by then. */
  require(): void {
    this.#core.edit((world) => c.syn_entity_require(world, this.#handle));
  }

  /** Like `require`, and it must have the same name, parent, components and children. */
  requireUnchanged(): void {
    this.#core.edit((world) => c.syn_entity_require_unchanged(world, this.#handle));
  }

  /** Copies its subtree beside itself, with new ids. */
  clone(): Entity {
    this.#core.edit((world) => c.syn_entity_clone(world, this.#handle, OUT));
    return this.#core.entity(readUint64(OUT));
  }

  /**
   * Moves its subtree to another world, keeps all ids, and gives the entity there. If that world is
   * connected, the subtree also stays here until its server has saved it, and for good if refused.
   */
  moveTo(destination: World, options?: MoveOptions): Entity {
    const { parent = null } = expectOptions(options, ["parent"]);
    const parentHandle = Entity.handleOf(parent, "parent");
    const other = this.#core.coreOf(destination);
    this.#core.edit((world) =>
      c.syn_entity_move(world, this.#handle, other.pointer, parentHandle, OUT),
    );
    other.queueDelivery();
    const moved = other.entity(readUint64(OUT));
    if (other !== this.#core && this.isAlive) {
      this.#core.moves.follow(other);
    }
    return moved;
  }

  /** Copies the assets that its subtree refers to, so that `moveTo` may take it to another space. */
  async copyAssetsTo(destination: World, options?: CopyAssetsOptions): Promise<void> {
    return copyAssets(this.#core, this.#handle, this.#core.coreOf(destination), options);
  }

  /** Its subtree as a scene, which serves as a prefab. */
  toJson(): string {
    return c.read_syn_text(this.#read(c.syn_scene_save));
  }

  /** Sends a message about this entity, by default to its scripts' runner. */
  postMessage(name: string, parameters?: unknown, options?: MessageOptions): void {
    const { to = "runner" } = expectOptions(options, ["to"]);
    postMessage(this.#core, this.#handle, name, parameters, to);
  }

  /**
   * Whether this peer's role, the access rules and the holders allow a deed. "read" and "write"
   * take a type. The server knows more, and may still refuse.
   */
  can(deed: Deed, type?: TypeRef): boolean {
    return this.whyNot(deed, type) === null;
  }

  /** The reason why `can` is false, or null. */
  whyNot(deed: Deed, type?: TypeRef): string | null {
    const member = expectMember(c.syn_deed, deed, "deed");
    const takesType = deed === "read" || deed === "write";
    if (takesType === (type === undefined)) {
      throw wrongArgument(`the type for "${deed}"`, takesType ? "given" : "left out", type);
    }
    const typeId = type === undefined ? 0n : this.#core.typeId(type);
    this.#core.call((world) => c.syn_entity_get_refusal(world, this.#handle, member, typeId, OUT));
    return c.read_syn_text(OUT) || null;
  }

  /**
   * Has the runner of its scripts run a handler, and resolves with what that returns, once its edits
   * are saved and in this world. A throw there changes nothing, and rejects with status "script".
   * The parameters and the result travel as JSON.
   */
  call<Result = unknown>(
    name: string,
    parameters?: unknown,
    options?: WaitOptions,
  ): Promise<Result> {
    return call(this.#core, this.#handle, name, parameters, options);
  }

  /** The peer that has the sole right to write this type here, or null if anyone may. */
  getHolder(type: TypeRef): number | null {
    const typeId = this.#core.typeId(type);
    this.#core.call((world) => c.syn_authority_get_holder(world, this.#handle, typeId, OUT));
    return readUint32(OUT) || null;
  }

  /** Whether this peer is the holder. Offline, and for what is not shared, it always is. */
  hasAuthority(type: TypeRef): boolean {
    const typeId = this.#core.typeId(type);
    this.#core.call((world) => c.syn_authority_is_own(world, this.#handle, typeId, OUT));
    return readBool(OUT);
  }

  /** Asks for the authority over a type. Rejects with an AuthorityError if another holds it. */
  async claim(type: TypeRef, options?: WaitOptions): Promise<void> {
    await this.#ask(type, options, (...target) => c.syn_authority_claim(...target, OUT));
  }

  async release(type: TypeRef, options?: WaitOptions): Promise<void> {
    await this.#ask(type, options, (...target) => c.syn_authority_release(...target, OUT));
  }

  /** Hands what this peer holds to another, after its edits so far. */
  async transfer(type: TypeRef, peer: number | Peer, options?: WaitOptions): Promise<void> {
    const id = expectPeer(peer);
    await this.#ask(type, options, (...target) => c.syn_authority_transfer(...target, id, OUT));
  }

  /** For an admin: gives the authority to a peer, or to none, whoever holds it. */
  async assign(type: TypeRef, peer: number | Peer | null, options?: WaitOptions): Promise<void> {
    const id = peer === null ? 0 : expectPeer(peer);
    await this.#ask(type, options, (...target) => c.syn_authority_assign(...target, id, OUT));
  }

  get [Symbol.toStringTag](): string {
    return "Entity";
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.isAlive ? `Entity ${JSON.stringify(this.name)} ${this.id}` : "Entity <destroyed>";
  }

  /** Calls a getter of the library, and gives the address of its result. */
  #read(getter: (world: Pointer, entity: bigint, out: Pointer) => number): Pointer {
    this.#core.check(getter(this.#core.pointer, this.#handle, OUT));
    return OUT;
  }

  #add(
    adder: typeof c.syn_component_add,
    type: TypeRef,
    values: object | undefined,
    options: ComponentOptions | undefined,
  ): Component {
    const core = this.#core;
    const { name = "" } = expectOptions(options, ["name"]);
    const info = core.type(type);
    const add = () => {
      core.edit((world) =>
        adder(world, this.#handle, BigInt(info.typeId), ...passText(name, "name"), OUT),
      );
      return core.component(readUint64(OUT), info);
    };
    if (values === undefined) {
      return add();
    }
    return core.transaction(() => {
      const component = add();
      component.setProperties(values as Record<string, ValueInput>);
      return component;
    });
  }

  #find(path: string): [component: bigint, key: number] {
    this.#core.call((world) =>
      c.syn_entity_find_property(world, this.#handle, ...passText(path, "a path"), OUT, OUT + 8),
    );
    return [readUint64(OUT), readUint32(OUT + 8)];
  }

  #ask(
    type: TypeRef,
    options: WaitOptions | undefined,
    request: (world: Pointer, entity: bigint, typeId: bigint) => number,
  ): Promise<void> {
    const core = this.#core;
    const { signal } = expectOptions(options, ["signal"]);
    const typeId = core.typeId(type);
    return core.link.request(core, (world) => request(world, this.#handle, typeId), signal);
  }
}
