/* Declaring a type again: it may add, and must keep all that it had. */
#ifndef SYN_SCHEMA_EVOLVE_H
#define SYN_SCHEMA_EVOLVE_H

#include "schema/draft.h"

/** Notes each way in which `draft` breaks `earlier`, which was declared in `origin`, and fills in
 * the optional members that it leaves out. */
void syn_evolve(syn_schema_reader *reader, syn_draft *draft, const syn_type *earlier,
                const char *origin);

/** Does so for `access` alone, which is all that a stub has. A rule that was left out may be added.
 */
void syn_evolve_access(syn_schema_reader *reader, syn_draft *draft, syn_access_rules earlier,
                       const char *origin);

#endif
