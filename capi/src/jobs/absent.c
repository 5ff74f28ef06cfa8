/* A build without networking, in which no job starts. */
#include "syntity/job.h"

syn_status syn_job_export(syn_engine *engine, const char *url, uint32_t url_length,
                          const syn_connect_options *connect_options,
                          const syn_job_options *options, syn_job **out_job) {
    (void)engine, (void)url, (void)url_length, (void)connect_options, (void)options;
    if (out_job) {
        *out_job = NULL;
    }
    return SYN_ERR_UNSUPPORTED;
}

syn_status syn_job_import(syn_engine *engine, const char *url, uint32_t url_length,
                          const syn_connect_options *connect_options,
                          const syn_job_options *options, const uint8_t *bytes, uint32_t byte_count,
                          syn_job **out_job) {
    (void)bytes, (void)byte_count;
    return syn_job_export(engine, url, url_length, connect_options, options, out_job);
}

syn_status syn_job_import_stream(syn_engine *engine, const char *url, uint32_t url_length,
                                 const syn_connect_options *connect_options,
                                 const syn_job_options *options, uint64_t scene_size,
                                 syn_job **out_job) {
    (void)scene_size;
    return syn_job_export(engine, url, url_length, connect_options, options, out_job);
}

syn_status syn_job_supply(syn_job *job, const uint8_t *bytes, uint32_t byte_count) {
    (void)job, (void)bytes, (void)byte_count;
    return SYN_ERR_ARGUMENT;
}

syn_status syn_job_poll(syn_job *job, uint32_t timeout_ms) {
    (void)job, (void)timeout_ms;
    return SYN_ERR_ARGUMENT;
}

void syn_job_get_error(const syn_job *job, syn_text *out_message) {
    (void)job;
    if (out_message) {
        *out_message = (syn_text){"", 0};
    }
}

syn_status syn_job_get_progress(syn_job *job, syn_job_progress *out_progress) {
    (void)job, (void)out_progress;
    return SYN_ERR_ARGUMENT;
}

syn_status syn_job_set_token(syn_job *job, const char *token, uint32_t token_length) {
    (void)job, (void)token, (void)token_length;
    return SYN_ERR_ARGUMENT;
}

syn_status syn_job_next_text(syn_job *job, syn_text *out_text) {
    (void)job, (void)out_text;
    return SYN_ERR_ARGUMENT;
}

syn_status syn_job_get_summary(syn_job *job, syn_import_summary *out_summary) {
    (void)job, (void)out_summary;
    return SYN_ERR_ARGUMENT;
}

void syn_job_destroy(syn_job *job) {
    (void)job;
}
