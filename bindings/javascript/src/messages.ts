import { expectPeer, type Peer } from "./connection.js";
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import { passText } from "./scratch.js";

export interface MessageOptions {
  /** One peer, every peer with this one included, or the peer that runs the entity's scripts. */
  to?: number | Peer | "all" | "runner" | undefined;
}

/** Text passes as it is, and anything else as JSON. */
export function spellParameters(parameters: unknown): string {
  return parameters === undefined || typeof parameters === "string"
    ? (parameters ?? "")
    : JSON.stringify(parameters);
}

export function postMessage(
  core: Core,
  entity: bigint,
  name: string,
  parameters: unknown,
  to: NonNullable<MessageOptions["to"]>,
): void {
  const text = spellParameters(parameters);
  const peer = to === "all" ? c.SYN_TO_ALL : to === "runner" ? c.SYN_TO_RUNNER : expectPeer(to);
  core.edit((world) =>
    c.syn_post_message(world, entity, peer, ...passText(name, "name"), ...passText(text, "text")),
  );
}
