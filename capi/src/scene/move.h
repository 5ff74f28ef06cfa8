/* Moving a subtree between worlds. The source keeps it until the destination has saved it, so a
 * refusal or a crash can leave it in both worlds, but never in neither. */
#ifndef SYN_SCENE_MOVE_H
#define SYN_SCENE_MOVE_H

#include "world/world.h"

/* The two worlds share a syn_move, and may be on different threads. */

/** For the sync layer, when it records the edit that has the journal's `move`. */
syn_move *syn_move_await(syn_move *move);

/** Tells the source that the subtree is saved, or for a `refusal` that it is not. Ends the wait,
 * and sets `*move` to NULL. Does nothing if it is NULL already. */
void syn_move_answer(syn_move **move, const syn_error *refusal);

/** Destroys the subtrees that their destinations have saved, and reports those that they have
 * refused. Outside an edit only. */
void syn_finish_moves(syn_world *world);

void syn_departures_free(syn_departures *departures);

#endif
