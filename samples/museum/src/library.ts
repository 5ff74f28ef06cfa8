// Downloads a glTF model when the first entity needs it, and frees it when the last has gone.
import type { World } from "syntity";
import { Mesh, type Object3D, Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export interface Loan {
  readonly scene: Promise<Object3D>;
  giveBack(): void;
}

async function download(world: World, source: string): Promise<Object3D> {
  const response = await fetch(await world.assetUrl(source));
  if (!response.ok) {
    throw new Error(`A model cannot be loaded: ${await response.text()}`);
  }
  const json = await response.json();
  // An import names a model's buffers and textures by their asset URIs.
  const parts: { uri?: string }[] = [...(json.buffers ?? []), ...(json.images ?? [])];
  await Promise.all(
    parts.map(async (part) => {
      part.uri &&= await world.assetUrl(part.uri);
    }),
  );
  const { scene } = await new GLTFLoader().parseAsync(JSON.stringify(json), "");
  for (const mesh of meshesOf(scene)) {
    if (mesh.material.name === "Floor") {
      Object.assign(mesh.material, { transparent: true, opacity: 0.84 }); // See Stage.render.
      mesh.material.map.anisotropy = 4;
      mesh.renderOrder = -1;
    }
  }
  return scene;
}

function meshesOf(object: Object3D) {
  return object.getObjectsByProperty("isMesh", true).filter((mesh) => mesh instanceof Mesh);
}

function free(scene: Object3D): void {
  for (const { geometry, material } of meshesOf(scene)) {
    geometry.dispose();
    material.dispose();
    for (const texture of Object.values(material).filter((value) => value instanceof Texture)) {
      texture.dispose();
      if (texture.image instanceof ImageBitmap) {
        texture.image.close();
      }
    }
  }
}

interface Entry {
  readonly scene: Promise<Object3D>;
  loans: number;
}

export class Library {
  readonly #world: World;
  readonly #entries = new Map<string, Entry>();

  constructor(world: World) {
    this.#world = world;
  }

  borrow(source: string): Loan {
    const entry = this.#entries.get(source) ?? this.#load(source);
    entry.loans++;
    const giveBack = () => {
      if (--entry.loans === 0) {
        this.#forget(source, entry);
        entry.scene.then(free, () => {}); // A failure went to the borrowers.
      }
    };
    return { scene: entry.scene, giveBack };
  }

  #load(source: string): Entry {
    const entry = { scene: download(this.#world, source), loans: 0 };
    this.#entries.set(source, entry);
    entry.scene.catch(() => this.#forget(source, entry)); // The next to ask tries again.
    return entry;
  }

  #forget(source: string, entry: Entry): void {
    if (this.#entries.get(source) === entry) {
      this.#entries.delete(source);
    }
  }
}
