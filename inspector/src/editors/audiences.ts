// The editor of a rule: a menu for its widest audience, and the groups that it admits besides.
import { element, setChildren, Views } from "../dom.js";
import { removeButton } from "../icons.js";
import { type Binding, type Editor, partOf } from "./editor.js";
import { TextField } from "./text-field.js";

const GROUP = "group:";
/** From the widest. One choice replaces another in one edit, so an owner is never locked out between two. */
const WIDEST = { all: "Everyone", owner: "The owner", server: "Admins and trusted scripts" };

const isGroup = (audience: string) => audience.startsWith(GROUP);

export class AudiencesEditor implements Editor {
  readonly element: HTMLElement;
  readonly #binding: Binding<string[]>;
  readonly #menu: HTMLSelectElement;
  readonly #newGroup: TextField;
  readonly #groups = new Views((audience: string) => this.#createGroup(audience));

  constructor(binding: Binding<string[]>) {
    const { label } = binding;
    const options = Object.entries(WIDEST).map(([value, text]) =>
      element("option", { value }, text),
    );
    this.#binding = binding;
    this.#menu = element("select", { "aria-label": label }, ...options);
    this.#menu.addEventListener("change", () => {
      binding.write(() => [this.#menu.value, ...binding.read().filter(isGroup)]);
    });
    const withGroup = (audiences: string[], text: string) =>
      text.trim() ? [...new Set([...audiences, GROUP + text.trim()])] : audiences;
    this.#newGroup = new TextField(
      { ...partOf(binding, "", () => "", withGroup), label: `Add a group to ${label}` },
      { placeholder: "Add a group" },
    );
    this.element = element("div", "audiences");
  }

  refresh(isLocked: boolean): void {
    const audiences = this.#binding.read();
    const groups = this.#groups.keep([...new Set(audiences.filter(isGroup))]);
    const widest = Object.keys(WIDEST).find((each) => audiences.includes(each)) ?? "server";
    if (this.#menu.value !== widest) {
      this.#menu.value = widest;
    }
    this.#menu.disabled = isLocked;
    const editors = [...groups, this.#newGroup];
    setChildren(this.element, [this.#menu, ...editors.map((editor) => editor.element)]);
    for (const editor of editors) {
      editor.refresh(isLocked);
    }
  }

  #createGroup(audience: string): Editor {
    const binding = this.#binding;
    const name = audience.slice(GROUP.length);
    const remove = removeButton(`Remove group ${name} from ${binding.label}`, () => {
      if (binding.write(() => binding.read().filter((other) => other !== audience))) {
        this.#menu.focus();
      }
    });
    return {
      element: element("span", "chip", "and group ", element("bdi", {}, name), remove),
      refresh(isLocked) {
        remove.hidden = isLocked;
      },
    };
  }
}
