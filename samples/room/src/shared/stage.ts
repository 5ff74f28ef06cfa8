// A three.js renderer that fills the window, and draws only after something has changed.
import type { Entity, Vec3, Vec4 } from "syntity";
import * as THREE from "three";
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

export class BaseStage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera();
  readonly renderer: THREE.WebGLRenderer;
  readonly #labels = new CSS2DRenderer({
    element: document.querySelector("#labels") as HTMLElement,
  });
  isStale = true;

  /** `zoomFor` gives the camera's zoom in a window of some aspect. */
  constructor(zoomFor: (aspect: number) => number) {
    const canvas = document.querySelector("canvas") as HTMLCanvasElement;
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    const fit = () => {
      this.camera.aspect = innerWidth / innerHeight;
      this.camera.zoom = zoomFor(this.camera.aspect);
      this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
      this.renderer.setSize(innerWidth, innerHeight);
      this.#labels.setSize(innerWidth, innerHeight);
      this.isStale = true;
    };
    addEventListener("resize", fit);
    fit();
  }

  draw(): void {
    if (this.isStale) {
      this.isStale = false;
      this.camera.updateProjectionMatrix();
      this.render();
      this.#labels.render(this.scene, this.camera);
    }
  }

  /** From the camera through a pixel of the window. */
  rayThrough(x: number, y: number): THREE.Raycaster {
    const ray = new THREE.Raycaster();
    const onScreen = new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight);
    ray.setFromCamera(onScreen, this.camera);
    return ray;
  }

  /** The pixel of the window at which a point is drawn. */
  pixelOf(point: THREE.Vector3): THREE.Vector2 {
    const { x, y } = point.clone().project(this.camera);
    return new THREE.Vector2(((1 + x) * innerWidth) / 2, ((1 - y) * innerHeight) / 2);
  }

  protected render(): void {
    this.renderer.render(this.scene, this.camera);
  }
}
