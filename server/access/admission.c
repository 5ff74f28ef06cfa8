#include "access/admission.h"

#include <strings.h>

#include "access/token.h"
#include "base/text.h"
#include "net/url.h"
#include "system.h"

static bool is_listed(syn_allow_list names, syn_text wanted) {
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

/** No DNS server gives out the names below "localhost" (RFC 6761). */
static bool is_local_name(syn_text host) {
    static const char ending[] = ".localhost";
    uint32_t length = sizeof ending - 1;
    return syn_host_is_loopback(host) ||
           (host.length > length &&
            syn_is_word((syn_text){host.data + host.length - length, length}, ending));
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

/** Such a server listens on loopback alone, so any other address in Host has been forwarded. */
static syn_status check_is_direct(syn_text host, const char *proxy_header, syn_error *error) {
    if (!proxy_header && is_local_name(host)) {
        return SYN_OK;
    }
    return syn_error_set(error, SYN_ERR_PERMISSION,
                         "the request seems to come through a proxy, since it %s %s, and a server "
                         "with no secret would make everyone an admin: %s",
                         proxy_header ? "has the header" : "is addressed to",
                         syn_quote(proxy_header ? syn_text_of(proxy_header) : host).text,
                         syn_secret_advice);
}

syn_status syn_admit(const syn_admission *admission, bool has_secret,
                     const syn_request_source *source, syn_error *error) {
    const char *host = source->host;
    const char *origin = source->origin;
    syn_text name;
    int32_t port = 0;
    if (!syn_split_authority(syn_text_of(host), &name, &port)) {
        return syn_error_set(error, SYN_ERR_PERMISSION, "the Host header is missing or malformed");
    }
    if (!has_secret) {
        SYN_TRY(check_is_direct(name, source->proxy_header, error));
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

/** Any site can get the origin "null", with a sandboxed frame. A scheme other than the web's is
 * that of an app or an extension which the user has installed. */
static bool is_public_origin(const char *origin) {
    syn_text authority = syn_text_of(origin);
    syn_text host;
    int32_t port = 0;
    if (!syn_take_prefix(&authority, "http://") && !syn_take_prefix(&authority, "https://")) {
        return strcmp(origin, "*") == 0 || strcmp(origin, "null") == 0;
    }
    return !syn_split_authority(authority, &host, &port) || !is_local_name(host);
}

static syn_status refuse_public(const char *flag, syn_text entry, syn_error *error) {
    return syn_error_set(error, SYN_ERR_PERMISSION,
                         "%s %s admits others than this machine's users, so it needs a secret: %s",
                         flag, syn_quote(entry).text, syn_secret_advice);
}

syn_status syn_admission_check(const syn_admission *admission, bool has_secret, syn_error *error) {
    for (uint32_t index = 0; index < admission->hosts.count; index++) {
        syn_text name = syn_text_of(admission->hosts.items[index]);
        syn_text host;
        int32_t port = 0;
        if (!syn_is_word(name, "*") && (!syn_split_authority(name, &host, &port) || port >= 0)) {
            return syn_error_set(error, SYN_ERR_ARGUMENT,
                                 "%s is not a host: give a name alone, like spaces.example.com",
                                 syn_quote(name).text);
        }
        if (!has_secret && !is_local_name(name)) {
            return refuse_public("--allow-host", name, error);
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
        if (!has_secret && is_public_origin(origin)) {
            return refuse_public("--allow-origin", syn_text_of(origin), error);
        }
    }
    return SYN_OK;
}
