// What the server finds, in or out of the view.
import type { WaitOptions } from "./connection.js";
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import { type Pointer, readUint32 } from "./memory.js";
import { OUT, sized } from "./scratch.js";

export interface SearchResult {
  /** Put it into an interest to get the entity. */
  readonly id: string;
  readonly name: string;
  /** Null for a root. */
  readonly parentId: string | null;
  readonly childCount: number;
}

export interface SearchResults {
  readonly matches: SearchResult[];
  /** How many there were to find, whatever the limit. */
  readonly total: number;
}

export interface ListOptions extends WaitOptions {
  /** How many to leave out at the start. Default 0. */
  skip?: number | undefined;
  /** Default 100, and at most 1,000. */
  limit?: number | undefined;
}

export const DEFAULT_LIMIT = 100;

function formatId(core: Core, offset: number): string {
  const text = OUT + c.syn_search_result.sizeof;
  core.check(c.syn_world_format_id(core.pointer, OUT + offset, text));
  return c.read_syn_text(text);
}

export function readResults(core: Core): SearchResults {
  const layout = c.syn_search_result;
  const matches: SearchResult[] = [];
  const next = (world: Pointer) =>
    c.syn_world_get_search_result_at(world, matches.length, sized(layout));
  while (core.call(next) === c.SYN_OK) {
    const { name, parent_id: parent, child_count: childCount } = c.read_syn_search_result(OUT);
    const parentId = parent.high || parent.low ? formatId(core, layout.parent_id) : null;
    matches.push({ id: formatId(core, layout.id), name, parentId, childCount });
  }
  core.check(c.syn_world_get_search_total(core.pointer, OUT));
  return { matches, total: readUint32(OUT) };
}
