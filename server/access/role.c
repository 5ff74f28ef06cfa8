/* The names of the roles. */
#include "access/token.h"

static const char *const role_names[] = {"read", "write", "admin"};

const char *syn_role_name(syn_role role) {
    return (size_t)role < SYN_COUNT_OF(role_names) ? role_names[role] : "unknown";
}

bool syn_role_parse(const char *name, syn_role *out_role) {
    for (size_t index = 0; name && index < SYN_COUNT_OF(role_names); index++) {
        if (strcmp(name, role_names[index]) == 0) {
            *out_role = (syn_role)index;
            return true;
        }
    }
    return false;
}
