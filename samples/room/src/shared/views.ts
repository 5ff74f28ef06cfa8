// One three.js object for each component of some types in the world, whoever made it.
import type { Component, ComponentOf, Entity, World } from "syntity";
import { Interpolator, subscribe } from "syntity/view";
import { dispose, type Model } from "./models.ts";
import { type BaseStage, frameOf, toMatrix } from "./stage.ts";

/** Gives the function that brings the stage up to date, to call once a frame. */
export function createViews<Types extends string>(
  world: World,
  stage: BaseStage,
  makers: { [Type in Types]: (component: ComponentOf<Type>) => Model },
): () => void {
  const smooth = new Interpolator(world, { delay: 0.1 });
  const models = new Map<Component, Model>();
  let hasChanged = true;
  subscribe(world, () => {
    hasChanged = true;
  });

  function show<Type extends string>(type: Type, create: (of: ComponentOf<Type>) => Model): void {
    for (const { entity } of world.query({ read: [type] })) {
      const component = entity.getComponent(type) as ComponentOf<Type>;
      const model = models.get(component) ?? create(component);
      if (!model.object.parent) {
        models.set(component, model);
        stage.scene.add(model.object);
      }
      model.update();
    }
  }

  /** Others' motion arrives in steps, and is shown a little late so that it glides. */
  function place({ object }: Model, entity: Entity): void {
    const matrix = frameOf(entity.parent);
    const transform = entity.getComponent("Transform");
    if (transform) {
      const position = smooth.get(transform, "position");
      const rotation = smooth.get(transform, "rotation");
      matrix.multiply(toMatrix(position, rotation, smooth.get(transform, "scale")));
    }
    stage.isStale ||= !matrix.equals(object.matrix);
    Object.assign(object, { matrix, matrixAutoUpdate: false, matrixWorldNeedsUpdate: true });
  }

  return () => {
    if (hasChanged) {
      hasChanged = false;
      stage.isStale = true;
      for (const type of Object.keys(makers) as Types[]) {
        show(type, makers[type]);
      }
    }
    for (const [component, model] of models) {
      if (component.isAlive) {
        place(model, component.entity);
      } else {
        models.delete(component);
        model.release?.();
        dispose(model.object.removeFromParent());
      }
    }
  };
}
