// Usage: node order-functions.js BINARYEN_FOLDER MODULE.wasm
// Puts functions that are alike side by side. gzip finds repeats only within 32 kB, so the same
// code then downloads in less.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const CODE_SECTION = 10;
/** The shortest repeat that counts, in bytes. */
const RUN = 6;
/** A function's likeness to those before it fades over about this many bytes. */
const REACH = 12_000;
/** The first 128 functions have indices of one byte, and the imports take some of those. */
const MOST_CALLED = 96;
/** Those that Emscripten may use by default. */
const FEATURES = ["sign-ext", "mutable-globals", "bulk-memory", "nontrapping-float-to-int"];

/** @param {Buffer} module */
function readBodies(module) {
  let at = 8;
  const readNumber = () => {
    let number = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = module.readUint8(at++);
      number |= (byte & 127) << shift;
    }
    return number;
  };
  const readPart = () => {
    const length = readNumber();
    at += length;
    return module.subarray(at - length, at);
  };
  while (module.readUint8(at++) !== CODE_SECTION) {
    readPart();
  }
  readNumber();
  return Array.from({ length: readNumber() }, readPart);
}

/** @typedef {{ text: string, size: number, runs: Set<number>, likeness: number }} Func */

/**
 * Starts with `first`, and then always takes the one that repeats most of what came just before.
 * @param {Func[]} all
 * @param {Func[]} first
 */
function order(all, first) {
  /** @type {Map<number, Func[]>} */
  const owners = new Map();
  for (const func of all) {
    for (const run of func.runs) {
      owners.set(run, owners.get(run) ?? []);
      owners.get(run)?.push(func);
    }
  }
  const share = (/** @type {Func} */ func) => func.likeness / (func.runs.size + 10);
  const left = new Set(all);
  /** @type {Func[]} */
  const ordered = [];
  while (left.size > 0) {
    const next =
      first[ordered.length] ??
      [...left].reduce((best, func) => (share(func) > share(best) ? func : best));
    left.delete(next);
    ordered.push(next);
    const fading = Math.exp(-next.size / REACH);
    for (const func of left) {
      func.likeness *= fading;
    }
    for (const run of next.runs) {
      const sharers = owners.get(run) ?? [];
      for (const func of sharers) {
        func.likeness += 1 / sharers.length;
      }
    }
  }
  return ordered;
}

const [binaryen = "", path = ""] = process.argv.slice(2);
const textPath = `${path}.wat`;
const features = FEATURES.map((feature) => `--enable-${feature}`);
execFileSync(join(binaryen, "wasm-dis"), [path, ...features, "-o", textPath]);
const text = readFileSync(textPath, "utf8");
const texts = text.match(/^ \(func .*?^ \)\n/gms) ?? [];
const bodies = readBodies(readFileSync(path));
if (texts.length !== bodies.length) {
  throw new Error(`wasm-dis gave ${texts.length} of the ${bodies.length} functions`);
}

/** @type {Map<string, number>} */
const calls = new Map();
for (const [, name = ""] of text.matchAll(/\(call (\$[^\s)]+)/g)) {
  calls.set(name, (calls.get(name) ?? 0) + 1);
}
const callsOf = (/** @type {Func} */ func) => calls.get(func.text.split(/\s/, 3)[2] ?? "") ?? 0;
const functions = bodies.map((body, index) => {
  const runs = Array.from(body.subarray(RUN - 1), (_, at) => body.readUintLE(at, RUN));
  return { text: texts[index] ?? "", size: body.length, runs: new Set(runs), likeness: 0 };
});
const first = [...functions].sort((left, right) => callsOf(right) - callsOf(left));
const ordered = order(functions, first.slice(0, MOST_CALLED)).map((func) => func.text);

// Calls go by name in the text, so Binaryen numbers them anew.
writeFileSync(
  textPath,
  text.replace(texts.join(""), () => ordered.join("")),
);
execFileSync(join(binaryen, "wasm-opt"), [textPath, ...features, "-Oz", "-o", path]);
rmSync(textPath);
