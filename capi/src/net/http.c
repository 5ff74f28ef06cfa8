#include "net/http.h"

enum { MAX_REASON_BYTES = 400 };

static bool is_printable(char letter) {
    return letter >= ' ' && letter <= '~';
}

bool syn_http_is_plain(syn_text text) {
    for (uint32_t index = 0; index < text.length; index++) {
        if (!is_printable(text.data[index])) {
            return false;
        }
    }
    return true;
}

syn_status syn_http_failure(uint32_t code, syn_text body, syn_error *error) {
    syn_status status = SYN_ERR_NETWORK;
    if (code == 401 || code == 403) {
        status = SYN_ERR_PERMISSION;
    }
    uint32_t length = 0;
    while (length < body.length && length < MAX_REASON_BYTES && is_printable(body.data[length])) {
        length++;
    }
    if (length == 0 || body.data[0] == '<') {
        return syn_error_set(error, status, "the server answered with HTTP status %u", code);
    }
    return syn_error_set(error, status, "the server answered with HTTP status %u: %.*s", code,
                         (int)length, body.data);
}
