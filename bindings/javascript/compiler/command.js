#!/usr/bin/env node
import { CompileError, compileScript } from "./index.js";

const USAGE = `Usage: syntity-script FILE

Compiles modern JavaScript or TypeScript, with its imports, to one ES5 script on standard output.
`;

const [file, ...rest] = process.argv.slice(2);
if (file === "--help" || file === "-h") {
  process.stdout.write(USAGE);
} else if (file === undefined || file.startsWith("-") || rest.length > 0) {
  process.stderr.write(USAGE);
  process.exitCode = 2;
} else {
  try {
    process.stdout.write(await compileScript(file));
  } catch (error) {
    if (!(error instanceof CompileError)) {
      throw error;
    }
    process.stderr.write(`${error.message}\n`);
    process.exitCode = 1;
  }
}
