// The web room's own code without its page, for WebRoomTests. The argument is the space.
// Each line of input is a command and its arguments, and gets a line in answer. Both are JSON.
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Engine } from "syntity";
import { Vector3 } from "three";
import { createServer } from "vite";

const ROOM = new URL("../../../samples/room/", import.meta.url);

const vite = await createServer({
  root: fileURLToPath(ROOM),
  logLevel: "error",
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
  ssr: { external: ["syntity"] },
});
const { furnish } = await vite.ssrLoadModule("/src/furnish.ts");
const { Visitor } = await vite.ssrLoadModule("/src/visitor.ts");
await vite.close();

const schemas = ["../../schemas/spatial.json", "schema.json"].map((path) => new URL(path, ROOM));
const engine = await Engine.create({ schemas });
let world;
let visitor;

const commands = {
  /** The scene that this side makes by itself. */
  layout() {
    const alone = engine.createWorld();
    furnish(alone);
    return alone.findEntity("Room").toJson();
  },
  /** Does what main.ts does, and says whether it had to furnish. */
  async enter() {
    world = await engine.connect(process.argv[2]);
    const isEmpty = !world.findEntity("Room");
    if (isEmpty) {
      furnish(world);
    }
    visitor = new Visitor(world, "Web");
    setInterval(() => {
      visitor.walk(0.1);
      world.tick(0.1);
    }, 10);
    await world.flush();
    return isEmpty;
  },
  async names() {
    await world.sync();
    return Array.from(world.entities, (entity) => entity.name);
  },
  room: () => world.findEntity("Room").toJson(),
  position: (name) => world.findEntity(name).globalPose.position,
  isLit: () => world.findEntity("Lamp").getComponent("LightSource").enabled,
  /** It does not wait, since the runner may be the test, which is waiting for this answer. */
  press: () => void visitor.press(world.findEntity("Button")),
  walk: (x, z) => visitor.goal.set(x, 0, z),
  async carry(name, x, z) {
    await visitor.pickUp(world.findEntity(name));
    visitor.carryTo(new Vector3(x, 0, z));
    await visitor.putDown();
  },
};

for await (const line of createInterface(process.stdin)) {
  const [name, ...words] = JSON.parse(line);
  console.log(JSON.stringify((await commands[name](...words)) ?? null));
}
process.exit();
