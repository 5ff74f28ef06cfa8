// Waiting for a server that is down, and saying so.
import { NetworkError, SchemaError, type World } from "syntity";
import { showOutage } from "./notice.ts";

const RETRY_MS = 1000;

/** A world reconnects by itself, but its first attempt is the page's to repeat. */
export async function untilReached<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      // Schemas that could not be downloaded have the failed request as their cause.
      if (!(error instanceof NetworkError || (error instanceof SchemaError && error.cause))) {
        showOutage("");
        throw error;
      }
      showOutage(`The server cannot be reached. Trying again… (${error.message})`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

export function showOutagesOf(world: World): void {
  function show(): void {
    const { state, reason } = world.connection;
    const remedy = state === "closed" ? "Reload the page." : "Trying again…";
    showOutage(state === "connected" ? "" : `The connection is lost. ${remedy} (${reason})`);
  }
  world.on("connection", show);
  show();
}
