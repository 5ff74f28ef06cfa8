/* Exporting and importing a space, through a world that holds all that the space stores. */
#include "syntity/job.h"

#include <inttypes.h>

#include "client/client.h"
#include "jobs/importer.h"
#include "net/connection.h"
#include "net/transport.h"
#include "rules/inheritance.h"
#include "scene/writer.h"
#include "wire/format.h"
#include "world/edit.h"
#include "world/orphans.h"

enum { PIECE_BYTES = 1 << 20 };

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
    syn_blob *user;
    syn_blob *groups;

    syn_world *world; /* NULL once there is an outcome, and nothing more to write. */
    uint32_t hello_flags;
    bool without_schemas;
    syn_job_step step;
    syn_ticket ticket;
    uint64_t asked_at;

    syn_buffer scene; /* All of one to import, unless that is streamed; or a piece of an export. */
    uint64_t scene_size;
    bool is_streamed;
    syn_importer importer;
    syn_scene_writer writer;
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
    syn_importer_free(&job->importer);
    syn_scene_writer_free(&job->writer);
    (void)syn_world_unwind(job->world);
    (void)syn_world_abandon(job->world);
    (void)syn_world_destroy(job->world);
    job->world = NULL;
}

/* Joining. */

/* An export has the space's own definitions, so the caller's only fill gaps, as a scene's do. */
static syn_status make_world(syn_job *job) {
    syn_engine *built_ins = NULL;
    syn_status status = job->without_schemas || !is_import(job)
                            ? syn_engine_create(NULL, NULL, NULL, &built_ins)
                            : SYN_OK;
    if (status == SYN_OK) {
        status = syn_world_create(built_ins ? built_ins : job->schemas, NULL, &job->world);
    }
    syn_engine_destroy(built_ins);
    if (status != SYN_OK) {
        return syn_error_set(&job->error, status, "out of memory, or of random numbers");
    }
    syn_world_share_all_types(job->world);
    return job->without_schemas ? SYN_OK
                                : check(job, syn_world_add_scene_types(job->world, job->schemas));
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
    options.user = syn_blob_text(job->user);
    options.groups = syn_blob_text(job->groups);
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

/* Does here alone what the end of every session would: their children move to the root. */
static syn_status drop_session_entities(syn_world *world) {
    const syn_author *author = &(syn_author){.trusted = true};
    const syn_entities *entities = &world->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) &&
            syn_slot_lifetime(entities, slot) == SYN_LIFETIME_SESSION) {
            SYN_TRY(
                syn_destroy_keeping_rules(syn_client_rules(syn_client_of(world)), author, slot));
        }
    }
    return syn_place_orphans(world, author, 0, SYN_SHARED_ORPHANS);
}

/* The world is kept, offline, until all of it is written. */
static syn_status begin_writing(syn_job *job) {
    syn_world *world = job->world;
    if (syn_client_is_restricted(syn_client_of(world)) && !job->options.visible) {
        return syn_fail(world, SYN_ERR_PERMISSION,
                        "the space has read rules, so only an admin can export all of it: use an "
                        "admin's token, or ask for what is visible (--visible)");
    }
    SYN_TRY(syn_world_abandon(world));
    syn_edit_begin(world, SYN_EDIT_REMOTE);
    SYN_TRY(syn_edit_end(world, drop_session_entities(world)));
    job->writer = (syn_scene_writer){.world = world, .schemas = job->schemas};
    job->step = SYN_JOB_WRITING;
    return SYN_OK;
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
        return check(job, begin_writing(job));
    }
    syn_importer_init(&job->importer, job->world, job->schemas, job->scene_size,
                      job->options.replace);
    job->step = SYN_JOB_APPLYING;
    return SYN_PENDING;
}

/* Importing. */

/* Whether this import is the dry run before the one that was asked for. */
static bool is_preliminary(const syn_job *job) {
    return (job->hello_flags & SYN_HELLO_DRY_RUN) && !job->options.dry_run;
}

static syn_status send_scene(syn_job *job) {
    syn_world *world = job->world;
    job->summary = job->importer.summary;
    syn_importer_free(&job->importer);
    if (!is_preliminary(job)) {
        syn_buffer_free(&job->scene);
    }
    job->step = SYN_JOB_SENDING;
    SYN_TRY(syn_world_flush(world, &job->ticket));
    SYN_TRY(syn_world_poll(world, 0));
    job->asked_at = syn_transport_now();
    return SYN_PENDING;
}

static syn_status apply_scene(syn_job *job) {
    syn_importer *importer = &job->importer;
    if (!job->is_streamed && syn_importer_wanted(importer) > 0) {
        const char *piece = (const char *)job->scene.data + importer->reader.input.supplied;
        syn_importer_supply(importer, (syn_text){piece, syn_importer_wanted(importer)});
    }
    syn_status status = syn_importer_run(importer);
    /* A world that has a schema for a key gives every component a value of that type, so it cannot
     * bring back values of another. */
    if (importer->pass.has_disputes && !(job->hello_flags & SYN_HELLO_DISPUTES)) {
        job->hello_flags |= SYN_HELLO_DISPUTES;
        return join_without_schemas(job);
    }
    return check(job, status == SYN_OK ? send_scene(job) : status);
}

syn_status syn_job_supply(syn_job *job, const uint8_t *bytes, uint32_t byte_count) {
    if (!job || (!bytes && byte_count)) {
        return SYN_ERR_ARGUMENT;
    }
    uint32_t wanted = job->is_streamed ? syn_importer_wanted(&job->importer) : 0;
    if (wanted == 0 || byte_count > wanted) {
        return job->outcome < 0
                   ? job->outcome
                   : syn_error_set(&job->error, SYN_ERR_ARGUMENT,
                                   "the job wants %u bytes, and was given %u", wanted, byte_count);
    }
    if (byte_count == 0) {
        job->outcome = syn_error_set(&job->error, SYN_ERR_SCENE,
                                     "the scene ends after %" PRIu64 " of its %" PRIu64
                                     " bytes; it must not change during the import",
                                     job->importer.reader.input.supplied, job->scene_size);
        close_world(job);
        return job->outcome;
    }
    syn_importer_supply(&job->importer, (syn_text){(const char *)bytes, byte_count});
    return SYN_OK;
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
    if (status != SYN_PENDING && job->step != SYN_JOB_WRITING) {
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
                  syn_blob_create(job->connect.ca_file, &job->ca_file) &&
                  syn_blob_create(job->connect.user, &job->user) &&
                  syn_blob_create(job->connect.groups, &job->groups);
    return copied ? SYN_OK : fail_memory(job);
}

/* What to import. `bytes` is NULL for a stream. */
typedef struct scene_source {
    const uint8_t *bytes;
    uint64_t size;
} scene_source;

/* `scene` is NULL for an export. */
static syn_status start(syn_engine *engine, syn_text url,
                        const syn_connect_options *connect_options, const syn_job_options *options,
                        const scene_source *scene, syn_job **out_job) {
    if (out_job) {
        *out_job = NULL;
    }
    if (!engine || !out_job || (!url.data && url.length)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_job *job = syn_calloc(1, sizeof *job);
    if (job && scene) {
        job->hello_flags = SYN_HELLO_IMPORT;
        job->scene_size = scene->size;
        job->is_streamed = !scene->bytes;
        syn_buffer_append(&job->scene, scene->bytes, scene->bytes ? (size_t)scene->size : 0);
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
    return start(bytes || !byte_count ? engine : NULL, (syn_text){url, url_length}, connect_options,
                 options, &(scene_source){bytes, byte_count}, out_job);
}

syn_status syn_job_import_stream(syn_engine *engine, const char *url, uint32_t url_length,
                                 const syn_connect_options *connect_options,
                                 const syn_job_options *options, uint64_t scene_size,
                                 syn_job **out_job) {
    return start(engine, (syn_text){url, url_length}, connect_options, options,
                 &(scene_source){NULL, scene_size}, out_job);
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
    syn_blob_release(job->user);
    syn_blob_release(job->groups);
    syn_buffer_free(&job->scene);
    syn_free(job);
}

/* What the host asks meanwhile, and afterwards. */

void syn_job_get_error(const syn_job *job, syn_text *out_message) {
    if (out_message) {
        *out_message = syn_text_of(job ? job->error.text : "");
    }
}

static double fraction_of(const syn_job *job, const syn_job_progress *progress) {
    uint64_t done = progress->sent_bytes;
    uint64_t total = progress->total_bytes;
    if (job->step == SYN_JOB_APPLYING) {
        done = job->importer.reader.input.supplied;
        total = job->scene_size;
    } else if (job->step == SYN_JOB_WRITING && job->world) {
        done = job->writer.written;
        total = job->world->entities.visible_count;
    } else if (job->outcome == SYN_OK) {
        return 1;
    }
    return total > 0 ? (double)done / (double)total : 0;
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
    progress.fraction = fraction_of(job, &progress);
    if (job->is_streamed) {
        progress.wanted_offset = job->importer.reader.input.supplied;
        progress.wanted_bytes = syn_importer_wanted(&job->importer);
    }
    return syn_sized_write(out_progress, &progress, sizeof progress) ? SYN_OK : SYN_ERR_ARGUMENT;
}

syn_status syn_job_set_token(syn_job *job, const char *token, uint32_t token_length) {
    if (!job || job->outcome != SYN_PENDING) {
        return job ? SYN_OK : SYN_ERR_ARGUMENT;
    }
    SYN_TRY(check(job, syn_world_set_token(job->world, token, token_length)));
    return syn_blob_replace(&job->token, (syn_text){token, token_length}) ? SYN_OK
                                                                          : fail_memory(job);
}

syn_status syn_job_next_text(syn_job *job, syn_text *out_text) {
    SYN_TRY(job && out_text ? job->outcome : SYN_ERR_ARGUMENT);
    if (!job->world) {
        return SYN_DONE;
    }
    job->outcome = check(job, syn_scene_write(&job->writer, &job->scene, PIECE_BYTES));
    if (job->outcome == SYN_OK && job->scene.length > SYN_MAX_SCENE_BYTES) {
        job->outcome = syn_error_set(&job->error, SYN_ERR_LIMIT,
                                     "one entity takes over the %d bytes that an import reads at "
                                     "once; move some of its components to others",
                                     SYN_MAX_SCENE_BYTES);
    }
    if (job->outcome != SYN_OK || job->writer.is_done) {
        close_world(job);
    }
    SYN_TRY(job->outcome);
    *out_text = syn_buffer_text(&job->scene);
    return SYN_OK;
}

syn_status syn_job_get_summary(syn_job *job, syn_import_summary *out_summary) {
    SYN_TRY(job && out_summary ? job->outcome : SYN_ERR_ARGUMENT);
    job->summary.is_new_space = job->is_new_space;
    return syn_sized_write(out_summary, &job->summary, sizeof job->summary) ? SYN_OK
                                                                            : SYN_ERR_ARGUMENT;
}
