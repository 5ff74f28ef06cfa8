// Systems. The tick runs in steps, so that they are called from here and never from the library:
// an exception that unwound through wasm would leave its stack behind.
import { answerCalls } from "./calls.js";
import {
  expectBoolean,
  expectEntries,
  expectInt32,
  expectNumber,
  expectOptions,
  expectSynchronous,
} from "./checks.js";
import type { Call, Core } from "./core.js";
import { createError } from "./errors.js";
import * as c from "./generated/native.js";
import { readUint64 } from "./memory.js";
import { type Query, QueryPlan, type Rows } from "./query.js";
import { OUT, passText } from "./scratch.js";
import type { World } from "./world.js";

export interface SystemOptions<Name extends string = string> {
  /** For messages. By default the function's name. */
  name?: string | undefined;
  /** "init", "pre_update", "update" (the default), "post_update", or one that was inserted. */
  stage?: string | undefined;
  /** Within a stage the lowest runs first. Default 0. */
  priority?: number | undefined;
  /** Gives `step.rows`. */
  query?: Query | undefined;
  /** Gives `step.queries`. */
  queries?: Readonly<Record<Name, Query>> | undefined;
}

/** What a system is called with. Take the rows while it runs. */
export interface Step<Name extends string = string> {
  readonly world: World;
  readonly system: System;
  /** In seconds. */
  readonly dt: number;
  /** Those of the system's `query`, or of the first of its `queries`. */
  readonly rows: Rows;
  readonly queries: Readonly<Record<Name, Rows>>;
}

export type SystemFunction<Name extends string = string> = (step: Step<Name>) => void;

/** A function that each tick runs. */
export class System {
  readonly name: string;
  readonly #core: Core;
  readonly #handle: bigint;
  readonly #onRemoved: () => void;
  #enabled = true;

  /** @internal */
  constructor(core: Core, handle: bigint, name: string, onRemoved: () => void) {
    this.name = name;
    this.#core = core;
    this.#handle = handle;
    this.#onRemoved = onRemoved;
  }

  /** A disabled system does not run. Once enabled, it sees the changes that it missed. */
  get enabled(): boolean {
    return this.#enabled;
  }

  set enabled(enabled: boolean) {
    expectBoolean(enabled, "enabled");
    this.#core.call((world) => c.syn_system_set_enabled(world, this.#handle, enabled));
    this.#enabled = enabled;
  }

  /** A system may remove itself. */
  remove(): void {
    this.#core.call((world) => c.syn_system_remove(world, this.#handle));
    this.#enabled = false;
    this.#onRemoved();
  }

  get [Symbol.toStringTag](): string {
    return "System";
  }
}

/** Rows are copied out only if the system asks for them, and then once. */
function createStep(
  world: World,
  system: System,
  dt: number,
  readers: Map<string, () => Rows>,
): Step {
  const copied = new Map<string, Rows>();
  const rowsOf = (name: string): Rows => {
    const rows = copied.get(name) ?? readers.get(name)?.();
    if (!rows) {
      throw createError(c.SYN_ERR_NOT_FOUND, `the system "${system.name}" has no query`);
    }
    copied.set(name, rows);
    return rows;
  };
  return {
    world,
    system,
    dt,
    get rows() {
      const [first = ""] = readers.keys();
      return rowsOf(first);
    },
    get queries() {
      const names = [...readers.keys()].filter((name) => name !== "");
      return Object.fromEntries(names.map((name) => [name, rowsOf(name)]));
    },
  };
}

export class Systems {
  readonly #core: Core;
  readonly #runners = new Map<bigint, (dt: number) => void>();

  constructor(core: Core) {
    this.#core = core;
  }

  add(run: SystemFunction, options: SystemOptions | undefined): System {
    const core = this.#core;
    expectSynchronous(run, "a system");
    const {
      name = run.name,
      stage = "update",
      priority = 0,
      query,
      queries = {},
    } = expectOptions(options, ["name", "stage", "priority", "query", "queries"]);
    const named = expectEntries(queries, "queries") as [string, Query][];
    const plans = (query === undefined ? named : [["", query] as const, ...named]).map(
      ([key, terms]) => [key, new QueryPlan(terms)] as const,
    );
    expectInt32(priority, "priority");
    core.edit((world) =>
      c.syn_system_add(
        world,
        ...passText(name, "name"),
        ...passText(stage, "stage"),
        priority,
        OUT,
      ),
    );
    const handle = readUint64(OUT);
    const system = new System(core, handle, name, () => this.#runners.delete(handle));
    try {
      const readers = new Map(plans.map(([key, plan]) => [key, plan.attach(core, handle, key)]));
      this.#runners.set(handle, (dt) => run(createStep(core.world, system, dt, readers)));
      return system;
    } catch (error) {
      system.remove();
      throw error;
    }
  }

  tick(dt: number): void {
    const core = this.#core;
    expectNumber(dt, "dt");
    core.link.exchange(core, (world) => c.syn_world_tick_begin(world, dt));
    try {
      answerCalls(core);
      while (core.isOpen && core.check(c.syn_world_tick_next(core.pointer, OUT)) === c.SYN_OK) {
        const run = this.#runners.get(readUint64(OUT));
        core.followTypes();
        run?.(dt);
      }
    } catch (error) {
      core.queueDelivery();
      this.#end((world) => Math.max(c.syn_world_tick_end(world), c.SYN_OK));
      throw error;
    }
    this.#end(c.syn_world_tick_end);
    core.deliver();
  }

  #end(call: Call): void {
    if (this.#core.isOpen) {
      this.#core.link.exchange(this.#core, call);
      this.#core.link.review(this.#core);
      this.#core.followTypes();
    }
  }
}
