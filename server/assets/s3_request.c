#include "assets/s3_request.h"

#include <stdio.h>

#include "base/asset_uri.h"
#include "base/text.h"
#include "net/curl_handle.h"
#include "system.h"

enum {
    CONNECT_SECONDS = 5,
    /** A request fails if the store neither takes nor gives a byte for so long. */
    SILENCE_SECONDS = 30,
    /** Less than stores keep an idle connection, so that a request seldom meets a closed one. */
    REUSE_SECONDS = 4,
    MAX_IDLE = 4,
    BUFFER_BYTES = 64 << 10,
    /** Of an answer that is not read in pieces. A page of a listing has 1,000 keys. */
    MAX_ANSWER_BYTES = 8 << 20,
    POLL_MS = 1000
};

struct syn_s3_request {
    syn_object_stream base;
    syn_s3_client *client;
    syn_s3_request *next_idle;
    syn_curl curl;
    CURLM *multi;
    struct curl_slist *headers;
    bool is_added;
    bool has_range;
    bool has_ended;
    CURLcode result;
    uint64_t moved; /**< Bytes of both bodies. */
    const uint8_t *outgoing;
    size_t outgoing_left;
    bool is_paused; /**< For want of bytes to send. */
    syn_buffer incoming;
    int64_t date;
};

bool syn_s3_take_element(syn_text *xml, const char *name, syn_text *out_content) {
    size_t length = strlen(name);
    const char *end = xml->data + xml->length;
    const char *start = NULL;
    for (const char *at = xml->data; (size_t)(end - at) >= length + 3; at++) {
        const char *tag = at + (start ? 2 : 1);
        if (at[0] != '<' || (start && at[1] != '/') || memcmp(tag, name, length) != 0 ||
            tag[length] != '>') {
            continue;
        }
        const char *after = tag + length + 1;
        if (start) {
            *out_content = (syn_text){start, (uint32_t)(at - start)};
            *xml = (syn_text){after, (uint32_t)(end - after)};
            return true;
        }
        start = after;
    }
    return false;
}

/* libcurl's callbacks. */

static size_t take_header(char *bytes, size_t size, size_t count, void *user) {
    syn_text line = {bytes, (uint32_t)(size * count)};
    char date[64] = {0};
    if (syn_take_prefix(&line, "date:") && line.length < sizeof date) {
        memcpy(date, line.data, line.length);
        ((syn_s3_request *)user)->date = (int64_t)curl_getdate(date, NULL);
    }
    return size * count;
}

static size_t take_incoming(char *bytes, size_t size, size_t count, void *user) {
    syn_s3_request *self = user;
    syn_buffer_append(&self->incoming, bytes, size * count);
    self->moved += size * count;
    return self->incoming.failed || self->incoming.length > MAX_ANSWER_BYTES ? 0 : size * count;
}

static size_t give_outgoing(char *bytes, size_t size, size_t count, void *user) {
    syn_s3_request *self = user;
    size_t length = size * count < self->outgoing_left ? size * count : self->outgoing_left;
    if (length == 0) {
        self->is_paused = true;
        return CURL_READFUNC_PAUSE;
    }
    memcpy(bytes, self->outgoing, length);
    self->outgoing += length;
    self->outgoing_left -= length;
    self->moved += length;
    return length;
}

/* Running. */

static long status_of(const syn_s3_request *self) {
    long status = 0;
    (void)curl_easy_getinfo(self->curl.easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

/** Only the code of a refusal is told, since its other parts repeat the request's credentials. */
static syn_status judge(syn_s3_request *self, syn_error *error) {
    long status = status_of(self);
    if (status >= 300) {
        syn_text body = syn_buffer_text(&self->incoming);
        syn_text code = {0};
        (void)syn_s3_take_element(&body, "Code", &code);
        bool is_missing = status == 404 && !syn_text_equal(code, syn_text_of("NoSuchBucket"));
        syn_status kind = status == 507 ? SYN_ERR_LIMIT : SYN_ERR_STORAGE;
        kind = status < 500 && status != 429 ? SYN_ERR_PERMISSION : kind;
        return syn_error_set(error, is_missing ? SYN_ERR_NOT_FOUND : kind, "%s answered %ld %s",
                             self->client->config.url, status, syn_escape(code).text);
    }
    if (self->result != CURLE_OK) {
        return syn_error_set(
            error, SYN_ERR_STORAGE, "a request to %s failed: %s", self->client->config.url,
            self->curl.failure[0] ? self->curl.failure : curl_easy_strerror(self->result));
    }
    return SYN_OK;
}

static void perform(syn_s3_request *self) {
    int count = 0;
    if (curl_multi_perform(self->multi, &count) != CURLM_OK) {
        self->has_ended = true;
        self->result = CURLE_OUT_OF_MEMORY;
    }
    const CURLMsg *message = curl_multi_info_read(self->multi, &count);
    if (message) {
        self->has_ended = true;
        self->result = message->data.result;
    }
}

typedef bool goal(const syn_s3_request *self, size_t length);

/** Runs the request until the goal is reached, or to its end. */
static syn_status run(syn_s3_request *self, goal *is_reached, size_t length, syn_error *error) {
    uint64_t moved_at = syn_system_microseconds();
    for (bool waits = false; !self->has_ended && !(is_reached && is_reached(self, length));
         waits = true) {
        uint64_t moved = self->moved;
        if (waits) {
            (void)curl_multi_poll(self->multi, NULL, 0, POLL_MS, NULL);
        }
        perform(self);
        uint64_t now = syn_system_microseconds();
        moved_at = self->moved != moved ? now : moved_at;
        if (!self->has_ended && now - moved_at > SILENCE_SECONDS * UINT64_C(1000000)) {
            self->has_ended = true;
            self->result = CURLE_OPERATION_TIMEDOUT;
        }
    }
    return self->has_ended ? judge(self, error) : SYN_OK;
}

static bool has_received(const syn_s3_request *self, size_t length) {
    return self->incoming.length >= length && status_of(self) < 300;
}

static bool has_sent(const syn_s3_request *self, size_t length) {
    (void)length;
    return self->outgoing_left == 0;
}

static syn_status read_body(syn_object_stream *base, uint8_t *bytes, size_t length,
                            syn_error *error) {
    syn_s3_request *self = (syn_s3_request *)base;
    SYN_TRY(run(self, has_received, length, error));
    if (self->incoming.length < length || (self->has_range && status_of(self) != 206)) {
        return syn_error_set(error, SYN_ERR_STORAGE,
                             "%s did not give the bytes that were asked for",
                             self->client->config.url);
    }
    memcpy(bytes, self->incoming.data, length);
    self->incoming.length -= length;
    memmove(self->incoming.data, self->incoming.data + length, self->incoming.length);
    return SYN_OK;
}

static syn_status write_body(syn_object_stream *base, const uint8_t *bytes, size_t length,
                             syn_error *error) {
    syn_s3_request *self = (syn_s3_request *)base;
    self->outgoing = bytes;
    self->outgoing_left = length;
    if (self->is_paused && !self->has_ended) {
        self->is_paused = false;
        (void)curl_easy_pause(self->curl.easy, CURLPAUSE_CONT);
    }
    SYN_TRY(run(self, has_sent, length, error));
    return self->outgoing_left == 0
               ? SYN_OK
               : syn_error_set(error, SYN_ERR_STORAGE, "%s answered before it had all the bytes",
                               self->client->config.url);
}

static syn_status finish(syn_object_stream *base, syn_error *error) {
    return run((syn_s3_request *)base, NULL, 0, error);
}

syn_s3_answer syn_s3_answer_of(syn_object_stream *stream) {
    syn_s3_request *self = (syn_s3_request *)stream;
    CURL *easy = self->curl.easy;
    curl_off_t size = 0;
    const char *type = NULL;
    (void)curl_easy_getinfo(easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &size);
    (void)curl_easy_getinfo(easy, CURLINFO_CONTENT_TYPE, &type);
    syn_s3_answer answer = {.body = syn_buffer_text(&self->incoming),
                            .object.size = size > 0 ? (uint64_t)size : 0,
                            .date = self->date};
    (void)syn_media_type_parse(syn_text_of(type ? type : ""), &answer.object.media_type);
    return answer;
}

/* Life. */

static void destroy(syn_s3_request *self) {
    syn_curl_close(&self->curl);
    (void)curl_multi_cleanup(self->multi);
    syn_free(self);
}

/* libcurl closes the connection of a request that has not ended. */
static void close_request(syn_object_stream *base) {
    syn_s3_request *self = (syn_s3_request *)base;
    syn_s3_client *client = self->client;
    if (self->is_added) {
        (void)curl_multi_remove_handle(self->multi, self->curl.easy);
    }
    curl_slist_free_all(self->headers);
    syn_buffer_free(&self->incoming);
    pthread_mutex_lock(&client->mutex);
    bool is_kept = self->has_ended && self->result == CURLE_OK && client->idle_count < MAX_IDLE;
    if (is_kept) {
        self->next_idle = client->idle;
        client->idle = self;
        client->idle_count++;
    }
    pthread_mutex_unlock(&client->mutex);
    if (!is_kept) {
        destroy(self);
    }
}

static syn_s3_request *take_idle(syn_s3_client *client) {
    pthread_mutex_lock(&client->mutex);
    syn_s3_request *self = client->idle;
    if (self) {
        client->idle = self->next_idle;
        client->idle_count--;
    }
    pthread_mutex_unlock(&client->mutex);
    return self;
}

void syn_s3_client_free(syn_s3_client *client) {
    for (syn_s3_request *each = take_idle(client); each; each = take_idle(client)) {
        destroy(each);
    }
    pthread_mutex_destroy(&client->mutex);
}

static syn_status open_handle(syn_s3_request *self, syn_error *error) {
    const syn_s3_config *config = &self->client->config;
    SYN_TRY(syn_curl_open(&self->curl, config->url, config->ca_file ? config->ca_file : "", error));
    CURL *easy = self->curl.easy;
    char signing[128];
    (void)snprintf(signing, sizeof signing, "aws:amz:%s:s3", config->region);
    (void)curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    (void)curl_easy_setopt(easy, CURLOPT_MAXAGE_CONN, (long)REUSE_SECONDS);
    (void)curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)BUFFER_BYTES);
    (void)curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, take_header);
    (void)curl_easy_setopt(easy, CURLOPT_HEADERDATA, self);
    (void)curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_incoming);
    (void)curl_easy_setopt(easy, CURLOPT_WRITEDATA, self);
    (void)curl_easy_setopt(easy, CURLOPT_READFUNCTION, give_outgoing);
    (void)curl_easy_setopt(easy, CURLOPT_READDATA, self);
    CURLcode code = curl_easy_setopt(easy, CURLOPT_AWS_SIGV4, signing);
    code = code ? code : curl_easy_setopt(easy, CURLOPT_USERNAME, config->key_id);
    code = code ? code : curl_easy_setopt(easy, CURLOPT_PASSWORD, config->secret_key);
    self->multi = code ? NULL : curl_multi_init();
    return self->multi ? SYN_OK
                       : syn_error_set(error, SYN_ERR_STORAGE, "libcurl cannot start a request: %s",
                                       curl_easy_strerror(code ? code : CURLE_FAILED_INIT));
}

/* libcurl signs every header that it is given, and 7.88 also one that is given only to remove it.
 */
static bool add_header(syn_s3_request *self, const char *name, const char *value) {
    syn_buffer line = {0};
    syn_buffer_format(&line, "%s: %s", name, value);
    struct curl_slist *longer =
        line.failed ? NULL : curl_slist_append(self->headers, syn_buffer_text(&line).data);
    syn_buffer_free(&line);
    self->headers = longer ? longer : self->headers;
    return longer != NULL;
}

/* libcurl cannot hash a body that it has yet to see. With the digest, the store checks it too. */
static bool set_headers(syn_s3_request *self, const syn_s3_call *call) {
    const char *token = self->client->config.session_token;
    syn_digest digest = call->digest ? *call->digest : syn_sha256_of("", 0);
    return add_header(self, "x-amz-content-sha256", syn_digest_hex(&digest).text) &&
           (!token || add_header(self, "x-amz-security-token", token)) &&
           (!call->object || add_header(self, "Content-Type", call->object->media_type.text)) &&
           curl_easy_setopt(self->curl.easy, CURLOPT_HTTPHEADER, self->headers) == CURLE_OK;
}

static bool set_call(syn_s3_request *self, const syn_s3_call *call) {
    CURL *easy = self->curl.easy;
    const char *bucket = self->client->config.url;
    (void)curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
    if (call->method == SYN_S3_HEAD) {
        (void)curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    } else if (call->method == SYN_S3_PUT) {
        (void)curl_easy_setopt(easy, CURLOPT_UPLOAD, 1L);
        (void)curl_easy_setopt(easy, CURLOPT_INFILESIZE_LARGE, (curl_off_t)call->object->size);
    }
    syn_buffer url = {0};
    syn_buffer_format(&url, "%s%s%s", bucket, bucket[strlen(bucket) - 1] == '/' ? "" : "/",
                      call->target);
    bool is_set = !url.failed && set_headers(self, call) &&
                  !curl_easy_setopt(easy, CURLOPT_URL, syn_buffer_text(&url).data) &&
                  !curl_easy_setopt(easy, CURLOPT_RANGE, call->range) &&
                  !curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST,
                                    call->method == SYN_S3_DELETE ? "DELETE" : NULL);
    syn_buffer_free(&url);
    return is_set;
}

syn_status syn_s3_begin(syn_s3_client *client, const syn_s3_call *call,
                        syn_object_stream **out_stream, syn_error *error) {
    syn_s3_request *self = take_idle(client);
    if (!self && !(self = syn_calloc(1, sizeof *self))) {
        return syn_error_out_of_memory(error);
    }
    *self = (syn_s3_request){.base = {read_body, write_body, finish, close_request},
                             .client = client,
                             .curl = self->curl,
                             .multi = self->multi,
                             .has_range = call->range != NULL,
                             .date = -1};
    self->curl.failure[0] = 0;
    syn_status status = self->multi ? SYN_OK : open_handle(self, error);
    self->is_added = status == SYN_OK && set_call(self, call) &&
                     curl_multi_add_handle(self->multi, self->curl.easy) == CURLM_OK;
    if (!self->is_added) {
        close_request(&self->base);
        return status != SYN_OK ? status : syn_error_out_of_memory(error);
    }
    *out_stream = &self->base;
    return SYN_OK;
}
