import { chooseEntity } from "../actions.js";
import type { Context } from "../context.js";
import { button, element, setText } from "../dom.js";
import { iconButton } from "../icons.js";
import { isId } from "../tree/model.js";
import { entityLabel } from "../words.js";
import type { Binding, Editor } from "./editor.js";

/** The editor of a string that holds an entity's id. It shows that entity's name. */
export function referenceEditor(binding: Binding<string>, context: Context): Editor {
  const target = () => context.model.findById(binding.read());
  const name = element("bdi");
  const pick = () => {
    chooseEntity(context, { title: `Choose ${binding.label}`, none: "None" }, (entity) => {
      binding.write(() => entity?.id ?? "");
    });
  };
  const picker = button("picker", pick, element("span", "unseen", `${binding.label} `), name);
  const go = iconButton("go", `Go to ${binding.label}`, () => {
    context.select(target()?.entity ?? null);
    context.focus("details");
  });
  return {
    element: element("div", "reference", picker, go),
    refresh(isLocked) {
      const node = target();
      const id = binding.read();
      if (isId(id)) {
        context.loader.pin(id);
      }
      const reason = !isId(id) || context.loader.covers(id) ? "not in this space" : "not loaded";
      const absent = id ? `${id} (${reason})` : "None";
      setText(name, node ? entityLabel(node.name) : absent);
      picker.disabled = isLocked;
      go.disabled = !node;
    },
  };
}
