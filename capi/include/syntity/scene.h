/* Scenes, prefabs and copies.
 *
 * Each call is all or nothing. A scene's values are checked for their type only, so a tightened
 * range loses none, and data of unknown types and keys is kept.
 */
#ifndef SYNTITY_SCENE_H
#define SYNTITY_SCENE_H

#include "syntity/base.h"
#include "syntity/value.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The most bytes in a scene that is one text. An export or a streamed import may have more. */
#define SYN_MAX_SCENE_BYTES 2147483647

/** Writes the world, or the subtree at `root` if that is not 0, as canonical JSON. Local entities
 * are left out unless `root` is one. The text lives until this or syn_component_format_value is
 * called. */
SYN_API syn_status syn_scene_save(syn_world *world, syn_entity root, syn_text *out_json);

/** Merges a scene, in UTF-8 or UTF-16, into the world. Ids are kept: what exists takes the scene's
 * values, and what the scene does not mention stays. The world gains the types that it lacks. */
SYN_API syn_status syn_scene_load(syn_world *world, const uint8_t *bytes, uint32_t byte_count);

/** Makes a scene's entities with new ids under `parent`, which may be 0, and remaps `entity`
 * references among them. A scene with several roots gets a new one above them. */
SYN_API syn_status syn_scene_instantiate(syn_world *world, const uint8_t *bytes,
                                         uint32_t byte_count, syn_entity parent,
                                         syn_entity *out_entity);

/** A value that an instance gets in place of its prefab's. While `value` is all zero, `number` is
 * written, as by syn_set_number. A binding describes a value that it cannot convert in
 * `value.as.text`, with the type SYN_VALUE_NONE, and that override is refused. */
typedef struct syn_override {
    syn_text path; /**< From the new root, as for syn_entity_find_property. */
    syn_value value;
    double number;
} syn_override;

/** Like syn_scene_instantiate. It then names the root, unless `root_name` is NULL, and writes the
 * overrides in order. They are validated like any other write. If one is refused, nothing is made,
 * and the message gives its path. */
SYN_API syn_status syn_scene_instantiate_with(syn_world *world, const uint8_t *bytes,
                                              uint32_t byte_count, syn_entity parent,
                                              const syn_text *root_name,
                                              const syn_override *overrides,
                                              uint32_t override_count, syn_entity *out_entity);

/** Copies a subtree beside itself with new ids, and remaps `entity` references within it. */
SYN_API syn_status syn_entity_clone(syn_world *world, syn_entity entity, syn_entity *out_entity);

/** Moves a subtree to another world, under its entity `parent` or 0, and keeps all ids. Gives the
 * new handle. The message of a failure is on `world`.
 *
 * If `destination` is connected, `world` keeps the subtree until that server has saved it, and
 * destroys it in its next tick, poll or flush after that. So flush `destination`, then `world`. If
 * the server refuses it, it stays, and `world` gets SYN_EVENT_REFUSED.
 *
 * Between two spaces, a subtree that refers to assets needs syn_job_copy_assets first, or this
 * gives SYN_ERR_STATE. */
SYN_API syn_status syn_entity_move(syn_world *world, syn_entity entity, syn_world *destination,
                                   syn_entity parent, syn_entity *out_entity);

#ifdef __cplusplus
}
#endif
#endif
