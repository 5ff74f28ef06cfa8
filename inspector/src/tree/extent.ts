// Below the tree of a large space: what is not loaded, and the controls that load more.
import type { Context } from "../context.js";
import { button, element, setChildren, setText, Views } from "../dom.js";
import { iconButton } from "../icons.js";
import { type Branch, PAGE_SIZE } from "../loading/branches.js";
import { Note } from "../note.js";
import { entityLabel, figure } from "../words.js";
import type { TreeRows } from "./rows.js";

class Pager {
  readonly element: HTMLElement;
  readonly #branch: Branch;
  readonly #name = element("bdi");
  readonly #range = element("span", "muted");
  readonly #previous: HTMLButtonElement;
  readonly #next: HTMLButtonElement;

  constructor(branch: Branch) {
    const turn = (pages: number) => () => branch.turnTo(branch.skip + pages * PAGE_SIZE);
    this.#branch = branch;
    this.#previous = iconButton("back", "Previous page", turn(-1));
    this.#next = iconButton("chevron", "Next page", turn(1));
    const parts = [this.#name, this.#range, this.#previous, this.#next];
    this.element = element("div", { class: "pager", role: "group" }, ...parts);
  }

  refresh(): void {
    const { node, skip, lastSkip, total = 0 } = this.#branch;
    const name = node ? entityLabel(node.name) : "Roots";
    const end = Math.min(skip + PAGE_SIZE, total);
    this.element.ariaLabel = `Pages of ${name}`;
    setText(this.#name, name);
    setText(this.#range, `${figure(skip + 1)}–${figure(end)} of ${figure(total)}`);
    this.#previous.disabled = skip === 0;
    this.#next.disabled = skip === lastSkip;
  }
}

export class Extent {
  readonly element: HTMLElement;
  readonly #context: Context;
  readonly #rows: TreeRows;
  readonly #pagers = new Views((branch: Branch) => new Pager(branch));
  readonly #pagerList = element("div");
  readonly #text = element("span", "muted");
  readonly #trouble = new Note();
  readonly #loadAll: HTMLButtonElement;

  constructor(context: Context, rows: TreeRows) {
    this.#context = context;
    this.#rows = rows;
    this.#loadAll = button("small", () => context.loader.loadAll(), "Load all");
    const whole = element("div", "whole", this.#text, this.#loadAll);
    this.element = element("div", "extent", this.#pagerList, this.#trouble.element, whole);
  }

  refresh(): void {
    const { loader, session } = this.#context;
    const rows = this.#rows;
    this.element.hidden = !session.world.isPartial;
    const paged = loader.branches.all.filter(
      ({ isPaged, hasRoom, node }) =>
        isPaged && hasRoom && !rows.isSearching && (!node || rows.has(node)),
    );
    const pagers = this.#pagers.keep(
      paged.sort((a, b) => (a.node?.row ?? -1) - (b.node?.row ?? -1)),
    );
    for (const pager of pagers) {
      pager.refresh();
    }
    setChildren(
      this.#pagerList,
      pagers.map((pager) => pager.element),
    );
    if (loader.trouble) {
      this.#trouble.refuse(`Not all that is on show could load: ${loader.trouble}`);
    } else {
      this.#trouble.clear();
    }
    setText(this.#text, loader.wantsAll ? "Loading it all…" : "A large space loads as you look.");
    this.#loadAll.disabled = loader.wantsAll;
  }
}
