import { addControls } from "./controls.ts";
import { join } from "./join.ts";
import { createLight, createShape } from "./models.ts";
import { showPanel } from "./panel.ts";
import { createAvatar } from "./shared/models.ts";
import { showProblem } from "./shared/notice.ts";
import { createViews } from "./shared/views.ts";
import { Stage } from "./stage.ts";
import { Visitor } from "./visitor.ts";

const settings = new URLSearchParams(location.search);
const space = settings.get("space") ?? import.meta.env.VITE_SPACE ?? "ws://127.0.0.1:7420/room";

async function main(): Promise<void> {
  const stage = new Stage();
  const world = await join(new URL(space));
  const visitor = new Visitor(world, settings.get("name"));
  const updateViews = createViews(world, stage, {
    Shape: createShape,
    LightSource: createLight,
    UserAvatar: createAvatar,
  });
  addControls(stage, visitor);
  showPanel(world, visitor);

  let before = performance.now();
  stage.renderer.setAnimationLoop(() => {
    const dt = Math.min((performance.now() - before) / 1000, 0.25);
    before = performance.now();
    visitor.walk(dt);
    world.tick(dt); // runs the button's script, if the server has picked this tab
    updateViews();
    stage.draw();
  });

  // A hidden tab gets no frames, but may be the one that has to answer the button.
  world.on("message", () => world.tick(0));
}

main().catch(showProblem);
