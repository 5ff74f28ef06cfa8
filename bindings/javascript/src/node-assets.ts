// Node's side of assets. Its `fetch` can neither trust a file of roots nor tell what has been sent.
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { request as requestPlainly } from "node:http";
import { request as requestSecurely } from "node:https";
import { fileURLToPath } from "node:url";
import type { HttpRequest, Platform } from "./platform.js";

export function startRequest(request: HttpRequest): void {
  const { method, url, caFile, size } = request;
  const headers = { ...request.headers, ...(method === "GET" ? {} : { "Content-Length": size }) };
  const ca = caFile ? readFileSync(caFile) : undefined;
  const send = url.startsWith("https:") ? requestSecurely : requestPlainly;
  // A connection that was kept may have been closed by the server since, and a body is sent once.
  const outgoing = send(url, { method, headers, ca, agent: false }, (answer) => {
    request.begin(answer.statusCode ?? 0, Number(answer.headers["content-length"]));
    request.resume = () => answer.resume();
    answer.on("data", (piece: Uint8Array) => request.receive(piece) || answer.pause());
    answer.on("end", () => request.end());
    answer.on("error", request.end);
  });
  outgoing.on("error", request.end);
  request.abort = () => outgoing.destroy();
  // One piece is on its way at a time, so one buffer serves them all.
  let buffer = new Uint8Array(0);
  const askForMore = () => {
    request.wantsBody = request.sent < size;
    if (!request.wantsBody) {
      outgoing.end();
    }
    request.notify();
  };
  request.write = (bytes) => {
    const { length } = bytes;
    buffer = buffer.length < length ? new Uint8Array(length) : buffer;
    buffer.set(bytes);
    request.wantsBody = false;
    outgoing.write(buffer.subarray(0, length), (error) => {
      if (!error) {
        request.sent += length;
        askForMore();
      }
    });
  };
  askForMore();
}

export const replaceFile: NonNullable<Platform["replaceFile"]> = async (destination, fill) => {
  const path = destination instanceof URL ? fileURLToPath(destination) : destination;
  const draft = `${path}.${randomUUID()}.part`;
  const file = await open(draft, "wx");
  try {
    await fill((piece) => writeFileSync(file.fd, piece));
    await file.sync();
    await file.close();
    await rename(draft, path);
  } catch (error) {
    await file.close();
    await rm(draft, { force: true });
    throw error;
  }
};
