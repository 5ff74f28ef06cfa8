// For the source map of @babel/generator, of which only the list of places is wanted.
export default class SourceMap {
  /** @type {import("../types.js").Mapping[]} */
  mappings = [];

  /**
   * @param {{line: number}} generated
   * @param {number | undefined} line
   * @param {number} column
   */
  mark(generated, line, column) {
    if (line) {
      this.mappings.push({ generatedLine: generated.line, line, column });
    }
  }

  getDecoded() {}

  getRawMappings() {
    return this.mappings;
  }
}
