import { button, type Child, element, ignoreRepeats, uniqueId } from "./dom.js";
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

/** Dialogs are modal, so there is at most one. */
let live: { dialog: HTMLDialogElement; refresh: () => void } | undefined;

/** Has `refresh` run now, and with each refresh of the panels. */
export function refreshWhileOpen(dialog: HTMLDialogElement, refresh: () => void): void {
  live = { dialog, refresh };
  refresh();
}

export function refreshDialog(): void {
  if (live?.dialog.open && live.dialog.isConnected) {
    live.refresh();
  }
}

/** Runs `action` if the user agrees. */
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
  const buttons = element("div", "buttons", cancel, ignoreRepeats(button("danger", agree, verb)));
  const dialog = showDialog(title, element("p", "muted", text), buttons);
  return dialog;
}
