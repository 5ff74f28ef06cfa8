// A client with its own checks out of the way. A relay tells it that it is an admin, so it sends
// whatever it is asked to, while the server still goes by its token.
import { once } from "node:events";
import { Engine } from "syntity";
import { WebSocket, WebSocketServer } from "ws";

const ROLES = { write: 1, admin: 2, visit: 3 };

/** Also gives every message that the server has sent to it, as it was sent. */
export async function connectModified(space, user, role, token) {
  const received = [];
  const identity = Buffer.from([ROLES[role], user.length, ...Buffer.from(user)]);
  const relay = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  relay.on("connection", (near) => {
    const far = new WebSocket(space, near.protocol);
    const opened = new Promise((resolve) => far.on("open", resolve));
    near.on("message", (message) => opened.then(() => far.send(message)));
    far.on("message", (message) => {
      received.push(Buffer.from(message));
      const at = message.indexOf(identity);
      if (at >= 0) {
        message[at] = ROLES.admin;
      }
      near.send(message);
    });
    near.on("close", () => far.terminate());
    far.on("close", () => near.terminate());
    far.on("error", () => near.terminate());
  });
  await once(relay, "listening");

  const url = new URL(space);
  url.port = relay.address().port;
  const world = await (await Engine.create()).connect(url.href, { token });
  const close = () => world.close({ discard: true }).finally(() => relay.close());
  return { world, received, close };
}
