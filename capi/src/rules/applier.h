/* Carries out operations on a world, inside an edit of the caller's. */
#ifndef SYN_RULES_APPLIER_H
#define SYN_RULES_APPLIER_H

#include "rules/rules.h"
#include "wire/decoder.h"

/** A client's pending edits, which the world shows while effects arrive. */
typedef struct syn_overlay {
    void *self;
    /** Whether they may have a bearing on an operation other than VALUES. */
    bool (*bears_on)(void *self, const syn_operation *operation);
    /** The same for a write to a visible component. */
    bool (*bears_on_value)(void *self, syn_ref component);
    /** Takes them all back. */
    syn_status (*revert)(void *self);
} syn_overlay;

struct syn_applier;

/** Tells a client with a view that an entity is about to be created, or else destroyed. */
typedef struct syn_renewal {
    void *self;
    syn_status (*renew)(void *self, const struct syn_applier *applier, syn_id entity, bool creates);
} syn_renewal;

typedef struct syn_applier {
    syn_world *world;
    syn_author author;
    syn_decoder decoder;
    /** Judges requests. NULL for effects, which the server has decided. */
    struct syn_execution *execution;
    /** A client's, which leaves out the types that it disputes or keeps to itself. Else NULL. */
    const syn_rules *client_rules;
    const syn_overlay *overlay; /**< NULL once it is reverted, or if there is none. */
    syn_renewal renewal;        /**< Zero if there is none. */
    bool has_unseen;            /**< Its execution has: see syn_execution_check_seen. */
    bool has_view;              /**< Its execution's policy has `lacks`. */
    bool hides;                 /**< What its writer may not read is absent. */
    bool is_move;  /**< Its entities must be new, since their source will destroy its own. */
    bool is_undo;  /**< See SYN_GROUP_UNDO. */
    bool is_whole; /**< What the space cannot take refuses all of it. */
    bool initial;  /**< The values that follow are only for components that it has added. */
    /** If set, the first of the operations' bytes. It then discards those that it has read, and
     * empties the journal as it goes, so that a snapshot is not in memory twice. */
    uint8_t *unforgotten;
    /** A client's, until the snapshot comes that brings what it used to leave out. */
    bool may_lack_components;
    bool left_out;   /**< It has left something out. */
    syn_table found; /**< The handles of the components that were there when it came to add them. */
    syn_table required; /**< Of an undo: the cells that it has required, by handle and column. */
    syn_peer creator;
    syn_id subject; /**< The entity of the last operation, for a refusal to name. */
} syn_applier;

/** The entity with this id, or 0 if there is none or the writer may not read it. */
uint32_t syn_applier_find(const syn_applier *applier, syn_id id);

/** Fails unless the writer may read this type on the entity, whether or not that has it. Accepts
 * NULL. */
syn_status syn_applier_need_reading(const syn_applier *applier, uint32_t entity,
                                    const syn_pool *pool);

/** Stops at the first failure, and leaves it to the caller to undo the rest. Among values alone, a
 * refused one stops no other. */
syn_status syn_apply_operations(syn_applier *applier);

/** Finds an entity as an operation does, or fails with SYN_ERR_NOT_FOUND. */
syn_status syn_applier_need_entity(const syn_applier *applier, syn_id id, uint32_t *out_entity);

#endif
