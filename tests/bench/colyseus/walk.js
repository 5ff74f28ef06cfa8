// The walk of native/walk.c.
const CELL = 10;
const CIRCLE = 15;
const METRES_A_STEP = 0.15;
const GOLDEN_ANGLE = 2.39996;
export const SIGHT = 30;
export const MARGIN = 1.1;
export const HEIGHT_A_PEER = 1 / 65536;

export function walkPosition(peers, peer, step) {
  const side = Math.ceil(Math.sqrt(peers));
  const half = Math.floor(side / 2);
  const cell = (peer + half * side + half) % peers;
  const angle = peer * GOLDEN_ANGLE + (step * METRES_A_STEP) / CIRCLE;
  return {
    x: Math.fround((cell % side) * CELL + CIRCLE * Math.cos(angle)),
    y: peer * HEIGHT_A_PEER,
    z: Math.fround(Math.floor(cell / side) * CELL + CIRCLE * Math.sin(angle)),
  };
}

export const squaredDistance = (from, to) => (from.x - to.x) ** 2 + (from.z - to.z) ** 2;
