#include "access/admission.h"

#include <strings.h>

#include "base/text.h"
#include "net/url.h"
#include "system.h"

static bool is_listed(syn_names names, syn_text wanted) {
    for (uint32_t index = 0; index < names.count; index++) {
        const char *name = names.items[index];
        if (strcmp(name, "*") == 0 ||
            (strlen(name) == wanted.length && strncasecmp(name, wanted.data, wanted.length) == 0)) {
            return true;
        }
    }
    return false;
}

/** Nobody can point a numeric address at another machine, as DNS can a name. */
static bool is_numeric(syn_text host) {
    char text[INET_ADDRSTRLEN] = {0};
    struct in_addr address;
    if (host.length < sizeof text) {
        memcpy(text, host.data, host.length);
    }
    return host.data[0] == '[' || inet_pton(AF_INET, text, &address) == 1;
}

static bool is_local_origin(const char *origin, const char *host_header) {
    syn_text authority = syn_text_of(origin);
    syn_text host;
    int32_t port = 0;
    if (!syn_take_prefix(&authority, "http://") && !syn_take_prefix(&authority, "https://")) {
        return false;
    }
    bool from_this_server = strcasecmp(authority.data, host_header) == 0;
    return from_this_server ||
           (syn_split_authority(authority, &host, &port) && syn_host_is_loopback(host));
}

syn_status syn_admit(const syn_admission *admission, const char *host, const char *origin,
                     syn_error *error) {
    syn_text name;
    int32_t port = 0;
    if (!syn_split_authority(syn_text_of(host), &name, &port)) {
        return syn_error_set(error, SYN_ERR_PERMISSION, "the Host header is missing or malformed");
    }
    if (!syn_host_is_loopback(name) && !is_numeric(name) && !is_listed(admission->hosts, name)) {
        return syn_error_set(error, SYN_ERR_PERMISSION,
                             "the server does not answer to the name %s; --allow-host adds one",
                             syn_quote(name).text);
    }
    if (origin[0] && !is_local_origin(origin, host) &&
        !is_listed(admission->origins, syn_text_of(origin))) {
        return syn_error_set(error, SYN_ERR_PERMISSION,
                             "pages from %s are not admitted; --allow-origin adds an origin",
                             syn_quote(syn_text_of(origin)).text);
    }
    return SYN_OK;
}

static bool is_origin(const char *text) {
    const char *mark = strstr(text, "://");
    syn_text host;
    int32_t port = 0;
    return strcmp(text, "null") == 0 ||
           (mark && mark > text && syn_split_authority(syn_text_of(mark + 3), &host, &port));
}

syn_status syn_admission_check(const syn_admission *admission, syn_error *error) {
    for (uint32_t index = 0; index < admission->hosts.count; index++) {
        syn_text name = syn_text_of(admission->hosts.items[index]);
        syn_text host;
        int32_t port = 0;
        if (!syn_is_word(name, "*") && (!syn_split_authority(name, &host, &port) || port >= 0)) {
            return syn_error_set(error, SYN_ERR_ARGUMENT,
                                 "%s is not a host: give a name alone, like spaces.example.com",
                                 syn_quote(name).text);
        }
    }
    for (uint32_t index = 0; index < admission->origins.count; index++) {
        const char *origin = admission->origins.items[index];
        if (strcmp(origin, "*") != 0 && !is_origin(origin)) {
            return syn_error_set(error, SYN_ERR_ARGUMENT,
                                 "%s is not an origin: write it like https://example.com, "
                                 "with no slash or path at the end",
                                 syn_quote(syn_text_of(origin)).text);
        }
    }
    return SYN_OK;
}
