// The promise of a world's leaving. It need not be awaited, so it counts the failures that nobody hears.

let unheardFailures = 0;

export function hasUnheardFailures(): boolean {
  return unheardFailures > 0;
}

/** `await` calls the `then` of a subclass, which is how this knows that the program listens. */
export class Outcome extends Promise<undefined> {
  #isHeard = false;
  #isCounted = false;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<Value = void, Fallback = never>(
    onDone?: ((value: undefined) => Value | PromiseLike<Value>) | null,
    onFailed?: ((error: unknown) => Fallback | PromiseLike<Fallback>) | null,
  ): Promise<Value | Fallback> {
    unheardFailures -= Number(this.#isCounted);
    this.#isCounted = false;
    this.#isHeard = true;
    return super.then(onDone, onFailed);
  }

  /** Resolves when this settles, and does not count as listening. */
  ended(): Promise<void> {
    return super.then(undefined, () => {});
  }

  /** At exit no more promise handlers run, so a failure is unheard even if it is awaited. */
  noteFailure(isAtExit: boolean): void {
    this.#isCounted = isAtExit || !this.#isHeard;
    unheardFailures += Number(this.#isCounted);
  }
}
