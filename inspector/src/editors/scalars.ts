// Editors of single values: numbers, sliders, switches and menus.
import type { Int, Property, Value } from "syntity";
import { element, setAttribute } from "../dom.js";
import { type Binding, type Editor, group, partOf } from "./editor.js";
import { formatFloat, parseDecimal, parseWhole } from "./numbers.js";
import { TextField } from "./text-field.js";

/** A wider range stands for "any value", and a slider would be of no use. */
const MAX_SLIDER_SPAN = 1e9;
/** In a range this wide, such as that of a distance, the useful values are near its start. */
const MIN_LOGARITHMIC_SPAN = 1000;

/** By what share of its length a key moves a slider. */
const SLIDER_KEYS: Partial<Record<string, number>> = {
  ArrowRight: 0.01,
  ArrowUp: 0.01,
  ArrowLeft: -0.01,
  ArrowDown: -0.01,
  PageUp: 0.1,
  PageDown: -0.1,
};

export function floatField(binding: Binding<number>, step = 0.1): TextField {
  return new TextField(
    partOf(binding, "", formatFloat, (_, text) => parseDecimal(text)),
    { step: (text, direction) => formatFloat(parseDecimal(text) + direction * step) },
  );
}

function doubleField(binding: Binding<number>, step = 0.1): TextField {
  // A sum has noise in its last digits.
  const stepped = (text: string, by: number) => Number((parseDecimal(text) + by).toPrecision(15));
  return new TextField(
    partOf<number, string>(binding, "", String, (_, text) => parseDecimal(text)),
    { step: (text, direction) => String(stepped(text, direction * step)) },
  );
}

function intField(binding: Binding<Int>): TextField {
  return new TextField(
    partOf<Int, string>(binding, "", String, (_, text) => parseWhole(text)),
    { step: (text, direction) => String(parseWhole(text) + BigInt(direction)) },
  );
}

/** How a range is laid along a slider, whose positions go from 0 to `length`. */
interface Scale {
  readonly length: number;
  readonly step: number | "any";
  toPosition(value: number): number;
  toValue(position: number): number;
}

function scaleFor(min: number, max: number, isWhole: boolean): Scale {
  const span = max - min;
  const clamp = (value: number) => Math.min(Math.max(value, min), max);
  if (!isWhole && min >= 0 && span >= MIN_LOGARITHMIC_SPAN) {
    const round = (value: number) => Number(value.toPrecision(3));
    return {
      length: 1,
      step: "any",
      toPosition: (value) => Math.log1p(clamp(value) - min) / Math.log1p(span),
      toValue: (at) => (at === 1 ? max : clamp(min + round(Math.expm1(at * Math.log1p(span))))),
    };
  }
  // A few hundred to a few thousand values, on round numbers.
  const decimals = Math.max(Math.ceil(2.3 - Math.log10(span)), 0);
  return {
    length: span,
    step: isWhole ? 1 : "any",
    toPosition: (value) => clamp(value) - min,
    toValue: (at) => clamp(Number((min + at).toFixed(decimals))),
  };
}

function slider(binding: Binding<number>, scale: Scale): Editor {
  const input = element("input", {
    type: "range",
    max: scale.length,
    step: scale.step,
    "aria-label": `${binding.label} slider`,
  });
  let isHeld = false;
  input.addEventListener("pointerdown", () => {
    isHeld = true;
  });
  for (const type of ["pointerup", "pointercancel", "blur"]) {
    input.addEventListener(type, () => {
      isHeld = false;
    });
  }
  input.addEventListener("input", () => binding.write(() => scale.toValue(input.valueAsNumber)));
  // Browsers differ on a slider that has no step: Firefox moves it by 1, which may be all of it.
  input.addEventListener("keydown", (event) => {
    const share = SLIDER_KEYS[event.key];
    if (share && scale.step === "any" && !event.altKey) {
      event.preventDefault();
      input.valueAsNumber += share * scale.length;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
  return {
    element: input,
    refresh(isLocked) {
      const value = Number(binding.read());
      input.disabled = isLocked;
      if (!isHeld) {
        input.valueAsNumber = scale.toPosition(value);
      }
      input.style.setProperty("--fill", String(input.valueAsNumber / scale.length));
      setAttribute(input, "aria-valuetext", scale.step === 1 ? value : formatFloat(value));
    },
  };
}

export function numberEditor(binding: Binding<number>, property: Property): Editor {
  const { type, minimum: min, maximum: max } = property;
  const isWhole = type === "int";
  const realField = type === "double" ? doubleField : floatField;
  if (
    typeof min !== "number" ||
    typeof max !== "number" ||
    min === max ||
    max - min > MAX_SLIDER_SPAN
  ) {
    return isWhole ? intField(binding as Binding<Int>) : realField(binding);
  }
  const step = Math.min(10 ** Math.round(Math.log10((max - min) / 100)), 1);
  const field = isWhole ? intField(binding as Binding<Int>) : realField(binding, step);
  const bar = slider(binding, scaleFor(min, max, isWhole));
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

export function menuEditor(binding: Binding<Value>, { options, type }: Property): Editor {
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
