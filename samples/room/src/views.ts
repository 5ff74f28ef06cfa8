// One three.js object for each shape, light and avatar in the world, whoever made it.
import type { Component, ComponentOf, Entity, Vec3, World } from "syntity";
import { Interpolator, snapshot, subscribe } from "syntity/view";
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { CSS2DObject } from "three/addons/renderers/CSS2DRenderer.js";
import { frameOf, type Stage } from "./stage.ts";

interface View extends THREE.Object3D {
  /** Shows the component as it is now. */
  update(): void;
  dispose(): void;
}

export const toCss = (color: Vec3) => new THREE.Color(...color).getStyle();

class Label extends CSS2DObject {
  readonly #text = this.element.appendChild(document.createElement("span"));

  constructor() {
    super(document.createElement("div"));
    this.element.className = "label";
  }

  show(entity: Entity, height: number, text: string, color: Vec3 = [1, 1, 1]): void {
    this.position.y = height;
    this.element.dataset.entity = entity.name;
    this.#text.textContent = text;
    this.#text.style.setProperty("--color", toCss(color));
  }
}

class Solid extends THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial> {
  constructor(geometry?: THREE.BufferGeometry, color = 0xffffff, roughness = 0.7) {
    super(geometry, new THREE.MeshStandardMaterial({ color, roughness }));
    this.castShadow = this.receiveShadow = true;
  }

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
  }
}

function createGeometry(kind: number, size: Vec3): THREE.BufferGeometry {
  if (kind === 0) {
    return new RoundedBoxGeometry(...size, 2, 0.04);
  }
  const unit =
    kind === 1 ? new THREE.SphereGeometry(0.5) : new THREE.CylinderGeometry(0.5, 0.5, 1, 64);
  return unit.scale(...size);
}

/** The avatar of the peer that has the authority to move an entity. */
function findHolder(entity: Entity): ComponentOf<"UserAvatar"> | null {
  const peer = entity.getHolder("Transform");
  const avatars = peer === null ? [] : [...entity.world.query({ read: ["UserAvatar"] })];
  return avatars.find((row) => row.entity.creator === peer)?.UserAvatar ?? null;
}

export class ShapeView extends Solid implements View {
  readonly entity: Entity;
  readonly #shape: ComponentOf<"Shape">;
  readonly #label = new Label();
  #shown: unknown;

  constructor(shape: ComponentOf<"Shape">) {
    super();
    this.entity = shape.entity;
    this.#shape = shape;
    this.add(this.#label);
  }

  update(): void {
    const { kind, size, color } = this.#shape;
    // A snapshot stays the same object until the component changes.
    const shown = snapshot(this.#shape);
    if (this.#shown !== shown) {
      this.#shown = shown;
      this.geometry.dispose();
      this.geometry = createGeometry(kind, size);
      this.material.color.fromArray(color);
    }
    const light = this.entity.getComponent("LightSource");
    const holder = findHolder(this.entity);
    this.castShadow = !light;
    this.material.emissive.fromArray(light?.enabled ? light.color : color);
    this.material.emissiveIntensity = light?.enabled ? 2 : holder ? 0.35 : 0;
    const isHeld = this.entity.getHolder("Transform") !== null;
    const text = isHeld ? `${holder?.displayName ?? "Someone"} holds ${this.entity.name}` : "";
    this.#label.show(this.entity, size[1] / 2, text, holder?.color);
  }

  override dispose(): void {
    super.dispose();
    this.remove(this.#label);
  }
}

class AvatarView extends THREE.Group implements View {
  readonly #avatar: ComponentOf<"UserAvatar">;
  readonly #body = new Solid(new THREE.CapsuleGeometry(0.28, 0.5, 8, 24).translate(0, 0.55, 0));
  readonly #head = new Solid(new THREE.SphereGeometry(0.27).translate(0, 1.38, 0), 0xffffff, 0.4);
  readonly #visor = new Solid(new THREE.SphereGeometry(0.2).scale(1.1, 0.65, 0.8), 0x14161f, 0.2);
  readonly #label = new Label();

  constructor(avatar: ComponentOf<"UserAvatar">) {
    super();
    this.#avatar = avatar;
    this.#visor.position.set(0, 1.41, -0.14);
    this.add(this.#body, this.#head, this.#visor, this.#label);
  }

  update(): void {
    const { entity, displayName, color } = this.#avatar;
    this.#body.material.color.fromArray(color);
    this.#label.show(entity, 1.65, displayName, color);
  }

  override dispose(): void {
    for (const part of [this.#body, this.#head, this.#visor]) {
      part.dispose();
    }
    this.clear();
  }
}

/** The room has only spot lights. A fuller viewer would look at `kind`. */
class LightView extends THREE.SpotLight implements View {
  readonly #light: ComponentOf<"LightSource">;
  /** Stands in for the light that the floor would throw back. */
  readonly #bounce = new THREE.PointLight(0xffffff, 0, 0, 1);
  readonly #halo = new CSS2DObject(document.createElement("div"));

  constructor(light: ComponentOf<"LightSource">) {
    super();
    this.#light = light;
    this.add(this.target.translateZ(-1), this.#bounce, this.#halo);
    this.#halo.element.className = "halo";
    Object.assign(this.shadow, { radius: 3, normalBias: 0.04 }).mapSize.setScalar(1024);
  }

  update(): void {
    const { enabled, color, intensity, innerConeAngle, outerConeAngle } = this.#light;
    this.color.fromArray(color);
    this.intensity = enabled ? intensity : 0;
    this.#bounce.color.copy(this.color);
    this.#bounce.intensity = this.intensity / 8;
    this.#halo.visible = enabled;
    this.#halo.element.style.setProperty("--color", toCss(color));
    this.angle = THREE.MathUtils.degToRad(outerConeAngle);
    this.penumbra = Math.max(0, 1 - innerConeAngle / (outerConeAngle || 1));
    this.castShadow = this.#light.castsShadows;
  }

  override dispose(): void {
    super.dispose();
    this.clear();
  }
}

export class Views {
  readonly #world: World;
  readonly #stage: Stage;
  readonly #smooth: Interpolator;
  readonly #views = new Map<Component, View>();
  #hasChanged = true;

  constructor(world: World, stage: Stage) {
    this.#world = world;
    this.#stage = stage;
    this.#smooth = new Interpolator(world, { delay: 0.1 });
    subscribe(world, () => {
      this.#hasChanged = true;
    });
  }

  update(): void {
    this.#removeGone();
    if (this.#hasChanged) {
      this.#hasChanged = false;
      this.#stage.isStale = true;
      this.#show("Shape", ShapeView);
      this.#show("LightSource", LightView);
      this.#show("UserAvatar", AvatarView);
    }
    for (const [{ entity }, view] of this.#views) {
      this.#place(view, entity);
    }
  }

  #removeGone(): void {
    for (const [component, view] of this.#views) {
      if (!component.isAlive) {
        view.removeFromParent().dispose();
        this.#views.delete(component);
      }
    }
  }

  #show<Type extends string>(type: Type, Kind: new (component: ComponentOf<Type>) => View): void {
    for (const { entity } of this.#world.query({ read: [type] })) {
      const component = entity.getComponent(type) as ComponentOf<Type>;
      const view = this.#views.get(component) ?? new Kind(component);
      if (!view.parent) {
        this.#views.set(component, view);
        this.#stage.scene.add(view);
      }
      view.update();
    }
  }

  /** Others' motion arrives in steps, and is shown a little late so that it glides. */
  #place(view: View, entity: Entity): void {
    const matrix = frameOf(entity.parent);
    const transform = entity.getComponent("Transform");
    if (transform) {
      const position = new THREE.Vector3(...this.#smooth.get(transform, "position"));
      const rotation = new THREE.Quaternion(...this.#smooth.get(transform, "rotation"));
      const scale = new THREE.Vector3(...this.#smooth.get(transform, "scale"));
      matrix.multiply(new THREE.Matrix4().compose(position, rotation, scale));
    }
    this.#stage.isStale ||= !matrix.equals(view.matrix);
    view.matrixAutoUpdate = false;
    view.matrix.copy(matrix);
    view.matrixWorldNeedsUpdate = true;
  }
}
