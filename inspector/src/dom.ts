// Making and updating elements. Strings only ever become text nodes and attribute values.

export type Child = Node | string;
type Attributes = Readonly<Record<string, string | number | boolean>>;

let lastId = 0;

export function uniqueId(): string {
  return `element-${++lastId}`;
}

/** A string in place of the attributes is the class. An attribute that is false is left out. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (value !== false) {
      made.setAttribute(name, value === true ? "" : String(value));
    }
  }
  made.append(...children);
  return made;
}

export function button(style: string, action: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", { type: "button", class: style }, ...children);
  made.addEventListener("click", action);
  return made;
}

/** For a button that may move under the pointer between the two clicks of a double click. */
export function ignoreRepeats(control: HTMLButtonElement): HTMLButtonElement {
  const ignore = (event: MouseEvent) => event.detail > 1 && event.stopImmediatePropagation();
  control.addEventListener("click", ignore, { capture: true });
  return control;
}

/** Leaves equal text alone, so that it stays selected and is not announced again. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) {
    target.textContent = text;
  }
}

/** Null removes the attribute. */
export function setAttribute(target: Element, name: string, value: unknown): void {
  if (value === null) {
    target.removeAttribute(name);
  } else if (target.getAttribute(name) !== String(value)) {
    target.setAttribute(name, String(value));
  }
}

/** Makes these the children, without touching those that are in place, which may have the focus. */
export function setChildren(parent: Element, children: readonly Element[]): void {
  const wanted = new Set(children);
  for (const child of [...parent.children]) {
    if (!wanted.has(child)) {
      child.remove();
    }
  }
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) {
      next = child.nextElementSibling;
    } else {
      parent.insertBefore(child, next);
    }
  }
}

/** Keeps one view for each key: makes those that are new, and forgets those that are gone. */
export class Views<Key, View> {
  #views = new Map<Key, View>();
  readonly #create: (key: Key) => View;

  constructor(create: (key: Key) => View) {
    this.#create = create;
  }

  get(key: Key): View | undefined {
    return this.#views.get(key);
  }

  keep(keys: readonly Key[]): View[] {
    this.#views = new Map(keys.map((key) => [key, this.#views.get(key) ?? this.#create(key)]));
    return [...this.#views.values()];
  }
}
