// How things are named on the page.
import type { ComponentType, Peer, Property } from "syntity";

export const ROLES = { read: "Read only", visit: "Visitor", write: "Writer", admin: "Admin" };

export function figure(number: number): string {
  return number.toLocaleString("en");
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${figure(number)} ${number === 1 ? one : many}`;
}

export function entityLabel(name: string): string {
  return name || "Unnamed";
}

export function typeLabel(type: ComponentType): string {
  return type.name || `Type ${type.typeId}`;
}

export function propertyLabel(property: Property): string {
  return property.name || `key ${property.key}`;
}

export function peerLabel(peer: Peer): string {
  return peer.name || peer.user || `Peer ${peer.id}`;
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
