// A draft runs nowhere, and a script may have no runner. So that their errors show too, the source
// is started in a throwaway world that holds a copy of its surroundings.
import type { Component } from "syntity";
import type { Context } from "../context.js";
import { hasMoreThan, isLoadedWhole } from "../tree/model.js";
import { messageOf } from "../words.js";

export interface Trial {
  /** What was copied, or why nothing was. */
  readonly scope: "space" | "subtree" | "too large" | "not loaded";
  readonly errors: string[];
  readonly output: string[];
}

const MAX_COPIED = 2000;
const MAX_LINES = 20;
const PLUGIN = "syntity.core/Plugin";
const TICKS = 3;

function scopeFor({ model, session }: Context, script: Component): Trial["scope"] {
  const node = model.get(script.entity);
  if (model.size <= MAX_COPIED && !session.world.isPartial) {
    return "space";
  }
  if (!node || hasMoreThan(node, MAX_COPIED)) {
    return "too large";
  }
  return isLoadedWhole(node) ? "subtree" : "not loaded";
}

export function tryScript(context: Context, script: Component, source: string): Trial {
  const { world } = context.session;
  const { entity } = script;
  const trial: Trial = { scope: scopeFor(context, script), errors: [], output: [] };
  if (trial.scope === "too large" || trial.scope === "not loaded") {
    return trial;
  }
  const keep = (lines: string[], text: string) => lines.length < MAX_LINES && lines.push(text);
  const engine = world.reflect();
  const copy = engine.createWorld({
    log: (level, text) => level === "error" || keep(trial.output, text),
  });
  try {
    copy.on("script_error", ({ text }) => trial.errors.includes(text) || keep(trial.errors, text));
    copy.loadJson(trial.scope === "space" ? world.toJson() : entity.toJson());
    for (const { Script: other } of copy.query({ read: ["Script"] })) {
      const isTried = other.entity.id === entity.id && other.number === script.number;
      other.scriptSource = isTried ? source : "";
    }
    for (const row of copy.query({ read: [PLUGIN] })) {
      row.entity.getComponent(PLUGIN)?.remove();
    }
    for (let tick = 0; tick < TICKS; tick++) {
      copy.tick(1 / 60);
    }
  } catch (error) {
    trial.errors.push(messageOf(error));
  } finally {
    copy.close();
    engine.close();
  }
  return trial;
}
