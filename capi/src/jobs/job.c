/* Exporting and importing a space, through a world that holds all that the space stores. */
#include "syntity/job.h"

#include "client/client.h"
#include "net/connection.h"
#include "net/transport.h"
#include "scene/scene.h"
#include "wire/format.h"
#include "world/world.h"

struct syn_job {
    syn_status outcome;
    syn_error error;
    syn_engine *schemas; /* The caller's, which the world may lack. */
    syn_job_options options;
    syn_connect_options connect; /* Its texts are the blobs'. */
    syn_blob *url;
    syn_blob *name;
    syn_blob *token;
    syn_blob *ca_file;

    syn_world *world; /* NULL once there is an outcome. */
    uint32_t hello_flags;
    bool without_schemas;
    syn_job_step step;
    syn_ticket ticket;
    uint64_t asked_at;

    syn_buffer scene; /* To import, or exported. */
    bool is_scene_taken;
    syn_import_summary summary;
    bool is_new_space;
};

static bool is_import(const syn_job *job) {
    return job->hello_flags & SYN_HELLO_IMPORT;
}

static syn_status fail_memory(syn_job *job) {
    return syn_error_set(&job->error, SYN_ERR_MEMORY, "out of memory");
}

/* Takes the message of a call on the world, if it has failed. */
static syn_status check(syn_job *job, syn_status status) {
    return status < 0 ? syn_error_set(&job->error, status, "%s", job->world->error.text) : status;
}

static void close_world(syn_job *job) {
    (void)syn_world_unwind(job->world);
    (void)syn_world_abandon(job->world);
    (void)syn_world_destroy(job->world);
    job->world = NULL;
}

/* Joining. */

static syn_status make_world(syn_job *job) {
    syn_engine *built_ins = NULL;
    syn_status status =
        job->without_schemas ? syn_engine_create(NULL, NULL, NULL, &built_ins) : SYN_OK;
    if (status == SYN_OK) {
        status = syn_world_create(built_ins ? built_ins : job->schemas, NULL, &job->world);
    }
    syn_engine_destroy(built_ins);
    if (status != SYN_OK) {
        return syn_error_set(&job->error, status, "out of memory, or of random numbers");
    }
    syn_world_share_all_types(job->world);
    return SYN_OK;
}

/* Like each step that follows, this gives SYN_PENDING if the job goes on. */
static syn_status join(syn_job *job) {
    close_world(job);
    job->step = SYN_JOB_LOADING;
    job->asked_at = syn_transport_now();
    SYN_TRY(make_world(job));
    syn_connect_options options = job->connect;
    options.name = syn_blob_text(job->name);
    options.token = syn_blob_text(job->token);
    options.ca_file = syn_blob_text(job->ca_file);
    options.must_exist = !job->is_new_space;
    options.run_scripts = options.headless = false;
    syn_text url = syn_blob_text(job->url);
    SYN_TRY(
        check(job, syn_world_connect(job->world, url.data, url.length, &options, &job->ticket)));
    syn_client_declare_import(syn_client_of(job->world), job->hello_flags);
    return SYN_PENDING;
}

/* A world loses what its schemas and the data disagree about. With the built-ins alone, it holds
 * all else as unknown types. */
static syn_status join_without_schemas(syn_job *job) {
    job->without_schemas = true;
    return join(job);
}

/* Joining to write makes a space. An import that then failed would leave it empty, and the next
 * export would replace the backup with nothing. So a dry run comes first. */
static syn_status join_new_space(syn_job *job) {
    job->is_new_space = true;
    job->hello_flags |= SYN_HELLO_DRY_RUN;
    return join(job);
}

static syn_status finish_loading(syn_job *job, syn_status status) {
    if (status == SYN_ERR_NOT_FOUND && !job->connect.must_exist && !job->is_new_space) {
        return join_new_space(job);
    }
    SYN_TRY(check(job, status));
    const syn_client *client = syn_client_of(job->world);
    bool leaves_out = syn_client_leaves_out(client);
    if (!job->without_schemas && (leaves_out || syn_client_has_disputes(client))) {
        return join_without_schemas(job);
    }
    if (leaves_out) {
        return syn_error_set(&job->error, SYN_ERR_LIMIT,
                             "the space has more types or keys than a world can hold");
    }
    if (!is_import(job)) {
        return check(job, syn_scene_export(job->world, job->schemas, &job->scene));
    }
    job->step = SYN_JOB_APPLYING;
    return SYN_PENDING;
}

/* Importing. */

/* Whether this import is the dry run before the one that was asked for. */
static bool is_preliminary(const syn_job *job) {
    return (job->hello_flags & SYN_HELLO_DRY_RUN) && !job->options.dry_run;
}

/* Leaves a transaction open. */
static syn_status load_scene(syn_job *job, bool *out_has_disputes) {
    syn_world *world = job->world;
    const syn_buffer *scene = &job->scene;
    syn_import_options merge = {.schemas = job->schemas, .out_has_disputes = out_has_disputes};
    SYN_TRY(syn_transaction_begin(world));
    if (!job->options.replace) {
        return syn_scene_import(world, scene->data, scene->length, merge, &job->summary);
    }
    /* A restore starts from an empty space, so the differences are counted before it. It also ends
     * all authority, which must therefore not refuse the counting. */
    syn_import_options count = merge;
    count.replace = count.dry_run = count.ignores_guards = true;
    SYN_TRY(syn_scene_import(world, scene->data, scene->length, count, &job->summary));
    SYN_TRY(syn_client_begin_restore(syn_client_of(world)));
    return syn_scene_import(world, scene->data, scene->length, merge, &(syn_import_summary){0});
}

static syn_status send_scene(syn_job *job) {
    syn_world *world = job->world;
    job->step = SYN_JOB_SENDING;
    syn_status status = syn_transaction_commit(world);
    if (status == SYN_ERR_LIMIT &&
        syn_client_info(syn_client_of(world), 0).role != SYN_ROLE_ADMIN) {
        return syn_fail(world, status,
                        "the scene is larger than the server's --max-batch, so importing it takes "
                        "the admin role");
    }
    SYN_TRY(status);
    SYN_TRY(syn_world_flush(world, &job->ticket));
    SYN_TRY(syn_world_poll(world, 0));
    job->asked_at = syn_transport_now();
    return SYN_PENDING;
}

static syn_status apply_scene(syn_job *job) {
    bool has_disputes = false;
    SYN_TRY(check(job, load_scene(job, &has_disputes)));
    /* A world that has a schema for a key gives every component a value of that type, so it cannot
     * bring back values of another. */
    if (has_disputes && !(job->hello_flags & SYN_HELLO_DISPUTES)) {
        job->hello_flags |= SYN_HELLO_DISPUTES;
        return join_without_schemas(job);
    }
    if (!is_preliminary(job)) {
        syn_buffer_free(&job->scene);
    }
    return check(job, send_scene(job));
}

static syn_status finish_sending(syn_job *job, syn_status status) {
    SYN_TRY(check(job, status));
    if (!is_preliminary(job)) {
        return SYN_OK;
    }
    job->hello_flags &= ~(uint32_t)SYN_HELLO_DRY_RUN;
    return join(job);
}

/* Polling. */

static syn_status check_time(syn_job *job) {
    uint32_t timeout_ms = job->options.timeout_ms;
    if (timeout_ms == UINT32_MAX || syn_transport_now() - job->asked_at < timeout_ms) {
        return SYN_PENDING;
    }
    syn_connection_info info = syn_client_info(syn_client_of(job->world), 0);
    bool is_away = info.state == SYN_CONNECTION_RECONNECTING || info.status == SYN_ERR_STORAGE;
    return syn_error_set(&job->error, SYN_ERR_TIMEOUT, "the server did not answer in %u ms%s%s",
                         timeout_ms, is_away ? ": " : "", is_away ? info.reason.data : "");
}

static syn_status advance(syn_job *job, uint32_t wait_ms) {
    if (job->step == SYN_JOB_APPLYING) {
        return apply_scene(job);
    }
    syn_status status = syn_ticket_check(job->world, job->ticket);
    if (status == SYN_PENDING) {
        uint32_t longest = job->options.timeout_ms;
        SYN_TRY(check(job, syn_world_poll(job->world, wait_ms < longest ? wait_ms : longest)));
        status = syn_ticket_check(job->world, job->ticket);
    }
    if (status == SYN_PENDING) {
        return check_time(job);
    }
    return job->step == SYN_JOB_LOADING ? finish_loading(job, status) : finish_sending(job, status);
}

static void settle(syn_job *job, syn_status status) {
    job->outcome = status;
    if (status != SYN_PENDING) {
        close_world(job);
    }
}

syn_status syn_job_poll(syn_job *job, uint32_t timeout_ms) {
    if (job && job->outcome == SYN_PENDING) {
        settle(job, advance(job, timeout_ms));
    }
    return job ? job->outcome : SYN_ERR_ARGUMENT;
}

/* Starting and ending. */

static syn_status read_options(syn_job *job, const syn_connect_options *connect_options,
                               const syn_job_options *options) {
    if (!syn_sized_read(&job->options, sizeof job->options, options)) {
        return syn_error_set(&job->error, SYN_ERR_ARGUMENT, "the job's options have no size");
    }
    if (job->options.timeout_ms == 0) {
        job->options.timeout_ms = SYN_JOB_TIMEOUT_MS;
    }
    SYN_TRY(syn_connect_options_read(connect_options, &job->connect, &job->error));
    job->connect.must_exist |= !is_import(job);
    job->hello_flags |= is_import(job) && job->options.dry_run ? SYN_HELLO_DRY_RUN : 0U;
    bool copied = syn_blob_create(job->connect.name, &job->name) &&
                  syn_blob_create(job->connect.token, &job->token) &&
                  syn_blob_create(job->connect.ca_file, &job->ca_file);
    return copied ? SYN_OK : fail_memory(job);
}

/* `scene` is NULL for an export. */
static syn_status start(syn_engine *engine, syn_text url,
                        const syn_connect_options *connect_options, const syn_job_options *options,
                        const syn_text *scene, syn_job **out_job) {
    if (out_job) {
        *out_job = NULL;
    }
    if (!engine || !out_job || (!url.data && url.length) ||
        (scene && !scene->data && scene->length)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_job *job = syn_calloc(1, sizeof *job);
    if (job && scene) {
        job->hello_flags = SYN_HELLO_IMPORT;
        syn_buffer_append(&job->scene, scene->data, scene->length);
    }
    if (!job || job->scene.failed || !syn_blob_create(url, &job->url)) {
        syn_job_destroy(job);
        return SYN_ERR_MEMORY;
    }
    syn_engine_retain(engine);
    job->schemas = engine;
    syn_status status = read_options(job, connect_options, options);
    settle(job, status == SYN_OK ? join(job) : status);
    *out_job = job;
    return SYN_OK;
}

syn_status syn_job_export(syn_engine *engine, const char *url, uint32_t url_length,
                          const syn_connect_options *connect_options,
                          const syn_job_options *options, syn_job **out_job) {
    return start(engine, (syn_text){url, url_length}, connect_options, options, NULL, out_job);
}

syn_status syn_job_import(syn_engine *engine, const char *url, uint32_t url_length,
                          const syn_connect_options *connect_options,
                          const syn_job_options *options, const uint8_t *bytes, uint32_t byte_count,
                          syn_job **out_job) {
    return start(engine, (syn_text){url, url_length}, connect_options, options,
                 &(syn_text){(const char *)bytes, byte_count}, out_job);
}

void syn_job_destroy(syn_job *job) {
    if (!job) {
        return;
    }
    close_world(job);
    syn_engine_destroy(job->schemas);
    syn_blob_release(job->url);
    syn_blob_release(job->name);
    syn_blob_release(job->token);
    syn_blob_release(job->ca_file);
    syn_buffer_free(&job->scene);
    syn_free(job);
}

/* What the host asks meanwhile, and afterwards. */

void syn_job_get_error(const syn_job *job, syn_text *out_message) {
    if (out_message) {
        *out_message = syn_text_of(job ? job->error.text : "");
    }
}

syn_status syn_job_get_progress(syn_job *job, syn_job_progress *out_progress) {
    if (!job || !out_progress) {
        return SYN_ERR_ARGUMENT;
    }
    syn_job_progress progress = {.step = job->step,
                                 .state = SYN_CONNECTION_CLOSED,
                                 .is_dry_run = job->hello_flags & SYN_HELLO_DRY_RUN};
    if (job->world) {
        syn_connection_info info = syn_client_info(syn_client_of(job->world), 0);
        uint64_t unsent =
            job->step == SYN_JOB_SENDING ? syn_connection_unsent_bytes(job->world) : 0;
        progress.state = info.state;
        progress.total_bytes = info.unsaved_bytes > unsent ? info.unsaved_bytes : unsent;
        progress.sent_bytes =
            info.state == SYN_CONNECTION_CONNECTED ? progress.total_bytes - unsent : 0;
    }
    return syn_sized_write(out_progress, &progress, sizeof progress) ? SYN_OK : SYN_ERR_ARGUMENT;
}

syn_status syn_job_set_token(syn_job *job, const char *token, uint32_t token_length) {
    if (!job || !job->world) {
        return job ? SYN_OK : SYN_ERR_ARGUMENT;
    }
    SYN_TRY(check(job, syn_world_set_token(job->world, token, token_length)));
    syn_blob *copy = NULL;
    if (!syn_blob_create((syn_text){token, token_length}, &copy)) {
        return fail_memory(job);
    }
    syn_blob_release(job->token);
    job->token = copy;
    return SYN_OK;
}

syn_status syn_job_next_text(syn_job *job, syn_text *out_text) {
    SYN_TRY(job && out_text ? job->outcome : SYN_ERR_ARGUMENT);
    if (is_import(job) || job->is_scene_taken) {
        return SYN_DONE;
    }
    job->is_scene_taken = true;
    *out_text = syn_buffer_text(&job->scene);
    return SYN_OK;
}

syn_status syn_job_get_summary(syn_job *job, syn_import_summary *out_summary) {
    SYN_TRY(job && out_summary ? job->outcome : SYN_ERR_ARGUMENT);
    job->summary.is_new_space = job->is_new_space;
    return syn_sized_write(out_summary, &job->summary, sizeof job->summary) ? SYN_OK
                                                                            : SYN_ERR_ARGUMENT;
}
