// The last error of each script, wherever it runs.
import type { Component, World } from "syntity";

export interface ScriptError {
  readonly text: string;
  /** The source that raised it. */
  readonly source: string;
  readonly runner: number | null;
  readonly time: Date;
}

/** The same in every world of a space. */
function keyOf({ entity, number }: Component): string {
  return `${entity.id}/${number}`;
}

export class ScriptErrors {
  readonly #errors = new Map<string, ScriptError>();

  /** Call this before the world connects, since the errors so far come with the space. */
  follow(world: World): void {
    world.on("script_error", ({ component, text, peer, serverTime }) => {
      if (component.isAlive) {
        const source = String(component.getProperty("scriptSource"));
        const time = serverTime ? new Date(serverTime * 1000) : new Date();
        this.#errors.set(keyOf(component), { text, source, runner: peer, time });
      }
    });
  }

  get(script: Component): ScriptError | undefined {
    return this.#errors.get(keyOf(script));
  }
}
