/* Passes on the errors that runners meet, and keeps the last of each script for those who join.
 * Those of trusted scripts may tell what players must not know, so only admins get them. The
 * list belongs to script_errors.c. */
#ifndef SYN_SERVER_SPACE_SCRIPT_ERRORS_H
#define SYN_SERVER_SPACE_SCRIPT_ERRORS_H

#include "space/space.h"
#include "wire/script_errors.h"

/** Drops, with no answer, the error of a former runner or of a former source. */
void syn_handle_script_error(syn_link *link, syn_reader *message);

/** Whether the role of the link's peer lets it hear of the error. */
bool syn_link_hears_error(const syn_link *link, const syn_script_error *error);

/** Writes the last error of each script that still has the source that raised it, if the link's
 * peer may hear of it. */
void syn_write_script_errors(const syn_link *link, syn_buffer *out);

#endif
