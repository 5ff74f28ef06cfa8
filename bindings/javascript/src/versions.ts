// The versions that a server keeps of a space.
import { expectOptions, memberName, wrongArgument } from "./checks.js";
import type { WaitOptions } from "./connection.js";
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import type { Pointer } from "./memory.js";
import { OUT, passText, sized } from "./scratch.js";

/** "restore" is what a restore or a replacing import took away. */
export type VersionReason = keyof typeof c.syn_version_reason;

export interface Version {
  readonly id: number;
  /** Empty unless it is named. */
  readonly name: string;
  /** Who saved it or restored over it. Empty for an automatic one. */
  readonly user: string;
  /** For an automatic one, that of its last edit. */
  readonly time: Date;
  /** The bytes that it takes on the server. */
  readonly size: number;
  readonly reason: VersionReason;
}

/** A version, its id or its name. */
export type VersionRef = Version | number | string;

export function spellVersion(version: VersionRef): string {
  const given = typeof version === "object" ? version?.id : version;
  if (given === "" || !(typeof given === "string" || Number.isInteger(given))) {
    throw wrongArgument("a version", "a version, its id or its name", version);
  }
  return String(given);
}

export function requestVersion(
  core: Core,
  request: typeof c.syn_world_save_version,
  text: string,
  options: WaitOptions | undefined,
): Promise<void> {
  const { signal } = expectOptions(options, ["signal"]);
  const send = (world: Pointer) => request(world, ...passText(text, "a version's name"), OUT);
  return core.link.request(core, send, signal);
}

export function readVersions(core: Core): Version[] {
  const versions: Version[] = [];
  const next = (world: Pointer) =>
    c.syn_world_get_version_at(world, versions.length, sized(c.syn_version_info));
  while (core.call(next) === c.SYN_OK) {
    const { id, name, user, time, byte_count: size, reason } = c.read_syn_version_info(OUT);
    versions.push({
      id,
      name,
      user,
      time: new Date(Math.round(time * 1000)),
      size: Number(size),
      reason: memberName(c.syn_version_reason, reason),
    });
  }
  return versions;
}
