// The dialogs that the header opens.
import { decodeText } from "syntity";
import { showDialog } from "./dialog.js";
import { button, element } from "./dom.js";
import {
  createForm,
  createTokenInput,
  type Joining,
  labelled,
  REJOINING,
  type Reopen,
} from "./forms.js";
import type { Session } from "./session.js";
import type { SchemaFile } from "./settings.js";
import { count, messageOf } from "./words.js";

const SHORTCUTS = [
  ["/", "Search by name, by id, or with type:Name. In the tree, just type"],
  ["↑ ↓ Home End", "Move through the tree"],
  ["← →", "Collapse and expand"],
  ["Enter", "From the tree, go to the entity's editors"],
  ["Ctrl+Enter", "In the tree, make an entity. With Shift, make a child"],
  ["F2", "Rename"],
  ["Ctrl+M", "Move to another parent"],
  ["Ctrl+D", "Duplicate"],
  ["Delete", "Destroy"],
  ["Ctrl+Z", "Undo. With Shift, redo"],
  ["Enter Esc", "In a field, apply or take back what was typed"],
  ["↑ ↓", "In a number, add or subtract"],
  ["Shift+Enter", "In text, start a new line"],
  ["Ctrl+Enter", "Apply a script"],
  ["Esc", "Go back to the tree"],
] as const;

export function showShortcuts(): void {
  const rows = SHORTCUTS.flatMap(([keys, meaning]) => [
    element("dt", {}, ...keys.split(" ").map((key) => element("kbd", {}, key))),
    element("dd", {}, meaning),
  ]);
  showDialog("Keyboard", element("dl", "shortcuts", ...rows));
}

export function askForToken({ useToken }: Joining): void {
  const token = createTokenInput("From syntity token");
  const submit = async () => {
    await useToken(token.value.trim());
    dialog.close();
  };
  const dialog = showDialog(
    "Use another token",
    element("p", "muted", "It is kept in this tab, and sent only to this server."),
    element("p", "muted", `For another user: ${REJOINING}`),
    createForm("Use token", submit, labelled("Token", token)).form,
  );
}

async function readSchemaFile(file: File): Promise<SchemaFile> {
  return { name: file.name, text: await decodeText(file) };
}

export function askForSchemas({ world, settings }: Session, reopen: Reopen): void {
  const picker = element("input", { type: "file", multiple: true, required: true });
  const load = async () => {
    const added = await Promise.all([...(picker.files ?? [])].map(readSchemaFile));
    const kept = settings.schemas.filter((old) => !added.some(({ name }) => name === old.name));
    await reopen({ schemas: [...kept, ...added] });
  };
  const forget = () => reopen({ schemas: [] }).catch((error) => note.refuse(messageOf(error)));
  const { form, note } = createForm("Load", load, labelled("Schema files", picker));
  const types = count(world.types.length, "type");
  const names = settings.schemas.map(({ name }) => name).join(", ");
  const sources = names ? `the space and ${names}` : "the space";
  const text = `This tab knows ${types}, from ${sources}. Files that you load stay in this tab.`;
  showDialog(
    "Schemas",
    element("p", "muted", `${text} ${REJOINING}`),
    form,
    names && button("", forget, "Forget the files"),
  );
}
