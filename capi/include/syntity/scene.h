/* Scenes, prefabs and copies.
 *
 * Each call is all or nothing. Values are checked for their type only, so a tightened range loses
 * none, and data of unknown types and keys is kept.
 */
#ifndef SYNTITY_SCENE_H
#define SYNTITY_SCENE_H

#include "syntity/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Writes the world, or the subtree at `root` if that is not 0, as canonical JSON. Local entities
 * are left out unless `root` is one. The text lives until this is called again. */
SYN_API syn_status syn_scene_save(syn_world *world, syn_entity root, syn_text *out_json);

/** Merges a scene, in UTF-8 or UTF-16, into the world. Ids are kept: what exists takes the scene's
 * values, and what the scene does not mention stays. */
SYN_API syn_status syn_scene_load(syn_world *world, const uint8_t *bytes, uint32_t byte_count);

/** Makes a scene's entities with new ids under `parent`, which may be 0, and remaps `entity`
 * references among them. A scene with several roots gets a new one above them.
 * For overrides, write through syn_entity_find_property in the same transaction. */
SYN_API syn_status syn_scene_instantiate(syn_world *world, const uint8_t *bytes,
                                         uint32_t byte_count, syn_entity parent,
                                         syn_entity *out_entity);

/** Copies a subtree beside itself with new ids, and remaps `entity` references within it. */
SYN_API syn_status syn_entity_clone(syn_world *world, syn_entity entity, syn_entity *out_entity);

/** Moves a subtree to another world, under its entity `parent` or 0, and keeps all ids. Gives the
 * new handle. The message of a failure is on `world`.
 *
 * If `destination` is connected, `world` keeps the subtree until that server has saved it, and
 * destroys it in its next tick, poll or flush after that. So flush `destination`, then `world`. If
 * the server refuses it, it stays, and `world` gets SYN_EVENT_REFUSED. */
SYN_API syn_status syn_entity_move(syn_world *world, syn_entity entity, syn_world *destination,
                                   syn_entity parent, syn_entity *out_entity);

#ifdef __cplusplus
}
#endif
#endif
