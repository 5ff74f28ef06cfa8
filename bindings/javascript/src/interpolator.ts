// Plays other peers' edits back a little late, on the server's clock, so that jitter does not show.
import { expectOptions, wrongArgument } from "./checks.js";
import { Component } from "./component.js";
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import { readUint32 } from "./memory.js";
import { OUT, passText } from "./scratch.js";
import { decodeValue, getValue } from "./values.js";
import { World } from "./world.js";

export interface InterpolatorOptions {
  /** How far behind the server it plays, in seconds. Default 0.1. Allow for two updates. */
  delay?: number | undefined;
}

/** Smooths the floats and vectors that other peers write. It never changes the world. */
export class Interpolator {
  readonly delay: number;
  readonly #core: Core;
  #isClosed = false;

  constructor(world: World, options?: InterpolatorOptions) {
    const { delay = 0.1 } = expectOptions(options, ["delay"]);
    if (!(world instanceof World)) {
      throw wrongArgument("the world", "a World", world);
    }
    if (!Number.isFinite(delay) || delay < 0) {
      throw wrongArgument("delay", "a number of seconds from 0", delay);
    }
    this.delay = delay;
    this.#core = World.coreOf(world);
  }

  /** The server time that is on show: its clock, less the delay. */
  get time(): number {
    return this.#core.world.connection.serverTime - this.delay;
  }

  /**
   * A property as it was at `time`, between the edits on either side, and never past the last.
   * It is followed from the first time that it is asked for. This world's own edits show at once.
   */
  get<Of extends Component, Name extends keyof Of & string>(
    component: Of,
    property: Name,
    time: number = this.time,
  ): Of[Name] {
    const core = this.#core;
    const handle = Component.handleOf(component);
    if (typeof time !== "number") {
      throw wrongArgument("the time", "a number", time);
    }
    core.call((world) =>
      c.syn_find_property(world, handle, ...passText(property, "a property"), OUT),
    );
    const key = readUint32(OUT);
    if (this.#isClosed) {
      return getValue(core, handle, key) as Of[Name];
    }
    core.check(c.syn_interpolate(core.pointer, handle, key, time, this.delay, OUT));
    return decodeValue(c.read_syn_value(OUT)) as Of[Name];
  }

  /** Goes to the component's current values at once, as for a teleport. */
  skip(component: Component): void {
    const handle = Component.handleOf(component);
    this.#core.check(c.syn_skip_interpolation(this.#core.pointer, handle));
  }

  /** After this, `get` gives current values. */
  close(): void {
    this.#isClosed = true;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  get [Symbol.toStringTag](): string {
    return "Interpolator";
  }
}
