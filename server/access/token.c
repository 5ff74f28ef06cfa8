#include "access/token.h"

#include <inttypes.h>
#include <jwt.h>

#include "base/text.h"

/** The end of the year 9999. An expiry given in milliseconds by mistake lies beyond it. */
#define LATEST_SECOND 253402300799

/** Allowed to an issuer whose clock is ahead of ours, on `nbf` alone. */
enum { CLOCK_SKEW_SECONDS = 60 };

const char syn_secret_advice[] = "give --secret-file or set SYNTITY_SECRET";

syn_status syn_check_secret(syn_text secret, syn_error *error) {
    if (secret.length >= SYN_MIN_SECRET_BYTES && secret.length <= SYN_MAX_SECRET_BYTES) {
        return SYN_OK;
    }
    return syn_error_set(error, SYN_ERR_ARGUMENT,
                         "the secret has %u bytes and needs %d to %d; "
                         "`syntity token --new-secret` makes one",
                         secret.length, SYN_MIN_SECRET_BYTES, SYN_MAX_SECRET_BYTES);
}

syn_status syn_token_sign(syn_text secret, const char *space, const syn_grant *grant,
                          syn_buffer *out_token, syn_error *error) {
    SYN_TRY(syn_check_secret(secret, error));
    jwt_t *jwt = NULL;
    char *text = NULL;
    if (jwt_new(&jwt) == 0 && jwt_add_grant(jwt, "sub", grant->user) == 0 &&
        jwt_add_grant(jwt, "space", space) == 0 &&
        jwt_add_grant(jwt, "role", syn_role_name(grant->role)) == 0 &&
        jwt_add_grant_int(jwt, "exp", (long)(grant->expires_at / 1000)) == 0 &&
        jwt_set_alg(jwt, JWT_ALG_HS256, (const unsigned char *)secret.data, (int)secret.length) ==
            0) {
        text = jwt_encode_str(jwt);
    }
    jwt_free(jwt);
    if (text) {
        syn_buffer_append_string(out_token, text);
    }
    bool made = text && !out_token->failed;
    free(text);
    return made ? SYN_OK : syn_error_set(error, SYN_ERR_MEMORY, "the token could not be signed");
}

static syn_status refuse(syn_error *error, const char *fault) {
    return syn_error_set(error, SYN_ERR_PERMISSION, "the token %s", fault);
}

static syn_status read_claims(jwt_t *jwt, const char *space, uint64_t now, syn_grant *out_grant,
                              syn_error *error) {
    const char *user = jwt_get_grant(jwt, "sub");
    const char *allowed = jwt_get_grant(jwt, "space");
    int64_t expiry = jwt_get_grant_int(jwt, "exp");
    int64_t second = (int64_t)(now / 1000);
    if (!user || !user[0] || strlen(user) > SYN_MAX_USER_BYTES) {
        return syn_error_set(error, SYN_ERR_PERMISSION,
                             "the token needs a \"sub\" claim: its user, in 1 to %u bytes",
                             SYN_MAX_USER_BYTES);
    }
    if (!syn_role_parse(jwt_get_grant(jwt, "role"), &out_grant->role)) {
        return refuse(error, "needs a \"role\" claim: \"read\", \"write\" or \"admin\"");
    }
    if (!allowed) {
        return refuse(error, "needs a \"space\" claim: a name, or \"" SYN_ANY_SPACE "\" for all");
    }
    if (expiry <= 0 || expiry > LATEST_SECOND) {
        return refuse(error, "needs an \"exp\" claim: its expiry, in whole seconds since 1970");
    }
    if (expiry <= second) {
        return syn_error_set(error, SYN_ERR_PERMISSION, "the token expired %" PRId64 " s ago",
                             second - expiry);
    }
    if (jwt_get_grant_int(jwt, "nbf") > second + CLOCK_SKEW_SECONDS) {
        return refuse(error, "is not valid yet");
    }
    if (space && strcmp(allowed, SYN_ANY_SPACE) != 0 && strcmp(allowed, space) != 0) {
        return syn_error_set(error, SYN_ERR_PERMISSION, "the token is for the space %s, not %s",
                             syn_quote(syn_text_of(allowed)).text,
                             syn_quote(syn_text_of(space)).text);
    }
    out_grant->expires_at = (uint64_t)expiry * 1000;
    memcpy(out_grant->user, user, strlen(user) + 1);
    return SYN_OK;
}

/** Whether it is three parts in base64url, none empty. libjwt's own reading is laxer. */
static bool is_well_formed(const char *token) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    for (int part = 0; part < 3; part++) {
        size_t length = strspn(token, digits);
        if (length == 0 || token[length] != (part < 2 ? '.' : '\0')) {
            return false;
        }
        token += length + 1;
    }
    return true;
}

syn_status syn_token_verify(syn_text secret, syn_text token, const char *space, uint64_t now,
                            syn_grant *out_grant, syn_error *error) {
    *out_grant = (syn_grant){.role = secret.length ? SYN_ROLE_READ : SYN_ROLE_ADMIN};
    if (secret.length == 0) {
        return SYN_OK;
    }
    if (token.length == 0) {
        return syn_error_set(error, SYN_ERR_PERMISSION,
                             "this server needs a token; `syntity token` makes one");
    }
    char text[SYN_MAX_TOKEN_BYTES + 1] = {0};
    if (token.length <= SYN_MAX_TOKEN_BYTES) {
        memcpy(text, token.data, token.length);
    }
    if (strlen(text) != token.length || !is_well_formed(text)) {
        return refuse(error, "is not a signed JWT");
    }
    jwt_t *jwt = NULL;
    bool authentic =
        jwt_decode(&jwt, text, (const unsigned char *)secret.data, (int)secret.length) == 0 &&
        jwt_get_alg(jwt) == JWT_ALG_HS256;
    syn_status status = authentic
                            ? read_claims(jwt, space, now, out_grant, error)
                            : refuse(error, "is not signed with HS256 and this server's secret");
    jwt_free(jwt);
    return status;
}
