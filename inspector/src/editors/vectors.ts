// Editors of vectors, and of the colours and rotations that they may stand for.
import { element } from "../dom.js";
import { type Binding, type Editor, group, partOf } from "./editor.js";
import { fromAngles, fromHex, toAngles, toHex } from "./numbers.js";
import { floatField } from "./scalars.js";

/** `letters` names the lanes, such as "xyz". */
export function vectorEditor(binding: Binding<number[]>, letters: string, step?: number): Editor {
  const row = element("div", "lanes");
  const fields = [...letters].map((letter, index) => {
    const lane = partOf(
      binding,
      letter,
      (lanes) => lanes[index] ?? 0,
      (lanes, value) => lanes.with(index, value),
    );
    const field = floatField(lane, step);
    const tag = element("span", { "aria-hidden": "true", "data-lane": index }, letter);
    row.append(element("label", "lane", tag, field.element));
    return field;
  });
  return group(row, fields);
}

export function colorEditor(binding: Binding<number[]>, letters: string): Editor {
  const hex = partOf(binding, "picker", toHex, (old, text) => [...fromHex(text), ...old.slice(3)]);
  const picker = element("input", { type: "color", "aria-label": hex.label });
  const lanes = vectorEditor(binding, letters, 0.01);
  let shown = "";
  picker.addEventListener("input", () => {
    shown = picker.value;
    hex.write(() => shown);
  });
  return {
    element: element("div", "color", picker, lanes.element),
    refresh(isLocked) {
      picker.disabled = isLocked;
      // Setting the value moves the marker of an open picker, even to where it is.
      if (hex.read() !== shown) {
        shown = hex.read();
        picker.value = shown;
      }
      lanes.refresh(isLocked);
    },
  };
}

/** The library takes four zeros for no turn at all, which is never what their typist meant. */
function expectTurn(_: number[], lanes: number[]): number[] {
  if (lanes.every((lane) => Math.fround(lane) === 0)) {
    throw new Error("0, 0, 0, 0 is no rotation: give another lane a value first");
  }
  return lanes;
}

export function rotationEditor(binding: Binding<number[]>): Editor {
  // Many angles give one rotation. Those that were typed stay for as long as they give this one,
  // or the next lane would be combined with others than the user saw.
  let typed = [0, 0, 0];
  const read = (lanes: number[]) =>
    fromAngles(typed).every((lane, index) => Math.fround(lane) === lanes[index])
      ? typed
      : toAngles(lanes);
  const angles = partOf(binding, "degrees", read, (_, degrees) => {
    typed = degrees;
    return fromAngles(degrees);
  });
  const lanes = partOf(binding, "", (value) => value, expectTurn);
  const editors = [vectorEditor(angles, "xyz", 1), vectorEditor(lanes, "xyzw", 0.01)] as const;
  editors[0].element.classList.add("degrees");
  editors[1].element.classList.add("secondary");
  return group(element("div", "stack", editors[0].element, editors[1].element), editors);
}
