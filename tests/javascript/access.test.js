// Tokens, roles and TLS, against servers that ask for them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Engine, PermissionDeniedError } from "syntity";
import { engine, until } from "./support/fixtures.js";
import { Server } from "./support/server.js";

const folder = mkdtempSync(join(tmpdir(), "syntity-"));
after(() => rmSync(folder, { recursive: true }));

const run = (program, ...words) =>
  execFileSync(program, words, { encoding: "utf8", stdio: "pipe" }).trim();

test("a token gives a user and a role, and can be renewed", async (t) => {
  const secret = join(folder, "secret");
  writeFileSync(secret, run("syntity", "token", "--new-secret"));
  const claims = ["--secret-file", secret, "--user", "ann", "--space", "*"];
  const sign = (role) => run("syntity", "token", ...claims, "--role", role);
  const server = await Server.start("--secret-file", secret);
  t.after(() => server.stop());
  const space = server.newSpace();

  const schemas = [new URL(space)];
  await assert.rejects(Engine.create({ schemas }), { status: "schema", message: /401/ });
  await assert.rejects(engine.connect(space, { logLevel: "off" }), PermissionDeniedError);

  const token = sign("read");
  const world = await (await Engine.create({ schemas, token })).connect(space, { token });
  t.after(() => world.close());
  assert.deepEqual([world.peers[0].user, world.connection.role], ["ann", "read"]);
  assert.throws(() => world.createEntity(), PermissionDeniedError);

  world.setToken(sign("write"));
  await until(() => world.connection.role === "write");
  world.createEntity().addComponent("Light");
  await world.flush();
});

test("a wss server must be trusted", async (t) => {
  const [caFile, key] = ["server.crt", "server.key"].map((name) => join(folder, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1";
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  run("openssl", ...request.split(" "), ...subject, "-out", caFile, "-keyout", key);
  const server = await Server.start("--tls-cert", caFile, "--tls-key", key);
  t.after(() => server.stop());
  const connect = (options) => engine.connect(server.newSpace(), { logLevel: "off", ...options });

  await assert.rejects(connect(), { status: "network", message: /self.signed/ });
  await assert.rejects(connect({ caFile: `${caFile}.gone` }), { message: /server\.crt\.gone/ });
  const world = await connect({ caFile });
  t.after(() => world.close());
  world.createEntity();
  await world.flush();
});
