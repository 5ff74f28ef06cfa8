/* Schema documents from a URL. */
#include "base/text.h"
#include "net/connection.h"
#include "net/curl_handle.h"
#include "net/http.h"
#include "net/url.h"
#include "schema/documents.h"
#include "schema/schema.h"

enum { MAX_REDIRECTS = 5, MAX_ADDRESS_BYTES = 16384 };

typedef struct download {
    syn_buffer address;
    syn_buffer ca_file;
    syn_buffer authorization;
    struct curl_slist *headers;
    syn_curl curl;
    syn_buffer body;
    bool too_long;
} download;

static size_t take_body(char *bytes, size_t size, size_t count, void *user) {
    download *self = user;
    size_t length = size * count;
    self->too_long = length > SYN_MAX_DOCUMENT_BYTES - self->body.length;
    syn_buffer_append(&self->body, bytes, self->too_long ? 0 : length);
    return self->too_long || self->body.failed ? 0 : length;
}

static bool starts_with(syn_text text, const char *prefix) {
    return syn_take_prefix(&text, prefix);
}

/** A server's schemas stand beside its spaces. */
static syn_status choose_address(syn_text url, syn_buffer *out_address, syn_error *error) {
    uint32_t offset = 0;
    if (url.length > MAX_ADDRESS_BYTES || syn_text_fault(url, &offset)) {
        return syn_error_set(error, SYN_ERR_ARGUMENT, "the URL is too long, or is not plain text");
    }
    if (starts_with(url, "http://") || starts_with(url, "https://")) {
        syn_buffer_append(out_address, url.data, url.length);
        return SYN_OK;
    }
    if (!starts_with(url, "ws://") && !starts_with(url, "wss://")) {
        return syn_error_set(error, SYN_ERR_ARGUMENT,
                             "the URL must start with http://, https://, ws:// or wss://");
    }
    syn_url parsed;
    SYN_TRY(syn_url_parse(url, &parsed, error));
    syn_buffer_format(out_address, "%s://%.*s%.*s%sschemas", parsed.secure ? "https" : "http",
                      (int)parsed.authority.length, parsed.authority.data,
                      (int)(parsed.path.length - parsed.space.length), parsed.path.data,
                      parsed.path.length ? "" : "/");
    return SYN_OK;
}

static CURLcode limit_redirects(CURL *easy, bool secure) {
    (void)curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 1L);
    (void)curl_easy_setopt(easy, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
#if LIBCURL_VERSION_NUM >= 0x075500
    return curl_easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS_STR, secure ? "https" : "http,https");
#else
    return curl_easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS,
                            (long)(CURLPROTO_HTTPS | (secure ? 0 : CURLPROTO_HTTP)));
#endif
}

static syn_status prepare(download *self, syn_text url, const syn_connect_options *given,
                          syn_error *error) {
    syn_connect_options options;
    SYN_TRY(syn_connect_options_read(given, &options, error));
    SYN_TRY(choose_address(url, &self->address, error));
    syn_buffer_append(&self->ca_file, options.ca_file.data, options.ca_file.length);
    if (options.token.length > 0) {
        /* libcurl keeps this header from any other host that a redirect leads to. */
        syn_buffer_append_string(&self->authorization, "Authorization: Bearer ");
        syn_buffer_append(&self->authorization, options.token.data, options.token.length);
        const char *header = syn_buffer_text(&self->authorization).data;
        if (strpbrk(header, "\r\n")) {
            return syn_error_set(error, SYN_ERR_VALUE, "the token contains a line break");
        }
        self->headers = self->authorization.failed ? NULL : curl_slist_append(NULL, header);
    }
    if (self->address.failed || self->ca_file.failed || (options.token.length && !self->headers)) {
        return syn_error_set(error, SYN_ERR_MEMORY, "out of memory");
    }
    return syn_curl_open(&self->curl, syn_buffer_text(&self->address).data,
                         syn_buffer_text(&self->ca_file).data, error);
}

static syn_status fetch(download *self, uint32_t timeout_ms, syn_error *error) {
    CURL *easy = self->curl.easy;
    (void)curl_easy_setopt(easy, CURLOPT_HTTPHEADER, self->headers);
    (void)curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
    (void)curl_easy_setopt(easy, CURLOPT_WRITEDATA, self);
    /* To libcurl, 0 would mean for ever. */
    long limit = timeout_ms > INT32_MAX ? INT32_MAX : (long)timeout_ms;
    (void)curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, limit ? limit : 1L);
    CURLcode code = limit_redirects(easy, starts_with(syn_buffer_text(&self->address), "https"));
    code = code == CURLE_OK ? curl_easy_perform(easy) : code;
    if (self->too_long) {
        return syn_error_set(error, SYN_ERR_LIMIT, "it is longer than the limit of %d bytes",
                             SYN_MAX_DOCUMENT_BYTES);
    }
    if (code != CURLE_OK) {
        return syn_curl_error(&self->curl, self->body.failed ? CURLE_OUT_OF_MEMORY : code, error);
    }
    long answer = 0;
    (void)curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &answer);
    return answer == 200 ? SYN_OK
                         : syn_http_failure((uint32_t)answer, syn_buffer_text(&self->body), error);
}

static void free_download(download *self) {
    syn_curl_close(&self->curl);
    curl_slist_free_all(self->headers);
    syn_buffer_free(&self->address);
    syn_buffer_free(&self->ca_file);
    syn_buffer_free(&self->authorization);
    syn_buffer_free(&self->body);
    *self = (download){0};
}

/** The servers of a list are asked in turn, each for its share of the time. */
static syn_status fetch_from_any(download *self, syn_text url, const syn_connect_options *options,
                                 uint32_t timeout_ms, syn_error *error) {
    uint32_t count = 1;
    if (starts_with(url, "ws") && syn_url_in_list(url, 1).data) {
        SYN_TRY(syn_url_check_list(url, &count, error));
    }
    syn_status status = SYN_OK;
    for (uint32_t index = 0; index < count; index++) {
        free_download(self);
        SYN_TRY(prepare(self, count > 1 ? syn_url_in_list(url, index) : url, options, error));
        status = fetch(self, timeout_ms / count, error);
        if (status == SYN_OK) {
            break;
        }
    }
    return status;
}

syn_status syn_documents_add_url(syn_documents *documents, const char *url, uint32_t url_length,
                                 const syn_connect_options *options, uint32_t timeout_ms) {
    if (!documents || (!url && url_length > 0)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_text name = {url ? url : "", url_length};
    download self = {0};
    syn_error error;
    syn_status status = fetch_from_any(&self, name, options, timeout_ms, &error);
    if (status == SYN_OK) {
        status = syn_documents_add(documents, name.data, name.length, self.body.data,
                                   syn_short_length(&self.body));
    } else if (status != SYN_ERR_MEMORY) {
        syn_error_set(&error, status, "cannot download the document: %s", error.text);
        status = syn_documents_add_failure(documents, name, error.text);
    }
    free_download(&self);
    return status;
}
