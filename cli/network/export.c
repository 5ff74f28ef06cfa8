/* `syntity export`: a space's saved state as a scene. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "commands.h"
#include "peer.h"
#include "system.h"

static bool write_scene(syn_job *job, FILE *file) {
    syn_text piece;
    while (syn_job_next_text(job, &piece) == SYN_OK) {
        if (fwrite(piece.data, 1, piece.length, file) != piece.length) {
            return false;
        }
    }
    return true;
}

/** The file is the old one or the new one, whenever this is interrupted. */
static int replace_file(const char *path, syn_job *job) {
    syn_buffer draft = {0};
    syn_buffer_format(&draft, "%s.XXXXXX", path);
    if (draft.failed) {
        return cli_fail("out of memory");
    }
    char *draft_path = (char *)draft.data;
    int descriptor = mkstemp(draft_path);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    bool written = file && write_scene(job, file) && fflush(file) == 0 && cli_sync(descriptor);
    if (descriptor >= 0) {
        /* Windows renames no open file. */
        written = (file ? fclose(file) : close(descriptor)) == 0 && written &&
                  cli_rename(draft_path, path);
    }
    int status = written ? CLI_OK : cli_fail("cannot write %s: %s", path, strerror(errno));
    if (descriptor >= 0 && !written) {
        (void)unlink(draft_path);
    }
    syn_buffer_free(&draft);
    return status;
}

static int export_space(cli_peer *peer, const cli_arguments *arguments) {
    const char *url = arguments->operands[0];
    const char *path = cli_value(arguments, "out", NULL);
    syn_connect_options connect;
    CLI_TRY(cli_peer_prepare(peer, arguments, url, &connect));
    syn_job_options options = {.size = sizeof options, .timeout_ms = peer->timeout_ms};
    syn_status status = syn_job_export(peer->engine, SYN_TEXT(url), &connect, &options, &peer->job);
    CLI_TRY(cli_job_check(peer, status, NULL));
    do {
        status = cli_job_poll(peer);
    } while (status == SYN_PENDING);
    CLI_TRY(cli_job_check(peer, status, NULL));
    if (path) {
        return replace_file(path, peer->job);
    }
    for (syn_text piece; syn_job_next_text(peer->job, &piece) == SYN_OK;) {
        cli_print(piece);
    }
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    cli_peer peer = {0};
    int status = export_space(&peer, arguments);
    cli_peer_close(&peer);
    return status;
}

const cli_command cli_export_command = {
    .name = "export",
    .operands = "URL",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "print a space as a scene",
    .details = "It has all that the server stores, so all but session entities.",
    .example = "syntity export ws://127.0.0.1:7420/studio --out studio.json",
    .flags =
        (const cli_flag[]){
            {"out", "FILE", "write this file, and replace it only when all went well"},
            CLI_SCHEMAS_FLAG,
            CLI_PEER_FLAGS,
            {0},
        },
    .run = run,
};
