#include "network/secret.h"

#include "base/text.h"

static int read_secret(const cli_arguments *arguments, syn_buffer *out_secret) {
    const char *path = cli_value(arguments, "secret-file", NULL);
    const char *variable = getenv("SYNTITY_SECRET");
    syn_error error;
    if (path) {
        syn_status status = cli_try_value_file(path, SYN_MAX_SECRET_BYTES, out_secret, &error);
        if (status != SYN_OK) {
            /* Saving random bytes again would not make text of them. */
            return cli_fail("%s: %s%s", path, error.text,
                            status == SYN_ERR_VALUE
                                ? ", or make a new secret with `syntity token --new-secret`"
                                : "");
        }
    } else if (variable) {
        syn_buffer_append_string(out_secret, variable);
    } else {
        return CLI_OK;
    }
    /* An empty file or variable is a mistake, and must not leave a server open. */
    return syn_check_secret(syn_buffer_text(out_secret), &error) == SYN_OK
               ? CLI_OK
               : cli_fail("%s: %s", path ? path : "SYNTITY_SECRET", error.text);
}

int cli_read_token_rules(const cli_arguments *arguments, syn_buffer *secret,
                         syn_token_rules *out_rules) {
    enum { MAX_AUDIENCE_BYTES = 1024 };
    syn_text audience = syn_text_of(cli_value(arguments, "audience", ""));
    uint32_t offset = 0;
    if (cli_has(arguments, "audience") &&
        (audience.length == 0 || audience.length > MAX_AUDIENCE_BYTES ||
         syn_text_fault(audience, &offset))) {
        return cli_usage_error(arguments, "--audience takes a name of 1 to %d bytes of UTF-8",
                               MAX_AUDIENCE_BYTES);
    }
    CLI_TRY(read_secret(arguments, secret));
    *out_rules = (syn_token_rules){syn_buffer_text(secret), audience};
    return CLI_OK;
}
