/* Carries out operations on a world, inside an edit of the caller's and as its current author. */
#ifndef SYN_RULES_APPLIER_H
#define SYN_RULES_APPLIER_H

#include "wire/definitions.h"

typedef struct syn_applier {
    syn_world *world;
    syn_definitions *definitions;
    struct syn_execution
        *execution; /**< Judges requests. NULL for effects, which the server has decided. */
    /** Set while the world shows a client's pending edits. It is called, and cleared, before the
     * first operation that they may have a bearing on. */
    syn_status (*revert_pending)(void *client);
    void *client;
    bool is_client;  /**< It leaves out the types that it disputes or keeps to itself. */
    bool loose;      /**< Only values may follow, and a refused one stops no other. */
    bool is_move;    /**< Its entities must be new, since their source will destroy its own. */
    bool is_whole;   /**< What the space cannot take refuses all of it. */
    bool initial;    /**< The values that follow are only for components that it has added. */
    bool left_out;   /**< It has left something out. */
    syn_table found; /**< The handles of the components that were there when it came to add them. */
    syn_peer creator;
    syn_reference previous;
    syn_id subject; /**< The entity of the last operation, for a refusal to name. */
} syn_applier;

/** Stops at the first failure, and leaves it to the caller to undo the rest. */
syn_status syn_apply_operations(syn_applier *applier, syn_reader *operations);

#endif
