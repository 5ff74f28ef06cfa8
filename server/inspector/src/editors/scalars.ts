// Editors of single values: numbers, sliders, switches and menus.
import type { Int, PropertyInfo, Value } from "syntity";
import { element } from "../dom.js";
import { type Binding, type Editor, group, partOf } from "./editor.js";
import { formatFloat, parseDecimal, parseWhole } from "./numbers.js";
import { TextField } from "./text-field.js";

/** A wider range stands for "any value", and a slider would be of no use. */
const MAX_SLIDER_SPAN = 1e9;

export function floatField(binding: Binding<number>, step = 0.1): TextField {
  return new TextField(
    partOf(binding, "", formatFloat, (_, text) => parseDecimal(text)),
    { step: (text, direction) => formatFloat(parseDecimal(text) + direction * step) },
  );
}

function intField(binding: Binding<Int>): TextField {
  return new TextField(
    partOf<Int, string>(binding, "", String, (_, text) => parseWhole(text)),
    { step: (text, direction) => String(parseWhole(text) + BigInt(direction)) },
  );
}

function slider(binding: Binding<number>, min: number, max: number, isWhole: boolean): Editor {
  const label = `${binding.label} slider`;
  const step = isWhole ? 1 : "any";
  const input = element("input", { type: "range", min, max, step, "aria-label": label });
  // A few hundred to a few thousand positions, on round numbers.
  const decimals = Math.min(Math.max(Math.ceil(2.3 - Math.log10(max - min)), 0), 100);
  const paint = () =>
    input.style.setProperty("--fill", `${(input.valueAsNumber - min) / (max - min)}`);
  const show = () => {
    input.valueAsNumber = Number(binding.read());
    paint();
  };
  let isHeld = false;
  input.addEventListener("pointerdown", () => {
    isHeld = true;
  });
  for (const type of ["pointerup", "pointercancel", "blur"]) {
    input.addEventListener(type, () => {
      isHeld = false;
    });
  }
  input.addEventListener("input", () => {
    const rounded = Number(input.valueAsNumber.toFixed(decimals));
    binding.write(() => Math.min(Math.max(rounded, min), max));
    paint();
  });
  return {
    element: input,
    refresh(isLocked) {
      input.disabled = isLocked;
      if (!isHeld) {
        show();
      }
    },
  };
}

export function numberEditor(binding: Binding<number>, { type, range }: PropertyInfo): Editor {
  const isWhole = type === "int";
  const { min, max } = range ?? {};
  if (
    typeof min !== "number" ||
    typeof max !== "number" ||
    min === max ||
    max - min > MAX_SLIDER_SPAN
  ) {
    return isWhole ? intField(binding as Binding<Int>) : floatField(binding);
  }
  const step = 10 ** Math.round(Math.log10((max - min) / 100));
  const field = isWhole ? intField(binding as Binding<Int>) : floatField(binding, step);
  const bar = slider(binding, min, max, isWhole);
  return group(element("div", "ranged", bar.element, field.element), [bar, field]);
}

export function switchEditor(binding: Binding<boolean>): Editor {
  const input = element("input", { type: "checkbox", role: "switch", "aria-label": binding.label });
  input.addEventListener("change", () => binding.write(() => input.checked));
  return {
    element: input,
    refresh(isLocked) {
      input.disabled = isLocked;
      input.checked = binding.read();
    },
  };
}

export function menuEditor(binding: Binding<Value>, { options, type }: PropertyInfo): Editor {
  const spell = (value: Value) => (type === "float" ? formatFloat(Number(value)) : String(value));
  const items = options.map(({ name, value, description }) =>
    element("option", { title: description || false }, name || spell(value)),
  );
  // What was stored before the options changed may be none of them.
  const other = element("option", { disabled: true, hidden: true });
  const menu = element("select", { "aria-label": binding.label }, ...items, other);
  let shown: Value | undefined;
  menu.addEventListener("change", () => {
    const chosen = options[menu.selectedIndex];
    shown = undefined;
    if (chosen) {
      binding.write(() => chosen.value);
    }
  });
  return {
    element: menu,
    refresh(isLocked) {
      const value = binding.read();
      menu.disabled = isLocked;
      if (value !== shown) {
        shown = value;
        other.textContent = `${spell(value)} (not an option)`;
        (items[options.findIndex((option) => option.value === value)] ?? other).selected = true;
      }
    },
  };
}
