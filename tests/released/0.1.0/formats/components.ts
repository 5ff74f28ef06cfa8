// Written by `syntity gen`. To change it, change the schemas and run that again.

import type * as syntity from "syntity";

/** The properties of Transform. */
export interface TransformProperties {
  /** The default is [0, 0, 0]. */
  position: syntity.Vec3;
  /** A quaternion, xyzw. The default is [0, 0, 0, 1]. */
  rotation: syntity.Vec4;
  /** The default is [1, 1, 1]. */
  scale: syntity.Vec3;
  /** The default is false. */
  isLocked: boolean;
}

/** The keys of Transform. */
export const TransformKeys = {
  position: 0,
  rotation: 1,
  scale: 2,
  isLocked: 3,
} as const;

/**
 * Places an entity relative to its parent: right-handed, Y up, in metres.
 * Implements Pose.
 */
export const Transform: syntity.TypedComponent<TransformProperties> = {
  typeId: 1,
};
export type Transform = syntity.Component & TransformProperties;

/** The options of Script.scriptScope. */
export const ScriptScope = {
  Local: 0,
  Owner: 1,
} as const;
export type ScriptScope = (typeof ScriptScope)[keyof typeof ScriptScope];

/** The properties of Script. */
export interface ScriptProperties {
  /** The default is empty. */
  scriptSource: string;
  /** The default is 0. */
  ownerId: syntity.Int;
  /** The default is Owner. */
  scriptScope: ScriptScope;
}

/** The keys of Script. */
export const ScriptKeys = {
  scriptSource: 1,
  ownerId: 2,
  scriptScope: 3,
} as const;

/** The Script component. */
export const Script: syntity.TypedComponent<ScriptProperties> = {
  typeId: 13,
};
export type Script = syntity.Component & ScriptProperties;

/** The options of Sampler.mode. */
export const SamplerMode = {
  /** Warm. */
  Vintage: 0,
  Modern: 1,
} as const;
export type SamplerMode = (typeof SamplerMode)[keyof typeof SamplerMode];

/** The options of Sampler.voice. */
export const SamplerVoice = {
  Soft: "soft",
  Loud: "loud",
} as const;
export type SamplerVoice = (typeof SamplerVoice)[keyof typeof SamplerVoice];

/** The options of Sampler.step. */
export const SamplerStep = {
  Fine: 0.10000000149011612,
  Coarse: 0.5,
} as const;
export type SamplerStep = (typeof SamplerStep)[keyof typeof SamplerStep];

/** The properties of Sampler. */
export interface SamplerProperties {
  /** From 0 to 1. The default is 0.25. */
  gain: number;
  /** The default is Vintage. */
  mode: SamplerMode;
  /** The default is true. */
  isOn: boolean;
  /** The default is 0. */
  count: syntity.Int;
  /** The default is empty. */
  text: string;
  /** The default is [0, 0]. */
  pan: syntity.Vec2;
  /** A color. The default is [1, 1, 1]. */
  glow: syntity.Vec3;
  /** A quaternion, xyzw. The default is [0, 0, 0, 1]. */
  aim: syntity.Vec4;
  /** At most 1024 bytes. The default is a map of 1 entry. */
  tags: Record<string, string>;
  /** A URI. The default is empty. */
  source: string;
  /** The id of an entity. The default is empty. */
  target: string;
  /** The default is Soft. */
  voice: SamplerVoice;
  /** The default is Fine. */
  step: SamplerStep;
  // Key 64510 has no name: use getProperty and setProperty.
}

/** The keys of Sampler. */
export const SamplerKeys = {
  gain: 0,
  mode: 2,
  isOn: 3,
  count: 4,
  text: 5,
  pan: 6,
  glow: 7,
  aim: 8,
  tags: 9,
  source: 10,
  target: 11,
  voice: 12,
  step: 13,
  key64510: 64510,
} as const;

/**
 * Has every value type and every rule.
 * Implements Audible.
 */
export const Sampler: syntity.TypedComponent<SamplerProperties> = {
  typeId: 808,
};
export type Sampler = syntity.Component & SamplerProperties;

/** The properties of Memo. */
export interface MemoProperties {
  /** The default is empty. */
  text: string;
}

/** The keys of Memo. */
export const MemoKeys = {
  text: 0,
} as const;

/** The Memo component. It is not replicated. */
export const Memo: syntity.TypedComponent<MemoProperties> = {
  typeId: 9007199254740991,
};
export type Memo = syntity.Component & MemoProperties;

/** The properties of Audible. */
export interface AudibleProperties {
  /** The implementer's gain. */
  gain: number;
}

/** Makes a sound. */
export const Audible: syntity.TypedInterface<AudibleProperties> = {
  interface: "Audible",
};
export type Audible = syntity.Component & AudibleProperties;

/** The properties of Pose. */
export interface PoseProperties {
  /** The implementer's position. */
  position: syntity.Vec3;
  /** The implementer's rotation. */
  rotation: syntity.Vec4;
  /** The implementer's scale. */
  scale: syntity.Vec3;
}

/** Where an entity is relative to its parent: right-handed, Y up, in metres. */
export const Pose: syntity.TypedInterface<PoseProperties> = {
  interface: "Pose",
};
export type Pose = syntity.Component & PoseProperties;

// A type's name in quotes gives a typed component too.
declare module "syntity" {
  interface Components {
    Sampler: SamplerProperties;
    Memo: MemoProperties;
    Audible: AudibleProperties;
    Pose: PoseProperties;
  }
}

/** What an engine needs: `Engine.create({ schemas: [schemas] })`. */
export const schemas: string = `
[
  {
    "interface": "Audible",
    "description": "Makes a sound.",
    "properties": [
      {"name": "gain", "type": "float"}
    ]
  },
  {
    "typeId": 1,
    "name": "Transform",
    "description": "Places an entity relative to its parent: right-handed, Y up, in metres.",
    "implements": ["Pose"],
    "properties": [
      {"key": 0, "name": "position", "type": "vec3", "defaultValue": [0, 0, 0]},
      {"key": 1, "name": "rotation", "type": "vec4", "format": "quaternion", "defaultValue": [0, 0, 0, 1]},
      {"key": 2, "name": "scale", "type": "vec3", "defaultValue": [1, 1, 1]},
      {"key": 3, "name": "isLocked", "type": "bool", "defaultValue": false}
    ]
  },
  {
    "typeId": 808,
    "name": "Sampler",
    "id": "com.example.audio/Sampler",
    "description": "Has every value type and every rule.",
    "implements": ["Audible"],
    "properties": [
      {"key": 0, "name": "gain", "type": "float", "defaultValue": 0.25, "range": {"min": 0, "max": 1}, "x-unit": "ratio"},
      {"key": 1, "reserved": true},
      {
        "key": 2,
        "name": "mode",
        "type": "int",
        "defaultValue": 0,
        "options": [
          {"name": "Vintage", "value": 0, "description": "Warm."},
          {"name": "Modern", "value": 1}
        ]
      },
      {"key": 3, "name": "isOn", "type": "bool", "defaultValue": true},
      {"key": 4, "name": "count", "type": "int", "defaultValue": 0},
      {"key": 5, "name": "text", "type": "string", "defaultValue": ""},
      {"key": 6, "name": "pan", "type": "vec2", "defaultValue": [0, 0]},
      {"key": 7, "name": "glow", "type": "vec3", "format": "color", "defaultValue": [1, 1, 1]},
      {"key": 8, "name": "aim", "type": "vec4", "format": "quaternion", "defaultValue": [0, 0, 0, 1]},
      {"key": 9, "name": "tags", "type": "stringToStringMap", "defaultValue": {"a": "b"}, "maxBytes": 1024},
      {"key": 10, "name": "source", "type": "string", "format": "uri", "defaultValue": ""},
      {"key": 11, "name": "target", "type": "string", "format": "entity", "defaultValue": ""},
      {
        "key": 12,
        "name": "voice",
        "type": "string",
        "defaultValue": "soft",
        "options": [
          {"name": "Soft", "value": "soft"},
          {"name": "Loud", "value": "loud"}
        ]
      },
      {
        "key": 13,
        "name": "step",
        "type": "float",
        "defaultValue": 0.1,
        "options": [
          {"name": "Fine", "value": 0.1},
          {"name": "Coarse", "value": 0.5}
        ],
        "scriptable": false
      },
      {"key": 64510, "name": "", "type": "int", "defaultValue": -1}
    ],
    "category": "audio", "x-icon": {"name": "wave", "sizes": [16, 32]}
  },
  {"typeId": 809, "reserved": true},
  {
    "typeId": 9007199254740991,
    "name": "Memo",
    "scriptable": false,
    "replicate": false,
    "properties": [
      {"key": 0, "name": "text", "type": "string", "defaultValue": ""}
    ]
  }
]
`;
