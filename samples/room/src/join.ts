import { Engine, type World } from "syntity";
import { furnish } from "./furnish.ts";
import { showOutagesOf, untilReached } from "./shared/outages.ts";

export async function join(space: URL): Promise<World> {
  const engine = await untilReached(() => Engine.create({ schemas: [space] })); // the server's own
  const world = await untilReached(() => engine.connect(space, { name: "Room tab", sendRate: 30 }));
  showOutagesOf(world);

  function onConnection(): void {
    // A server may also come back without its data.
    if (world.connection.state === "connected" && !world.findEntity("Room")) {
      furnish(world);
    }
  }
  world.on("connection", onConnection);
  onConnection();
  return world;
}
