/* Written by `syntity gen`. To change it, change the schemas and run that again. */
#ifndef COMPONENTS_GENERATED_H
#define COMPONENTS_GENERATED_H

#include <stdlib.h>

#include <syntity/syntity.h>

/**
 * Places an entity relative to its parent: right-handed, Y up, in metres.
 * Implements Pose.
 */
typedef struct components_transform {
    syn_world *world;
    syn_component handle;
} components_transform;

/** Its typeId, and its keys. */
#define COMPONENTS_TRANSFORM UINT64_C(1)
#define COMPONENTS_TRANSFORM_POSITION 0
#define COMPONENTS_TRANSFORM_ROTATION 1
#define COMPONENTS_TRANSFORM_SCALE 2
#define COMPONENTS_TRANSFORM_IS_LOCKED 3

/** Adds one with its default values. */
static inline syn_status components_transform_add(
    syn_world *world, syn_entity entity, components_transform *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_component_add(world, entity, COMPONENTS_TRANSFORM, "", 0, &out_self->handle);
}

/** Gives the entity's unnamed one, and adds it if there is none. */
static inline syn_status components_transform_ensure(
    syn_world *world, syn_entity entity, components_transform *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_component_ensure(world, entity, COMPONENTS_TRANSFORM, "", 0, &out_self->handle);
}

/** Gives the entity's first, whose handle is 0 if there is none. */
static inline syn_status components_transform_find(
    syn_world *world, syn_entity entity, components_transform *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_entity_get_component(world, entity, COMPONENTS_TRANSFORM, &out_self->handle);
}

/** The default is [0, 0, 0]. */
static inline syn_status components_transform_get_position(
    components_transform self, float out_lanes[3]) {
    return syn_get_vector(self.world, self.handle, COMPONENTS_TRANSFORM_POSITION, out_lanes, 3);
}

static inline syn_status components_transform_set_position(
    components_transform self, const float lanes[3]) {
    return syn_set_vector(self.world, self.handle, COMPONENTS_TRANSFORM_POSITION, lanes, 3);
}

/** A quaternion, xyzw. The default is [0, 0, 0, 1]. */
static inline syn_status components_transform_get_rotation(
    components_transform self, float out_lanes[4]) {
    return syn_get_vector(self.world, self.handle, COMPONENTS_TRANSFORM_ROTATION, out_lanes, 4);
}

static inline syn_status components_transform_set_rotation(
    components_transform self, const float lanes[4]) {
    return syn_set_vector(self.world, self.handle, COMPONENTS_TRANSFORM_ROTATION, lanes, 4);
}

/** The default is [1, 1, 1]. */
static inline syn_status components_transform_get_scale(
    components_transform self, float out_lanes[3]) {
    return syn_get_vector(self.world, self.handle, COMPONENTS_TRANSFORM_SCALE, out_lanes, 3);
}

static inline syn_status components_transform_set_scale(
    components_transform self, const float lanes[3]) {
    return syn_set_vector(self.world, self.handle, COMPONENTS_TRANSFORM_SCALE, lanes, 3);
}

/** The default is false. */
static inline syn_status components_transform_get_is_locked(
    components_transform self, bool *out_value) {
    return syn_get_bool(self.world, self.handle, COMPONENTS_TRANSFORM_IS_LOCKED, out_value);
}

static inline syn_status components_transform_set_is_locked(components_transform self, bool value) {
    return syn_set_bool(self.world, self.handle, COMPONENTS_TRANSFORM_IS_LOCKED, value);
}

/** The Script component. */
typedef struct components_script {
    syn_world *world;
    syn_component handle;
} components_script;

/** Its typeId, and its keys. */
#define COMPONENTS_SCRIPT UINT64_C(13)
#define COMPONENTS_SCRIPT_SCRIPT_SOURCE 1
#define COMPONENTS_SCRIPT_OWNER_ID 2
#define COMPONENTS_SCRIPT_SCRIPT_SCOPE 3

/** Adds one with its default values. */
static inline syn_status components_script_add(
    syn_world *world, syn_entity entity, components_script *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_component_add(world, entity, COMPONENTS_SCRIPT, "", 0, &out_self->handle);
}

/** Gives the entity's unnamed one, and adds it if there is none. */
static inline syn_status components_script_ensure(
    syn_world *world, syn_entity entity, components_script *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_component_ensure(world, entity, COMPONENTS_SCRIPT, "", 0, &out_self->handle);
}

/** Gives the entity's first, whose handle is 0 if there is none. */
static inline syn_status components_script_find(
    syn_world *world, syn_entity entity, components_script *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_entity_get_component(world, entity, COMPONENTS_SCRIPT, &out_self->handle);
}

/** The default is empty. */
static inline syn_status components_script_get_script_source(
    components_script self, syn_text *out_text) {
    return syn_get_string(self.world, self.handle, COMPONENTS_SCRIPT_SCRIPT_SOURCE, out_text);
}

static inline syn_status components_script_set_script_source(
    components_script self, const char *text, uint32_t length) {
    return syn_set_string(self.world, self.handle, COMPONENTS_SCRIPT_SCRIPT_SOURCE, text, length);
}

/** The default is 0. */
static inline syn_status components_script_get_owner_id(
    components_script self, int64_t *out_value) {
    return syn_get_int(self.world, self.handle, COMPONENTS_SCRIPT_OWNER_ID, out_value);
}

static inline syn_status components_script_set_owner_id(components_script self, int64_t value) {
    return syn_set_int(self.world, self.handle, COMPONENTS_SCRIPT_OWNER_ID, value);
}

/** The options of Script.scriptScope. */
typedef enum components_script_script_scope {
    COMPONENTS_SCRIPT_SCRIPT_SCOPE_LOCAL = 0,
    COMPONENTS_SCRIPT_SCRIPT_SCOPE_OWNER = 1,
} components_script_script_scope;

/** The default is Owner. */
static inline syn_status components_script_get_script_scope(
    components_script self, components_script_script_scope *out_value) {
    int64_t value = 0;
    syn_status status = syn_get_int(self.world, self.handle, COMPONENTS_SCRIPT_SCRIPT_SCOPE, &value);
    *out_value = (components_script_script_scope)value;
    return status;
}

static inline syn_status components_script_set_script_scope(
    components_script self, components_script_script_scope value) {
    return syn_set_int(self.world, self.handle, COMPONENTS_SCRIPT_SCRIPT_SCOPE, value);
}

/**
 * Has every value type and every rule.
 * Implements Audible.
 */
typedef struct components_sampler {
    syn_world *world;
    syn_component handle;
} components_sampler;

/** Its typeId, and its keys. */
#define COMPONENTS_SAMPLER UINT64_C(808)
#define COMPONENTS_SAMPLER_GAIN 0
#define COMPONENTS_SAMPLER_MODE 2
#define COMPONENTS_SAMPLER_IS_ON 3
#define COMPONENTS_SAMPLER_COUNT 4
#define COMPONENTS_SAMPLER_TEXT 5
#define COMPONENTS_SAMPLER_PAN 6
#define COMPONENTS_SAMPLER_GLOW 7
#define COMPONENTS_SAMPLER_AIM 8
#define COMPONENTS_SAMPLER_TAGS 9
#define COMPONENTS_SAMPLER_SOURCE 10
#define COMPONENTS_SAMPLER_TARGET 11
#define COMPONENTS_SAMPLER_VOICE 12
#define COMPONENTS_SAMPLER_STEP 13
#define COMPONENTS_SAMPLER_KEY_64510 64510

/** Adds one with its default values. */
static inline syn_status components_sampler_add(
    syn_world *world, syn_entity entity, components_sampler *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_component_add(world, entity, COMPONENTS_SAMPLER, "", 0, &out_self->handle);
}

/** Gives the entity's unnamed one, and adds it if there is none. */
static inline syn_status components_sampler_ensure(
    syn_world *world, syn_entity entity, components_sampler *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_component_ensure(world, entity, COMPONENTS_SAMPLER, "", 0, &out_self->handle);
}

/** Gives the entity's first, whose handle is 0 if there is none. */
static inline syn_status components_sampler_find(
    syn_world *world, syn_entity entity, components_sampler *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_entity_get_component(world, entity, COMPONENTS_SAMPLER, &out_self->handle);
}

/** From 0 to 1. The default is 0.25. */
static inline syn_status components_sampler_get_gain(components_sampler self, float *out_value) {
    return syn_get_float(self.world, self.handle, COMPONENTS_SAMPLER_GAIN, out_value);
}

static inline syn_status components_sampler_set_gain(components_sampler self, float value) {
    return syn_set_float(self.world, self.handle, COMPONENTS_SAMPLER_GAIN, value);
}

/** The options of Sampler.mode. */
typedef enum components_sampler_mode {
    /** Warm. */
    COMPONENTS_SAMPLER_MODE_VINTAGE = 0,
    COMPONENTS_SAMPLER_MODE_MODERN = 1,
} components_sampler_mode;

/** The default is Vintage. */
static inline syn_status components_sampler_get_mode(
    components_sampler self, components_sampler_mode *out_value) {
    int64_t value = 0;
    syn_status status = syn_get_int(self.world, self.handle, COMPONENTS_SAMPLER_MODE, &value);
    *out_value = (components_sampler_mode)value;
    return status;
}

static inline syn_status components_sampler_set_mode(
    components_sampler self, components_sampler_mode value) {
    return syn_set_int(self.world, self.handle, COMPONENTS_SAMPLER_MODE, value);
}

/** The default is true. */
static inline syn_status components_sampler_get_is_on(components_sampler self, bool *out_value) {
    return syn_get_bool(self.world, self.handle, COMPONENTS_SAMPLER_IS_ON, out_value);
}

static inline syn_status components_sampler_set_is_on(components_sampler self, bool value) {
    return syn_set_bool(self.world, self.handle, COMPONENTS_SAMPLER_IS_ON, value);
}

/** The default is 0. */
static inline syn_status components_sampler_get_count(components_sampler self, int64_t *out_value) {
    return syn_get_int(self.world, self.handle, COMPONENTS_SAMPLER_COUNT, out_value);
}

static inline syn_status components_sampler_set_count(components_sampler self, int64_t value) {
    return syn_set_int(self.world, self.handle, COMPONENTS_SAMPLER_COUNT, value);
}

/** The default is empty. */
static inline syn_status components_sampler_get_text(components_sampler self, syn_text *out_text) {
    return syn_get_string(self.world, self.handle, COMPONENTS_SAMPLER_TEXT, out_text);
}

static inline syn_status components_sampler_set_text(
    components_sampler self, const char *text, uint32_t length) {
    return syn_set_string(self.world, self.handle, COMPONENTS_SAMPLER_TEXT, text, length);
}

/** The default is [0, 0]. */
static inline syn_status components_sampler_get_pan(components_sampler self, float out_lanes[2]) {
    return syn_get_vector(self.world, self.handle, COMPONENTS_SAMPLER_PAN, out_lanes, 2);
}

static inline syn_status components_sampler_set_pan(components_sampler self, const float lanes[2]) {
    return syn_set_vector(self.world, self.handle, COMPONENTS_SAMPLER_PAN, lanes, 2);
}

/** A color. The default is [1, 1, 1]. */
static inline syn_status components_sampler_get_glow(components_sampler self, float out_lanes[3]) {
    return syn_get_vector(self.world, self.handle, COMPONENTS_SAMPLER_GLOW, out_lanes, 3);
}

static inline syn_status components_sampler_set_glow(
    components_sampler self, const float lanes[3]) {
    return syn_set_vector(self.world, self.handle, COMPONENTS_SAMPLER_GLOW, lanes, 3);
}

/** A quaternion, xyzw. The default is [0, 0, 0, 1]. */
static inline syn_status components_sampler_get_aim(components_sampler self, float out_lanes[4]) {
    return syn_get_vector(self.world, self.handle, COMPONENTS_SAMPLER_AIM, out_lanes, 4);
}

static inline syn_status components_sampler_set_aim(components_sampler self, const float lanes[4]) {
    return syn_set_vector(self.world, self.handle, COMPONENTS_SAMPLER_AIM, lanes, 4);
}

/** At most 1024 bytes. The default is a map of 1 entry. */
static inline syn_status components_sampler_get_tags(components_sampler self, syn_value *out_map) {
    return syn_get_map(self.world, self.handle, COMPONENTS_SAMPLER_TAGS, out_map);
}

static inline syn_status components_sampler_set_tags(
    components_sampler self, const char *packed, uint32_t length, uint32_t count) {
    return syn_set_map(self.world, self.handle, COMPONENTS_SAMPLER_TAGS, packed, length, count);
}

/** A URI. The default is empty. */
static inline syn_status components_sampler_get_source(
    components_sampler self, syn_text *out_text) {
    return syn_get_string(self.world, self.handle, COMPONENTS_SAMPLER_SOURCE, out_text);
}

static inline syn_status components_sampler_set_source(
    components_sampler self, const char *text, uint32_t length) {
    return syn_set_string(self.world, self.handle, COMPONENTS_SAMPLER_SOURCE, text, length);
}

/** The id of an entity. The default is empty. */
static inline syn_status components_sampler_get_target(
    components_sampler self, syn_text *out_text) {
    return syn_get_string(self.world, self.handle, COMPONENTS_SAMPLER_TARGET, out_text);
}

static inline syn_status components_sampler_set_target(
    components_sampler self, const char *text, uint32_t length) {
    return syn_set_string(self.world, self.handle, COMPONENTS_SAMPLER_TARGET, text, length);
}

/** The options of Sampler.voice. */
#define COMPONENTS_SAMPLER_VOICE_SOFT "soft"
#define COMPONENTS_SAMPLER_VOICE_LOUD "loud"

/** The default is Soft. */
static inline syn_status components_sampler_get_voice(components_sampler self, syn_text *out_text) {
    return syn_get_string(self.world, self.handle, COMPONENTS_SAMPLER_VOICE, out_text);
}

static inline syn_status components_sampler_set_voice(
    components_sampler self, const char *text, uint32_t length) {
    return syn_set_string(self.world, self.handle, COMPONENTS_SAMPLER_VOICE, text, length);
}

/** The options of Sampler.step. */
#define COMPONENTS_SAMPLER_STEP_FINE (0.1f)
#define COMPONENTS_SAMPLER_STEP_COARSE (0.5f)

/** The default is Fine. */
static inline syn_status components_sampler_get_step(components_sampler self, float *out_value) {
    return syn_get_float(self.world, self.handle, COMPONENTS_SAMPLER_STEP, out_value);
}

static inline syn_status components_sampler_set_step(components_sampler self, float value) {
    return syn_set_float(self.world, self.handle, COMPONENTS_SAMPLER_STEP, value);
}

/** The default is -1. */
static inline syn_status components_sampler_get_key_64510(
    components_sampler self, int64_t *out_value) {
    return syn_get_int(self.world, self.handle, COMPONENTS_SAMPLER_KEY_64510, out_value);
}

static inline syn_status components_sampler_set_key_64510(components_sampler self, int64_t value) {
    return syn_set_int(self.world, self.handle, COMPONENTS_SAMPLER_KEY_64510, value);
}

/** The Memo component. It is not replicated. */
typedef struct components_memo {
    syn_world *world;
    syn_component handle;
} components_memo;

/** Its typeId, and its keys. */
#define COMPONENTS_MEMO UINT64_C(9007199254740991)
#define COMPONENTS_MEMO_TEXT 0

/** Adds one with its default values. */
static inline syn_status components_memo_add(
    syn_world *world, syn_entity entity, components_memo *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_component_add(world, entity, COMPONENTS_MEMO, "", 0, &out_self->handle);
}

/** Gives the entity's unnamed one, and adds it if there is none. */
static inline syn_status components_memo_ensure(
    syn_world *world, syn_entity entity, components_memo *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_component_ensure(world, entity, COMPONENTS_MEMO, "", 0, &out_self->handle);
}

/** Gives the entity's first, whose handle is 0 if there is none. */
static inline syn_status components_memo_find(
    syn_world *world, syn_entity entity, components_memo *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    return syn_entity_get_component(world, entity, COMPONENTS_MEMO, &out_self->handle);
}

/** The default is empty. */
static inline syn_status components_memo_get_text(components_memo self, syn_text *out_text) {
    return syn_get_string(self.world, self.handle, COMPONENTS_MEMO_TEXT, out_text);
}

static inline syn_status components_memo_set_text(
    components_memo self, const char *text, uint32_t length) {
    return syn_set_string(self.world, self.handle, COMPONENTS_MEMO_TEXT, text, length);
}

/** Makes a sound. */
typedef struct components_audible {
    syn_world *world;
    syn_component handle;
} components_audible;

/** Its name. */
#define COMPONENTS_AUDIBLE "Audible"

/** Gives the entity's first, whose handle is 0 if there is none. */
static inline syn_status components_audible_find(
    syn_world *world, syn_entity entity, components_audible *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    syn_type_id type_id = 0;
    syn_status status = syn_world_find_type(world, SYN_TEXT(COMPONENTS_AUDIBLE), &type_id);
    return status == SYN_OK
        ? syn_entity_get_component(world, entity, type_id, &out_self->handle)
        : status;
}

/** The implementer's gain. */
static inline syn_status components_audible_get_gain(components_audible self, float *out_value) {
    uint32_t key = 0;
    syn_status status = syn_find_property(self.world, self.handle, "gain", 4, &key);
    return status == SYN_OK ? syn_get_float(self.world, self.handle, key, out_value) : status;
}

static inline syn_status components_audible_set_gain(components_audible self, float value) {
    uint32_t key = 0;
    syn_status status = syn_find_property(self.world, self.handle, "gain", 4, &key);
    return status == SYN_OK ? syn_set_float(self.world, self.handle, key, value) : status;
}

/** Where an entity is relative to its parent: right-handed, Y up, in metres. */
typedef struct components_pose {
    syn_world *world;
    syn_component handle;
} components_pose;

/** Its name. */
#define COMPONENTS_POSE "Pose"

/** Gives the entity's first, whose handle is 0 if there is none. */
static inline syn_status components_pose_find(
    syn_world *world, syn_entity entity, components_pose *out_self) {
    out_self->world = world;
    out_self->handle = 0;
    syn_type_id type_id = 0;
    syn_status status = syn_world_find_type(world, SYN_TEXT(COMPONENTS_POSE), &type_id);
    return status == SYN_OK
        ? syn_entity_get_component(world, entity, type_id, &out_self->handle)
        : status;
}

/** The implementer's position. */
static inline syn_status components_pose_get_position(components_pose self, float out_lanes[3]) {
    uint32_t key = 0;
    syn_status status = syn_find_property(self.world, self.handle, "position", 8, &key);
    return status == SYN_OK ? syn_get_vector(self.world, self.handle, key, out_lanes, 3) : status;
}

static inline syn_status components_pose_set_position(components_pose self, const float lanes[3]) {
    uint32_t key = 0;
    syn_status status = syn_find_property(self.world, self.handle, "position", 8, &key);
    return status == SYN_OK ? syn_set_vector(self.world, self.handle, key, lanes, 3) : status;
}

/** The implementer's rotation. */
static inline syn_status components_pose_get_rotation(components_pose self, float out_lanes[4]) {
    uint32_t key = 0;
    syn_status status = syn_find_property(self.world, self.handle, "rotation", 8, &key);
    return status == SYN_OK ? syn_get_vector(self.world, self.handle, key, out_lanes, 4) : status;
}

static inline syn_status components_pose_set_rotation(components_pose self, const float lanes[4]) {
    uint32_t key = 0;
    syn_status status = syn_find_property(self.world, self.handle, "rotation", 8, &key);
    return status == SYN_OK ? syn_set_vector(self.world, self.handle, key, lanes, 4) : status;
}

/** The implementer's scale. */
static inline syn_status components_pose_get_scale(components_pose self, float out_lanes[3]) {
    uint32_t key = 0;
    syn_status status = syn_find_property(self.world, self.handle, "scale", 5, &key);
    return status == SYN_OK ? syn_get_vector(self.world, self.handle, key, out_lanes, 3) : status;
}

static inline syn_status components_pose_set_scale(components_pose self, const float lanes[3]) {
    uint32_t key = 0;
    syn_status status = syn_find_property(self.world, self.handle, "scale", 5, &key);
    return status == SYN_OK ? syn_set_vector(self.world, self.handle, key, lanes, 3) : status;
}

/** Adds the schemas that this file was written from, for an engine. */
static inline syn_status components_add_schemas(syn_documents *documents) {
    static const char *const pieces[] = {
        "[\n",
        "  {\n",
        "    \"interface\": \"Audible\",\n",
        "    \"description\": \"Makes a sound.\",\n",
        "    \"properties\": [\n",
        "      {\"name\": \"gain\", \"type\": \"float\"}\n",
        "    ]\n",
        "  },\n",
        "  {\n",
        "    \"typeId\": 1,\n",
        "    \"name\": \"Transform\",\n",
        "    \"description\": \"Places an entity relative to its parent: right-handed, Y up, in metres.\",\n",
        "    \"implements\": [\"Pose\"],\n",
        "    \"properties\": [\n",
        "      {\"key\": 0, \"name\": \"position\", \"type\": \"vec3\", \"defaultValue\": [0, 0, 0]},\n",
        "      {\"key\": 1, \"name\": \"rotation\", \"type\": \"vec4\", \"format\": \"quaternion\", \"defaultValue\": [0, 0, 0, 1]},\n",
        "      {\"key\": 2, \"name\": \"scale\", \"type\": \"vec3\", \"defaultValue\": [1, 1, 1]},\n",
        "      {\"key\": 3, \"name\": \"isLocked\", \"type\": \"bool\", \"defaultValue\": false}\n",
        "    ]\n",
        "  },\n",
        "  {\n",
        "    \"typeId\": 808,\n",
        "    \"name\": \"Sampler\",\n",
        "    \"id\": \"com.example.audio/Sampler\",\n",
        "    \"description\": \"Has every value type and every rule.\",\n",
        "    \"implements\": [\"Audible\"],\n",
        "    \"properties\": [\n",
        "      {\"key\": 0, \"name\": \"gain\", \"type\": \"float\", \"defaultValue\": 0.25, \"range\": {\"min\": 0, \"max\": 1}, \"x-unit\": \"ratio\"},\n",
        "      {\"key\": 1, \"reserved\": true},\n",
        "      {\n",
        "        \"key\": 2,\n",
        "        \"name\": \"mode\",\n",
        "        \"type\": \"int\",\n",
        "        \"defaultValue\": 0,\n",
        "        \"options\": [\n",
        "          {\"name\": \"Vintage\", \"value\": 0, \"description\": \"Warm.\"},\n",
        "          {\"name\": \"Modern\", \"value\": 1}\n",
        "        ]\n",
        "      },\n",
        "      {\"key\": 3, \"name\": \"isOn\", \"type\": \"bool\", \"defaultValue\": true},\n",
        "      {\"key\": 4, \"name\": \"count\", \"type\": \"int\", \"defaultValue\": 0},\n",
        "      {\"key\": 5, \"name\": \"text\", \"type\": \"string\", \"defaultValue\": \"\"},\n",
        "      {\"key\": 6, \"name\": \"pan\", \"type\": \"vec2\", \"defaultValue\": [0, 0]},\n",
        "      {\"key\": 7, \"name\": \"glow\", \"type\": \"vec3\", \"format\": \"color\", \"defaultValue\": [1, 1, 1]},\n",
        "      {\"key\": 8, \"name\": \"aim\", \"type\": \"vec4\", \"format\": \"quaternion\", \"defaultValue\": [0, 0, 0, 1]},\n",
        "      {\"key\": 9, \"name\": \"tags\", \"type\": \"stringToStringMap\", \"defaultValue\": {\"a\": \"b\"}, \"maxBytes\": 1024},\n",
        "      {\"key\": 10, \"name\": \"source\", \"type\": \"string\", \"format\": \"uri\", \"defaultValue\": \"\"},\n",
        "      {\"key\": 11, \"name\": \"target\", \"type\": \"string\", \"format\": \"entity\", \"defaultValue\": \"\"},\n",
        "      {\n",
        "        \"key\": 12,\n",
        "        \"name\": \"voice\",\n",
        "        \"type\": \"string\",\n",
        "        \"defaultValue\": \"soft\",\n",
        "        \"options\": [\n",
        "          {\"name\": \"Soft\", \"value\": \"soft\"},\n",
        "          {\"name\": \"Loud\", \"value\": \"loud\"}\n",
        "        ]\n",
        "      },\n",
        "      {\n",
        "        \"key\": 13,\n",
        "        \"name\": \"step\",\n",
        "        \"type\": \"float\",\n",
        "        \"defaultValue\": 0.1,\n",
        "        \"options\": [\n",
        "          {\"name\": \"Fine\", \"value\": 0.1},\n",
        "          {\"name\": \"Coarse\", \"value\": 0.5}\n",
        "        ],\n",
        "        \"scriptable\": false\n",
        "      },\n",
        "      {\"key\": 64510, \"name\": \"\", \"type\": \"int\", \"defaultValue\": -1}\n",
        "    ],\n",
        "    \"category\": \"audio\", \"x-icon\": {\"name\": \"wave\", \"sizes\": [16, 32]}\n",
        "  },\n",
        "  {\"typeId\": 809, \"reserved\": true},\n",
        "  {\n",
        "    \"typeId\": 9007199254740991,\n",
        "    \"name\": \"Memo\",\n",
        "    \"scriptable\": false,\n",
        "    \"replicate\": false,\n",
        "    \"properties\": [\n",
        "      {\"key\": 0, \"name\": \"text\", \"type\": \"string\", \"defaultValue\": \"\"}\n",
        "    ]\n",
        "  }\n",
        "]\n",
    };
    uint8_t *bytes = (uint8_t *)malloc(2961);
    if (!bytes) {
        return SYN_ERR_MEMORY;
    }
    uint32_t length = 0;
    for (size_t index = 0; index < sizeof pieces / sizeof *pieces; index++) {
        uint32_t piece_length = (uint32_t)strlen(pieces[index]);
        memcpy(bytes + length, pieces[index], piece_length);
        length += piece_length;
    }
    syn_status status = syn_documents_add(documents, SYN_TEXT("components"), bytes, length);
    free(bytes);
    return status;
}

#endif
