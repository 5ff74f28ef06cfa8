// "syntity/view": for drawing a world. It is an entry of its own, so other pages do not fetch it.
export { Interpolator, type InterpolatorOptions } from "./interpolator.js";
export {
  createStore,
  type EntitySnapshot,
  type SnapshotOf,
  type Store,
  snapshot,
  type WorldSnapshot,
} from "./snapshots.js";
export { type Source, subscribe } from "./subscriptions.js";
