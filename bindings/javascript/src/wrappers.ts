// One object for each handle, so that entities and components can be compared and used as keys.

const MIN_LIMIT = 1024;

export class Wrappers<T extends object> {
  readonly #held = new Map<bigint, T>();
  /** Dead handles that an event may still name, or a rollback bring back. */
  readonly #fading = new Map<bigint, WeakRef<T>>();
  readonly #isAlive: (handle: bigint) => boolean;
  #limit = MIN_LIMIT;

  constructor(isAlive: (handle: bigint) => boolean) {
    this.#isAlive = isAlive;
  }

  get(handle: bigint): T | undefined {
    return this.#held.get(handle) ?? this.#fading.get(handle)?.deref();
  }

  *[Symbol.iterator](): Iterator<T> {
    yield* this.#held.values();
    for (const reference of this.#fading.values()) {
      const wrapper = reference.deref();
      if (wrapper) {
        yield wrapper;
      }
    }
  }

  /** `mayReturn` says whether a dead handle could be met again. */
  add(handle: bigint, wrapper: T, mayReturn: boolean): T {
    if (this.#held.size >= 2 * this.#limit) {
      this.tidy(mayReturn);
    }
    this.#held.set(handle, wrapper);
    return wrapper;
  }

  /**
   * Lets go of the dead, if enough was added to pay for the walk. Weak references are the last
   * resort: they are slow, and hold their targets until the program next yields.
   */
  tidy(mayReturn: boolean): void {
    if (this.#held.size < this.#limit) {
      return;
    }
    for (const [handle, reference] of this.#fading) {
      if (!reference.deref()) {
        this.#fading.delete(handle);
      }
    }
    for (const [handle, wrapper] of this.#held) {
      if (!this.#isAlive(handle)) {
        this.#held.delete(handle);
        if (mayReturn) {
          this.#fading.set(handle, new WeakRef(wrapper));
        }
      }
    }
    this.#limit = MIN_LIMIT + 2 * this.#held.size + this.#fading.size / 4;
  }

  clear(): void {
    this.#held.clear();
    this.#fading.clear();
  }
}
