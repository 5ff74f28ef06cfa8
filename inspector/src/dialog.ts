import { button, type Child, element, uniqueId } from "./dom.js";
import { iconButton } from "./icons.js";

/** Shows a modal dialog. Closing it removes it, and the focus goes back to where it was. */
export function showDialog(title: string, ...content: Child[]): HTMLDialogElement {
  const heading = element("h2", { id: uniqueId() }, title);
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = element("dialog", { "aria-labelledby": heading.id }, heading, ...content, close);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Runs `action` if the user agrees to something that cannot be undone. */
export function confirm(
  title: string,
  text: string,
  verb: string,
  action: () => void,
): HTMLDialogElement {
  const agree = () => {
    dialog.close();
    action();
  };
  const cancel = button("", () => dialog.close(), "Cancel");
  const buttons = element("div", "buttons", cancel, button("danger", agree, verb));
  const dialog = showDialog(title, element("p", "muted", text), buttons);
  return dialog;
}
