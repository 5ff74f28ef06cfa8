// Who a visitor is to the others. No two have the same peer number, so all derives from that.
import type { Vec3 } from "syntity";
import { Color } from "three";

/** Of a full turn. Steps of this size never come back to the same place. */
const GOLDEN_SECTION = (3 - Math.sqrt(5)) / 2;
const MAX_NAME_LENGTH = 24;

export function describeGuest(peer: number, wish: string | null) {
  const turn = ((peer - 1) * GOLDEN_SECTION) % 1;
  const letters = [...(wish ?? "").replace(/\p{Cc}/gu, " ").trim()];
  return {
    displayName: letters.slice(0, MAX_NAME_LENGTH).join("") || `Guest ${peer}`,
    color: new Color().setHSL(turn, 0.85, 0.55).toArray() as Vec3,
    /** Where to start on a circle, so as not to stand in another visitor. */
    angle: 2 * Math.PI * turn,
  };
}
