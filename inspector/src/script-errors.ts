// The last error of each script, wherever it runs.
import type { Component, World } from "syntity";

export interface ScriptError {
  readonly text: string;
  /** The source that raised it. */
  readonly source: string;
  readonly runner: number | null;
  readonly time: Date;
}

export type ScriptErrors = WeakMap<Component, ScriptError>;

/** Call this before the world connects, since the errors so far come with the space. */
export function followScriptErrors(world: World): ScriptErrors {
  const errors: ScriptErrors = new WeakMap();
  world.on("script_error", ({ component, text, peer, serverTime }) => {
    if (component.isAlive) {
      const source = String(component.getProperty("scriptSource"));
      const time = serverTime ? new Date(serverTime * 1000) : new Date();
      errors.set(component, { text, source, runner: peer, time });
    }
  });
  return errors;
}
