/* HTTP: who is admitted, the plain routes, and the upgrade to a WebSocket. */
#include "access/token.h"
#include "base/text.h"
#include "front/front.h"
#include "front/inspector.h"
#include "log.h"
#include "net/transport.h"
#include "syntity/engine.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

enum { CHUNK_BYTES = 16384, CHUNK_SECONDS = 30 };

static const uint8_t headroom[LWS_PRE];

typedef struct request {
    struct lws *socket;
    syn_server *server;
    char origin[512]; /**< Empty unless a browser sent one that is admitted. */
    bool head_only;
} request;

/** False if the header does not fit. One that is absent is empty. */
static bool read_header(struct lws *socket, enum lws_token_indexes header, char *out_text,
                        size_t capacity) {
    out_text[0] = 0;
    return lws_hdr_copy(socket, out_text, (int)capacity, header) >= 0;
}

static bool has_header(struct lws *socket, enum lws_token_indexes header) {
    return lws_hdr_total_length(socket, header) > 0;
}

static void append_head(const request *self, const char *status, const char *type,
                        uint32_t body_length, syn_buffer *response) {
    syn_buffer_append(response, headroom, sizeof headroom);
    syn_buffer_format(response,
                      "HTTP/1.1 %s\r\nContent-Type: %s\r\nContent-Length: %u\r\n"
                      "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
                      "Allow: GET, HEAD, OPTIONS\r\nVary: Origin\r\n",
                      status, type, body_length);
    if (strncmp(status, "401", 3) == 0) {
        syn_buffer_append_string(response, "WWW-Authenticate: Bearer\r\n");
    }
    if (self->origin[0]) {
        syn_buffer_format(response,
                          "Access-Control-Allow-Origin: %s\r\n"
                          "Access-Control-Allow-Headers: Authorization\r\n"
                          "Access-Control-Max-Age: 600\r\n",
                          self->origin);
    }
}

/** Writes what follows the buffer's headroom, and frees it. */
static bool send_buffer(struct lws *socket, syn_buffer *bytes) {
    bool sent = !bytes->failed && lws_write(socket, bytes->data + LWS_PRE, bytes->length - LWS_PRE,
                                            LWS_WRITE_HTTP) >= 0;
    syn_buffer_free(bytes);
    return sent;
}

/** `status` is such as "200 OK". False if the connection should close. */
static bool respond(const request *self, const char *status, const char *type, syn_text body) {
    syn_buffer response = {0};
    append_head(self, status, type, body.length, &response);
    syn_buffer_append_string(&response, "\r\n");
    syn_buffer_append(&response, body.data, self->head_only ? 0 : body.length);
    return send_buffer(self->socket, &response);
}

static bool respond_line(const request *self, const char *status, const char *text) {
    syn_error line;
    syn_error_set(&line, SYN_OK, "%s\n", text);
    return respond(self, status, PLAIN_TEXT, syn_text_of(line.text));
}

static bool refuse(const request *self, const char *status, const char *reason) {
    self->server->requests_refused++;
    if (self->server->config.hub.verbose) {
        syn_server_log("refused a request: %s", reason);
    }
    return respond_line(self, status, reason);
}

static const char *find_proxy_header(struct lws *socket) {
    /* libwebsockets files the headers that it knows by number, and the others by name. */
    static const enum lws_token_indexes known[] = {WSI_TOKEN_X_FORWARDED_FOR, WSI_TOKEN_HTTP_VIA,
                                                   WSI_TOKEN_HTTP_X_REAL_IP};
    static const char *const others[] = {
        "forwarded:",          "x-forwarded-host:",  "x-forwarded-port:",
        "x-forwarded-prefix:", "x-forwarded-proto:", "x-forwarded-scheme:",
        "x-forwarded-server:", "x-client-ip:",       "x-envoy-external-address:",
        "cf-connecting-ip:",   "true-client-ip:"};
    for (size_t index = 0; index < SYN_COUNT_OF(known); index++) {
        if (has_header(socket, known[index])) {
            return (const char *)lws_token_to_string(known[index]);
        }
    }
    for (size_t index = 0; index < SYN_COUNT_OF(others); index++) {
        if (lws_hdr_custom_length(socket, others[index], (int)strlen(others[index])) >= 0) {
            return others[index];
        }
    }
    return NULL;
}

static syn_status admit(request *self, syn_error *error) {
    char host[sizeof self->origin];
    char origin[sizeof self->origin];
    uint32_t offset = 0;
    if (!read_header(self->socket, WSI_TOKEN_HOST, host, sizeof host) ||
        !read_header(self->socket, WSI_TOKEN_ORIGIN, origin, sizeof origin) ||
        syn_text_fault(syn_text_of(origin), &offset) || strpbrk(origin, "\r\n")) {
        return syn_error_set(error, SYN_ERR_PERMISSION, "the Host or Origin header is malformed");
    }
    const syn_server_config *config = &self->server->config;
    syn_request_source source = {host, origin, find_proxy_header(self->socket)};
    SYN_TRY(syn_admit(&config->admission, config->hub.tokens.secret.length > 0, &source, error));
    memcpy(self->origin, origin, strlen(origin) + 1);
    return SYN_OK;
}

/** Asks for a token of at least `role`, which for an admin's route must be for every space. */
static syn_status authorize(const request *self, syn_role role, syn_error *error) {
    char header[SYN_MAX_TOKEN_BYTES + sizeof "Bearer " + 1];
    bool fits = read_header(self->socket, WSI_TOKEN_HTTP_AUTHORIZATION, header, sizeof header);
    syn_text token = syn_text_of(fits ? header : "");
    if (!syn_take_prefix(&token, "bearer ")) {
        token.length = 0;
    }
    syn_grant grant;
    SYN_TRY(syn_token_verify(&self->server->config.hub.tokens, token,
                             role == SYN_ROLE_ADMIN ? SYN_ANY_SPACE : NULL,
                             syn_server_now(self->server), &grant, error));
    return syn_role_includes(grant.role, role)
               ? SYN_OK
               : syn_error_set(error, SYN_ERR_PERMISSION, "this needs the %s role",
                               syn_role_name(role));
}

static bool serve_health(const request *self) {
    const char *trouble = syn_hub_trouble(self->server->hub, syn_server_now(self->server));
    return respond_line(self, trouble ? "503 Service Unavailable" : "200 OK",
                        trouble ? trouble : "ok");
}

static bool serve_schemas(const request *self) {
    syn_text schemas;
    return syn_engine_to_json(self->server->config.hub.engine, &schemas) == SYN_OK &&
           respond(self, "200 OK", "application/json", schemas);
}

static bool serve_metrics(const request *self) {
    syn_buffer text = {0};
    syn_write_metrics(self->server, &text);
    bool sent = !text.failed &&
                respond(self, "200 OK", "text/plain; version=0.0.4", syn_buffer_text(&text));
    syn_buffer_free(&text);
    return sent;
}

/** Anyone may ask for these, so they leave in chunks: a slow reader costs no copy of the file. */
static bool serve_file(const request *self, const syn_inspector_file *file) {
    syn_buffer response = {0};
    append_head(self, "200 OK", file->type, *file->length, &response);
    syn_buffer_append_string(&response, SYN_INSPECTOR_HEADERS "\r\n");
    syn_download *download = lws_wsi_user(self->socket);
    download->unsent = (syn_text){file->bytes, self->head_only ? 0 : *file->length};
    return send_buffer(self->socket, &response);
}

static const struct route {
    const char *path;
    bool (*serve)(const request *self);
    bool needs_token;
    syn_role role;
} routes[] = {
    {"/health", serve_health, false, SYN_ROLE_READ},
    {"/schemas", serve_schemas, true, SYN_ROLE_READ},
    {"/metrics", serve_metrics, true, SYN_ROLE_ADMIN},
};

static bool answer(request *self, const char *path) {
    syn_error error;
    if (admit(self, &error) != SYN_OK) {
        return refuse(self, "403 Forbidden", error.text);
    }
    if (has_header(self->socket, WSI_TOKEN_OPTIONS_URI)) {
        return respond(self, "200 OK", PLAIN_TEXT, syn_text_of(""));
    }
    if (!self->head_only && !has_header(self->socket, WSI_TOKEN_GET_URI)) {
        /* Closing spares us the body. */
        (void)refuse(self, "405 Method Not Allowed", "the routes take GET");
        return false;
    }
    for (size_t index = 0; index < SYN_COUNT_OF(routes); index++) {
        const struct route *route = &routes[index];
        if (strcmp(path, route->path) == 0) {
            return route->needs_token && authorize(self, route->role, &error) != SYN_OK
                       ? refuse(self, "401 Unauthorized", error.text)
                       : route->serve(self);
        }
    }
    const syn_inspector_file *file = syn_inspector_find(path);
    if (file) {
        return serve_file(self, file);
    }
    return respond_line(self, "404 Not Found",
                        "this is a Syntity server: it has an inspector at /, /health, /metrics "
                        "and /schemas, and spaces over WebSocket");
}

/** Ends the response, or asks for a turn to write more of it. */
static int proceed(struct lws *socket) {
    const syn_download *download = lws_wsi_user(socket);
    if (download->unsent.length == 0) {
        return lws_http_transaction_completed(socket) == 0 ? 0 : -1;
    }
    lws_set_timeout(socket, PENDING_TIMEOUT_HTTP_CONTENT, CHUNK_SECONDS);
    (void)lws_callback_on_writable(socket);
    return 0;
}

int syn_route_write(struct lws *socket) {
    syn_download *download = lws_wsi_user(socket);
    if (!download || download->unsent.length == 0) {
        return 0;
    }
    syn_text *unsent = &download->unsent;
    uint32_t length = unsent->length < CHUNK_BYTES ? unsent->length : CHUNK_BYTES;
    syn_buffer chunk = {0};
    syn_buffer_append(&chunk, headroom, sizeof headroom);
    syn_buffer_append(&chunk, unsent->data, length);
    *unsent = (syn_text){unsent->data + length, unsent->length - length};
    return send_buffer(socket, &chunk) ? proceed(socket) : -1;
}

int syn_route_request(struct lws *socket, const char *path) {
    request self = {.socket = socket,
                    .server = syn_server_of(socket),
                    .head_only = has_header(socket, WSI_TOKEN_HEAD_URI)};
    return answer(&self, path) ? proceed(socket) : -1;
}

syn_status syn_route_space(struct lws *socket, char out_name[SYN_MAX_SPACE_NAME_BYTES + 1],
                           syn_error *error) {
    char path[SYN_MAX_URL_BYTES];
    int length = lws_hdr_copy(socket, path, sizeof path, WSI_TOKEN_GET_URI);
    syn_text name = {path, length > 0 ? (uint32_t)length : 0};
    (void)syn_take_prefix(&name, "/");
    SYN_TRY(syn_check_space_name(name, error));
    memcpy(out_name, name.data, name.length);
    out_name[name.length] = 0;
    return SYN_OK;
}

int syn_route_upgrade(struct lws *socket, const char *protocol) {
    request self = {.socket = socket, .server = syn_server_of(socket)};
    char name[SYN_MAX_SPACE_NAME_BYTES + 1];
    char offered[256];
    syn_error error;
    const char *status = NULL;
    if (admit(&self, &error) != SYN_OK) {
        status = "403 Forbidden";
    } else if (!syn_is_word(syn_text_of(protocol), "websocket") ||
               !read_header(socket, WSI_TOKEN_PROTOCOL, offered, sizeof offered) ||
               !strstr(offered, SYN_SUBPROTOCOL)) {
        status = "400 Bad Request";
        syn_error_set(&error, SYN_ERR_PROTOCOL,
                      "ask for a WebSocket with the subprotocol \"" SYN_SUBPROTOCOL "\"");
    } else if (syn_route_space(socket, name, &error) != SYN_OK) {
        status = "404 Not Found";
    }
    if (!status) {
        return 0;
    }
    return refuse(&self, status, error.text) ? 1 : -1;
}
