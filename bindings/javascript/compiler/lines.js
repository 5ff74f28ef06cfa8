// The last step: comments from which the library finds the original of each line.
import { eachMapping, originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { BUILT_IN } from "./bundle.js";

/** @typedef {{source: string, line: number}} Place */

/**
 * @template Key, Item
 * @param {Map<Key, Item[]>} lists
 * @param {Key} key
 * @param {Item} item
 */
function append(lists, key, item) {
  const list = lists.get(key) ?? [];
  list.push(item);
  lists.set(key, list);
}

/**
 * Where most of a line comes from. Its first token alone often belongs to the statement before.
 * @param {Place[]} places At least one.
 */
function commonest(places) {
  /** @type {Map<string, Place[]>} */
  const groups = new Map();
  for (const place of places) {
    append(groups, `${place.line} ${place.source}`, place);
  }
  const largest = [...groups.values()].reduce((best, next) =>
    next.length > best.length ? next : best,
  );
  return /** @type {Place} */ (largest[0]);
}

/**
 * Gives a comment for each file: `//# syntityLines=3:1,4:2 main.ts` says that lines 3 and 4 of the
 * script come from lines 1 and 2 of main.ts.
 * @param {[string, string]} maps The source maps of the last step and of the one before it.
 * @param {number} offset The lines that come before the mapped code.
 * @returns {string}
 */
export function describeLines([last, first], offset) {
  const earlier = new TraceMap(first);
  /** @type {Map<number, Place[]>} */
  const lines = new Map();
  eachMapping(new TraceMap(last), ({ generatedLine, originalLine, originalColumn }) => {
    if (originalLine === null) {
      return;
    }
    const place = originalPositionFor(earlier, { line: originalLine, column: originalColumn });
    if (place.source !== null && !place.source.startsWith(`${BUILT_IN}:`)) {
      append(lines, generatedLine + offset, { source: place.source, line: place.line });
    }
  });
  /** @type {Map<string, string[]>} */
  const files = new Map();
  for (const [line, places] of lines) {
    const place = commonest(places);
    append(files, place.source, `${line}:${place.line}`);
  }
  return [...files]
    .map(([file, pairs]) => `//# syntityLines=${pairs.join(",")} ${nameOf(file)}\n`)
    .join("");
}

/**
 * Lists the imports for `syntity run --watch`, including those that left no line.
 * @param {string[]} files
 */
export function describeImports(files) {
  return files.map((file) => `//# syntityImport=${onOneLine(file)}\n`).join("");
}

/**
 * A line break in a name would end its comment.
 * @param {string} name
 */
function onOneLine(name) {
  return name.replace(/[\p{Cc}\u2028\u2029]/gu, "?");
}

/**
 * A map spells its sources as URLs.
 * @param {string} source
 */
function nameOf(source) {
  const name = source.replace(/(%[0-9a-f]{2})+/gi, (run) =>
    Buffer.from(run.replaceAll("%", ""), "hex").toString(),
  );
  return onOneLine(name);
}
