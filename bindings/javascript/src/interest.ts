// Which part of a space a world holds.
import {
  expectArray,
  expectBoolean,
  expectNumber,
  expectOptions,
  expectUint32,
  wrongArgument,
} from "./checks.js";
import { Entity } from "./entity.js";
import { expectSuccess } from "./errors.js";
import * as c from "./generated/native.js";
import { type Pointer, readUint32 } from "./memory.js";
import { spellType, type TypeRef } from "./reflection.js";
import { OUT, passText } from "./scratch.js";

/** An entity, its id, or the key that `ensureEntity` takes. It need not exist yet. */
export type EntityRef = Entity | string;

export interface Subtree {
  root: EntityRef;
  /** In place of the interest's. */
  depth?: number | undefined;
}

/** Its terms add up, and one with no term selects nothing. */
export interface Interest {
  /** Each of these entities, with its descendants. */
  subtrees?: readonly (EntityRef | Subtree)[] | undefined;
  /** Every entity that has no parent, with its descendants. Default false. */
  roots?: boolean | undefined;
  /** Limits `subtrees` and `roots`: 0 is the entity alone. Default Infinity. */
  depth?: number | undefined;
  /** The entities that have a component of one of these. */
  types?: readonly TypeRef[] | undefined;
  /** What is within `radius` of an entity, wherever that goes, or of a global position. */
  near?: EntityRef | ArrayLike<number> | undefined;
  radius?: number | undefined;
}

/** Adds one term. It runs under the rule of scratch.ts. */
type Term = (interest: Pointer) => number;

const MAKING = "make the interest";

const isEntityRef = (value: unknown): value is EntityRef =>
  typeof value === "string" || value instanceof Entity;

export function spellEntity(value: unknown, what: string): string {
  if (!isEntityRef(value)) {
    throw wrongArgument(what, "an Entity, an id or a key", value);
  }
  return typeof value === "string" ? value : value.id;
}

function levelsOf(depth: number): number {
  return depth === Infinity ? c.SYN_ANY_DEPTH : expectUint32(depth, "depth");
}

function subtreeTerm(subtree: EntityRef | Subtree, defaultDepth: number): Term {
  const { root, depth = defaultDepth } =
    typeof subtree === "object" && !isEntityRef(subtree)
      ? expectOptions(subtree, ["root", "depth"])
      : { root: subtree };
  const name = spellEntity(root, "a subtree");
  const levels = levelsOf(depth);
  return (at) => c.syn_interest_add_subtree(at, ...passText(name, "a subtree"), levels);
}

function typeTerm(type: TypeRef): Term {
  const name = spellType(type);
  return (at) => c.syn_interest_add_type(at, ...passText(name, "a type"));
}

function nearTerm(near: Interest["near"], radius: unknown): Term {
  const metres = expectNumber(radius, "radius");
  if (isEntityRef(near)) {
    const name = spellEntity(near, "near");
    return (at) => c.syn_interest_set_near_entity(at, ...passText(name, "near"), metres);
  }
  if (near?.length !== 3) {
    throw wrongArgument("near", "an Entity, an id, a key or 3 numbers", near);
  }
  const lane = (index: number) => expectNumber(near[index], "a lane of near");
  const position = [lane(0), lane(1), lane(2)] as const;
  return (at) => c.syn_interest_set_near_position(at, ...position, metres);
}

function termsOf(interest: Interest): Term[] {
  if (typeof interest !== "object") {
    throw wrongArgument("an interest", "an object or null", interest);
  }
  const given = expectOptions(interest, ["subtrees", "roots", "depth", "types", "near", "radius"]);
  const { subtrees = [], roots = false, depth = Infinity, types = [], near, radius } = given;
  const levels = levelsOf(depth);
  const terms = [
    ...expectArray(subtrees, "subtrees").map((subtree) => subtreeTerm(subtree, depth)),
    ...expectArray(types, "types").map(typeTerm),
  ];
  if (expectBoolean(roots, "roots")) {
    terms.push((at) => c.syn_interest_add_roots(at, levels));
  }
  if (given.depth !== undefined && subtrees.length === 0 && !roots) {
    throw new TypeError("depth limits subtrees or roots, so give an interest one");
  }
  if (near !== undefined || radius !== undefined) {
    terms.push(nearTerm(near, radius));
  }
  return terms;
}

/** Reads the user's object now, and gives the call that sets it and leaves a ticket in OUT. */
export function interestSetter(interest: Interest | null): (world: Pointer) => number {
  if (interest === null) {
    return (world) => c.syn_world_set_interest(world, 0, OUT);
  }
  const terms = termsOf(interest);
  return (world) => {
    expectSuccess(c.syn_interest_create(OUT), MAKING);
    const made = readUint32(OUT);
    try {
      for (const add of terms) {
        expectSuccess(add(made), MAKING);
      }
      return c.syn_world_set_interest(world, made, OUT);
    } finally {
      c.syn_interest_destroy(made);
    }
  };
}
