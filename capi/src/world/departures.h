/* Subtrees on their way to other worlds. The source keeps one until the destination has saved it,
 * so a refusal or a crash can leave it in both worlds, but never in neither. */
#ifndef SYN_WORLD_DEPARTURES_H
#define SYN_WORLD_DEPARTURES_H

#include <stdatomic.h>

#include "world/world.h"

/** The two worlds share it, and may be on different threads. */
struct syn_move {
    atomic_uint references;
    atomic_bool is_awaited;
    syn_error outcome; /**< The destination's to write while it is awaited. */
    uint32_t count;
    syn_entity entities[]; /**< In the source, parents first. */
};

/** With one reference, and room for `count` entities. NULL when out of memory. */
syn_move *syn_move_create(uint32_t count);
void syn_move_release(syn_move *move);

/** For the sync layer, when it records the edit that has the journal's `move`. */
syn_move *syn_move_await(syn_move *move);

/** Tells the source that the subtree is saved, or for a `refusal` that it is not. Ends the wait,
 * and sets `*move` to NULL. Does nothing if it is NULL already. */
void syn_move_answer(syn_move **move, const syn_error *refusal);

/** False when out of memory. After it, adding the move cannot fail. */
bool syn_departures_reserve(syn_departures *departures, const syn_move *move);
void syn_departures_add(syn_departures *departures, syn_move *move);

/** Destroys the subtrees that their destinations have saved, and reports those that they have
 * refused. Outside an edit only. */
void syn_finish_moves(syn_world *world);

void syn_departures_free(syn_departures *departures);

#endif
