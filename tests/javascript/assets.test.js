// Assets in Node, against the real server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import {
  mkdtempSync,
  openAsBlob,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join as joinPath } from "node:path";
import { after, test } from "node:test";
import { assetUri, NetworkError, NotFoundError, StateError } from "syntity";
import { createWorld, engine, runModule } from "./support/fixtures.js";
import { Server, startRelay } from "./support/server.js";

const server = await Server.start();
after(() => server.stop());

const MESH = new Uint8Array(randomBytes(3_000_001));
const uriOf = (bytes) => `asset:${createHash("sha256").update(bytes).digest("hex")}`;

async function join(t, url = server.newSpace(), options = {}) {
  const world = await engine.connect(url, { logLevel: "off", ...options });
  t.after(() => world.close({ discard: true }));
  return world;
}

function makeFolder(t) {
  const folder = mkdtempSync(joinPath(tmpdir(), "syntity-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("bytes and files go there and back, with progress", async (t) => {
  const path = joinPath(makeFolder(t), "mesh");
  writeFileSync(path, MESH);
  for (const source of [MESH, await openAsBlob(path)]) {
    const world = await join(t);
    const steps = new Set();
    const onProgress = ({ step, fraction }) => fraction > 0 && fraction < 1 && steps.add(step);
    assert.equal(await assetUri(source), uriOf(MESH));
    assert.equal(await world.uploadAsset(source, { onProgress }), uriOf(MESH));
    assert.equal(uriOf(await world.fetchAsset(uriOf(MESH), { onProgress })), uriOf(MESH));
    assert.deepEqual([...steps], ["hashing", "uploading", "fetching"]);
    await world.fetchAssetTo(uriOf(MESH), `${path}.copy`);
    assert.equal(uriOf(readFileSync(`${path}.copy`)), uriOf(MESH));
    assert.deepEqual(await world.fetchAsset(await world.uploadAsset(new Blob())), new Uint8Array());
  }
});

test("a URL serves the asset with its Blob's type", async (t) => {
  const world = await join(t);
  const uri = await world.uploadAsset(new Blob(["pixels"], { type: "image/png" }));
  const answer = await fetch(await world.assetUrl(uri));
  assert.deepEqual(
    [answer.headers.get("Content-Type"), await answer.text()],
    ["image/png", "pixels"],
  );
});

test("a download that is cut or cancelled leaves no file, and aborts a stream", async (t) => {
  const folder = makeFolder(t);
  const path = joinPath(folder, "mesh");
  const space = server.newSpace();
  const uri = await (await join(t, space)).uploadAsset(new Uint8Array(30_000_000));
  const relay = await startRelay(t, space);
  const world = await join(t, relay.url);
  const midway = (action) => ({ onProgress: ({ fraction }) => fraction > 0 && action() });

  const stop = new AbortController();
  const cancelling = { ...midway(() => stop.abort()), signal: stop.signal };
  await assert.rejects(world.fetchAssetTo(uri, path, cancelling), { name: "AbortError" });
  let reason;
  const stream = new WritableStream({ abort: (error) => (reason = error) });
  await assert.rejects(world.fetchAssetTo(uriOf("absent"), stream), NotFoundError);
  assert.ok(reason instanceof NotFoundError);
  await assert.rejects(world.fetchAssetTo(uri, path, midway(relay.cut)), NetworkError);
  assert.deepEqual(readdirSync(folder), []);
});

test("mistakes are refused", async (t) => {
  const offline = createWorld(t);
  await assert.rejects(offline.uploadAsset(MESH), { name: "StateError", message: /offline/ });
  await assert.rejects(offline.uploadAsset("mesh.glb"), TypeError);
  await assert.rejects(offline.uploadAsset(MESH, { dependencies: uriOf("") }), TypeError);
  await assert.rejects((await join(t)).fetchAsset("mesh.glb"), /64 lower-case/);
});

test("transfers trust the connection's roots", async (t) => {
  const [caFile, key] = ["cert", "key"].map((name) => joinPath(makeFolder(t), name));
  const words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=a";
  const rest = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", caFile, "-keyout", key];
  execFileSync("openssl", [...words.split(" "), ...rest], { stdio: "pipe" });
  const secure = await Server.start("--tls-cert", caFile, "--tls-key", key);
  t.after(() => secure.stop());
  const world = await join(t, secure.newSpace(), { caFile });
  assert.equal(uriOf(await world.fetchAsset(await world.uploadAsset(MESH))), uriOf(MESH));
});

test("exports, copies and moves bring assets, and report a missing one", async (t) => {
  const [from, imported, copied, other] = [1, 2, 3, 4].map(() => server.newSpace());
  const world = await join(t, from);
  const dependencies = [await world.uploadAsset(MESH), uriOf("absent")];
  const statue = world.createEntity(await world.uploadAsset(new Blob(["{}"]), { dependencies }));
  await world.flush();

  const missing = [];
  const options = { onMissingAsset: (uri) => missing.push(uri) };
  const scene = await engine.exportSpace(from, options);
  await engine.importSpace(imported, new Blob([scene]), options);
  assert.equal((await engine.copySpace(from, copied, options)).created, 1);
  const destination = await join(t, other);
  assert.throws(() => statue.moveTo(destination), StateError);
  await statue.copyAssetsTo(destination, options);
  statue.moveTo(destination);
  assert.deepEqual(missing, Array(4).fill(uriOf("absent")));
  for (const url of [imported, copied, other]) {
    assert.equal(uriOf(await (await join(t, url)).fetchAsset(uriOf(MESH))), uriOf(MESH));
  }
  assert.ok(!("assets" in JSON.parse(await engine.exportSpace(copied, { omitAssets: true }))));
});

test("a large file streams both ways", async (t) => {
  const path = joinPath(makeFolder(t), "large");
  writeFileSync(path, "");
  truncateSync(path, Number(process.env.SYNTITY_ASSET_MB ?? 80) * 1e6);
  const growth = await runModule(`
    import { openAsBlob } from "node:fs";
    import { Engine } from "syntity";
    const world = await (await Engine.create()).connect("${server.newSpace()}");
    const path = ${JSON.stringify(path)};
    const before = process.memoryUsage.rss();
    const uri = await world.uploadAsset(await openAsBlob(path));
    await world.fetchAssetTo(uri, path);
    console.log((process.resourceUsage().maxRSS * 1024 - before) / 1e6);
    await world.close();`);
  t.diagnostic(`the peak grew by ${Number(growth)} MB`);
  assert.ok(Number(growth) < 50, growth);
});
