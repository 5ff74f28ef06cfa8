/* HTTP in Emscripten builds: the host's `fetch`, through transport_browser.js. */
#include "net/http.h"

/* The functions of transport_browser.js, which describes them. */
int32_t syn_request_open(const char *method, const char *url, const char *headers,
                         const char *ca_file, double body_size);
void syn_request_close(int32_t request);
int32_t syn_request_state(int32_t request, double *out_numbers, char *out_reason,
                          uint32_t capacity);
uint32_t syn_request_read(int32_t request, uint8_t *out_bytes, uint32_t capacity);
void syn_request_write(int32_t request, const char *bytes, uint32_t length);

enum { REASON_BYTES = 512 };

struct syn_http {
    int32_t request;
};

syn_status syn_http_open(const syn_http_request *request, syn_http **out_http, syn_error *error) {
    syn_http *self = syn_malloc(sizeof *self);
    if (!self) {
        return syn_error_out_of_memory(error);
    }
    self->request = syn_request_open(request->method, request->url, request->headers,
                                     request->ca_file, (double)request->body_size);
    *out_http = self;
    return SYN_OK;
}

void syn_http_close(syn_http *http) {
    if (http) {
        syn_request_close(http->request);
        syn_free(http);
    }
}

syn_status syn_http_pump(syn_http *http, uint32_t timeout_ms, syn_buffer *answer,
                         syn_http_state *out_state, syn_error *error) {
    (void)timeout_ms;
    if (!syn_buffer_reserve(answer, SYN_HTTP_PIECE_BYTES)) {
        return syn_error_out_of_memory(error);
    }
    answer->length +=
        syn_request_read(http->request, answer->data + answer->length, SYN_HTTP_PIECE_BYTES);
    double numbers[4];
    char reason[REASON_BYTES];
    int32_t outcome = syn_request_state(http->request, numbers, reason, sizeof reason);
    *out_state = (syn_http_state){(uint64_t)numbers[0], (uint64_t)numbers[1], (uint32_t)numbers[2],
                                  numbers[3] != 0};
    if (outcome < 0) {
        return syn_error_set(error, SYN_ERR_NETWORK, "%s", reason);
    }
    return outcome > 0 ? SYN_OK : SYN_PENDING;
}

bool syn_http_write(syn_http *http, syn_text bytes) {
    syn_request_write(http->request, bytes.data, bytes.length);
    return true;
}
