/** A line of an author's file. The file's name is empty for a `scriptSource`. */
export interface Place {
  file: string;
  line: number;
}

export interface Options {
  /** For a source that a tool has made: where a place in it comes from, if from any file. */
  locate?: ((line: number, column: number) => Place | undefined) | undefined;
  keepsLicences?: boolean | undefined;
  /** Called often. It throws to end a compilation that takes too long. */
  check?: (() => void) | undefined;
}

/** Lines count from 1, and columns from 0. A fault with no place has the line 0. */
export type Compiled = { code: string } | { fault: string; line: number; column: number };

export function compile(source: string, options?: Options): Compiled;

/** The top-level names that `compile` would make globals. Throws if the source cannot be read. */
export function listCallbacks(source: string, isTyped: boolean): string[];

export interface Mapping {
  generatedLine: number;
  line: number;
  column: number;
}

export interface Generated {
  code: string;
  rawMappings?: Mapping[];
}
