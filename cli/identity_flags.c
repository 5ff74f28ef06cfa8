#include "identity_flags.h"

#include "base/text.h"

int cli_read_identity(const cli_arguments *arguments, char groups[SYN_GROUPS_CAPACITY],
                      syn_identity *out_identity) {
    syn_text user = syn_text_of(cli_value(arguments, "user", ""));
    uint32_t offset = 0;
    if (cli_has(arguments, "user") &&
        (user.length == 0 || user.length > SYN_MAX_USER_BYTES || syn_text_fault(user, &offset))) {
        return cli_usage_error(arguments, "--user takes a name of 1 to %u bytes of UTF-8",
                               SYN_MAX_USER_BYTES);
    }
    if (!syn_role_parse(syn_text_of(cli_value(arguments, "role", "write")), &out_identity->role)) {
        return cli_usage_error(arguments, "--role takes " SYN_ROLE_NAMES);
    }
    groups[0] = '\0';
    const char *name = NULL;
    for (uint32_t index = 0; (name = cli_value_at(arguments, "group", index)) != NULL; index++) {
        syn_error error;
        if (syn_groups_add(groups, syn_text_of(name), &error) != SYN_OK) {
            return cli_usage_error(arguments, "--group: %s", error.text);
        }
    }
    out_identity->user = user;
    out_identity->groups = syn_text_of(groups);
    return CLI_OK;
}
