// Keeps a connection going without the user's ticks: polls when the socket has news or the library
// has timed work, and turns tickets into promises.
import { wrongArgument } from "./checks.js";
import type { Call, Core } from "./core.js";
import { createError } from "./errors.js";
import * as c from "./generated/native.js";
import { readUint64 } from "./memory.js";
import { platform, type Socket, startTimer } from "./platform.js";
import { OUT, sized } from "./scratch.js";

interface Waiter {
  resolve(): void;
  reject(error: unknown): void;
}

const MAX_IDLE_MS = 60_000;

/** The link whose call is running, to which a socket that the library opens belongs. */
let calling: Link | undefined;

export function createSocket(...settings: Parameters<typeof platform.createSocket>): Socket {
  const link = calling;
  const socket = platform.createSocket(...settings);
  // Listeners run in the order added, and the transport has yet to add the ones that take the news.
  queueMicrotask(() => {
    for (const type of ["open", "message", "error", "close"] as const) {
      socket.addEventListener(type, () => link?.pollNext());
    }
  });
  return socket;
}

export class Link {
  /** The socket and the timer keep the link alive, and must not keep a forgotten world. */
  readonly #core: WeakRef<Core>;
  /** Holds the world while it has listeners, promises to settle or edits to save. */
  readonly #kept = new Set<Core>();
  readonly #waiters = new Map<bigint, Waiter>();
  #isStarted = false;
  #pollQueued = false;
  #timer: { due: number; cancel(): void } | undefined;

  constructor(core: Core) {
    this.#core = new WeakRef(core);
  }

  get isStarted(): boolean {
    return this.#isStarted;
  }

  /** Makes a call that may open a socket or take in the server's answers. */
  exchange(core: Core, call: Call): number {
    try {
      calling = this;
      return core.call(call);
    } finally {
      calling = undefined;
    }
  }

  /** Makes a call that gives a ticket, and waits for its outcome. */
  async request(core: Core, call: Call, signal: AbortSignal | undefined): Promise<void> {
    if (signal !== undefined && !(signal instanceof AbortSignal)) {
      throw wrongArgument("signal", "an AbortSignal", signal);
    }
    signal?.throwIfAborted();
    core.edited(this.exchange(core, call));
    const ticket = readUint64(OUT);
    if (core.check(c.syn_ticket_check(core.pointer, ticket)) !== c.SYN_PENDING) {
      return;
    }
    const abort = () => {
      const waiter = this.#take(ticket);
      if (waiter) {
        c.syn_ticket_discard(core.pointer, ticket);
        waiter.reject(signal?.reason);
      }
    };
    try {
      await new Promise<void>((resolve, reject) => {
        this.#waiters.set(ticket, { resolve, reject });
        this.#isStarted = true;
        this.#kept.add(core);
        this.pollNext();
        signal?.addEventListener("abort", abort);
      });
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  /** Polls once the running code is over. */
  pollNext(): void {
    if (!this.#pollQueued) {
      this.#pollQueued = true;
      queueMicrotask(() => {
        this.#pollQueued = false;
        this.#poll();
      });
    }
  }

  /** Polls in a later task, so that edits with only microtasks between them leave together. */
  pollSoon(): void {
    const core = this.#isStarted ? this.#core.deref() : undefined;
    if (core) {
      this.#kept.add(core);
      this.#pollWithin(0);
    }
  }

  /** After a poll or a tick: settles what the server has answered, and plans the next poll. */
  review(core: Core): void {
    if (!this.#isStarted) {
      return;
    }
    for (const ticket of this.#waiters.keys()) {
      const status = c.syn_ticket_check(core.pointer, ticket);
      if (status === c.SYN_OK) {
        this.#take(ticket)?.resolve();
      } else if (status !== c.SYN_PENDING) {
        this.#take(ticket)?.reject(core.failure(status));
      }
    }
    c.syn_world_get_connection(core.pointer, sized(c.syn_connection_info));
    const { state, unsaved_bytes: unsaved } = c.read_syn_connection_info(OUT);
    if (state === c.SYN_CONNECTION_CLOSED) {
      this.stop();
      return;
    }
    if (core.listeners.any || this.#waiters.size > 0 || unsaved > 0) {
      this.#kept.add(core);
    } else {
      this.#kept.clear();
    }
    this.#pollWithin(Math.min(c.syn_connection_idle_ms(core.pointer) >>> 0, MAX_IDLE_MS));
  }

  /** Leaves nothing that would keep a Node process running. */
  stop(): void {
    this.#isStarted = false;
    this.#kept.clear();
    this.#cancelTimer();
    for (const ticket of this.#waiters.keys()) {
      const message = "the world was closed before the server answered";
      this.#take(ticket)?.reject(createError(c.SYN_ERR_STATE, message));
    }
  }

  #take(ticket: bigint): Waiter | undefined {
    const waiter = this.#waiters.get(ticket);
    this.#waiters.delete(ticket);
    return waiter;
  }

  #cancelTimer(): void {
    this.#timer?.cancel();
    this.#timer = undefined;
  }

  #pollWithin(delay: number): void {
    const due = performance.now() + delay;
    if (!this.#timer || due < this.#timer.due) {
      this.#cancelTimer();
      const cancel = startTimer(() => {
        this.#cancelTimer();
        this.#poll();
      }, delay);
      this.#timer = { due, cancel };
    }
  }

  #poll(): void {
    if (this.#isStarted) {
      this.#core.deref()?.world.poll();
    }
  }
}
