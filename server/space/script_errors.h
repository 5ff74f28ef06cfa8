/* Passes on the errors that runners meet, and keeps the last of each script for those who join. The
 * list belongs to script_errors.c. */
#ifndef SYN_SERVER_SPACE_SCRIPT_ERRORS_H
#define SYN_SERVER_SPACE_SCRIPT_ERRORS_H

#include "space/space.h"
#include "view/views.h"
#include "wire/script_errors.h"

/** Drops, with no answer, the error of a former runner or of a former source. */
void syn_handle_script_error(syn_link *link, syn_reader *message);

/** Writes the last error of each script that still has the source that raised it. */
/** Those of the entities in `view`, or of all for NULL. */
void syn_write_script_errors(const syn_space *space, const syn_view *view, syn_buffer *out);

#endif
