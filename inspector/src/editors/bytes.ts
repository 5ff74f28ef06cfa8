// The editor of a `bytes` value: its size, its digits while it is short, and a file to load.
import { button, element, setText } from "../dom.js";
import { count } from "../words.js";
import { type Binding, type Editor, partOf } from "./editor.js";
import { TextField } from "./text-field.js";

const MAX_SHOWN_BYTES = 256;

function toDigits(bytes: Uint8Array): string {
  const shown = bytes.length > MAX_SHOWN_BYTES ? [] : [...bytes];
  return shown.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
}

function fromDigits(text: string): Uint8Array {
  const digits = text.replace(/\s/g, "");
  if (digits.length % 2 !== 0 || /[^\da-f]/i.test(digits)) {
    throw new Error("write two hexadecimal digits for each byte");
  }
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}

export function bytesEditor(binding: Binding<Uint8Array>): Editor {
  const field = new TextField(
    partOf(binding, "", toDigits, (_, text) => fromDigits(text)),
    { placeholder: "Hexadecimal digits" },
  );
  const size = element("span", "muted");
  const chooser = element("input", {
    type: "file",
    hidden: true,
    "aria-label": `${binding.label} file`,
  });
  chooser.addEventListener("change", async () => {
    const file = chooser.files?.[0];
    chooser.value = "";
    await file?.arrayBuffer().then(
      (contents) => binding.write(() => new Uint8Array(contents)),
      (error) =>
        binding.write(() => {
          throw error;
        }),
    );
  });
  const load = button("small", () => chooser.click(), "Load a file");
  return {
    element: element("div", "stack", field.element, element("div", "buttons", size, load, chooser)),
    refresh(isLocked) {
      const { length } = binding.read();
      field.refresh(isLocked);
      field.element.hidden = length > MAX_SHOWN_BYTES;
      setText(size, count(length, "byte", "bytes"));
      load.disabled = isLocked;
    },
  };
}
