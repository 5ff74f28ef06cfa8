// transport_browser.js by itself, as another host would link it: with the page's own WebSocket, and
// with no one to poll it. The other end is a plain WebSocket server on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { WebSocket, WebSocketServer } from "ws";
import { ROOT, until } from "./support/fixtures.js";

const OPEN = 1;
const CLOSED = 2;
const MAX_MESSAGE_BYTES = 1000;
// Texts lie above 2 GiB, which a Unity player may reach, where wasm passes negative addresses.
const HIGH = 2 ** 31;
const TEXT_BYTES = 200;
const HEAPU8 = new Uint8Array(HIGH + 4 * TEXT_BYTES);
const textAt = (slot) => Buffer.from(HEAPU8.buffer, HIGH + slot * TEXT_BYTES, TEXT_BYTES);
const addressOf = (slot) => (HIGH + slot * TEXT_BYTES) | 0;
const REASON = addressOf(3);
const readReason = () => textAt(3).toString().split("\0")[0];

function openSocket(library, url) {
  const texts = [url, "syntity", ""].map((text, slot) => {
    textAt(slot).write(`${text}\0`);
    return addressOf(slot);
  });
  return library.syn_socket_open(...texts, MAX_MESSAGE_BYTES, REASON, TEXT_BYTES);
}

/** Loads the library as Emscripten would. */
function loadLibrary() {
  const scope = {
    WebSocket,
    Module: {},
    page: new EventTarget(),
    addEventListener: (...words) => scope.page.addEventListener(...words),
    HEAPU8,
    LibraryManager: {},
    TextDecoder,
    TextEncoder,
    mergeInto: (_, library) => Object.assign(scope, library, { SynSockets: library.$SynSockets }),
  };
  runInNewContext(readFileSync(new URL("capi/src/net/transport_browser.js", ROOT), "utf8"), scope);
  return scope;
}

async function open(t) {
  const library = loadLibrary();
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const url = `ws://127.0.0.1:${server.address().port}`;
  const socket = openSocket(library, url);
  const [far] = await once(server, "connection");
  t.after(() => {
    library.syn_socket_close(socket);
    server.close();
  });
  const closed = async () => {
    await until(() => library.syn_socket_state(socket, REASON, TEXT_BYTES) === CLOSED);
    return readReason();
  };
  return { library, socket, far, closed };
}

test("messages that came before a close can still be taken", async (t) => {
  const { library, socket, far, closed } = await open(t);
  far.send(Uint8Array.of(1, 2));
  far.send(Uint8Array.of());
  far.close(1001, "going away");
  assert.equal(await closed(), "going away");
  for (const length of [2, 0]) {
    assert.equal(library.syn_socket_peek(socket), length);
    library.syn_socket_take(socket, 8);
  }
  assert.deepEqual([library.syn_socket_peek(socket), ...library.HEAPU8.slice(8, 10)], [-1, 1, 2]);
});

test("leaving the page sends the farewell, and ends the connection", async (t) => {
  const { library, socket, far, closed } = await open(t);
  await until(() => library.syn_socket_state(socket, REASON, TEXT_BYTES) === OPEN);
  library.HEAPU8.set([7, 9], 8);
  library.syn_socket_set_farewell(socket, 8, 2);
  library.page.dispatchEvent(new Event("pagehide"));
  assert.deepEqual([...(await once(far, "message"))[0]], [7, 9]);
  assert.equal(await closed(), "the page was left");
});

test("text, or a message that is too long, ends the connection", async (t) => {
  for (const [message, reason] of [
    ["hello", /sent text/],
    [new Uint8Array(MAX_MESSAGE_BYTES + 1), /over 1000 bytes/],
  ]) {
    const { library, socket, far, closed } = await open(t);
    far.send(message);
    assert.match(await closed(), reason);
    assert.equal(library.syn_socket_peek(socket), -1);
  }
});

test("what waits for a world that is not polled is bounded", async (t) => {
  const { library, socket, far, closed } = await open(t);
  library.SynSockets.MAX_UNREAD_BYTES = 10 * MAX_MESSAGE_BYTES;
  for (let index = 0; index < 100; index++) {
    far.send(new Uint8Array(MAX_MESSAGE_BYTES));
  }
  assert.match(await closed(), /not polled/);
  assert.ok(library.SynSockets.links[socket].messages.length <= 11);
});

test("an address that the WebSocket refuses gives a reason, not an exception", () => {
  assert.equal(openSocket(loadLibrary(), "no address"), 0);
  assert.match(readReason(), /Invalid URL/);
});

test("a reason that does not fit is cut between characters", async (t) => {
  const { library, socket, far, closed } = await open(t);
  far.close(1001, "é🎸");
  assert.equal(await closed(), "é🎸");
  library.syn_socket_state(socket, REASON, 6);
  assert.equal(readReason(), "é");
});

test("messages are sent from and taken to high addresses", async (t) => {
  const { library, socket, far } = await open(t);
  far.on("message", (message) => far.send(message));
  await until(() => library.syn_socket_state(socket, REASON, TEXT_BYTES) === OPEN);
  textAt(0).write("echo\0");
  library.syn_socket_send(socket, addressOf(0), 5);
  await until(() => library.syn_socket_peek(socket) === 5);
  library.syn_socket_take(socket, REASON);
  assert.equal(readReason(), "echo");
});
