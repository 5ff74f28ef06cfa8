// What an avatar and a label look like.
import type { ComponentOf, Entity, Vec3 } from "syntity";
import * as THREE from "three";
import { CSS2DObject } from "three/addons/renderers/CSS2DRenderer.js";

export interface Model {
  readonly object: THREE.Object3D;
  /** Shows the component as it is now. */
  update(): void;
  /** Takes back whatever the object only borrows, before the rest is disposed of. */
  release?(): void;
}

export const toCss = (color: Vec3) => new THREE.Color(...color).getStyle();

export function dispose(object: THREE.Object3D): void {
  object.children.forEach(dispose);
  object.clear().dispose(); // A label that is removed takes its element with it.
  if (object instanceof THREE.Mesh) {
    object.geometry.dispose();
    object.material.dispose();
  }
}

export function createSolid(geometry: THREE.BufferGeometry, color = 0xffffff, roughness = 0.7) {
  const solid = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness }));
  return Object.assign(solid, { castShadow: true, receiveShadow: true });
}

export function addLabel(parent: THREE.Object3D, entity: Entity) {
  const label = new CSS2DObject(document.createElement("div"));
  const span = label.element.appendChild(document.createElement("span"));
  label.element.className = "label";
  parent.add(label);
  return (height: number, text: string, color: Vec3 = [1, 1, 1]) => {
    label.position.y = height;
    label.element.dataset.entity = entity.name;
    span.textContent = text;
    span.style.setProperty("--color", toCss(color));
  };
}

export function createAvatar(avatar: ComponentOf<"UserAvatar">): Model {
  const object = createSolid(new THREE.CapsuleGeometry(0.28, 0.5, 8, 24).translate(0, 0.55, 0));
  const head = new THREE.SphereGeometry(0.27).translate(0, 1.38, 0);
  const visor = new THREE.SphereGeometry(0.2).scale(1.1, 0.65, 0.8).translate(0, 1.41, -0.14);
  const showLabel = addLabel(object, avatar.entity);
  object.add(createSolid(head, 0xffffff, 0.4), createSolid(visor, 0x14161f, 0.2));
  function update(): void {
    object.material.color.fromArray(avatar.color);
    showLabel(1.65, avatar.displayName, avatar.color);
  }
  return { object, update };
}
