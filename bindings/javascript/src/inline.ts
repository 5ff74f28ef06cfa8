/** Takes the wasm module from a script, which goes wherever a tool moves the package's code. */
export async function readInlineWasm(): Promise<Uint8Array<ArrayBuffer>> {
  const { default: base64 } = await import("./syntity-inline.js");
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) {
    bytes[at] = text.charCodeAt(at);
  }
  return bytes;
}
