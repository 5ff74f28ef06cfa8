// Keeps a connection going without the user's ticks: polls when the socket has news or the library
// has timed work, and turns tickets into promises.
import { wrongArgument } from "./checks.js";
import type { Call, Core } from "./core.js";
import { forgetSession, watchSession } from "./ending.js";
import { createError } from "./errors.js";
import * as c from "./generated/native.js";
import { type Pointer, readUint64 } from "./memory.js";
import { Outcome } from "./outcome.js";
import { type HttpRequest, platform, type Socket, startTimer } from "./platform.js";
import { OUT, sized } from "./scratch.js";

interface Waiter {
  resolve(): void;
  reject(error: unknown): void;
}

interface Leaving {
  readonly core: Core;
  readonly outcome: Outcome;
  patience: number;
  settle(error: Error | undefined): void;
  after?: (() => void) | undefined;
}

/** transport_browser.js gives each socket a function that says goodbye and closes it. */
type LinkSocket = Socket & { syntityFarewell?(): void };

const MAX_IDLE_MS = 60_000;

/** A link or a job. */
interface SocketOwner {
  /** What an upload sends. */
  readonly body?: Blob | undefined;
  adopt(socket: Socket): void;
  pollNext(): void;
}

/** Whose call is running. A socket that the library opens belongs to it. */
let calling: SocketOwner | undefined;

export function callAs(owner: SocketOwner, call: () => number): number {
  try {
    calling = owner;
    return call();
  } finally {
    calling = undefined;
  }
}

/** Throws if it is no signal, or is aborted. */
export function checkSignal(signal: AbortSignal | undefined): void {
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw wrongArgument("signal", "an AbortSignal", signal);
  }
  signal?.throwIfAborted();
}

export function createSocket(...settings: Parameters<typeof platform.createSocket>): Socket {
  const owner = calling;
  const socket = platform.createSocket(...settings);
  owner?.adopt(socket);
  // Listeners run in the order added, and the transport has yet to add the ones that take the news.
  queueMicrotask(() => {
    for (const type of ["open", "message", "error", "close"] as const) {
      socket.addEventListener(type, () => owner?.pollNext());
    }
  });
  return socket;
}

export function prepareRequest(request: HttpRequest): void {
  const owner = calling;
  request.notify = () => owner?.pollNext();
  request.body = request.method === "PUT" ? owner?.body : undefined;
  request.start = platform.startRequest ?? request.start;
}

function startLeaving(core: Core): Leaving {
  let settle: Leaving["settle"] = () => {};
  const outcome = new Outcome((resolve, reject) => {
    settle = (error) => (error ? reject(error) : resolve(undefined));
  });
  outcome.ended(); // A failure is logged, and must not end a Node process that did not await it.
  return { core, patience: 0, outcome, settle };
}

export class Link {
  /** The socket and the timer keep the link alive, and must not keep a forgotten world. */
  readonly #core: WeakRef<Core>;
  /** Holds the world while it has listeners, promises to settle or edits to save. */
  readonly #kept = new Set<Core>();
  readonly #waiters = new Map<bigint, Waiter>();
  readonly #pointer: Pointer;
  #socket: LinkSocket | undefined;
  #isStarted = false;
  #isSuspended = false;
  #isAtExit = false;
  #pollQueued = false;
  #timer: { due: number; cancel(): void } | undefined;
  /** While it waits for the last edits, which may be after the world has closed. */
  #leaving: Leaving | undefined;

  constructor(core: Core, pointer: Pointer) {
    this.#core = new WeakRef(core);
    this.#pointer = pointer;
  }

  get isStarted(): boolean {
    return this.#isStarted;
  }

  adopt(socket: Socket): void {
    this.#socket = socket;
  }

  /** Makes a call that may open a socket or take in the server's answers. */
  exchange(core: Core, call: Call): number {
    return callAs(this, () => core.call(call));
  }

  /**
   * Makes a call that gives a ticket, and waits for its outcome. `read` takes the result as soon as
   * the ticket is done, before that of another ticket replaces it.
   */
  async request<Result = void>(
    core: Core,
    call: Call,
    signal: AbortSignal | undefined,
    read?: (core: Core) => Result,
  ): Promise<Result> {
    checkSignal(signal);
    core.edited(this.exchange(core, call));
    const ticket = readUint64(OUT);
    if (core.check(c.syn_ticket_check(core.pointer, ticket)) !== c.SYN_PENDING) {
      return read?.(core) as Result;
    }
    const abort = () => {
      const waiter = this.#take(ticket);
      if (waiter) {
        c.syn_ticket_discard(core.pointer, ticket);
        waiter.reject(signal?.reason);
      }
    };
    try {
      return await new Promise<Result>((resolve, reject) => {
        this.#waiters.set(ticket, { resolve: () => resolve(read?.(core) as Result), reject });
        this.#isStarted = true;
        this.#kept.add(core);
        watchSession(this);
        this.pollNext();
        signal?.addEventListener("abort", abort);
      });
    } finally {
      signal?.removeEventListener("abort", abort);
      this.pollSoon();
    }
  }

  /**
   * Ends the session once the edits are saved, or at once for a `patience` of null. A failure is
   * logged too, since the caller need not await it. `after` runs as soon as the session has ended.
   */
  leave(core: Core, patience: number | null, after?: () => void): Outcome {
    if (patience === null) {
      core.check(c.syn_world_abandon(this.#pointer));
    }
    this.#leaving ??= startLeaving(core);
    const leaving = this.#leaving;
    leaving.patience = patience ?? 0;
    leaving.after = after ?? leaving.after;
    this.#goOnLeaving(leaving);
    return leaving.outcome;
  }

  end(): void {
    this.#isAtExit = true;
    c.syn_world_unwind(this.#pointer);
    const core = this.#leaving?.core ?? this.#core.deref();
    if (core) {
      this.leave(core, 0);
    } else {
      c.syn_world_disconnect(this.#pointer);
    }
  }

  suspend(): void {
    if (c.syn_world_flush(this.#pointer, OUT) === c.SYN_OK) {
      c.syn_ticket_discard(this.#pointer, readUint64(OUT));
      callAs(this, () => c.syn_world_poll(this.#pointer, 0));
    }
    this.#isSuspended = true;
    this.#socket?.syntityFarewell?.();
  }

  resume(): void {
    this.#isSuspended = false;
    this.#cancelTimer(); // The message by which a hidden tab's timer fires is lost in the cache.
    this.pollNext();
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
    // Offline, only a call waits.
    if (
      state === c.SYN_CONNECTION_OFFLINE
        ? this.#waiters.size === 0
        : state === c.SYN_CONNECTION_CLOSED
    ) {
      this.stop();
      return;
    }
    if (core.listeners.any || core.callHandlers.size + this.#waiters.size > 0 || unsaved > 0) {
      this.#kept.add(core);
    } else {
      this.#kept.clear();
    }
    watchSession(this);
    this.#planPoll();
  }

  /** Leaves nothing that would keep a Node process running, but the wait for the last edits. */
  stop(): void {
    this.#isStarted = false;
    this.#kept.clear();
    if (!this.#leaving) {
      this.#cancelTimer();
      forgetSession(this);
    }
    for (const ticket of this.#waiters.keys()) {
      const message = "the world was closed before the server answered";
      this.#take(ticket)?.reject(createError(c.SYN_ERR_STATE, message));
    }
  }

  #goOnLeaving(leaving: Leaving): void {
    const status = callAs(this, () => c.syn_world_leave(this.#pointer, leaving.patience));
    if (status === c.SYN_PENDING) {
      this.#planPoll();
      return;
    }
    c.syn_world_get_error(this.#pointer, OUT);
    const error = status < 0 ? createError(status, c.read_syn_text(OUT)) : undefined;
    const { core } = leaving;
    this.#leaving = undefined;
    if (core.isOpen) {
      this.review(core);
      core.queueDelivery();
    } else {
      this.stop();
    }
    leaving.after?.();
    leaving.settle(error);
    if (error) {
      leaving.outcome.noteFailure(this.#isAtExit);
      core.listeners.log("error", error.message);
    }
  }

  #planPoll(): void {
    this.#pollWithin(Math.min(c.syn_connection_idle_ms(this.#pointer) >>> 0, MAX_IDLE_MS));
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
    if (this.#isSuspended) {
      return;
    }
    if (this.#leaving) {
      this.#goOnLeaving(this.#leaving);
    }
    if (this.#isStarted) {
      this.#core.deref()?.world.poll();
    }
  }
}
