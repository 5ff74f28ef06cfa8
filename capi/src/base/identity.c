#include "base/identity.h"

#include "base/text.h"

/* Roles. */

static const char *const role_names[SYN_LAST_ROLE + 1] = {[SYN_ROLE_READ] = "read",
                                                          [SYN_ROLE_VISIT] = "visit",
                                                          [SYN_ROLE_WRITE] = "write",
                                                          [SYN_ROLE_ADMIN] = "admin"};

const char *syn_role_name(syn_role role) {
    return role_names[role];
}

bool syn_role_parse(syn_text name, syn_role *out_role) {
    for (size_t index = 0; index < SYN_COUNT_OF(role_names); index++) {
        if (syn_text_equal(name, syn_text_of(role_names[index]))) {
            *out_role = (syn_role)index;
            return true;
        }
    }
    return false;
}

/* Groups. */

syn_status syn_check_group_name(syn_text name, syn_error *error) {
    uint32_t offset = 0;
    if (name.length == 0 || name.length > SYN_MAX_GROUP_NAME_BYTES ||
        syn_text_fault(name, &offset) || memchr(name.data, ',', name.length)) {
        return syn_error_set(error, SYN_ERR_VALUE,
                             "%s is no name for a group: that is 1 to %d bytes of UTF-8, with no "
                             "comma",
                             syn_quote(name).text, SYN_MAX_GROUP_NAME_BYTES);
    }
    return SYN_OK;
}

static syn_status refuse_count(syn_error *error) {
    return syn_error_set(error, SYN_ERR_VALUE, "a peer can be in at most %d groups",
                         SYN_MAX_GROUPS);
}

syn_status syn_check_groups(syn_text groups, syn_error *error) {
    if (groups.length > 0 && groups.data[groups.length - 1] == ',') {
        return syn_check_group_name(syn_text_of(""), error);
    }
    syn_text name;
    for (uint32_t count = 0; syn_groups_next(&groups, &name); count++) {
        SYN_TRY(count < SYN_MAX_GROUPS ? syn_check_group_name(name, error) : refuse_count(error));
    }
    return SYN_OK;
}

syn_status syn_groups_add(char groups[SYN_GROUPS_CAPACITY], syn_text name, syn_error *error) {
    SYN_TRY(syn_check_group_name(name, error));
    syn_text rest = syn_text_of(groups);
    char *end = groups + rest.length;
    uint32_t count = 0;
    for (syn_text each; syn_groups_next(&rest, &each);) {
        count++;
    }
    if (count == SYN_MAX_GROUPS) {
        return refuse_count(error);
    }
    if (count > 0) {
        *end++ = ',';
    }
    memcpy(end, name.data, name.length);
    end[name.length] = '\0';
    return SYN_OK;
}

bool syn_groups_next(syn_text *groups, syn_text *out_name) {
    if (groups->length == 0) {
        return false;
    }
    const char *comma = memchr(groups->data, ',', groups->length);
    *out_name = (syn_text){groups->data, comma ? (uint32_t)(comma - groups->data) : groups->length};
    uint32_t taken = out_name->length + (comma != NULL);
    *groups = (syn_text){groups->data + taken, groups->length - taken};
    return true;
}

bool syn_groups_have(syn_text groups, syn_text name) {
    for (syn_text each; syn_groups_next(&groups, &each);) {
        if (syn_text_equal(each, name)) {
            return true;
        }
    }
    return false;
}
