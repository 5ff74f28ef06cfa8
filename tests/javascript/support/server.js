// The real server, and a relay in front of it that can cut connections. Both stay on loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { EFFECTS, SCHEMA } from "./fixtures.js";

export class Server {
  #folder = mkdtempSync(join(tmpdir(), "syntity-"));
  #options;
  #process;
  #spaces = 0;
  address = "";
  port = 0;

  static start(...options) {
    const schemas = [SCHEMA, EFFECTS].flatMap((url) => ["--schemas", fileURLToPath(url)]);
    return Server.startBare(...schemas, ...options);
  }

  /** Without the tests' schemas. */
  static async startBare(...options) {
    const server = new Server();
    server.#options = options;
    await server.restart();
    return server;
  }

  /** The address of a space that no test has used. */
  newSpace() {
    return `${this.address}/space${++this.#spaces}`;
  }

  /** Starts again on the same port and data. */
  async restart() {
    const words = ["serve", "--listen", `127.0.0.1:${this.port}`, "--data", this.#folder];
    const child = spawn("syntity", [...words, ...this.#options]);
    this.#process = child;
    let printed = "";
    this.address = await new Promise((resolve, reject) => {
      const read = (text) => {
        printed += text;
        const [address] = /wss?:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(printed) ?? [];
        if (address) {
          resolve(address);
        }
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child.on("error", reject);
      child.on("close", () => reject(new Error(`the server ended: ${printed}`)));
    });
    this.port = Number(new URL(this.address).port);
  }

  /** Has every write to its files fail, as on a full disk, or work again. */
  setDiskFull(isFull) {
    execFileSync("prlimit", [`--pid=${this.#process.pid}`, `--fsize=${isFull ? 0 : "unlimited"}:`]);
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) {
      await once(this.#process, "close");
    }
  }

  async stop() {
    await this.kill();
    rmSync(this.#folder, { recursive: true });
  }
}

/** Gives a second address for `space`. While it is cut, connections to it end at once. */
export async function startRelay(t, space) {
  const sockets = new Set();
  const relay = {
    isCut: false,
    cut() {
      relay.isCut = true;
      for (const socket of sockets) {
        socket.destroy();
      }
    },
    mend() {
      relay.isCut = false;
    },
    /** Leaves the connections open, and passes nothing more. */
    stall() {
      for (const socket of sockets) {
        socket.unpipe().pause();
      }
    },
  };
  const url = new URL(space);
  const port = Number(url.port);
  const listener = createServer((near) => {
    if (relay.isCut) {
      near.destroy();
      return;
    }
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.setNoDelay().pipe(to);
      from.on("error", () => to.destroy());
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    relay.cut();
    listener.close();
  });
  url.port = listener.address().port;
  relay.url = url.href;
  return relay;
}
