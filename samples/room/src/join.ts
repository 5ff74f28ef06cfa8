import { Engine, NetworkError, SchemaError, type World } from "syntity";
import { furnish } from "./furnish.ts";
import { showOutage } from "./notice.ts";

const RETRY_MS = 1000;

/** A world reconnects by itself, but its first attempt is the page's to repeat. */
async function untilReached<Result>(attempt: () => Promise<Result>): Promise<Result> {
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

export async function join(space: URL): Promise<World> {
  const engine = await untilReached(() => Engine.create({ schemas: [space] })); // the server's own
  const world = await untilReached(() => engine.connect(space, { name: "Room tab", sendRate: 30 }));

  function onConnection(): void {
    const { state, reason } = world.connection;
    const remedy = state === "closed" ? "Reload the page." : "Trying again…";
    showOutage(state === "connected" ? "" : `The connection is lost. ${remedy} (${reason})`);
    // A server may also come back without its data.
    if (state === "connected" && !world.findEntity("Room")) {
      furnish(world);
    }
  }
  world.on("connection", onConnection);
  onConnection();
  return world;
}
