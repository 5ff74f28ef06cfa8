export class CompileError extends Error {
  /** @override */
  name = "CompileError";
}
