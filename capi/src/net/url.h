/* The address of a space, and the rule for its name, which client and server share. */
#ifndef SYN_NET_URL_H
#define SYN_NET_URL_H

#include "base/error.h"

#define SYN_MAX_URL_BYTES 2048
#define SYN_MAX_SPACE_NAME_BYTES 128

/** Its texts point into what was parsed. */
typedef struct syn_url {
    bool secure;
    syn_text authority; /**< The host, with the port if one was given. */
    syn_text host;      /**< An IPv6 address keeps its brackets. */
    syn_text path;      /**< From its first slash on; empty if there is none. */
    syn_text space;     /**< What follows the last slash. What precedes it is for proxies. */
} syn_url;

/** Reads `ws[s]://host[:port][/path]`, or fails with SYN_ERR_ARGUMENT. */
syn_status syn_url_parse(syn_text text, syn_url *out_url, syn_error *error);

/** Like syn_url_parse, and the path must end in the name of a space. */
syn_status syn_url_parse_space(syn_text text, syn_url *out_url, syn_error *error);

/** Checks addresses with commas between them, which must name the same space, and counts them. */
syn_status syn_url_check_list(syn_text list, uint32_t *out_count, syn_error *error);

/** One of the addresses of a list, counted from 0. Its `data` is NULL past the last. */
syn_text syn_url_in_list(syn_text list, uint32_t index);

/** Gives SYN_ERR_ARGUMENT, and the rule, for what cannot name a space. */
syn_status syn_check_space_name(syn_text name, syn_error *error);

/** Splits `host[:port]`. The port is -1 where none is given. False if either is malformed. */
bool syn_split_authority(syn_text authority, syn_text *out_host, int32_t *out_port);

/** Whether a host is this machine whatever DNS says: localhost, 127.x.x.x or [::1]. */
bool syn_host_is_loopback(syn_text host);

/** Whether `text` is `word`, which is in lower case, in any case. */
bool syn_is_word(syn_text text, const char *word);

#endif
