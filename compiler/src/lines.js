// The comments from which the library finds the original of each line.

/** @typedef {import("./types.js").Place} Place */

/**
 * Where most of a line comes from. Its first token alone often belongs to the statement before.
 * @param {Place[]} places At least one.
 */
function commonest(places) {
  /** @type {Record<string, number>} */
  const counts = {};
  let best = /** @type {Place} */ (places[0]);
  let most = 0;
  for (const place of places) {
    const key = `${place.line} ${place.file}`;
    const count = (counts[key] ?? 0) + 1;
    counts[key] = count;
    if (count > most) {
      best = place;
      most = count;
    }
  }
  return best;
}

/**
 * Gives a comment for each file: `//# syntityLines=3:1,4:2 main.ts` says that lines 3 and 4 of the
 * script come from lines 1 and 2 of main.ts.
 * @param {import("./types.js").Mapping[]} mappings
 * @param {import("./types.js").Options["locate"]} locate
 */
export function describeLines(mappings = [], locate = (line) => ({ file: "", line })) {
  /** @type {Place[][]} */
  const lines = [];
  for (const { generatedLine, line, column } of mappings) {
    const place = locate(line, column);
    if (place) {
      lines[generatedLine] ??= [];
      lines[generatedLine].push(place);
    }
  }
  /** @type {Map<string, string[]>} */
  const files = new Map();
  lines.forEach((places, generatedLine) => {
    const { file, line } = commonest(places);
    const pairs = files.get(file) ?? [];
    pairs.push(`${generatedLine}:${line}`);
    files.set(file, pairs);
  });
  return Array.from(files, ([file, pairs]) => `//# syntityLines=${pairs} ${file}\n`).join("");
}
