// Copies of the data that a world holds although it has no schema for it.
import type { Core } from "./core.js";
import * as c from "./generated/native.js";
import { writeUint32 } from "./memory.js";
import type { ComponentType, ValueType } from "./reflection.js";
import { OUT, sized } from "./scratch.js";
import { decodeValue, type Value } from "./values.js";

export interface UnknownValue {
  readonly key: number;
  /** For a type of a later version, this is its number and `value` is null. */
  readonly type: ValueType | number;
  readonly value: Value | null;
  /** Any value, spelt as scenes do. */
  readonly json: string;
  /** The world has this key with another type. */
  readonly disputed: boolean;
}

/** A component whose `type` is null to the world, or the part of one that its type lacks. */
export interface UnknownComponent {
  readonly typeId: number;
  readonly type: ComponentType | null;
  readonly number: number;
  readonly name: string;
  readonly values: readonly UnknownValue[];
}

function readValues(core: Core, component: bigint): UnknownValue[] {
  const values: UnknownValue[] = [];
  const cursor = OUT + c.syn_value_info.sizeof;
  const next = () =>
    c.syn_component_next_value(core.pointer, component, cursor, sized(c.syn_value_info));
  for (writeUint32(cursor, 0); core.check(next()) === c.SYN_OK; ) {
    const { key, value: stored, known, disputed } = c.read_syn_value_info(OUT);
    if (!known) {
      const isLater = !Object.values<number>(c.syn_value_type).includes(stored.type);
      const value = isLater ? null : decodeValue(stored);
      c.syn_value_type_name(stored.type, OUT);
      const type = isLater ? stored.type : (c.read_syn_text(OUT) as ValueType);
      core.check(c.syn_component_format_value(core.pointer, component, key, stored.type, OUT));
      values.push({ key, type, value, json: c.read_syn_text(OUT), disputed });
    }
  }
  return values;
}

export function readUnknown(core: Core, entity: bigint): UnknownComponent[] {
  const all = core.handles((world, ...out) =>
    c.syn_entity_get_all_components(world, entity, ...out),
  );
  return [...all].flatMap((component) => {
    core.check(c.syn_component_get_info(core.pointer, component, sized(c.syn_component_info)));
    const { type_id: typeId, number, name } = c.read_syn_component_info(OUT);
    const type = core.types.byId.get(typeId) ?? null;
    const values = readValues(core, component);
    return type && values.length === 0
      ? []
      : { typeId: Number(typeId), type, number, name, values };
  });
}
