export interface CompileOptions {
  /** Compiled in place of the file's contents. The file then need not exist. */
  source?: string | undefined;
}

/** The source cannot be compiled. The message has a line for each fault, with its place. */
export class CompileError extends Error {}

/**
 * Compiles a JavaScript or TypeScript file and all that it imports to one ES5 script, for the
 * `scriptSource` of a Script. Types are dropped, not checked. Errors at run time name the original
 * file, relative to this one's folder, and line.
 */
export function compileScript(file: string | URL, options?: CompileOptions): Promise<string>;
