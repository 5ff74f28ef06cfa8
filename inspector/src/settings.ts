// What the page remembers. The address names the space and the entity; all else lasts as long as
// the tab, except for the theme.
import type { Role } from "syntity";

export interface SchemaFile {
  readonly name: string;
  readonly text: string;
}

export interface Identity {
  readonly user: string;
  readonly role: Role;
  readonly groups: readonly string[];
}

export interface Settings {
  readonly space: string;
  readonly token: string;
  readonly schemas: readonly SchemaFile[];
  /** Whom an admin acts as. A reload ends that. */
  readonly viewAs: Identity | null;
}

type Store = "sessionStorage" | "localStorage";

export function recall(store: Store, key: string): string {
  try {
    return window[store].getItem(`syntity.${key}`) ?? "";
  } catch {
    return "";
  }
}

export function remember(store: Store, key: string, value: string): void {
  try {
    window[store].removeItem(`syntity.${key}`);
    window[store].setItem(`syntity.${key}`, value);
  } catch {
    // Storage may be full or forbidden. The page works without it, until it is reloaded.
  }
}

type Parameter = "space" | "entity" | "token";

export function readAddress(name: Parameter): string {
  const afterHash = name === "space" ? null : new URLSearchParams(location.hash.slice(1)).get(name);
  return afterHash ?? new URLSearchParams(location.search).get(name) ?? "";
}

/**
 * Only the space stands before the "#". Opening another link to it, as with a fresh token, then
 * loads no new page, which would lose the edits that wait in this one.
 */
function addressWith(name: Parameter, value: string): string {
  const address = new URL(location.href);
  const afterHash = new URLSearchParams(address.hash.slice(1));
  address.searchParams.delete(name);
  afterHash.delete(name);
  if (value) {
    (name === "space" ? address.searchParams : afterHash).set(name, value);
  }
  address.hash = String(afterHash);
  return address.href;
}

export function writeAddress(name: Parameter, value: string): void {
  if (addressWith(name, value) !== location.href) {
    history.replaceState(null, "", addressWith(name, value));
  }
}

/** Gives the token that the address has, if any, and takes it out of there. */
export function takeToken(): string | null {
  const token = readAddress("token");
  writeAddress("token", "");
  return token || null;
}

export function loadSettings(): Settings {
  return {
    space: readAddress("space"),
    token: takeToken() ?? recall("sessionStorage", "token"),
    schemas: JSON.parse(recall("sessionStorage", "schemas") || "[]"),
    viewAs: null,
  };
}

export function saveSettings({ space, token, schemas }: Settings): void {
  if (space !== readAddress("space")) {
    history.pushState(null, "", addressWith("space", space));
  }
  remember("sessionStorage", "token", token);
  remember("sessionStorage", "schemas", JSON.stringify(schemas));
}
