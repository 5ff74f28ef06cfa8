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
  readonly runScripts: boolean;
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

export function readAddress(name: "space" | "entity"): string {
  return new URLSearchParams(location.search).get(name) ?? "";
}

export function writeAddress(name: "space" | "entity", value: string): void {
  const address = new URL(location.href);
  if (value) {
    address.searchParams.set(name, value);
  } else {
    address.searchParams.delete(name);
  }
  if (address.href !== location.href) {
    history.replaceState(null, "", address);
  }
}

/** Gives the token that the address has, if any, and takes it out of there. */
export function takeToken(): string | null {
  const address = new URL(location.href);
  const token =
    new URLSearchParams(address.hash.slice(1)).get("token") ?? address.searchParams.get("token");
  if (token !== null) {
    address.hash = "";
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
  return token;
}

export function loadSettings(): Settings {
  return {
    space: readAddress("space"),
    token: takeToken() ?? recall("sessionStorage", "token"),
    schemas: JSON.parse(recall("sessionStorage", "schemas") || "[]"),
    runScripts: false,
    viewAs: null,
  };
}

export function saveSettings({ space, token, schemas }: Settings): void {
  writeAddress("space", space);
  remember("sessionStorage", "token", token);
  remember("sessionStorage", "schemas", JSON.stringify(schemas));
}
