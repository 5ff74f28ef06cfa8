/* Works out a space's next schema from the one that it has and what is offered to it. */
#ifndef SYN_SERVER_SPACE_REVISION_H
#define SYN_SERVER_SPACE_REVISION_H

#include "rules/type_records.h"

/** It borrows from the current schema and from each offered engine, until it is finished. */
typedef struct syn_revision {
    const syn_engine *current;
    const syn_type_records *records; /**< Of the data that `current` does not define. */
    /** Those of `current` in their places, then new ones. One that is not `declared` is gone. */
    SYN_ARRAY(syn_type) types;
    SYN_ARRAY(syn_stub) stubs; /**< Likewise. */
    syn_arena arena;           /**< Its `failed` also stands for the arrays. */
    bool has_changes;
} syn_revision;

void syn_revision_begin(syn_revision *revision, const syn_engine *current,
                        const syn_type_records *records);

/** Gives the next schema, or NULL if it would equal the current one. Frees the revision. */
syn_status syn_revision_finish(syn_revision *revision, syn_engine **out_next, syn_error *error);

/** Frees a revision that is not to be finished. */
void syn_revision_abandon(syn_revision *revision);

/** Which of an engine's entries to publish, and who hears how each has fared. */
typedef struct syn_offer {
    const syn_engine *engine;
    bool loosens; /**< A local type may start to replicate, and `access` may admit more. */
    void *self;
    /** `type` is NULL for the stub of `type_id`. NULL wants every entry. */
    bool (*wants)(void *self, const syn_type *type, syn_type_id type_id);
    /** `refusal` is NULL if the entry was taken. */
    void (*judged)(void *self, const syn_type *type, syn_type_id type_id, const syn_error *refusal);
} syn_offer;

/** Takes each entry whose changes are safe or risky, and keeps the keys that it leaves out. */
void syn_revision_publish(syn_revision *revision, const syn_offer *offer);

/** Takes a component type of `engine`, or those of its keys, that the space has no other meaning
 * for. It changes nothing that the schema has. Once for each type. */
void syn_revision_add(syn_revision *revision, const syn_engine *engine, const syn_type *type);

/** Does so for every type of a backup's schema, and also takes the interfaces and the stubs that
 * the space has no other meaning for. Nothing else may be added to this revision. */
void syn_revision_add_all(syn_revision *revision, const syn_engine *engine);

/** Forgets a key or its stub, or for SYN_WHOLE_TYPE the type or its stub. Built-ins stay. */
void syn_revision_drop(syn_revision *revision, syn_type_id type_id, uint32_t key);

#endif
