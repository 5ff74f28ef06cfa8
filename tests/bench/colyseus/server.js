// A Colyseus server on a free loopback port, at its defaults. Prints its address when it is ready.
import { defineRoom, defineServer, Room } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Effect, Entity, SceneState, Transform } from "./scene.js";
import { WalkRoom } from "./walk-room.js";

const AvatarState = schema({ avatars: t.map(Transform) }, "AvatarState");

/** Entities that a client fills in and changes. */
class SceneRoom extends Room {
  state = new SceneState();
  messages = {
    write: (_client, rows) => {
      for (const { id, transform, effect } of rows) {
        if (!this.state.entities.has(id)) {
          const parts = { transform: new Transform(), effect: new Effect() };
          this.state.entities.set(id, new Entity(parts));
        }
        Object.assign(this.state.entities.get(id).transform, transform);
        Object.assign(this.state.entities.get(id).effect, effect);
      }
      this.broadcastPatch();
    },
  };
}

/** One avatar for each client. */
class AvatarRoom extends Room {
  state = new AvatarState();
  messages = {
    move: (client, { x, y, z }) => {
      const avatar = this.state.avatars.get(client.sessionId);
      avatar.x = x;
      avatar.y = y;
      avatar.z = z;
    },
  };

  onJoin(client) {
    this.state.avatars.set(client.sessionId, new Transform({ x: 0, y: 0, z: 0 }));
  }

  onLeave(client) {
    this.state.avatars.delete(client.sessionId);
  }
}

const isLarge = process.argv.includes("--large");
if (isLarge) {
  Encoder.BUFFER_SIZE = 2 << 20;
}
const transport = new WebSocketTransport(isLarge ? { maxPayload: 16 << 20 } : {});
const rooms = {
  scene: defineRoom(SceneRoom),
  avatars: defineRoom(AvatarRoom),
  walk: defineRoom(WalkRoom),
};
await defineServer({ transport, rooms, greet: false }).listen(0, "127.0.0.1");
console.log(`ws://127.0.0.1:${transport.server.address().port}`);
