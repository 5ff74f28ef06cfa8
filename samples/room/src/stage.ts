// The three.js side: renderer, camera and daylight. It draws only after something has changed.
import type { Entity, Vec3, Vec4 } from "syntity";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { CSS2DRenderer } from "three/addons/renderers/CSS2DRenderer.js";

export function toMatrix(position: Vec3, rotation: Vec4, scale: Vec3): THREE.Matrix4 {
  const [place, size] = [new THREE.Vector3(...position), new THREE.Vector3(...scale)];
  return new THREE.Matrix4().compose(place, new THREE.Quaternion(...rotation), size);
}

/** From an entity's own space to the world's. */
export function frameOf(entity: Entity | null): THREE.Matrix4 {
  const pose = entity?.globalPose;
  return pose ? toMatrix(pose.position, pose.rotation, pose.scale) : new THREE.Matrix4();
}

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(23, 1, 1, 100);
  readonly renderer: THREE.WebGLRenderer;
  readonly orbit: OrbitControls;
  readonly #labels = new CSS2DRenderer({ element: document.querySelector("div") as HTMLElement });
  isStale = true;

  constructor() {
    const canvas = document.querySelector("canvas") as HTMLCanvasElement;
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;

    this.camera.position.set(13.5, 11, 16);
    this.orbit = new OrbitControls(this.camera, canvas);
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

    addEventListener("resize", () => this.#fit());
    this.#fit();
  }

  draw(): void {
    if (this.isStale) {
      this.isStale = false;
      this.renderer.render(this.scene, this.camera);
      this.#labels.render(this.scene, this.camera);
    }
  }

  #fit(): void {
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.zoom = Math.min(1, this.camera.aspect / 1.2);
    this.camera.updateProjectionMatrix();
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(innerWidth, innerHeight);
    this.#labels.setSize(innerWidth, innerHeight);
    this.isStale = true;
  }
}
