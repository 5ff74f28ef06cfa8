// Looking at the space as another user: the dialog that asks for one, and the banner meanwhile.
import { showDialog } from "./dialog.js";
import { button, element } from "./dom.js";
import { createForm, labelled, REJOINING, type Reopen } from "./forms.js";
import type { Identity } from "./settings.js";
import { ROLES } from "./words.js";

export function askForIdentity(present: Identity | null, reopen: Reopen): void {
  const user = element("input", { required: true, pattern: ".*\\S.*", spellcheck: "false" });
  const groups = element("input", { spellcheck: "false", placeholder: "With commas between them" });
  const roles = (["write", "visit", "read"] as const).map((value) =>
    element("option", { value }, ROLES[value]),
  );
  const role = element("select", { "aria-label": "Role" }, ...roles);
  user.value = present?.user ?? "";
  role.value = present?.role ?? "write";
  groups.value = present?.groups.join(", ") ?? "";
  const submit = async () => {
    const viewAs = {
      user: user.value.trim(),
      role: role.value as Identity["role"],
      groups: groups.value.split(",").flatMap((name) => name.trim() || []),
    };
    await reopen({ viewAs });
    dialog.close();
  };
  const fields = [labelled("User", user), labelled("Role", role), labelled("Groups", groups)];
  const dialog = showDialog(
    "View as another user",
    element("p", "muted", `You get only what that user may read and do. ${REJOINING}`),
    createForm("View", submit, ...fields).form,
  );
}

export function createIdentityBanner(identity: Identity, goBack: () => void): HTMLElement {
  const { user, role, groups } = identity;
  const facts = `${ROLES[role]}, ${groups.length > 0 ? `in ${groups.join(", ")}` : "in no group"}`;
  const text = element(
    "span",
    {},
    "You are viewing this space as ",
    element("strong", {}, element("bdi", {}, user)),
    ` (${facts}). Edits are real, and are made as that user.`,
  );
  const attributes = { class: "banner", role: "region", "aria-label": "Viewing as" };
  return element("div", attributes, text, button("", goBack, "Back to admin"));
}
