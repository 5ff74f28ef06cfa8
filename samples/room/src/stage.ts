// The room's camera and daylight.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { BaseStage } from "./shared/stage.ts";

export class Stage extends BaseStage {
  readonly orbit: OrbitControls;

  constructor() {
    super((aspect) => Math.min(1, aspect / 1.2));
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;

    Object.assign(this.camera, { fov: 23, near: 1, far: 100 }).position.set(13.5, 11, 16);
    this.orbit = new OrbitControls(this.camera, this.renderer.domElement);
    Object.assign(this.orbit, { minDistance: 8, maxDistance: 40, maxPolarAngle: 1.4 });
    this.orbit.target.set(0, 0.45, 0);
    this.orbit.update();
    this.orbit.addEventListener("change", () => {
      this.isStale = true;
    });

    const dusk = new THREE.DirectionalLight(0xd6dcff, 1.1);
    dusk.position.set(6, 9, 5);
    dusk.castShadow = true;
    Object.assign(dusk.shadow, { radius: 3, normalBias: 0.04 }).mapSize.setScalar(1024);
    Object.assign(dusk.shadow.camera, { left: -7, right: 7, top: 7, bottom: -7 });
    this.scene.add(dusk, new THREE.HemisphereLight(0xb4c0ff, 0xc9a08a, 1));
  }
}
