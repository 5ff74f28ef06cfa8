/* `syntity import`: merges a scene into a space, or restores the space from it. */
#include <stdio.h>
#include <unistd.h>

#include "commands.h"
#include "net/connection.h"
#include "network/lossless.h"
#include "sync/client.h"
#include "world/scene.h"

typedef struct importer {
    cli_peer peer;
    bool shows_progress;
    syn_buffer scene;
    syn_import_summary summary;
} importer;

static void announce(const importer *self, const char *step) {
    if (self->shows_progress) {
        (void)fprintf(stderr, "%s\n", step);
    }
}

static void show_progress(cli_peer *peer) {
    syn_connection_info info = {.size = sizeof info};
    if (syn_world_get_connection(peer->world, &info) != SYN_OK) {
        return;
    }
    uint64_t unsent = syn_connection_unsent_bytes(peer->world);
    char end = isatty(STDERR_FILENO) ? '\r' : '\n';
    if (info.state != SYN_CONNECTION_CONNECTED) {
        (void)fprintf(stderr, "%-40s%c", "reconnecting", end);
    } else if (unsent == 0) {
        (void)fprintf(stderr, "%-40s%c", "waiting for the server to save", end);
    } else {
        double total = (double)(info.unsaved_bytes > unsent ? info.unsaved_bytes : unsent) / 1e6;
        (void)fprintf(stderr, "sent %6.1f of %6.1f MB%17s%c", total - (double)unsent / 1e6, total,
                      "", end);
    }
}

static int load(importer *self, const char *path, syn_import_options options,
                syn_import_summary *out_summary) {
    syn_world *world = self->peer.world;
    syn_text message;
    if (syn_scene_import(world, self->scene.data, self->scene.length, options, out_summary) ==
        SYN_OK) {
        return CLI_OK;
    }
    syn_world_get_error(world, &message);
    return cli_fail("%s: %s", path, message.data);
}

/** Leaves a transaction open. */
static int apply_scene(importer *self, const cli_arguments *arguments) {
    syn_world *world = self->peer.world;
    const char *path = arguments->operands[1];
    CLI_TRY(cli_peer_check(&self->peer, syn_transaction_begin(world)));
    if (!cli_has(arguments, "replace")) {
        return load(self, path, (syn_import_options){0}, &self->summary);
    }
    /* A restore starts from an empty space, so the differences are counted before it. */
    syn_import_summary from_empty;
    CLI_TRY(
        load(self, path, (syn_import_options){.replace = true, .dry_run = true}, &self->summary));
    CLI_TRY(cli_peer_check(&self->peer, syn_client_begin_restore(syn_client_of(world))));
    return load(self, path, (syn_import_options){0}, &from_empty);
}

static int save(importer *self) {
    cli_peer *peer = &self->peer;
    syn_ticket saved = 0;
    announce(self, "sending");
    CLI_TRY(cli_peer_check(peer, syn_transaction_commit(peer->world)));
    CLI_TRY(cli_peer_check(peer, syn_world_flush(peer->world, &saved)));
    return cli_peer_wait(peer, saved, self->shows_progress ? show_progress : NULL);
}

static int import_scene(importer *self, const cli_arguments *arguments) {
    bool dry_run = cli_has(arguments, "dry-run");
    CLI_TRY(cli_read_file(arguments->operands[1], SYN_MAX_SCENE_BYTES, &self->scene));
    announce(self, "loading the space");
    CLI_TRY(cli_connect_losslessly(&self->peer, arguments, arguments->operands[0]));
    announce(self, "applying the scene");
    CLI_TRY(apply_scene(self, arguments));
    syn_buffer_free(&self->scene);
    CLI_TRY(dry_run ? cli_peer_check(&self->peer, syn_transaction_abort(self->peer.world))
                    : save(self));
    const syn_import_summary *summary = &self->summary;
    printf("entities: %u added, %u changed, %u removed, %u unchanged", summary->created,
           summary->changed, summary->destroyed, summary->unchanged);
    if (summary->skipped > 0) {
        printf(", %u skipped as not persistent", summary->skipped);
    }
    printf("%s\n", dry_run ? " (a dry run: nothing was sent)" : "");
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    importer self = {.peer = {.log_level = SYN_LOG_OFF},
                     .shows_progress = cli_has(arguments, "progress") || isatty(STDERR_FILENO)};
    int status = import_scene(&self, arguments);
    cli_peer_close(&self.peer);
    syn_buffer_free(&self.scene);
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
            {"dry-run", NULL, "say what would change, and change nothing"},
            {"progress", NULL, "show progress even when the error stream is no terminal"},
            CLI_SCHEMAS_FLAG,
            CLI_PEER_FLAGS,
            {0},
        },
    .run = run,
};
