// Ends the sessions of a page that is left, or of a process that exits. Neither can wait.

interface Session {
  /** Sends what can be sent, and leaves for good. */
  end(): void;
  /** Sends what can be sent, and leaves until the page is shown again. */
  suspend(): void;
  resume(): void;
}

const sessions = new Set<Session>();

export function endSessions(): void {
  for (const session of [...sessions]) {
    session.end();
  }
}

function onPageHide({ persisted }: { persisted: boolean }): void {
  for (const session of [...sessions]) {
    if (persisted) {
      session.suspend();
    } else {
      session.end();
    }
  }
}

function onPageShow(): void {
  for (const session of sessions) {
    session.resume();
  }
}

/** Call it often. Each call puts our listener after the page's own, which may make last edits. */
export function watchSession(session: Session): void {
  sessions.add(session);
  if (globalThis.document) {
    removeEventListener("pagehide", onPageHide);
    addEventListener("pagehide", onPageHide);
    addEventListener("pageshow", onPageShow);
  }
}

export function forgetSession(session: Session): void {
  sessions.delete(session);
}
