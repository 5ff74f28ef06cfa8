// The museum's camera. The architecture has its light baked in, so only sculptures and avatars are lit.
import type { Entity } from "syntity";
import * as THREE from "three";
import { BaseStage } from "../../room/src/shared/stage.ts";

/** A reflection is faint, so it need not reach beyond the nearest hall. */
const PASSES = [
  { side: -1, far: 18 },
  { side: 1, far: 48 },
];

/** A hall as polished things see it: a strip of sky, warm walls and a dark floor. */
function createSurroundings(): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 64 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const fade = pen.createLinearGradient(0, 0, 0, 64);
  ["#fff", "#d9cdb8", "#8f8373", "#6b5c4b", "#a79d8e"].forEach((color, at) => {
    fade.addColorStop(at / 4, color);
  });
  pen.fillStyle = fade;
  pen.fillRect(0, 0, 128, 64);
  pen.fillStyle = "#fff";
  for (const x of [8, 40, 72, 104]) {
    pen.fillRect(x, 16, 12, 16);
  }
  const mapping = THREE.EquirectangularReflectionMapping;
  return Object.assign(new THREE.CanvasTexture(canvas, mapping), { colorSpace: "srgb" });
}

export class Stage extends BaseStage {
  constructor() {
    super((aspect) => Math.min(1, 0.35 + 0.65 * aspect));
    Object.assign(this.camera, { fov: 62, near: 0.25 }).rotation.order = "YXZ";
    this.renderer.autoClear = false;
    this.scene.environment = createSurroundings();
    this.scene.environmentIntensity = 1.2;
    const sun = new THREE.DirectionalLight(0xfff4e0, 1.3);
    sun.position.set(1, 3, 1);
    this.scene.add(sun);
  }

  /** What is drawn at a pixel, among the models. */
  pick(x: number, y: number): { entity: Entity; point: THREE.Vector3 } | undefined {
    const hits = this.scene.children
      .filter(({ userData, visible }) => visible && userData.entity?.isAlive)
      .flatMap((object) =>
        this.rayThrough(x, y)
          .intersectObject(object)
          .map(({ point, distance }) => ({ entity: object.userData.entity, point, distance })),
      );
    return hits.sort((a, b) => a.distance - b.distance)[0];
  }

  /** The floor is not quite opaque, so the scene upside down beneath it is its reflection. */
  protected override render(): void {
    this.renderer.clearColor();
    for (const { side, far } of PASSES) {
      this.scene.scale.y = side;
      this.camera.far = far;
      this.camera.updateProjectionMatrix();
      this.renderer.clearDepth();
      super.render();
    }
  }
}
