/* Going on after a commit has failed.
 *
 * A paused space holds what is stored, and who is there. It takes no edit, so what it tells its
 * peers need not wait for the disk. Its commits hold only sessions, and the first that works ends
 * the pause, by which time every peer that may then send edits is stored.
 * The space's `pause` belongs to pause.c.
 */
#ifndef SYN_SERVER_SPACE_PAUSE_H
#define SYN_SERVER_SPACE_PAUSE_H

#include "base/buffer.h"
#include "space/space.h"

/** Ends the pause, if there is one, and tells everyone. */
void syn_pause_end(syn_space *space);

void syn_write_pause(const syn_space *space, syn_buffer *out);

#endif
