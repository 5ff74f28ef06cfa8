// How things are named on the page.
import type { Component, ComponentType, Peer, Property } from "syntity";

export const ROLES = { read: "Read only", visit: "Visitor", write: "Writer", admin: "Admin" };

export function figure(number: number): string {
  return number.toLocaleString("en");
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${figure(number)} ${number === 1 ? one : many}`;
}

export function describeSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  const amount = Number((bytes / 1000 ** power).toPrecision(3));
  return power === 0 ? count(bytes, "byte") : `${figure(amount)} ${"kMG"[power - 1]}B`;
}

export function entityLabel(name: string): string {
  return name || "Unnamed";
}

export function quoteEntity(name: string): string {
  return `“${shorten(entityLabel(name), 60)}”`;
}

export function componentLabel({ entity, type }: Component): string {
  return `${entityLabel(entity.name)} · ${typeLabel(type)}`;
}

export function typeLabel(type: ComponentType): string {
  return type.name || `Type ${type.typeId}`;
}

export function propertyLabel(property: Property): string {
  return property.name || `key ${property.key}`;
}

/** The user comes first, since all the peers of one program have the same name. */
export function peerLabel({ name, user }: Pick<Peer, "name" | "user">): string {
  return name && user && name !== user ? `${user} (${name})` : name || user;
}

/** The day is left out if it is today. */
export function describeTime(time: Date): string {
  const day = time.toDateString() === new Date().toDateString() ? "" : `${time.toDateString()} `;
  return day + time.toTimeString().slice(0, 8);
}

export function describeRules(read: readonly string[], write: readonly string[]): string {
  return `Read: ${read.join(", ") || "server"} · Write: ${write.join(", ") || "server"}`;
}

export function describeLock(reason: string | null): string {
  return reason ? `Locked: ${reason}` : "";
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
