// What a shape and a light look like.
import type { ComponentOf, Vec3 } from "syntity";
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { CSS2DObject } from "three/addons/renderers/CSS2DRenderer.js";
import { addLabel, createSolid, type Model, toCss } from "./shared/models.ts";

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
