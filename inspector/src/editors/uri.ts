// The editor of a URI: its text, and a file to upload as an asset, by choosing or dropping it.
import { button, element, setText } from "../dom.js";
import { iconButton } from "../icons.js";
import type { Session } from "../session.js";
import { describeSize, messageOf } from "../words.js";
import { Drafting } from "./drafting.js";
import type { Binding, Editor } from "./editor.js";
import { TextField } from "./text-field.js";

/** Calls `take` with the files that are dropped on `target`, while `isOpen` says so. */
function acceptDrops(target: HTMLElement, isOpen: () => boolean, take: (files: File[]) => void) {
  const isWelcome = (event: DragEvent) => isOpen() && event.dataTransfer?.types.includes("Files");
  target.addEventListener("dragover", (event) => {
    if (isWelcome(event)) {
      event.preventDefault();
      target.classList.add("drop");
    }
  });
  target.addEventListener("dragleave", () => target.classList.remove("drop"));
  target.addEventListener("drop", (event) => {
    target.classList.remove("drop");
    if (isWelcome(event)) {
      event.preventDefault();
      take([...(event.dataTransfer?.files ?? [])]);
    }
  });
}

/** A browser would show a file that is dropped beside a field in place of the page. */
export function refuseStrayDrops(): void {
  addEventListener("dragover", (event) => {
    if (!event.defaultPrevented && event.dataTransfer?.types.includes("Files")) {
      const isPicker = (event.target as Element).matches("[type=file]");
      if (!isPicker) {
        event.preventDefault();
        event.dataTransfer.dropEffect = "none";
      }
    }
  });
}

export function uriEditor(binding: Binding<string>, { uploads }: Session): Editor {
  const { label, note } = binding;
  const drafting = new Drafting(binding, () => "");
  const field = new TextField(binding, { placeholder: "An address, or drop a file here" });
  const picker = element("input", { type: "file", hidden: true, "aria-label": `${label} file` });
  const choose = iconButton("upload", `Upload a file for ${label}`, () => picker.click());
  const bar = element("progress", { "aria-label": `${label} upload` });
  const status = element("bdi", "muted");
  const cancel = button("quiet small", () => uploads.get(drafting.key)?.cancel(), "Cancel");
  const progress = element("div", "upload", bar, status, cancel);
  const whole = element("div", "stack uri", element("div", "item", field.element, choose));

  async function upload([file, ...others]: File[]): Promise<void> {
    if (!file || others.length > 0) {
      throw new Error("a property takes one file");
    }
    const before = binding.read();
    const uri = await uploads.send(drafting.key, file);
    if (uri !== null) {
      // As a draft it is kept if it is refused, and it waits for Enter if the value has changed.
      drafting.discard();
      drafting.type(uri, before);
      if (binding.read() === before) {
        drafting.apply();
      }
    }
  }

  function start(files: File[]): void {
    note.clear();
    upload(files).catch((error: unknown) => note.refuse(messageOf(error)));
  }

  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    if (files.length > 0) {
      start(files);
    }
  });
  acceptDrops(whole, () => !choose.disabled, start);
  whole.append(progress, picker);
  return {
    element: whole,
    refresh(isLocked) {
      const running = uploads.get(drafting.key);
      field.refresh(isLocked);
      choose.disabled = isLocked || running !== undefined;
      progress.hidden = !running;
      if (running) {
        const { file, fraction, isHashing } = running;
        bar.value = fraction;
        const step = isHashing ? "Reading" : "Uploading";
        setText(status, `${step} ${file.name}, ${describeSize(file.size)}`);
      }
    },
  };
}
