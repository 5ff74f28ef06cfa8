import { expectOptions, expectUint32 } from "./checks.js";
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import { readUint32, writeUint32 } from "./memory.js";
import { OUT, sized } from "./scratch.js";

/** What the scripts of a world may use. One that passes a limit is stopped. */
export interface ScriptLimits {
  /** The time of one call into a script. */
  callMs: number;
  /** The time of one script in one tick. */
  tickMs: number;
  /** The time of all scripts in one tick. */
  totalMs: number;
  /** A script's heap, and apart from that the text that it stores in the world. */
  memoryBytes: number;
  stackBytes: number;
  /** Nested calls. */
  callDepth: number;
  /** Messages and actions that a script sends in one tick. */
  messages: number;
  /** Entities and components that a script made and that still exist. */
  creations: number;
}

const layout = c.syn_script_limits;
const OFFSETS: Record<keyof ScriptLimits, number> = {
  callMs: layout.call_ms,
  tickMs: layout.tick_ms,
  totalMs: layout.total_ms,
  memoryBytes: layout.memory_bytes,
  stackBytes: layout.stack_bytes,
  callDepth: layout.call_depth,
  messages: layout.messages,
  creations: layout.creations,
};
const NAMES = Object.keys(OFFSETS) as (keyof ScriptLimits)[];

export function readScriptLimits(core: Core): Readonly<ScriptLimits> {
  core.check(c.syn_world_get_script_limits(core.pointer, sized(layout)));
  const entries = NAMES.map((name) => [name, readUint32(OUT + OFFSETS[name])]);
  return Object.freeze(Object.fromEntries(entries));
}

export function writeScriptLimits(core: Core, limits: Partial<ScriptLimits>): void {
  const changes = expectOptions(limits, NAMES);
  core.check(c.syn_world_get_script_limits(core.pointer, sized(layout)));
  for (const name of NAMES) {
    if (changes[name] !== undefined) {
      writeUint32(OUT + OFFSETS[name], expectUint32(changes[name], name));
    }
  }
  core.check(c.syn_world_set_script_limits(core.pointer, OUT));
}
