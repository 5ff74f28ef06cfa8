#include "network/secret.h"

#include "access/token.h"
#include "peer.h"

int cli_read_secret(const cli_arguments *arguments, syn_buffer *out_secret) {
    const char *path = cli_value(arguments, "secret-file", NULL);
    const char *variable = getenv("SYNTITY_SECRET");
    if (path) {
        CLI_TRY(cli_read_value_file(path, SYN_MAX_SECRET_BYTES, out_secret));
    } else if (variable) {
        syn_buffer_append_string(out_secret, variable);
    } else {
        return CLI_OK;
    }
    /* An empty file or variable is a mistake, and must not leave a server open. */
    syn_error error;
    return syn_check_secret(syn_buffer_text(out_secret), &error) == SYN_OK
               ? CLI_OK
               : cli_fail("%s: %s", path ? path : "SYNTITY_SECRET", error.text);
}
