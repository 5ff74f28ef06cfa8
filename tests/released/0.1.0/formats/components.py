# Written by `syntity gen`. To change it, change the schemas and run that again.
"""Typed components: `entity.add_component(Transform)`."""

import enum

from syntity import typed


class Transform(typed.TypedComponent):
    """
    Places an entity relative to its parent: right-handed, Y up, in metres.
    Implements Pose.
    """

    __slots__ = ()

    TYPE_ID = 1

    position = typed.Vec3(0)
    """The default is [0, 0, 0]."""

    rotation = typed.Vec4(1)
    """A quaternion, xyzw. The default is [0, 0, 0, 1]."""

    scale = typed.Vec3(2)
    """The default is [1, 1, 1]."""

    is_locked = typed.Bool(3)
    """The default is false."""


class ScriptScope(enum.IntEnum):
    """The options of Script.scriptScope."""

    LOCAL = 0
    OWNER = 1


class Script(typed.TypedComponent):
    """The Script component."""

    __slots__ = ()

    TYPE_ID = 13

    script_source = typed.String(1)
    """The default is empty."""

    owner_id = typed.Int(2)
    """The default is 0."""

    script_scope = typed.Choice(3, ScriptScope)
    """The default is Owner."""


class SamplerMode(enum.IntEnum):
    """The options of Sampler.mode."""

    VINTAGE = 0
    """Warm."""
    MODERN = 1


class SamplerVoice(str, enum.Enum):
    """The options of Sampler.voice."""

    SOFT = "soft"
    LOUD = "loud"


class SamplerStep(float, enum.Enum):
    """The options of Sampler.step."""

    FINE = 0.10000000149011612
    COARSE = 0.5


class Sampler(typed.TypedComponent):
    """
    Has every value type and every rule.
    Implements Audible.
    """

    __slots__ = ()

    TYPE_ID = 808

    gain = typed.Float(0)
    """From 0 to 1. The default is 0.25."""

    mode = typed.Choice(2, SamplerMode)
    """The default is Vintage."""

    is_on = typed.Bool(3)
    """The default is true."""

    count = typed.Int(4)
    """The default is 0."""

    text = typed.String(5)
    """The default is empty."""

    pan = typed.Vec2(6)
    """The default is [0, 0]."""

    glow = typed.Vec3(7)
    """A color. The default is [1, 1, 1]."""

    aim = typed.Vec4(8)
    """A quaternion, xyzw. The default is [0, 0, 0, 1]."""

    tags = typed.Map(9)
    """At most 1024 bytes. The default is a map of 1 entry."""

    source = typed.String(10)
    """A URI. The default is empty."""

    target = typed.String(11)
    """The id of an entity. The default is empty."""

    voice = typed.Choice(12, SamplerVoice)
    """The default is Soft."""

    step = typed.Choice(13, SamplerStep)
    """The default is Fine."""

    key_64510 = typed.Int(64510)
    """The default is -1."""


class Memo(typed.TypedComponent):
    """The Memo component. It is not replicated."""

    __slots__ = ()

    TYPE_ID = 9007199254740991

    text = typed.String(0)
    """The default is empty."""


class Audible(typed.TypedComponent):
    """Makes a sound."""

    __slots__ = ()

    INTERFACE = "Audible"

    gain = typed.Float("gain")
    """The implementer's gain."""


class Pose(typed.TypedComponent):
    """Where an entity is relative to its parent: right-handed, Y up, in metres."""

    __slots__ = ()

    INTERFACE = "Pose"

    position = typed.Vec3("position")
    """The implementer's position."""

    rotation = typed.Vec4("rotation")
    """The implementer's rotation."""

    scale = typed.Vec3("scale")
    """The implementer's scale."""


#: What an engine needs: `syntity.Engine(schemas=SCHEMAS)`.
SCHEMAS = r"""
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
"""
