// The dialog that lists what was removed or discarded, and puts it back.
import { editTree } from "../actions.js";
import type { Context } from "../context.js";
import { refreshWhileOpen, showDialog } from "../dialog.js";
import { button, element, setChildren, setText, Views } from "../dom.js";
import { Note } from "../note.js";
import { describeTime } from "../words.js";
import { isBack, putBack, type Removal } from "./removed.js";
import { createKeptText } from "./unsaved-list.js";

const KINDS = { entity: "Destroyed", component: "Removed", draft: "Typed and not saved" };

export function showRemoved(context: Context): void {
  const { session, drafts, loader } = context;
  const note = new Note();
  const list = element("ul", "records");
  const status = element("p", { class: "muted", role: "status" });

  function restore(removal: Removal): void {
    const { what, entityId, title, text } = removal;
    const finish = () => {
      drafts.removed.delete(removal);
      dialog.close();
      context.selectById(entityId);
    };
    if (what.kind === "draft") {
      drafts.discard(what.key);
      drafts.put({ key: what.key, entityId, title, text, refusal: "" });
      finish();
    } else {
      const edit = () => putBack(session.world, removal);
      editTree(context, note, edit, (refusal) => refusal === null && finish());
    }
  }

  function createRow(removal: Removal) {
    const { what, title, time, text } = removal;
    const back = button("small", () => restore(removal), "Put back");
    const facts = element("span", "muted", `${KINDS[what.kind]}, ${describeTime(new Date(time))}`);
    const row = element("li", {}, element("div", {}, element("bdi", {}, title), facts), back);
    row.append(what.kind === "entity" ? "" : createKeptText(title, text));
    return { row, back, removal };
  }

  const rows = new Views(createRow);
  function refresh(): void {
    const shown = rows.keep(drafts.removed.all.filter((each) => !isBack(session.world, each)));
    for (const { back, removal } of shown) {
      // In a large space, only loading an entity tells whether it is back, or its parent is there.
      const { what, entityId } = removal;
      const ids = what.kind === "entity" && what.parentId ? [entityId, what.parentId] : [entityId];
      for (const id of ids) {
        loader.pin(id);
      }
      back.disabled = !session.canWrite || !ids.every((id) => loader.covers(id));
    }
    setChildren(
      list,
      shown.map(({ row }) => row),
    );
    const text = "What you removed or discarded stays here while this tab is open.";
    setText(status, shown.length > 0 ? text : `Nothing so far. ${text}`);
  }

  const dialog = showDialog("Removed", status, note.element, list);
  refreshWhileOpen(dialog, refresh);
}
