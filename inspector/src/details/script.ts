// The editor of a script's source, with its errors.
import { type Component, isLoadingCompiler } from "syntity";
import { withSubtree } from "../actions.js";
import type { Context } from "../context.js";
import { button, element, setChildren, setText, uniqueId } from "../dom.js";
import { Drafting } from "../editors/drafting.js";
import type { Binding, Editor } from "../editors/editor.js";
import type { ScriptError } from "../script-errors.js";
import { describeTime } from "../words.js";
import { type Trial, tryScript } from "./trial.js";

/** How long the text must rest before it is tried. */
const REST_MS = 400;

const SCOPES = {
  space: "a copy of the space",
  subtree: "a copy of this entity and its descendants",
};

/** The line that an error's heading names, unless that is in a file that was compiled. */
function lineOf(error: string): number | undefined {
  const [, digits] = /^script of .*?", line (\d+): /.exec(error) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

function summarize({ scope, errors }: Trial): string {
  if (scope === "not loaded") {
    return "Not tried: this entity has descendants that are not loaded.";
  }
  if (scope === "too large") {
    return "Not tried: this entity has too many descendants to copy.";
  }
  return `${errors.length > 0 ? "Fails" : "Starts without errors"} in ${SCOPES[scope]}.`;
}

export class ScriptEditor implements Editor {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #script: Component;
  readonly #binding: Binding<string>;
  readonly #drafting: Drafting;
  readonly #area: HTMLTextAreaElement;
  readonly #gutter = element("pre", { class: "gutter", "aria-hidden": "true" });
  readonly #marker = element("div", { class: "marker", hidden: true });
  readonly #summary = element("span", { class: "muted", id: uniqueId(), role: "status" });
  readonly #findings = element("div", { class: "findings", "aria-live": "polite" });
  /** Not announced, since a script may fail anew every second. */
  readonly #liveError = element("pre", { class: "error", "aria-live": "off" });
  readonly #apply = button("primary small", () => this.#applyDraft(), "Apply");
  readonly #revert = button("small", () => this.#dropDraft(), "Revert");
  readonly #load = button("small", () => this.#loadAndTry(), "Load and try");
  #text: string | undefined;
  /** When the text is next to be tried, if it is. */
  #trialDue: number | undefined;
  #trialLines: HTMLElement[] = [];
  #trialErrorLine: number | undefined;

  constructor(context: Context, script: Component, binding: Binding<string>) {
    this.#context = context;
    this.#script = script;
    this.#binding = binding;
    this.#load.hidden = true;
    this.#drafting = new Drafting(
      binding,
      () => "The script changed meanwhile. Apply replaces it; Revert shows it.",
    );
    this.#area = element("textarea", {
      wrap: "off",
      spellcheck: "false",
      autocapitalize: "off",
      placeholder: 'CSP.Log("Hello from", ThisEntity.name);',
      "aria-label": binding.label,
      "aria-describedby": this.#summary.id,
      "aria-keyshortcuts": "Control+Enter",
    });
    this.#area.addEventListener("input", () => this.#onInput());
    this.#area.addEventListener("scroll", () => this.#followScroll());
    this.#area.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        this.#applyDraft();
      }
    });
    this.element = element(
      "div",
      "stack",
      element("div", "code", this.#marker, this.#gutter, this.#area),
      this.#findings,
      element(
        "div",
        "buttons",
        this.#summary,
        element("span", "spacer"),
        this.#load,
        this.#revert,
        this.#apply,
      ),
    );
  }

  refresh(isLocked: boolean): void {
    const text = this.#drafting.follow();
    const { draft } = this.#drafting;
    if (text !== this.#text) {
      this.#area.value = text;
      this.#noteText(text);
    }
    if (this.#trialDue !== undefined && performance.now() >= this.#trialDue) {
      this.#try(text);
    }
    this.#area.readOnly = isLocked;
    this.#apply.hidden = isLocked;
    this.#apply.disabled = !draft;
    this.#revert.hidden = !draft;
    const last = this.#context.session.scriptErrors.get(this.#script);
    this.#showFindings(last?.source === text ? last : undefined);
  }

  /** The runner's error comes first, and the trial does not say it again. */
  #showFindings(live: ScriptError | undefined): void {
    const line = (live && lineOf(live.text)) ?? this.#trialErrorLine;
    const tried = this.#trialLines.filter(({ textContent }) => textContent !== live?.text);
    this.#marker.hidden = line === undefined;
    this.#marker.style.setProperty("--line", String(line ?? 1));
    setText(this.#liveError, live ? `${this.#describeRun(live)}\n${live.text}` : "");
    setChildren(this.#findings, live ? [this.#liveError, ...tried] : tried);
  }

  #describeRun({ runner, time }: ScriptError): string {
    const { session } = this.#context;
    const isHere = runner === session.runner?.connection.peer;
    const place = isHere ? "here" : `on ${session.describePeer(runner)}`;
    return `While running ${place}, at ${describeTime(time)}:`;
  }

  #onInput(): void {
    const text = this.#area.value;
    if (text === this.#binding.read()) {
      this.#drafting.forget();
    } else {
      this.#drafting.type(text);
    }
    this.#noteText(text);
  }

  #noteText(text: string): void {
    const numbers = this.#area.value.split("\n").map((_, index) => index + 1);
    this.#text = text;
    this.#trialDue = performance.now() + REST_MS;
    this.#trialErrorLine = undefined;
    this.#area.rows = Math.min(Math.max(numbers.length, 4), 24);
    setText(this.#gutter, numbers.join("\n"));
  }

  #followScroll(): void {
    this.element.style.setProperty("--scroll", `${this.#area.scrollTop}px`);
  }

  #applyDraft(): void {
    if (this.#drafting.apply()) {
      this.#area.focus();
    }
  }

  #dropDraft(): void {
    this.#drafting.discard();
    this.#area.focus();
  }

  #loadAndTry(): void {
    withSubtree(this.#context, this.#script.entity, this.#binding.note, (release) => {
      if (this.#script.isAlive) {
        this.#try(this.#area.value);
      }
      release();
    });
  }

  #try(text: string): void {
    const trial = tryScript(this.#context, this.#script, text);
    if (isLoadingCompiler()) {
      this.#trialDue = performance.now() + REST_MS;
      setText(this.#summary, "Loading the compiler…");
      return;
    }
    this.#trialErrorLine = trial.errors.map(lineOf).find(Boolean);
    this.#trialDue = undefined;
    this.#load.hidden = trial.scope !== "not loaded";
    this.#trialLines = [
      ...trial.output.map((output) => element("pre", "muted", output)),
      ...trial.errors.map((error) => element("pre", "error", error)),
    ];
    setText(this.#summary, summarize(trial));
  }
}
