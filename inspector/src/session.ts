// One visit to a space: the world, who is there, and the way that every edit is made.
import {
  type ComponentType,
  type ConnectionInfo,
  type Deed,
  Engine,
  type Entity,
  type Log,
  type Peer,
  SERVER_PEER,
  type World,
} from "syntity";
import { Questions } from "./loading/questions.js";
import type { Note } from "./note.js";
import { followScriptErrors, type ScriptErrors } from "./script-errors.js";
import type { Settings } from "./settings.js";
import { messageOf } from "./words.js";

/** A space with more entities loads as it is looked at. */
const MAX_LOADED_WHOLE = 10_000;

/** The page makes only persistent entities, so it has nothing that a visitor could edit. */
const ROLE_REFUSALS = {
  read: "a reader cannot edit the space",
  visit: "a visitor cannot edit the space, except for session entities of its own",
  write: null,
  admin: null,
};

/** Addresses are relative to the page, since a proxy may serve it under a path. */
function spaceAddress(space: string): URL {
  const address = new URL(`./${encodeURIComponent(space)}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  return address;
}

export class Session {
  readonly settings: Settings;
  readonly world: World;
  readonly scriptErrors: ScriptErrors;
  readonly questions: Questions;
  /** These two are as of the last `refresh`. */
  connection: ConnectionInfo;
  peers: readonly Peer[];
  readonly #names = new Map<number, string>();

  static async open(settings: Settings, log: Log): Promise<Session> {
    const { space, token, runScripts, viewAs } = settings;
    // The space brings its own types. An engine that had them too would keep their old rules.
    const files = settings.schemas.map(({ name, text }) => new File([text], name));
    const engine = await Engine.create({ schemas: files });
    const world = engine.createWorld({ log });
    const scriptErrors = followScriptErrors(world);
    try {
      const options = { name: "Inspector", token, runScripts, dynamicComponents: false, ...viewAs };
      // Only a peer that sees everything runs Owner scripts.
      await world.connect(spaceAddress(space), { ...options, interest: runScripts ? null : {} });
      const questions = new Questions(world);
      if (world.isPartial) {
        await questions.count();
        if (questions.size <= MAX_LOADED_WHOLE) {
          await world.setInterest(null);
        }
      }
      return new Session(settings, world, scriptErrors, questions);
    } catch (error) {
      world.close();
      engine.close();
      throw error;
    }
  }

  private constructor(
    settings: Settings,
    world: World,
    scriptErrors: ScriptErrors,
    questions: Questions,
  ) {
    this.questions = questions;
    this.settings = settings;
    this.world = world;
    this.scriptErrors = scriptErrors;
    this.connection = world.connection;
    this.peers = world.peers;
    for (const { id, name, user } of this.peers) {
      this.notePeer(id, name || user);
    }
  }

  refresh(): void {
    this.connection = this.world.connection;
    this.peers = this.world.peers;
  }

  close(): void {
    this.world.close();
    this.world.engine.close();
  }

  /** Why this tab can edit nothing at all, or null. */
  get whyReadOnly(): string | null {
    const { state, role } = this.connection;
    return state === "closed" ? "the connection has ended" : ROLE_REFUSALS[role];
  }

  get canWrite(): boolean {
    return this.whyReadOnly === null;
  }

  /** Why the role, a rule or a holder forbids something, or null. */
  whyNot(entity: Entity, deed: Deed, type?: ComponentType): string | null {
    // The library destroys nothing that is partly loaded, and the page loads the rest first. Until
    // then only the entity itself can be judged, for which renaming needs the same rights.
    const asked = deed === "destroy" && entity.isPartial ? "rename" : deed;
    return this.whyReadOnly ?? entity.whyNot(asked, type);
  }

  /** A copy is a new child of the same parent. */
  whyNotDuplicate({ parent }: Entity): string | null {
    return parent ? this.whyNot(parent, "add_child") : this.whyReadOnly;
  }

  /** Whether the role allows editing this type, whoever holds it. */
  mayEdit(type: ComponentType): boolean {
    return this.canWrite && (type.name !== "Script" || this.connection.role === "admin");
  }

  /** The holder of a type on an entity, if that is another peer. */
  otherHolder(entity: Entity, type: ComponentType): number | null {
    const holder = entity.getHolder(type);
    return holder === this.connection.peer ? null : holder;
  }

  /** Always has the peer's number, since names need not be unique. */
  describePeer(id: number | null): string {
    if (id === null || id === SERVER_PEER) {
      return "the server";
    }
    if (id === this.connection.peer) {
      return "you";
    }
    return `${this.#names.get(id) ?? "peer"} #${id}`;
  }

  /** Keeps a peer's name for as long as events may mention it. An empty name forgets it. */
  notePeer(id: number, name: string): void {
    if (name) {
      this.#names.set(id, name);
    } else {
      this.#names.delete(id);
    }
  }

  /**
   * Makes an edit, and says whether the library took it. Its refusal, or later the server's, goes
   * to `note`. Each edit has a flush of its own, so a refusal finds the control that caused it.
   */
  edit(note: Note, change: () => void): boolean {
    try {
      change();
    } catch (error) {
      note.refuse(messageOf(error));
      return false;
    }
    this.request(note, this.world.flush());
    return true;
  }

  /** Shows in `note` why the server refuses a request, if it does. */
  request(note: Note, answer: Promise<void>): void {
    note.clear();
    answer.catch((error: unknown) => note.refuse(messageOf(error)));
  }
}
