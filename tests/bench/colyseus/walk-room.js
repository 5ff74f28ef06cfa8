// Avatars that each see those near them, through a StateView. Colyseus leaves it to the room to
// say what is near, so this one sorts the avatars into a grid before each patch.
import { Room } from "@colyseus/core";
import { StateView, schema, t } from "@colyseus/schema";
import { Transform } from "./scene.js";
import { MARGIN, SIGHT, squaredDistance } from "./walk.js";

const WalkState = schema({ avatars: t.map(Transform).view() }, "WalkState");

const GRID_ROW = 1024;
const NEIGHBOURS = [-GRID_ROW, 0, GRID_ROW].flatMap((row) => [row - 1, row, row + 1]);
const cellOf = ({ x, z }) => Math.floor(z / SIGHT) * GRID_ROW + Math.floor(x / SIGHT);

export class WalkRoom extends Room {
  state = new WalkState();
  // Plain copies of the positions, which are quicker to read than the schema's accessors.
  walkers = new Map();
  messages = {
    move: (client, { x, z }) => {
      const walker = this.walkers.get(client);
      walker.x = walker.avatar.x = x;
      walker.z = walker.avatar.z = z;
    },
  };

  onJoin(client, position) {
    const avatar = new Transform(position);
    this.state.avatars.set(client.sessionId, avatar);
    client.view = new StateView();
    this.walkers.set(client, { x: position.x, z: position.z, avatar, seen: new Set() });
  }

  onBeforePatch() {
    const grid = new Map();
    for (const walker of this.walkers.values()) {
      const cell = cellOf(walker);
      (grid.get(cell) ?? grid.set(cell, []).get(cell)).push(walker);
    }
    for (const [{ view }, walker] of this.walkers) {
      for (const other of walker.seen) {
        if (squaredDistance(walker, other) > (SIGHT * MARGIN) ** 2) {
          walker.seen.delete(other);
          view.remove(other.avatar);
        }
      }
      const cell = cellOf(walker);
      for (const offset of NEIGHBOURS) {
        for (const other of grid.get(cell + offset) ?? []) {
          if (squaredDistance(walker, other) <= SIGHT ** 2 && !walker.seen.has(other)) {
            walker.seen.add(other);
            view.add(other.avatar);
          }
        }
      }
    }
  }
}
