/* One signed request to an S3-compatible store, whose body its caller passes a piece at a time.
 * It only moves inside these calls, so a slow client holds back the store and no thread. */
#ifndef SYN_SERVER_ASSETS_S3_REQUEST_H
#define SYN_SERVER_ASSETS_S3_REQUEST_H

#include <pthread.h>

#include "assets/store.h"
#include "base/buffer.h"

/** A libcurl handle for requests, a pair of sockets that wake it, and its connection. */
enum { SYN_S3_FILES_PER_REQUEST = 3 };

typedef struct syn_s3_request syn_s3_request;

/** Zero it, and set the first two members. */
typedef struct syn_s3_client {
    syn_s3_config config;
    pthread_mutex_t mutex;
    syn_s3_request *idle; /**< Ended ones, kept for their connections. */
    uint32_t idle_count;
} syn_s3_client;

void syn_s3_client_free(syn_s3_client *client);

typedef enum syn_s3_method { SYN_S3_GET, SYN_S3_HEAD, SYN_S3_PUT, SYN_S3_DELETE } syn_s3_method;

typedef struct syn_s3_call {
    syn_s3_method method;
    /** What follows the bucket's URL and a slash. libcurl before 8.3 signs a query as it is, so its
     * values must be encoded, and its names in order. */
    const char *target;
    const char *range;        /**< Of a GET: `FIRST-LAST`, or NULL. */
    const syn_object *object; /**< These two are of a PUT. */
    const syn_digest *digest;
} syn_s3_call;

/** Sends nothing yet. The stream's `finish` ends a request of any method, and an answer other than
 * success fails it: 404 with SYN_ERR_NOT_FOUND, another refusal with SYN_ERR_PERMISSION. */
syn_status syn_s3_begin(syn_s3_client *client, const syn_s3_call *call,
                        syn_object_stream **out_stream, syn_error *error);

/** Valid until the stream is closed. */
typedef struct syn_s3_answer {
    syn_text body;
    syn_object object;
    int64_t date; /**< In seconds since 1970, or -1. */
} syn_s3_answer;

/** Of a request that has finished. */
syn_s3_answer syn_s3_answer_of(syn_object_stream *stream);

/** Takes the next element of this name off the front of some XML, and gives what it holds. */
bool syn_s3_take_element(syn_text *xml, const char *name, syn_text *out_content);

#endif
