/** A fault of the source, at one of its nodes. */
export class Fault {
  /**
   * @param {import("@babel/types").Node | undefined} node
   * @param {string} message
   */
  constructor(node, message) {
    this.message = message;
    this.line = node?.loc?.start.line ?? 0;
    this.column = node?.loc?.start.column ?? 0;
  }
}
