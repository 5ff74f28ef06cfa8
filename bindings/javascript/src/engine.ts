import {
  expectArray,
  expectBoolean,
  expectOptions,
  expectString,
  type JsonDocument,
} from "./checks.js";
import { CONNECT_OPTIONS, type ConnectOptions } from "./connection.js";
import { createError, type Diagnostic, expectSuccess } from "./errors.js";
import * as c from "./generated/native.js";
import { init } from "./init.js";
import {
  type CopyOptions,
  copySpace,
  type ExportOptions,
  exportSpace,
  exportSpaceTo,
  type ImportOptions,
  type ImportSummary,
  importSpace,
} from "./job.js";
import { type Pointer, readUint64 } from "./memory.js";
import {
  type ComponentType,
  readTypes,
  selectTypes,
  spellType,
  type TypeRef,
  type TypesById,
} from "./reflection.js";
import { createEngine, readDocument, type SchemaSource } from "./schemas.js";
import { OUT, passText, withScratch } from "./scratch.js";
import { WORLD_OPTIONS, World, type WorldOptions } from "./world.js";

export interface EngineOptions {
  /** The documents that follow the built-ins, in order. */
  schemas?: readonly SchemaSource[] | undefined;
  /** Drop invalid components and keep the rest. Their errors are in `diagnostics`. */
  skipInvalid?: boolean | undefined;
  /** Sent as a bearer token with every download of `schemas`. */
  token?: string | undefined;
  /** Cancels the downloads. */
  signal?: AbortSignal | undefined;
}

const forgotten = new FinalizationRegistry<Pointer>((engine) => c.syn_engine_destroy(engine));

/** A fixed set of schemas, from which worlds are made. */
export class Engine {
  /** The component types, by typeId. */
  readonly types: readonly ComponentType[];
  /** The interfaces, by name. */
  readonly interfaces: readonly ComponentType[];
  /** The schemas' warnings, and with `skipInvalid` their errors. */
  readonly diagnostics: readonly Diagnostic[];
  #pointer: Pointer;
  readonly #typesById: TypesById;

  /** Loads the schemas. Rejects with a SchemaError that lists everything wrong with them. */
  static async create(options?: EngineOptions): Promise<Engine> {
    const {
      schemas = [],
      skipInvalid = false,
      token = "",
      signal,
    } = expectOptions(options, ["schemas", "skipInvalid", "token", "signal"]);
    expectBoolean(skipInvalid, "skipInvalid");
    expectString(token, "token");
    const reads = expectArray(schemas, "schemas").map((source, index) =>
      readDocument(source, index, token, signal),
    );
    const [documents] = await Promise.all([Promise.all(reads), init()]);
    return new Engine(forgotten, ...createEngine(documents, skipInvalid));
  }

  private constructor(
    registry: typeof forgotten,
    pointer: Pointer,
    diagnostics: Diagnostic[],
    known?: TypesById,
  ) {
    if (registry !== forgotten) {
      throw new TypeError("an engine loads asynchronously: use await Engine.create({ schemas })");
    }
    registry.register(this, pointer, this);
    this.#pointer = pointer;
    this.#typesById = known ?? readTypes(pointer);
    this.types = selectTypes(this.#typesById, false);
    this.interfaces = selectTypes(this.#typesById, true);
    this.diagnostics = Object.freeze(diagnostics);
  }

  /** @internal Takes over a world's reflection. It is not static, since an import would be a cycle. */
  adopt(pointer: Pointer, types: TypesById): Engine {
    return new Engine(forgotten, pointer, [], types);
  }

  get #open(): Pointer {
    if (this.#pointer === 0) {
      throw createError(c.SYN_ERR_STATE, "the engine is closed");
    }
    return this.#pointer;
  }

  /** Finds a component type or an interface, or gives null. */
  findType(type: TypeRef): ComponentType | null {
    const name = spellType(type);
    if (typeof type !== "string" && !(typeof type === "object" && "interface" in type)) {
      return [...this.#typesById.values()].find(({ typeId }) => String(typeId) === name) ?? null;
    }
    const find = () => c.syn_engine_find_type(this.#open, ...passText(name, "a type"), OUT);
    return withScratch(find) === c.SYN_OK ? (this.#typesById.get(readUint64(OUT)) ?? null) : null;
  }

  /** All schemas as one normalised document, which makes an equal engine. */
  toJson(): string {
    expectSuccess(c.syn_engine_to_json(this.#open, OUT), "write the schemas");
    return c.read_syn_text(OUT);
  }

  /** Makes an empty world, which is offline until its `connect`. */
  createWorld(options?: WorldOptions): World {
    const settings = expectOptions(options, WORLD_OPTIONS);
    return World.create(this, this.#open, this.#typesById, settings);
  }

  /** Makes a world, joins the space at `ws://host:port/space`, and resolves once it has loaded. */
  async connect(url: string | URL, options?: WorldOptions & ConnectOptions): Promise<World> {
    const all = expectOptions(options, [...WORLD_OPTIONS, ...CONNECT_OPTIONS]);
    const { log, logLevel, maxEvents, unknownEvents, ...connectOptions } = all;
    const world = this.createWorld({ log, logLevel, maxEvents, unknownEvents });
    try {
      await world.connect(url, connectOptions);
      return world;
    } catch (error) {
      world.close();
      throw error;
    }
  }

  /**
   * Gives all that the server stores of a space as a scene, or rejects with a `NotFoundError`. What
   * this engine has no schema for is kept by typeId and key.
   */
  async exportSpace(url: string | URL, options?: ExportOptions): Promise<string> {
    return exportSpace(() => this.#open, url, options);
  }

  /** Like `exportSpace`, but streams the scene. It closes `destination`, or on failure aborts it. */
  async exportSpaceTo(
    url: string | URL,
    destination: WritableStream<Uint8Array>,
    options?: ExportOptions,
  ): Promise<void> {
    return exportSpaceTo(() => this.#open, url, destination, options);
  }

  /**
   * Loads a scene's persistent entities into a space, all or none. It makes a space that is new,
   * unless `mustExist` is set. This engine says which types do not replicate. A `Blob`, such as a
   * file, is streamed.
   */
  async importSpace(
    url: string | URL,
    scene: JsonDocument | Blob,
    options?: ImportOptions,
  ): Promise<ImportSummary> {
    return importSpace(() => this.#open, url, scene, options);
  }

  /**
   * Makes the space at `to` exactly the one at `from`, with its assets, which takes the admin role.
   * The two may be on different servers.
   */
  async copySpace(
    from: string | URL,
    to: string | URL,
    options?: CopyOptions,
  ): Promise<ImportSummary> {
    return copySpace(() => this.#open, from, to, options);
  }

  /** Frees the engine now, or when its last world closes. Optional, and safe to repeat. */
  close(): void {
    forgotten.unregister(this);
    c.syn_engine_destroy(this.#pointer);
    this.#pointer = 0;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  get [Symbol.toStringTag](): string {
    return "Engine";
  }
}
