// A subtree that has moved to a connected world stays in its source until it is saved there. The
// source must then poll, though it has no news of its own and may be offline.
import type { Core } from "./core.js";

export class Moves {
  readonly #source: Core;
  /** One for each sync that is under way. */
  readonly #destinations: Core[] = [];
  readonly #unasked = new Set<Core>();

  constructor(source: Core) {
    this.#source = source;
  }

  get arePending(): boolean {
    return this.#destinations.length > 0;
  }

  follow(destination: Core): void {
    if (!this.#unasked.has(destination)) {
      this.#destinations.push(destination);
      this.#unasked.add(destination);
      queueMicrotask(() => this.#finish(destination));
    }
  }

  /** A destination reports its own failure, and the subtree then stays in the source. */
  async wait(signal: AbortSignal | undefined): Promise<void> {
    const options = signal && { signal };
    await Promise.allSettled(this.#destinations.map(({ world }) => world.sync(options)));
  }

  async #finish(destination: Core): Promise<void> {
    this.#unasked.delete(destination);
    await Promise.allSettled([destination.world.sync()]);
    this.#destinations.splice(this.#destinations.indexOf(destination), 1);
    if (this.#source.isOpen) {
      this.#source.world.poll();
    }
  }
}
