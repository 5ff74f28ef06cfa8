/* The members that a schema document may have, and where each belongs. */
#ifndef SYN_SCHEMA_MEMBERS_H
#define SYN_SCHEMA_MEMBERS_H

#include "schema/reader.h"

/** The kinds of object in a document. Each is a bit, so that a member can belong to several. */
typedef enum syn_level {
    SYN_IN_COMPONENT = 1,
    SYN_IN_PROPERTY = 2,
    SYN_IN_RANGE = 4,
    SYN_IN_OPTION = 8,
    SYN_IN_INTERFACE = 16,
    SYN_IN_INTERFACE_PROPERTY = 32,
    SYN_IN_LIST_PROPERTY = 64, /**< Goes with SYN_IN_PROPERTY. */
    SYN_IN_ACCESS = 128
} syn_level;

bool syn_member_belongs(const char *name, syn_level level);

/** Whether a name, which ends in a NUL, is `access`, near it, or one of its members. */
bool syn_may_mean_access(syn_text name);

/** Notes an error for each member of `object` whose rule would not apply, because it is in the
 * wrong place or the wrong case, and a warning for each that looks misspelt. */
void syn_check_members(syn_schema_reader *reader, const cJSON *object, syn_level level);

/** The stub of a type may keep any member that it had, so only mistakes about `access` count. */
void syn_check_stub_members(syn_schema_reader *reader, const cJSON *stub);

/** Notes an error for each member but `read` and `write`. */
void syn_check_access_members(syn_schema_reader *reader, const cJSON *access);

/** Checks the members, and gives the unknown ones as a JSON object that is sorted at every depth.
 */
syn_text syn_read_extras(syn_schema_reader *reader, const cJSON *object, syn_level level);

#endif
