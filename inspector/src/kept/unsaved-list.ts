// Lists the drafts whose fields are not on show, so that none goes unnoticed.
import type { Context } from "../context.js";
import { button, element, setChildren, setText, Views } from "../dom.js";
import type { Draft } from "./drafts.js";

export function createKeptText(title: string, text: string): HTMLElement {
  const attributes = { readonly: true, rows: 1, "aria-label": `Text of ${title}` };
  return element("textarea", attributes, text);
}

class UnsavedRow {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #draft: Draft;
  readonly #reason = element("p", "reason");
  readonly #go: HTMLButtonElement;

  constructor(context: Context, draft: Draft) {
    const { title, text, key, entityId } = draft;
    this.#context = context;
    this.#draft = draft;
    this.#go = button("quiet small", () => context.selectById(entityId), "Go there");
    const discard = button("quiet small", () => context.drafts.discard(key), "Discard");
    this.element = element(
      "li",
      {},
      element("bdi", { title }, title),
      createKeptText(title, text),
      this.#reason,
      element("div", "buttons", this.#go, discard),
    );
  }

  refresh(): void {
    const { model, loader, selected } = this.#context;
    const { entityId, refusal } = this.#draft;
    const node = model.findById(entityId);
    const isGone = !node && loader.covers(entityId);
    const reason = refusal || (node?.entity === selected ? "Its field is gone." : "Not applied.");
    loader.pin(entityId);
    this.#go.hidden = isGone || node?.entity === selected;
    setText(
      this.#reason,
      isGone ? "Its entity has been destroyed, or is hidden from you." : reason,
    );
  }
}

export class UnsavedList {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #list = element("ul", { "aria-live": "polite" });
  readonly #rows: Views<Draft, UnsavedRow>;

  constructor(context: Context) {
    const heading = element("div", "heading", element("h2", {}, "Not saved"));
    const attributes = { class: "unsaved", "aria-label": "Not saved" };
    this.#context = context;
    this.#rows = new Views((draft) => new UnsavedRow(context, draft));
    this.element = element("section", attributes, heading, this.#list);
  }

  /** This follows the refresh of the editors. */
  refresh(): void {
    const rows = this.#rows.keep(this.#context.drafts.takeUnseen());
    this.element.hidden = rows.length === 0;
    setChildren(
      this.#list,
      rows.map((row) => row.element),
    );
    for (const row of rows) {
      row.refresh();
    }
  }
}
