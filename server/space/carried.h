/* Persistent children of session entities. Their parents are not stored, so each is stored as a
 * root with its global pose and its inherited rules beside it, and gets those when the space is
 * loaded. They belong to carried.c. */
#ifndef SYN_SERVER_SPACE_CARRIED_H
#define SYN_SERVER_SPACE_CARRIED_H

#include "space/space.h"
#include "wire/bytes.h"
#include "world/edit.h"

/** A persistent child of a session entity. */
typedef struct syn_carried_entity {
    syn_id id;
    syn_pose pose;        /**< The global one that is stored for it, if `is_stored`. */
    syn_buffer inherited; /**< Likewise, the rules from above it. */
    bool is_stored;
    bool is_listed; /**< Among those that may have moved. */
} syn_carried_entity;

typedef struct syn_carried {
    SYN_ARRAY(syn_carried_entity) all;
    syn_table indexes;
    /* Since the last save. */
    SYN_ARRAY(syn_id) moved; /**< Those at or below an entity that has moved. */
    uint32_t steps;          /**< Taken to find them. */
    bool all_may_have_moved; /**< To find them would take longer than to check all. */
} syn_carried;

void syn_carried_init(syn_space *space);
void syn_carried_free(syn_space *space);
void syn_carried_note(syn_space *space, const syn_entry *entries, uint32_t count);

/** Logs the global poses that have changed. Call it before a frame or a commit is made. */
void syn_carried_save(syn_space *space);

void syn_write_carried(const syn_space *space, syn_buffer *out);

/** The same from the world alone, which may be in the middle of an edit. */
void syn_write_carried_afresh(syn_space *space, syn_buffer *out);

/** False when out of memory. */
bool syn_carried_load(syn_space *space, syn_reader *fields);

/** Puts those that were loaded, and so are roots now, where they were. */
void syn_carried_place(syn_space *space);

#endif
