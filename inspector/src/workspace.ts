// The panels of one session, and what keeps them current.
import type { Entity } from "syntity";
import type { Activity } from "./activity.js";
import type { Context } from "./context.js";
import { DetailsPanel } from "./details/panel.js";
import { refreshDialog } from "./dialog.js";
import { askForSchemas, showShortcuts } from "./dialogs.js";
import { element } from "./dom.js";
import type { Joining } from "./forms.js";
import { Header } from "./header.js";
import type { Drafts } from "./kept/drafts.js";
import { UnsavedList } from "./kept/unsaved-list.js";
import { Loader } from "./loading/loader.js";
import { PeerList } from "./peers.js";
import type { Session } from "./session.js";
import { readAddress, writeAddress } from "./settings.js";
import { isId, TreeModel } from "./tree/model.js";
import { TreePanel } from "./tree/panel.js";
import { EditedEntities } from "./undo/edited.js";
import { messageOf, peerLabel } from "./words.js";

/**
 * Values are read this often, and only those on show. Hearing of every change instead would make a
 * busy space costly to look at.
 */
const REFRESH_MS = 100;
/** Browsers limit how often the address may change, and a held arrow key would pass that. */
const ADDRESS_MS = 400;

export class Workspace implements Context {
  readonly session: Session;
  readonly model: TreeModel;
  readonly loader: Loader;
  readonly drafts: Drafts;
  selected: Entity | null = null;
  awaited = "";
  readonly #joining: Joining;
  readonly #activity: Activity;
  readonly #header: Header;
  readonly #tree: TreePanel;
  readonly #details: DetailsPanel;
  readonly #peers: PeerList;
  readonly #unsaved: UnsavedList;
  readonly #edited: EditedEntities;
  readonly #closing = new AbortController();
  #refreshQueued = false;
  #pinned = "";

  constructor(session: Session, activity: Activity, drafts: Drafts, joining: Joining) {
    this.session = session;
    this.model = new TreeModel(session.world);
    this.loader = new Loader(session.world, this.model, session.questions);
    this.drafts = drafts;
    this.#joining = joining;
    this.#activity = activity;
    this.#header = new Header(this, joining, this.#closing.signal);
    this.#tree = new TreePanel(this);
    this.#details = new DetailsPanel(this);
    this.#peers = new PeerList(session);
    this.#edited = new EditedEntities(session, this.loader);
    this.#unsaved = new UnsavedList(this);
  }

  show(): void {
    const lists = [this.#peers, this.#unsaved, this.#activity];
    const side = element("aside", {}, ...lists.map((list) => list.element));
    const panels = element("main", "panels", this.#tree.element, this.#details.element, side);
    document.body.replaceChildren(this.#header.element, panels);
    this.#listenToWorld();
    this.#listenToUser();
    this.#every(REFRESH_MS, () => this.#queueRefresh());
    this.#every(ADDRESS_MS, () => this.#writeAddress());
    if (this.session.world.isPartial) {
      this.#activity.log("info", "Only loaded entities have their script errors and messages here");
    }
    this.selectById(readAddress("entity"));
    this.#refresh();
    this.focus("tree");
  }

  close(): void {
    // The next workspace takes its selection from the address.
    this.#writeAddress();
    this.#closing.abort();
    this.session.close();
  }

  select(entity: Entity | null): void {
    // The events of an edit that has just been made are needed now.
    this.session.world.poll();
    this.selected = entity;
    this.awaited = "";
    this.#tree.reveal();
    this.#refresh();
  }

  selectById(id: string): void {
    if (isId(id)) {
      this.selected = null;
      this.awaited = id;
    }
  }

  selectNew(entity: Entity): void {
    this.#tree.endSearch();
    this.select(entity);
  }

  /** Shows a failure that belongs to no control. */
  tell(error: unknown): void {
    this.#header.note.refuse(messageOf(error));
  }

  focus(place: "tree" | "details" | "name"): void {
    if (place === "tree") {
      this.#tree.focus();
    } else {
      this.#details.focus(place === "name");
    }
  }

  askForSchemas(): void {
    askForSchemas(this.session, this.#joining.reopen);
  }

  #writeAddress(): void {
    // After Back, the address is no longer this workspace's.
    if (readAddress("space") === this.session.settings.space) {
      writeAddress("entity", this.selected?.isAlive ? this.selected.id : this.awaited);
    }
  }

  #refresh(): void {
    this.session.refresh();
    this.#followSelection();
    for (const panel of [this.#header, this.#tree, this.#details, this.#peers, this.#activity]) {
      panel.refresh();
    }
    this.#unsaved.refresh();
    refreshDialog();
    this.#edited.pin();
    this.loader.refresh();
  }

  #followSelection(): void {
    // What an undo or a restore brings back may be another object with the same id.
    const isGone = this.selected !== null && !this.selected.isAlive;
    const arrived = this.model.findById(isGone ? this.#pinned : this.awaited);
    if (arrived) {
      this.selected = arrived.entity;
      this.awaited = "";
      this.#tree.reveal();
    }
    this.session.entityNames.note(this.selected);
    this.#edited.follow(this.selected);
    // One that is destroyed stays in the interest, since the server may refuse that.
    this.#pinned = this.selected?.isAlive
      ? this.selected.id
      : this.selected
        ? this.#pinned
        : this.awaited;
    if (this.#pinned) {
      this.loader.pin(this.#pinned);
    }
  }

  #queueRefresh(): void {
    if (!this.#refreshQueued) {
      this.#refreshQueued = true;
      requestAnimationFrame(() => {
        this.#refreshQueued = false;
        if (!this.#closing.signal.aborted) {
          this.#refresh();
        }
      });
    }
  }

  #every(milliseconds: number, action: () => void): void {
    const timer = setInterval(action, milliseconds);
    this.#closing.signal.addEventListener("abort", () => clearInterval(timer));
  }

  #listenToWorld(): void {
    const { world } = this.session;
    const { log } = this.#activity;
    world.on("peer_joined", ({ peer, name, text: user }) => {
      this.session.notePeer(peer, peerLabel({ name, user }));
      log("info", `${this.session.describePeer(peer)} joined`);
    });
    world.on("peer_left", ({ peer }) => {
      log("info", `${this.session.describePeer(peer)} left`);
      this.session.notePeer(peer, "");
    });
    world.on("entity_destroyed", ({ entity, entityId, cause }) => {
      if (cause === "interest" && entity === this.selected) {
        this.selected = null;
        this.awaited = entityId;
      }
    });
    world.on("schema_changed", () => log("info", "The schema changed"));
    world.on("message", ({ peer, name, text }) => {
      log("info", `${this.session.describePeer(peer)} sent ${name} ${text}`);
    });
    world.on("script_error", ({ peer, text }) => {
      // Those of this tab's own scripts are in their world's log already.
      if (peer !== this.session.runner?.connection.peer) {
        log("error", `On ${this.session.describePeer(peer)}: ${text}`);
      }
    });
  }

  #listenToUser(): void {
    const { signal } = this.#closing;
    for (const type of ["input", "change", "click", "keydown", "drop"]) {
      addEventListener(type, () => this.#queueRefresh(), { signal });
    }
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
  }

  #onKey(event: KeyboardEvent): void {
    const target = event.target as Element;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || target.closest("dialog")) {
      return;
    }
    const isTyping = target.matches("textarea, select, input:not([type]), [type=search]");
    if (event.key === "Escape") {
      this.focus("tree");
    } else if (event.key === "/" && !isTyping) {
      event.preventDefault();
      this.#tree.focusSearch();
    } else if (event.key === "?" && !isTyping) {
      showShortcuts();
    }
  }
}
