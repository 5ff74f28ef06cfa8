#include "net/url.h"

#include "base/text.h"

static syn_text slice(syn_text text, uint32_t start, uint32_t end) {
    return (syn_text){text.data + start, end - start};
}

/** The offset of the first `wanted`, or the length. */
static uint32_t find(syn_text text, char wanted) {
    uint32_t offset = 0;
    while (offset < text.length && text.data[offset] != wanted) {
        offset++;
    }
    return offset;
}

/** Whether the text has only ASCII letters, digits and `others`. */
static bool is_made_of(syn_text text, const char *others) {
    for (uint32_t index = 0; index < text.length; index++) {
        int letter = syn_ascii_lower(text.data[index]);
        bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
        if (!plain && (letter == 0 || !strchr(others, letter))) {
            return false;
        }
    }
    return true;
}

bool syn_is_word(syn_text text, const char *word) {
    return syn_take_prefix(&text, word) && text.length == 0;
}

bool syn_split_authority(syn_text authority, syn_text *out_host, int32_t *out_port) {
    bool bracketed = authority.length > 0 && authority.data[0] == '[';
    uint32_t end = bracketed ? find(authority, ']') + 1 : find(authority, ':');
    if (end == 0 || end > authority.length) {
        return false;
    }
    *out_host = slice(authority, 0, end);
    *out_port = -1;
    if (bracketed ? end < 4 || !is_made_of(slice(authority, 1, end - 1), ":.")
                  : !is_made_of(*out_host, "-._")) {
        return false;
    }
    syn_text rest = slice(authority, end, authority.length);
    uint64_t port = 0;
    if (syn_take_prefix(&rest, ":") && syn_text_to_unsigned(rest, &port) && port <= UINT16_MAX) {
        *out_port = (int32_t)port;
        return true;
    }
    return end == authority.length;
}

bool syn_host_is_loopback(syn_text host) {
    if (!syn_take_prefix(&host, "127.")) {
        return syn_is_word(host, "localhost") || syn_is_word(host, "[::1]");
    }
    /* "127.0.0.1.example.com" is a name like any other. */
    for (int part = 0; part < 3; part++) {
        uint32_t end = part < 2 ? find(host, '.') : host.length;
        uint64_t number = 0;
        if (!syn_text_to_unsigned(slice(host, 0, end), &number) || number > UINT8_MAX) {
            return false;
        }
        host = slice(host, end, host.length);
        (void)syn_take_prefix(&host, ".");
    }
    return true;
}

syn_status syn_check_space_name(syn_text name, syn_error *error) {
    if (name.length > 0 && name.length <= SYN_MAX_SPACE_NAME_BYTES && is_made_of(name, "-._") &&
        name.data[0] != '.') {
        return SYN_OK;
    }
    return syn_error_set(error, SYN_ERR_ARGUMENT,
                         "%s cannot name a space: use 1 to %d ASCII letters, digits, \"-\", \"_\" "
                         "and \".\", with no \".\" first",
                         syn_quote(name).text, SYN_MAX_SPACE_NAME_BYTES);
}

static syn_status refuse(syn_text text, const char *fault, syn_error *error) {
    return syn_error_set(error, SYN_ERR_ARGUMENT,
                         "the address %s %s; write it like ws://127.0.0.1:7420/studio",
                         syn_quote(text).text, fault);
}

static syn_status check_plain(syn_text text, syn_error *error) {
    if (text.length > SYN_MAX_URL_BYTES) {
        return refuse(text, "is too long", error);
    }
    if (find(text, '@') < text.length || find(text, '?') < text.length) {
        /* Not quoted, since it may hold a password. */
        return syn_error_set(error, SYN_ERR_ARGUMENT,
                             "the address of a space takes no user, password or query; "
                             "give a token as a connection option");
    }
    return SYN_OK;
}

syn_status syn_url_parse(syn_text text, syn_url *out_url, syn_error *error) {
    *out_url = (syn_url){0};
    SYN_TRY(check_plain(text, error));
    syn_text rest = text;
    out_url->secure = syn_take_prefix(&rest, "wss://");
    if (!out_url->secure && !syn_take_prefix(&rest, "ws://")) {
        return refuse(text, "does not start with ws:// or wss://", error);
    }
    out_url->authority = slice(rest, 0, find(rest, '/'));
    out_url->path = slice(rest, out_url->authority.length, rest.length);
    int32_t port = 0;
    if (!syn_split_authority(out_url->authority, &out_url->host, &port) || port == 0) {
        return refuse(text, "needs a host, and a port from 1 to 65535 if it has one", error);
    }
    uint32_t start = out_url->path.length;
    while (start > 0 && out_url->path.data[start - 1] != '/') {
        start--;
    }
    out_url->space = slice(out_url->path, start, out_url->path.length);
    if (!is_made_of(slice(out_url->path, 0, start), "/-._~%")) {
        return refuse(text, "has a character in its path that must be percent-encoded", error);
    }
    return SYN_OK;
}

syn_status syn_url_parse_space(syn_text text, syn_url *out_url, syn_error *error) {
    SYN_TRY(syn_url_parse(text, out_url, error));
    if (out_url->space.length == 0) {
        return refuse(text, "does not end in the name of a space", error);
    }
    return syn_check_space_name(out_url->space, error);
}

syn_text syn_url_in_list(syn_text list, uint32_t index) {
    for (; index > 0; index--) {
        uint32_t comma = find(list, ',');
        if (comma == list.length) {
            return (syn_text){0};
        }
        list = slice(list, comma + 1, list.length);
    }
    return slice(list, 0, find(list, ','));
}

syn_status syn_url_check_list(syn_text list, uint32_t *out_count, syn_error *error) {
    syn_url first;
    SYN_TRY(check_plain(list, error));
    SYN_TRY(syn_url_parse_space(syn_url_in_list(list, 0), &first, error));
    for (*out_count = 1; syn_url_in_list(list, *out_count).data; ++*out_count) {
        syn_url other;
        SYN_TRY(syn_url_parse_space(syn_url_in_list(list, *out_count), &other, error));
        if (!syn_text_equal(first.space, other.space)) {
            return syn_error_set(error, SYN_ERR_ARGUMENT,
                                 "the addresses must lead to one space, but name %s and %s",
                                 syn_quote(first.space).text, syn_quote(other.space).text);
        }
    }
    return SYN_OK;
}
