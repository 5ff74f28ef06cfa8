/* `syntity import`: merges a scene into a space, or restores the space from it. */
#include <stdio.h>
#include <unistd.h>

#include "commands.h"
#include "peer.h"

#define SECONDS_BETWEEN_LINES 0.2

/** What the error stream was last told. */
typedef struct progress_display {
    syn_job_progress shown;
    double shown_at;
} progress_display;

static syn_job_progress progress_of(syn_job *job) {
    syn_job_progress progress = {.size = sizeof progress};
    (void)syn_job_get_progress(job, &progress);
    return progress;
}

static void print_bytes(const syn_job_progress *progress) {
    char end = isatty(STDERR_FILENO) ? '\r' : '\n';
    if (progress->state != SYN_CONNECTION_CONNECTED) {
        (void)fprintf(stderr, "%-40s%c", "reconnecting", end);
    } else if (progress->sent_bytes == progress->total_bytes) {
        (void)fprintf(stderr, "%-40s%c", "waiting for the server to save", end);
    } else {
        (void)fprintf(stderr, "sent %6.1f of %6.1f MB%17s%c", (double)progress->sent_bytes / 1e6,
                      (double)progress->total_bytes / 1e6, "", end);
    }
}

static void show_progress(progress_display *display, syn_job_progress progress) {
    if (progress.is_dry_run != display->shown.is_dry_run) {
        (void)fputs(progress.is_dry_run ? "the space is new, so a dry run comes first\n"
                                        : "making the space\n",
                    stderr);
    } else if (progress.step != display->shown.step && progress.step != SYN_JOB_LOADING) {
        (void)fputs(progress.step == SYN_JOB_APPLYING ? "applying the scene\n" : "sending\n",
                    stderr);
    } else if (progress.step != display->shown.step) {
        (void)fputs("loading the space again, without schemas\n", stderr);
    } else if (progress.step == SYN_JOB_SENDING &&
               cli_now() - display->shown_at >= SECONDS_BETWEEN_LINES) {
        print_bytes(&progress);
    } else {
        return;
    }
    *display = (progress_display){progress, cli_now()};
}

static syn_status run_job(cli_peer *peer, bool shows_progress) {
    progress_display display = {.shown = progress_of(peer->job)};
    syn_status status = cli_job_poll(peer);
    for (; status == SYN_PENDING; status = cli_job_poll(peer)) {
        if (shows_progress) {
            show_progress(&display, progress_of(peer->job));
        }
    }
    return status;
}

static int start_job(cli_peer *peer, const cli_arguments *arguments, const syn_buffer *scene) {
    const char *url = arguments->operands[0];
    syn_connect_options connect;
    CLI_TRY(cli_peer_prepare(peer, arguments, url, &connect));
    syn_job_options options = {.size = sizeof options,
                               .timeout_ms = peer->timeout_ms,
                               .replace = cli_has(arguments, "replace"),
                               .dry_run = cli_has(arguments, "dry-run")};
    syn_status status = syn_job_import(peer->engine, SYN_TEXT(url), &connect, &options, scene->data,
                                       scene->length, &peer->job);
    return cli_job_check(peer, status, NULL);
}

static void print_summary(const syn_import_summary *summary, const cli_arguments *arguments) {
    bool is_dry_run = cli_has(arguments, "dry-run");
    if (is_dry_run && summary->is_new_space) {
        (void)fprintf(stderr,
                      "note: there is no space at %s, so importing would make one; to have both "
                      "fail instead, give --must-exist\n",
                      arguments->operands[0]);
    }
    printf("entities: %u added, %u changed, %u removed, %u unchanged", summary->created,
           summary->changed, summary->destroyed, summary->unchanged);
    if (summary->skipped > 0) {
        printf(", %u skipped as not persistent", summary->skipped);
    }
    if (summary->skipped_components > 0) {
        printf("; components: %u skipped as local", summary->skipped_components);
    }
    printf("%s\n", is_dry_run ? " (a dry run: nothing was changed)" : "");
}

static int import_scene(cli_peer *peer, const cli_arguments *arguments) {
    const char *path = arguments->operands[1];
    bool shows_progress = cli_has(arguments, "progress") || isatty(STDERR_FILENO);
    syn_buffer scene = {0};
    int started = cli_read_file(path, SYN_MAX_SCENE_BYTES, &scene);
    started = started == CLI_OK ? start_job(peer, arguments, &scene) : started;
    syn_buffer_free(&scene);
    CLI_TRY(started);
    if (shows_progress) {
        (void)fputs("loading the space\n", stderr);
    }
    syn_status status = run_job(peer, shows_progress);
    bool is_about_scene = progress_of(peer->job).step == SYN_JOB_APPLYING;
    CLI_TRY(cli_job_check(peer, status, is_about_scene ? path : NULL));
    syn_import_summary summary = {.size = sizeof summary};
    CLI_TRY(cli_job_check(peer, syn_job_get_summary(peer->job, &summary), NULL));
    print_summary(&summary, arguments);
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    cli_peer peer = {.must_exist = cli_has(arguments, "must-exist")};
    int status = import_scene(&peer, arguments);
    cli_peer_close(&peer);
    return status;
}

const cli_command cli_import_command = {
    .name = "import",
    .operands = "URL SCENE",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "merge a scene into a space, or restore a backup",
    .details = "Ids are kept, so importing twice changes nothing. All of it is saved, or none.",
    .example = "syntity import ws://127.0.0.1:7420/studio studio.json --replace",
    .flags =
        (const cli_flag[]){
            {"replace", NULL, "make the space exactly the scene; needs the admin role"},
            {"dry-run", NULL,
             "have the server judge it, say what would change, and change nothing"},
            {"must-exist", NULL, "fail if there is no such space, in place of making it"},
            {"progress", NULL, "show progress even when the error stream is no terminal"},
            CLI_SCHEMAS_FLAG,
            CLI_PEER_FLAGS,
            {0},
        },
    .run = run,
};
