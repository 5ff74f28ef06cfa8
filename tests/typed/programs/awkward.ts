import assert from "node:assert/strict";
import { Component, Engine, Entity, ValidationError, World } from "syntity";
import * as c from "./components.js";

const engine = await Engine.create({ schemas: [c.schemas] });
const world = engine.createWorld();
const entity = world.createEntity();

type Constructible = new (...parameters: never[]) => unknown;
// @ts-expect-error: only an engine makes a world
World satisfies Constructible;
// @ts-expect-error: only a world makes an entity
Entity satisfies Constructible;
// @ts-expect-error: only an entity makes a component
Component satisfies Constructible;

const kinds: c.Kinds = entity.addComponent(c.Kinds, { gain: 0.5 });
kinds.tint = [0, 0.5, 1];
kinds.steps += 1;
assert.deepEqual([kinds.gain, kinds.count, kinds.tint], [0.5, -(2n ** 63n), [0, 0.5, 1]]);
assert.equal(kinds.getProperty(64510), 2);
// @ts-expect-error: a float takes no string
assert.throws(() => (kinds.gain = "loud"), ValidationError);
// @ts-expect-error: nor does it by the type's name
assert.throws(() => entity.addComponent("Kinds", { gain: "loud" }), ValidationError);
// @ts-expect-error: there is no such property
assert.throws(() => kinds.gian, /gain/);

const bag = entity.addComponent(c.Inventory, { sizes: [c.InventorySizes.Large] });
assert.deepEqual([bag.sizes, bag.icon[1], bag.rate], [[5], 255, c.InventoryRate.Slow]);
// @ts-expect-error: an item is one of the options
assert.throws(() => (bag.sizes = [2]), ValidationError);

// A property never hides a member, and the generated type knows which they are.
const members = entity.addComponent(c.Members, {}, { name: "own" });
const hidden: Extract<keyof c.MembersProperties, keyof Component>[] = [];
members.setProperty(c.MembersKeys.name, 1);
assert.deepEqual([members.name, members.getProperty("name")], ["own", 1]);
assert.deepEqual(hidden satisfies never[], []);
assert.ok(members instanceof Component);
entity.addComponent(c.Cases)['quo"te\\'] = 3;
assert.equal(entity.getComponent(c.Cases)?.getProperty(10), 3);
assert.equal(entity.addComponent(c.Type0).getProperty(c.Type0Keys.key1), 0);
assert.equal(entity.addComponent(c.Camera).type.name, "Camera");

const implementer = entity.addComponent(c.Größe);
assert.equal(entity.getComponent(c.Sized), implementer);
assert.equal(
  world
    .query({ read: [c.Sized] })
    .column(c.Sized)
    .at(0)?.größe,
  1.5,
);
assert.equal(engine.findType(c.Sized)?.name, "Sized");

const effect = entity.addComponent(c.DistortionAudioEffect);
effect.mode = c.DistortionAudioEffectMode.Modern;
// @ts-expect-error: it is none of the options
assert.throws(() => (effect.mode = 2), ValidationError);
const choices = entity.addComponent(c.Choices, { big: c.ChoicesBig.Most, tone: c.ChoicesTone.Odd });
assert.deepEqual([choices.big, choices.step], [c.ChoicesBig.Most, c.ChoicesStep.Tenth]);
assert.equal(choices.tone, entity.addComponent(c.Texts).text);

process.stdout.write(engine.toJson());
