// What an entity's Model and its Exhibit's placard look like.
import type { ComponentOf } from "syntity";
import * as THREE from "three";
import type { Model } from "../../room/src/shared/models.ts";
import { showProblem } from "../../room/src/shared/notice.ts";
import type { Library, Loan } from "./library.ts";
import type { Stage } from "./stage.ts";

/** It shares geometry and materials with the library's. */
function copyNode(scene: THREE.Object3D, node: string): THREE.Object3D {
  const copy = (node ? scene.getObjectByName(node) : scene)?.clone();
  if (!copy) {
    throw new Error(`A model has no node "${node}".`);
  }
  copy.traverse((part) => {
    if (part instanceof THREE.Mesh && part.material.name === "Overlay") {
      part.raycast = () => {}; // A tap goes through a shadow.
    }
  });
  return copy;
}

export function createModel(model: ComponentOf<"Model">, library: Library, stage: Stage): Model {
  const object = new THREE.Group();
  object.userData.entity = model.entity;
  let loan: Loan | undefined;
  let shown = "";

  async function load({ source, node } = model): Promise<void> {
    const former = loan;
    const own = source ? library.borrow(source) : undefined;
    loan = own;
    object.clear();
    former?.giveBack();
    const scene = await own?.scene;
    if (scene && loan === own) {
      object.add(copyNode(scene, node));
      stage.isStale = true;
    }
  }

  function update(): void {
    object.visible = model.visible;
    if (shown !== `${model.source} ${model.node}`) {
      shown = `${model.source} ${model.node}`;
      load().catch(showProblem);
    }
  }

  // What an outage kept from loading is tried again.
  const stopListening = model.entity.world.on("connection", () => {
    if (object.children.length === 0) {
      shown = "";
    }
  });

  function release(): void {
    stopListening();
    object.clear();
    loan?.giveBack();
    loan = undefined;
  }
  return { object, update, release };
}

export function createPlacard(exhibit: ComponentOf<"Exhibit">): Model {
  const canvas = Object.assign(document.createElement("canvas"), { width: 256, height: 96 });
  const pen = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  const map = Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: "srgb", anisotropy: 4 });
  const plate = new THREE.Mesh(
    new THREE.PlaneGeometry(0.64, 0.24),
    new THREE.MeshBasicMaterial({ map }),
  );
  let generation: unknown;

  function update(): void {
    if (generation === exhibit.generation) {
      return;
    }
    generation = exhibit.generation;
    plate.visible = exhibit.title !== "";
    plate.position.fromArray(exhibit.hangs ? [0, 0.95, 0.04] : [0, 0.7, 0.41]);
    pen.fillStyle = "#2a2623";
    pen.fillRect(0, 0, 256, 96);
    Object.assign(pen, { textAlign: "center", fillStyle: "#f7efdf", font: "italic 30px serif" });
    pen.fillText(exhibit.title, 128, 44, 232);
    Object.assign(pen, { fillStyle: "#d8b872", font: "15px sans-serif" });
    // The whole of a long caption is on the card.
    pen.fillText(exhibit.caption.replace(/^(.{32}).+/su, "$1…"), 128, 73, 232);
    map.needsUpdate = true;
  }
  return { object: new THREE.Group().add(plate), update, release: () => map.dispose() };
}
