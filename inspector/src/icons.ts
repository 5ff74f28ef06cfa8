import { button, ignoreRepeats } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  add: "M8 3v10M3 8h10",
  addChild: "M3 2v6a2 2 0 0 0 2 2h1M11 7v6M8 10h6",
  back: "M10 4L6 8l4 4",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M6 6h8v8H6zM10 3.5V2H2v8h1.5",
  entity: "M8 1.5l5.5 3.2v6.6L8 14.5l-5.5-3.2V4.7zM2.5 4.7L8 8l5.5-3.3M8 8v6.5",
  go: "M3 8h10M9 4l4 4-4 4",
  keyboard: "M1.5 4h13v8h-13zM4 6.5h.1M6.7 6.5h.1M9.3 6.5h.1M12 6.5h.1M5 9.5h6",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h4",
  removed: "M2 3h12v3H2zM3 6v7.5h10V6M6.5 9h3",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5L14 14",
  session: "M8 2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM3 14a5 4.5 0 0 1 10 0",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 2v12M8 5.5l3-2M8 9l5-3.5M8 12.5L14 8",
  trash: "M2.5 4h11M6 4V2h4v2M4 4l.7 10h6.6L12 4",
  undo: "M5.5 3l-3 3 3 3M2.5 6h7.5a3.5 3.5 0 0 1 0 7H6",
  upload: "M8 10.5v-8M4.5 6L8 2.5 11.5 6M2.5 10.5v3h11v-3",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.setAttribute("class", `icon icon-${name}`);
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return picture;
}

export function iconButton(name: IconName, label: string, action: () => void): HTMLButtonElement {
  const made = button("quiet square", action, icon(name));
  made.title = label;
  made.setAttribute("aria-label", label);
  return made;
}

/** Removes one row of several, after which the next takes its place. */
export function removeButton(label: string, action: () => void): HTMLButtonElement {
  return ignoreRepeats(iconButton("close", label, action));
}
