import { type ComponentOf, Engine, type Entity } from "syntity";
import { createAvatar, type Model } from "../../room/src/shared/models.ts";
import { showProblem } from "../../room/src/shared/notice.ts";
import { showOutagesOf, untilReached } from "../../room/src/shared/outages.ts";
import { showVisitors } from "../../room/src/shared/stores.ts";
import { createViews } from "../../room/src/shared/views.ts";
import { Choice, showCard } from "./choice.ts";
import { addControls } from "./controls.ts";
import { STORE } from "./curator.ts";
import { showGuide } from "./guide.ts";
import { Library } from "./library.ts";
import { createModel, createPlacard } from "./models.ts";
import { wingAt, wrap } from "./plan.ts";
import { Stage } from "./stage.ts";
import { addTools } from "./tools.ts";
import { positionOf, Walker } from "./walker.ts";

/** In metres. It takes in the next hall, which one sees through the door. */
const RADIUS = 30;
const { VITE_LIVE: live, VITE_DRAFT: draft } = import.meta.env;
const settings = new URLSearchParams(location.search);
const isCurator = settings.has("curator");

/** A name would show through walls, and one's own head would fill the picture. */
function createCompanion(avatar: ComponentOf<"UserAvatar">, walker: Walker): Model {
  const { object, update } = createAvatar(avatar);
  function updateNear(): void {
    update();
    const at = positionOf(avatar.entity);
    object.visible = at.distanceTo(walker.position) > 1.5;
    for (const label of object.getObjectsByProperty("isCSS2DObject", true)) {
      label.visible = wingAt(at) === walker.wing;
    }
  }
  return { object, update: updateNear };
}

async function main(): Promise<void> {
  const stage = new Stage();
  // The page's own checks protect nothing: it is the token that lets a curator edit.
  const token = isCurator ? location.hash.slice(1) : await (await fetch("ticket")).text();
  const engine = await Engine.create();
  const everywhere = { types: ["Wing"], subtrees: isCurator ? [STORE] : [] };
  const options = { name: "Museum tab", token, interest: {}, sendRate: 20 };
  const world = await untilReached(() => engine.connect(isCurator ? draft : live, options));
  showOutagesOf(world);

  const firstWing = wrap((Number.parseInt(settings.get("wing") ?? "", 10) || 1) - 1);
  const walker = new Walker(world, settings.get("name"), firstWing);
  await world.setInterest({ ...everywhere, near: walker.avatar, radius: RADIUS });

  const library = new Library(world);
  const updateViews = createViews(world, stage, {
    Model: (model) => createModel(model, library, stage),
    Exhibit: createPlacard,
    UserAvatar: (avatar) => createCompanion(avatar, walker),
  });

  async function publish(): Promise<string> {
    await world.flush();
    const { created, changed, destroyed } = await engine.copySpace(draft, live, { token });
    return `Published: ${created} added, ${changed} changed, ${destroyed} removed.`;
  }
  const choice = isCurator ? addTools(world, stage, walker, publish) : new Choice(world, showCard);
  addControls(stage, walker, (exhibit: Entity | null) => {
    choice.set(exhibit);
    if (exhibit && !isCurator) {
      walker.approach(exhibit);
    }
  });
  const updateGuide = showGuide(world, walker, isCurator ? "Draft" : "Museum", () =>
    choice.set(null),
  );
  showVisitors(world, walker.avatar);

  let before = performance.now();
  stage.renderer.setAnimationLoop(() => {
    const dt = Math.min((performance.now() - before) / 1000, 1);
    before = performance.now();
    walker.walk(dt);
    world.tick(dt);
    stage.isStale ||= !stage.camera.rotation.equals(walker.gaze);
    stage.camera.position.copy(walker.eyes);
    stage.camera.rotation.copy(walker.gaze);
    updateGuide();
    updateViews();
    stage.draw();
  });
}

main().catch(showProblem);
