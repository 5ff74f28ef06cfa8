// Plays other peers' edits back a little late, on the server's clock, so that jitter does not show.
import { expectOptions, wrongArgument } from "./checks.js";
import { Component } from "./component.js";
import type { EventOf } from "./events.js";
import type { Property } from "./reflection.js";
import { World } from "./world.js";

export interface InterpolatorOptions {
  /** How far behind the server it plays, in seconds. Default 0.1. Allow for two updates. */
  delay?: number | undefined;
}

interface Sample {
  time: number;
  readonly lanes: readonly number[];
}

/** Oldest first. */
type Samples = [Sample, ...Sample[]];

const BLENDED = ["float", "vec2", "vec3", "vec4"];

function readLanes(component: Component, key: number): number[] {
  return [component.getProperty(key)].flat() as number[];
}

function lastOf(samples: Samples): Sample {
  return samples.at(-1) as Sample;
}

function isAt({ lanes }: Sample, others: readonly number[]): boolean {
  return lanes.every((lane, at) => lane === others[at]);
}

/** How much of each quaternion lies `share` of the way along the shorter arc between them. */
function arcWeights(from: Sample, to: Sample, share: number): [number, number] {
  const cosine = from.lanes.reduce((sum, lane, at) => sum + lane * (to.lanes[at] as number), 0);
  const angle = Math.acos(Math.min(Math.abs(cosine), 1));
  const weigh = (part: number) => (angle < 1e-3 ? part : Math.sin(part * angle) / Math.sin(angle));
  return [weigh(1 - share), weigh(share) * (cosine < 0 ? -1 : 1)];
}

function blend(samples: Samples, time: number, isRotation: boolean): number[] {
  const next = samples.findIndex((sample) => sample.time > time);
  const [from, to] = [samples[next - 1], samples[next]];
  if (!from || !to) {
    return [...(to ?? lastOf(samples)).lanes];
  }
  const share = (time - from.time) / (to.time - from.time);
  const [early, late] = isRotation ? arcWeights(from, to, share) : [1 - share, share];
  return from.lanes.map((lane, at) => lane * early + (to.lanes[at] as number) * late);
}

/** Smooths the floats and vectors that other peers write. It never changes the world. */
export class Interpolator {
  readonly delay: number;
  readonly #world: World;
  readonly #tracks = new WeakMap<Component, Map<number, Samples>>();
  readonly #stop: () => void;

  constructor(world: World, options?: InterpolatorOptions) {
    const { delay = 0.1 } = expectOptions(options, ["delay"]);
    if (!(world instanceof World)) {
      throw wrongArgument("the world", "a World", world);
    }
    if (!Number.isFinite(delay) || delay < 0) {
      throw wrongArgument("delay", "a number of seconds from 0", delay);
    }
    this.delay = delay;
    this.#world = world;
    this.#stop = world.on("property_changed", (event) => this.#record(event));
  }

  /** The server time that is on show: its clock, less the delay. */
  get time(): number {
    return this.#world.connection.serverTime - this.delay;
  }

  /**
   * A property as it was at `time`, between the edits on either side, and never past the last.
   * It is followed from the first time that it is asked for. This world's own edits show at once.
   * Call this after `tick`, not in a system: there, what has just arrived would count as its own.
   */
  get<Of extends Component, Name extends keyof Of & string>(
    component: Of,
    property: Name,
    time: number = this.time,
  ): Of[Name] {
    const { key, type, format } = this.#find(component, property);
    const lanes = readLanes(component, key);
    const tracks = this.#tracks.get(component) ?? new Map<number, Samples>();
    let samples = tracks.get(key);
    if (!samples || !isAt(lastOf(samples), lanes)) {
      samples = [{ time: 0, lanes }];
      this.#tracks.set(component, tracks.set(key, samples));
    }
    const blended = blend(samples, time, format === "quaternion");
    return (type === "float" ? blended[0] : blended) as Of[Name];
  }

  /** Stops listening, after which `get` gives current values. Closing the world does too. */
  close(): void {
    this.#stop();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  get [Symbol.toStringTag](): string {
    return "Interpolator";
  }

  #find(component: Component, property: string): Property {
    if (!(component instanceof Component)) {
      throw wrongArgument("the component", "a Component", component);
    }
    const info = component.type.properties.find(({ name }) => name === property);
    if (!info || !BLENDED.includes(info.type)) {
      const what = `a float or vector property of ${component.type.name}`;
      throw new TypeError(`${JSON.stringify(property)} is not ${what}`);
    }
    return info;
  }

  #record({ component, key, origin, cause, serverTime }: EventOf<"property_changed">): void {
    const samples = this.#tracks.get(component)?.get(key);
    if (!samples || !component.isAlive) {
      return;
    }
    const lanes = readLanes(component, key);
    if (origin !== "peer" || cause !== "edit") {
      samples.splice(0, samples.length, { time: 0, lanes });
      return;
    }
    const last = lastOf(samples);
    const time = Math.max(serverTime, last.time);
    if (isAt(last, lanes)) {
      // Edits that arrive together all read as the newest, which belongs to the last one's time.
      last.time = time;
      return;
    }
    // What has been at rest sets off one delay before this edit, not when it came to rest.
    last.time = Math.max(last.time, time - this.delay);
    samples.push({ time, lanes });
    while (samples[1] && samples[1].time < time - 2 * this.delay) {
      samples.shift();
    }
  }
}
