// Events and log lines. The library keeps both as data, so listeners never run inside it.
import { expectFunction, expectMember, memberName } from "./checks.js";
import type { Component } from "./component.js";
import type { ConnectionState } from "./connection.js";
import type { Core } from "./core.js";
import type { Entity } from "./entity.js";
import type { Status } from "./errors.js";
import * as c from "./generated/native.js";
import { readInt32 } from "./memory.js";
import type { ComponentType, Property } from "./reflection.js";
import { OUT, sized } from "./scratch.js";
import { type Int, toInt } from "./values.js";
import type { WorldTypes } from "./world-types.js";

export type EventKind = keyof typeof c.syn_event_kind;
export type EventOrigin = keyof typeof c.syn_origin;
export type EventCause = keyof typeof c.syn_cause;
export type LogLevel = Exclude<keyof typeof c.syn_log_level, "off">;
export type Log = (level: LogLevel, text: string) => void;

/** Members that a kind does not use are null, 0 or empty. */
export interface WorldEvent {
  readonly kind: EventKind;
  /** Who did it. "rollback" means that an edit of this world was refused. */
  readonly origin: EventOrigin;
  /**
   * "authority" restates a component as authority moves, and "schema" as its type comes or goes.
   * With "interest" an entity has entered or left the view.
   */
  readonly cause: EventCause;
  /** These two may be gone by now. `entityId`, `type` and `number` still say what they were. */
  readonly entity: Entity | null;
  readonly component: Component | null;
  readonly entityId: string | null;
  /** Of the component, or of the authority that moved. `type` is null if the world lacks it. */
  readonly typeId: Int | null;
  readonly type: ComponentType | null;
  readonly number: number;
  /** The property that changed, and its key. */
  readonly property: Property | null;
  readonly key: number;
  readonly peer: number | null;
  /** Of a message, an action or a peer. */
  readonly name: string;
  /** A message's parameters, a peer's user, or the reason that goes with `status`. */
  readonly text: string;
  readonly status: Status;
  /** The connection's new state. */
  readonly state: ConnectionState | null;
  /** Of a peer's edit, in seconds since 1970. */
  readonly serverTime: number;
}

type Having<Members extends keyof WorldEvent> = {
  readonly [Member in Members]: NonNullable<WorldEvent[Member]>;
};
type OfEntity = "entity" | "entityId";
type OfComponent = OfEntity | "component" | "typeId" | "type";

/** An event of one kind, whose members are known to be there. */
export type EventOf<Kind> = WorldEvent &
  (Kind extends "property_changed"
    ? Having<OfComponent | "property">
    : Kind extends `component_${string}` | "action" | "script_error"
      ? Having<OfComponent>
      : Kind extends `${"entity" | "parent" | "name" | "authority"}_${string}`
        ? Having<OfEntity>
        : Kind extends "connection"
          ? Having<"state">
          : Kind extends `peer_${string}`
            ? Having<"peer">
            : unknown);

const ALL_EVENTS = 2n ** 64n - 1n;
const TYPED_KINDS = /^(component|authority)_/;

interface Subscription {
  readonly mask: bigint;
  readonly listener: (event: WorldEvent) => void;
}

export const logToConsole: Log = (level, text) => {
  console[level === "warning" ? "warn" : level](text);
};

function readEvent(core: Core, types: WorldTypes, areUnknownWanted: boolean): WorldEvent {
  const event = c.read_syn_event(OUT);
  const kind = memberName(c.syn_event_kind, event.kind);
  // 0 is a typeId like any other, so only the kind tells whether there is one.
  const isTyped = event.component !== 0n || event.type_id !== 0n || TYPED_KINDS.test(kind);
  // Otherwise the type was known when this happened, though it may be retired by now.
  const retired = () => (areUnknownWanted ? undefined : types.retired(toInt(event.type_id)));
  const type = isTyped ? (types.byId.get(event.type_id) ?? retired() ?? null) : null;
  const hasId = event.entity_id.high !== 0n || event.entity_id.low !== 0n;
  if (hasId) {
    const out = OUT + c.syn_event.sizeof;
    core.check(c.syn_world_format_id(core.pointer, OUT + c.syn_event.entity_id, out));
  }
  const entityId = hasId ? c.read_syn_text(OUT + c.syn_event.sizeof) : null;
  const changed = event.kind === c.SYN_EVENT_PROPERTY_CHANGED ? type?.properties : undefined;
  const isState = event.kind === c.SYN_EVENT_CONNECTION;
  return {
    kind,
    origin: memberName(c.syn_origin, event.origin),
    cause: memberName(c.syn_cause, event.cause),
    entity: event.entity === 0n ? null : core.entity(event.entity),
    component: event.component !== 0n && type ? core.component(event.component, type) : null,
    entityId,
    typeId: isTyped ? toInt(event.type_id) : null,
    type,
    number: event.number,
    property: changed?.find(({ key }) => key === event.key) ?? null,
    key: event.key,
    peer: event.peer || null,
    name: event.name,
    text: event.text,
    status: memberName(c.syn_status, event.status),
    state: isState ? memberName(c.syn_connection_state, event.state) : null,
    serverTime: event.server_time,
  };
}

export class Listeners {
  readonly #subscriptions = new Set<Subscription>();
  readonly #log: Log;
  readonly #areUnknownWanted: boolean;
  #delivering = false;

  constructor(log: Log, areUnknownWanted: boolean) {
    this.#log = log;
    this.#areUnknownWanted = areUnknownWanted;
  }

  get any(): boolean {
    return this.#subscriptions.size > 0;
  }

  /** Logs a line that the library has not kept. */
  log(level: LogLevel, text: string): void {
    this.#log.call(undefined, level, text);
  }

  add(core: Core, kind: EventKind | "*", listener: Subscription["listener"]): () => void {
    const mask =
      kind === "*" ? ALL_EVENTS : 1n << BigInt(expectMember(c.syn_event_kind, kind, "the kind"));
    const subscription = { mask, listener: expectFunction(listener, "a listener") };
    this.#record(core, mask);
    this.#subscriptions.add(subscription);
    return () => {
      if (this.#subscriptions.delete(subscription)) {
        this.#record(core, 0n);
      }
    };
  }

  clear(): void {
    this.#subscriptions.clear();
  }

  /**
   * Delivers all that waits, then throws what the listeners threw. Inside a listener it gives false
   * and leaves the work to the delivery that is running, which keeps events in order.
   */
  deliver(core: Core): boolean {
    if (this.#delivering) {
      return false;
    }
    const errors: unknown[] = [];
    this.#delivering = true;
    try {
      while (core.isOpen && (this.#deliverLine(core, errors) || this.#deliverEvent(core, errors))) {
        // A listener may log, edit or close the world, so all is asked again.
      }
    } finally {
      this.#delivering = false;
    }
    if (errors.length > 0) {
      throw errors.length === 1 ? errors[0] : new AggregateError(errors, "listeners threw");
    }
    return true;
  }

  #record(core: Core, added: bigint): void {
    const wanted = [...this.#subscriptions].reduce((all, { mask }) => all | mask, added);
    core.edited(c.syn_world_set_event_mask(core.pointer, wanted));
  }

  #deliverLine(core: Core, errors: unknown[]): boolean {
    if (core.check(c.syn_world_next_log(core.pointer, OUT, OUT + 8)) !== c.SYN_OK) {
      return false;
    }
    const level = memberName(c.syn_log_level, readInt32(OUT)) as LogLevel;
    try {
      this.#log.call(undefined, level, c.read_syn_text(OUT + 8));
    } catch (error) {
      errors.push(error);
    }
    return true;
  }

  #deliverEvent(core: Core, errors: unknown[]): boolean {
    const { types } = core;
    if (core.check(c.syn_world_next_event(core.pointer, sized(c.syn_event))) !== c.SYN_OK) {
      return false;
    }
    const bit = 1n << BigInt(readInt32(OUT + c.syn_event.kind));
    const event = readEvent(core, types, this.#areUnknownWanted);
    if (event.kind === "property_changed" && !event.property && !this.#areUnknownWanted) {
      return true; // The property has been retired since, and is unknown data by now.
    }
    for (const subscription of [...this.#subscriptions]) {
      if (subscription.mask & bit && this.#subscriptions.has(subscription)) {
        try {
          subscription.listener.call(undefined, event);
        } catch (error) {
          errors.push(error);
        }
      }
    }
    return true;
  }
}
