// Frozen copies that stay the same object until they differ. Each is read afresh and compared,
// since React reads before it subscribes, and an edit shows before its event is delivered.
import { expectFunction } from "./checks.js";
import { Component } from "./component.js";
import type { ConnectionState, Peer } from "./connection.js";
import { Entity } from "./entity.js";
import type { ComponentType } from "./reflection.js";
import { expectSource, type Source, subscribe } from "./subscriptions.js";
import type { World } from "./world.js";

export interface WorldSnapshot {
  readonly state: ConnectionState;
  readonly peers: readonly Peer[];
  readonly roots: readonly Entity[];
}

export interface EntitySnapshot {
  readonly name: string;
  readonly parent: Entity | null;
  readonly children: readonly Entity[];
  readonly components: readonly Component[];
  /** The peer that holds each type of its components, by the type's name or else its typeId. */
  readonly holders: Readonly<Record<string, number | null>>;
}

export type SnapshotOf<Of extends Source> = Of extends Component
  ? Readonly<Omit<Of, keyof Component>>
  : Of extends Entity
    ? EntitySnapshot
    : WorldSnapshot;

/** The two arguments of React's `useSyncExternalStore`. Neither needs `this`. */
export interface Store<Value> {
  readonly subscribe: (listener: () => void) => () => void;
  readonly getSnapshot: () => Value;
}

type Data = Record<string, unknown>;

const latest = new WeakMap<Source, unknown>();

function isData(value: unknown): value is Data {
  return (
    Array.isArray(value) ||
    (typeof value === "object" &&
      value !== null &&
      Object.getPrototypeOf(value) === Object.prototype)
  );
}

/** A frozen copy of `value` that reuses every part of `old` that is equal, the whole included. */
function share(old: unknown, value: unknown): unknown {
  if (!isData(value)) {
    return value;
  }
  const before = isData(old) && Array.isArray(old) === Array.isArray(value) ? old : undefined;
  const keys = Object.keys(value);
  const oldKeys = Object.keys(before ?? {});
  const oldPart = (key: string) => (before && Object.hasOwn(before, key) ? before[key] : undefined);
  const parts = keys.map((key) => share(oldPart(key), value[key]));
  const isSame = (key: string, at: number) =>
    key === oldKeys[at] && Object.is(parts[at], oldPart(key));
  if (before && keys.length === oldKeys.length && keys.every(isSame)) {
    return before;
  }
  return Object.freeze(
    Array.isArray(value) ? parts : Object.fromEntries(keys.map((key, at) => [key, parts[at]])),
  );
}

function readWorld(world: World): WorldSnapshot {
  return { state: world.connection.state, peers: world.peers, roots: world.roots };
}

function readEntity(entity: Entity): EntitySnapshot {
  const { name, parent, children } = entity;
  const components: Component[] = entity.getComponents();
  const holders = components.map(({ type }) => [type.name || type.typeId, entity.getHolder(type)]);
  return { name, parent, children, components, holders: Object.fromEntries(holders) };
}

function read(source: Source): unknown {
  if (source instanceof Component) {
    return source.isAlive ? source.getProperties() : null;
  }
  if (source instanceof Entity) {
    return source.isAlive ? readEntity(source) : null;
  }
  return source.isClosed ? null : readWorld(source);
}

/** So that a page which was written before a rename still finds its values. */
function withFormerNames(values: Data, { properties }: ComponentType): Data {
  const copy = { ...values };
  for (const { name, formerNames } of properties) {
    for (const former of name ? formerNames : []) {
      Object.defineProperty(copy, former, { value: values[name] });
    }
  }
  return Object.freeze(copy);
}

/** The source as it is now, or null once it is gone. While that is equal, it is the same object. */
export function snapshot<Of extends Source>(source: Of): SnapshotOf<Of> | null {
  const old = latest.get(expectSource(source));
  let value = share(old, read(source));
  if (value !== old && isData(value) && source instanceof Component) {
    value = withFormerNames(value, source.type);
  }
  latest.set(source, value);
  return value as SnapshotOf<Of> | null;
}

/**
 * A store of the source's snapshot, or of what `select` gives. Its arrays and plain objects are
 * copied, frozen and compared by content, and all else by identity.
 */
export function createStore<Of extends Source>(source: Of): Store<SnapshotOf<Of> | null>;
export function createStore<Of extends Source, Value>(
  source: Of,
  select: (source: Of) => Value,
): Store<Value>;
export function createStore(source: Source, select?: (source: Source) => unknown): Store<unknown> {
  expectSource(source);
  let value: unknown;
  const getSelection = () => {
    value = share(value, select?.(source));
    return value;
  };
  if (select !== undefined) {
    expectFunction(select, "select");
  }
  return {
    subscribe: (listener) => subscribe(source, listener),
    getSnapshot: select ? getSelection : () => snapshot(source),
  };
}
