// Runs the space's scripts in a world of its own. Starting and stopping it so leaves the page's
// world alone, with its claims, its undo history and the part of a large space that it has loaded.
import type { ConnectOptions, World } from "syntity";

const MAX_TICK_SECONDS = 0.1;

/** A hidden tab has no frames, so it stops ticking and the server picks another runner. */
function tickUntilClosed(world: World, before: number): void {
  requestAnimationFrame((now) => {
    if (!world.isClosed && world.connection.state !== "closed") {
      tickUntilClosed(world, now);
      world.tick(Math.min(Math.max(now - before, 0) / 1000, MAX_TICK_SECONDS));
    }
  });
}

/** It goes on until the world is closed. */
export async function runScripts(world: World, url: URL, options: ConnectOptions): Promise<void> {
  await world.connect(url, { ...options, name: "Inspector's scripts", runScripts: true });
  tickUntilClosed(world, performance.now());
}
