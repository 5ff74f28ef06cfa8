// Text files, read by the library's rule.
import { expectString } from "./checks.js";
import { createError, expectSuccess } from "./errors.js";
import * as c from "./generated/native.js";
import { init } from "./init.js";
import { readUint32 } from "./memory.js";
import { OUT, passBytes, passText, withScratch } from "./scratch.js";

const DECODING = "decode the text";

/**
 * Gives the text of a file, such as a script or a token: UTF-16 if a byte order mark says so, and
 * otherwise UTF-8. The mark is dropped. Anything else is a ValidationError, which calls the file
 * `name`.
 */
export async function decodeText(source: Uint8Array | Blob, name?: string): Promise<string> {
  if (!(source instanceof Uint8Array || source instanceof Blob)) {
    throw new TypeError("a file's contents must be a Uint8Array or a Blob");
  }
  const label = expectString(name ?? ("name" in source ? source.name : ""), "a name");
  const bytes = new Uint8Array(source instanceof Blob ? await source.arrayBuffer() : source);
  await init();
  expectSuccess(c.syn_report_create(OUT), DECODING);
  const report = readUint32(OUT);
  try {
    const status = withScratch(() =>
      c.syn_text_decode(report, ...passText(label, "a name"), ...passBytes(bytes), OUT),
    );
    if (status < 0) {
      expectSuccess(c.syn_report_get_text(report, OUT), DECODING);
      throw createError(status, c.read_syn_text(OUT).trimEnd() || `cannot ${DECODING}`);
    }
    return c.read_syn_text(OUT);
  } finally {
    c.syn_report_destroy(report);
  }
}
