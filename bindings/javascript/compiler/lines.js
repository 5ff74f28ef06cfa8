// Where the lines of a bundle come from.
import { SourceMap } from "node:module";
import { BUILT_IN } from "./bundle.js";

/**
 * @param {string} text esbuild's source map.
 * @returns {(line: number, column: number) => {file: string, line: number} | undefined}
 */
export function locatorOf(text) {
  const map = new SourceMap(JSON.parse(text));
  return (line, column) => {
    const entry = map.findEntry(line - 1, column);
    return "originalSource" in entry &&
      entry.generatedLine === line - 1 &&
      !entry.originalSource.startsWith(`${BUILT_IN}:`)
      ? { file: nameOf(entry.originalSource), line: entry.originalLine + 1 }
      : undefined;
  };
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
