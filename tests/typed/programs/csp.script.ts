// In ES5's syntax, so that it runs with only its types erased. It moves its entity if all is well.
const light = ThisEntity.addComponent("Light");
light.range = 3;
try {
  // @ts-expect-error: a float takes no string
  light.range = "far";
} catch (_error) {
  ThisEntity.position = [ThisEntity.getLightComponents().length, 2, light.range];
}
