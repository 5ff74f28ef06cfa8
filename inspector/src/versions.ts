// The dialog that lists a space's versions, saves one and restores one.
import type { Version } from "syntity";
import type { Context } from "./context.js";
import { confirm, showDialog } from "./dialog.js";
import { button, element, setText } from "./dom.js";
import { createForm, labelled } from "./forms.js";
import { describeSize, describeTime } from "./words.js";

const UNNAMED = { named: "", automatic: "Automatic", restore: "Before a restore" };
const EFFECT =
  "The space goes back to this for every peer, and their undo histories end. " +
  "What it holds now is saved as a version first, so you can take this back.";

function labelOf({ name, reason }: Version): string {
  return name || UNNAMED[reason];
}

export function showVersions({ session, loader }: Context): void {
  const { world } = session;
  const name = element("input", { required: true, spellcheck: "false", autocomplete: "off" });
  const list = element("ul", { class: "records", "aria-label": "Latest first" });
  const status = element("p", { class: "muted", role: "status" }, "Loading…");
  const { form, note } = createForm("Save", save, labelled("Save this state as", name));

  async function load(text = ""): Promise<void> {
    const versions = await world.versions();
    const beforeLastRestore = versions.find(({ reason }) => reason === "restore");
    list.replaceChildren(...versions.map((each) => createRow(each, each === beforeLastRestore)));
    setText(status, text || (versions.length === 0 ? "This space has no versions yet." : ""));
  }

  async function save(): Promise<void> {
    const text = name.value.trim();
    await world.saveVersion(text);
    name.value = "";
    await load(`Saved “${text}”.`);
  }

  async function restore(version: Version, done: string): Promise<void> {
    setText(status, "Restoring…");
    list.inert = true;
    try {
      await world.restoreVersion(version);
      loader.outdate();
      await load(done);
    } catch (error) {
      setText(status, "");
      throw error;
    } finally {
      list.inert = false;
    }
  }

  function createRow(version: Version, takesBack: boolean): HTMLElement {
    const { user, time, size } = version;
    const label = labelOf(version);
    const which = version.name ? `“${label}”` : `the version of ${describeTime(time)}`;
    const [verb, question, done] = takesBack
      ? ["Take back", "Take the last restore back?", "The restore was taken back."]
      : ["Restore", `Restore ${which}?`, `Restored ${which}.`];
    const ask = () =>
      confirm(question, EFFECT, verb, () => session.request(note, restore(version, done)));
    const facts = [describeTime(time), user, describeSize(size)].filter(Boolean).join(" · ");
    const title = element(version.name ? "strong" : "span", {}, element("bdi", {}, label));
    const texts = element("div", {}, title, element("bdi", "muted", facts));
    return element("li", {}, texts, button("small", ask, verb));
  }

  form.classList.add("in-a-row");
  showDialog("Versions", form, status, list);
  session.request(note, load());
}
