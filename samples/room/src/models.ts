// What a shape, an avatar and a light look like.
import type { ComponentOf, Entity, Vec3 } from "syntity";
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { CSS2DObject } from "three/addons/renderers/CSS2DRenderer.js";

export interface Model {
  readonly object: THREE.Object3D;
  /** Shows the component as it is now. */
  update(): void;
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

function createSolid(geometry: THREE.BufferGeometry, color = 0xffffff, roughness = 0.7) {
  const solid = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness }));
  return Object.assign(solid, { castShadow: true, receiveShadow: true });
}

function addLabel(parent: THREE.Object3D, entity: Entity) {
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

function createGeometry(kind: number, size: Vec3): THREE.BufferGeometry {
  const createRound = () =>
    kind === 1 ? new THREE.SphereGeometry(0.5) : new THREE.CylinderGeometry(0.5, 0.5, 1, 64);
  return kind === 0 ? new RoundedBoxGeometry(...size, 2, 0.04) : createRound().scale(...size);
}

export function createShape(shape: ComponentOf<"Shape">): Model {
  const { entity } = shape;
  const object = createSolid(new THREE.BufferGeometry());
  const showLabel = addLabel(object, entity);
  object.userData.entity = entity;
  function update(): void {
    const { kind, size, color, generation } = shape;
    if (object.userData.generation !== generation) {
      object.userData.generation = generation;
      object.geometry.dispose();
      object.geometry = createGeometry(kind, size);
      object.material.color.fromArray(color);
    }
    const light = entity.getComponent("LightSource");
    const peer = entity.getHolder("Transform");
    const avatars = peer === null ? [] : [...entity.world.query({ read: ["UserAvatar"] })];
    const holder = avatars.find((row) => row.entity.creator === peer)?.UserAvatar;
    object.castShadow = !light;
    object.material.emissive.fromArray(light?.enabled ? light.color : color);
    object.material.emissiveIntensity = light?.enabled ? 2 : holder ? 0.35 : 0;
    const text = peer === null ? "" : `${holder?.displayName ?? "Someone"} holds ${entity.name}`;
    showLabel(size[1] / 2, text, holder?.color);
  }
  return { object, update };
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

/** The room has only spot lights. A fuller viewer would look at `kind`. */
export function createLight(light: ComponentOf<"LightSource">): Model {
  const object = new THREE.SpotLight();
  const bounce = new THREE.PointLight(0xffffff, 0, 0, 1); // what the floor would throw back
  const halo = new CSS2DObject(document.createElement("div"));
  halo.element.className = "halo";
  object.add(object.target.translateZ(-1), bounce, halo);
  Object.assign(object.shadow, { radius: 3, normalBias: 0.04 }).mapSize.setScalar(1024);
  function update(): void {
    const { enabled, color, intensity, innerConeAngle, outerConeAngle } = light;
    bounce.color.copy(object.color.fromArray(color));
    object.intensity = enabled ? intensity : 0;
    bounce.intensity = object.intensity / 8;
    halo.visible = enabled;
    halo.element.style.setProperty("--color", toCss(color));
    object.angle = THREE.MathUtils.degToRad(outerConeAngle);
    object.penumbra = Math.max(0, 1 - innerConeAngle / (outerConeAngle || 1));
    object.castShadow = light.castsShadows;
  }
  return { object, update };
}
