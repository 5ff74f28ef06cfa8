// Undo and redo: their buttons, and what is said of a step that could not be taken whole.
import { type History, StateError, type UndoResult } from "syntity";
import type { Context } from "../context.js";
import { element } from "../dom.js";
import { iconButton } from "../icons.js";
import type { Note } from "../note.js";
import { count } from "../words.js";
import { groupGestures } from "./gestures.js";
import { type Direction, listenToUndoKeys } from "./keys.js";

const MAX_SKIPS_TOLD = 8;
const REMEDY = "Choose Load all, and try again.";
const VERBS = { undo: "Undo", redo: "Redo" };

export class UndoControls {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #note: Note;
  readonly #history: History;
  readonly #undo = iconButton("undo", VERBS.undo, () => this.#step("undo"));
  readonly #redo = iconButton("redo", VERBS.redo, () => this.#step("redo"));
  readonly #endGesture: () => void;

  constructor(context: Context, note: Note, signal: AbortSignal) {
    this.#context = context;
    this.#note = note;
    this.#history = context.session.world.trackHistory();
    this.#endGesture = groupGestures(this.#history, signal);
    this.element = element("div", "undo", this.#undo, this.#redo);
    this.#undo.title = "Undo (Ctrl+Z)";
    this.#redo.title = "Redo (Ctrl+Shift+Z)";
    listenToUndoKeys((direction) => this.#step(direction), signal);
  }

  refresh(): void {
    const { canWrite } = this.#context.session;
    this.#undo.disabled = !canWrite || !this.#history.canUndo;
    this.#redo.disabled = !canWrite || !this.#history.canRedo;
  }

  #step(direction: Direction): void {
    const { session, loader } = this.#context;
    const { world } = session;
    this.#endGesture();
    loader.outdate();
    world.poll();
    const changed = new Set<string>();
    const stop = world.on("*", ({ origin, entityId }) => {
      if (origin === "local" && entityId) {
        changed.add(entityId);
      }
    });
    const outcome = this.#history[direction]();
    world.poll();
    stop();
    this.#reveal(changed);
    const explain = (error: unknown) => {
      const needsMore = error instanceof StateError && !world.isClosed && world.isPartial;
      throw needsMore ? new Error(`This needs entities that are not loaded. ${REMEDY}`) : error;
    };
    session.request(
      this.#note,
      outcome.then((result) => this.#tell(direction, result), explain),
    );
  }

  /** A change that is out of sight would look like none. */
  #reveal(changed: ReadonlySet<string>): void {
    const { model, selected } = this.#context;
    if (!(selected?.isAlive && changed.has(selected.id))) {
      const first = [...changed].map((id) => model.findById(id)).find(Boolean);
      if (first) {
        this.#context.select(first.entity);
      }
    }
  }

  #tell(direction: Direction, { skipped }: UndoResult): void {
    const { entityNames } = this.#context.session;
    const reasons = [...new Set(skipped.map(({ reason }) => entityNames.explain(reason)))];
    if (reasons.length > MAX_SKIPS_TOLD) {
      reasons.push(`and ${reasons.splice(MAX_SKIPS_TOLD).length} more`);
    }
    if (skipped.length > 0) {
      const heading = `${VERBS[direction]} skipped ${count(skipped.length, "change")}:`;
      this.#note.inform([heading, ...reasons].join("\n"));
    }
  }
}
