/* `syntity import`: merges a scene into a space, or restores the space from it. */
#include <stdio.h>
#include <unistd.h>

#include "client/client.h"
#include "commands.h"
#include "net/connection.h"
#include "network/lossless.h"
#include "scene/scene.h"
#include "wire/format.h"
#include "world/world.h"

typedef struct importer {
    cli_lossless_peer lossless; /**< First, so that its peer leads back here. */
    uint32_t hello_flags;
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

static void declare_import(cli_peer *peer) {
    syn_client_declare_import(syn_client_of(peer->world), ((importer *)peer)->hello_flags);
}

static int join(importer *self, const cli_arguments *arguments, uint32_t hello_flags,
                bool must_exist) {
    cli_peer *peer = &self->lossless.peer;
    cli_lossless_close(&self->lossless);
    self->hello_flags = SYN_HELLO_IMPORT | hello_flags;
    peer->must_exist = peer->accepts_no_space = must_exist;
    peer->built_ins_only = false;
    return cli_connect_losslessly(&self->lossless, arguments, arguments->operands[0]);
}

static int load(importer *self, const char *path, syn_import_options options,
                syn_import_summary *out_summary) {
    syn_world *world = self->lossless.peer.world;
    syn_text message;
    options.schemas = self->lossless.schemas;
    if (syn_scene_import(world, self->scene.data, self->scene.length, options, out_summary) ==
        SYN_OK) {
        return CLI_OK;
    }
    syn_world_get_error(world, &message);
    return cli_fail("%s: %s", path, message.data);
}

/** Leaves a transaction open. */
static int apply_scene(importer *self, const cli_arguments *arguments) {
    const cli_peer *peer = &self->lossless.peer;
    syn_world *world = peer->world;
    const char *path = arguments->operands[1];
    CLI_TRY(cli_peer_check(peer, syn_transaction_begin(world)));
    if (!cli_has(arguments, "replace")) {
        return load(self, path, (syn_import_options){0}, &self->summary);
    }
    /* A restore starts from an empty space, so the differences are counted before it. It also ends
     * all authority, which must therefore not refuse the counting. */
    int status = load(
        self, path, (syn_import_options){.replace = true, .dry_run = true, .ignores_guards = true},
        &self->summary);
    CLI_TRY(status);
    syn_import_summary from_empty;
    CLI_TRY(cli_peer_check(peer, syn_client_begin_restore(syn_client_of(world))));
    return load(self, path, (syn_import_options){0}, &from_empty);
}

/* A world that has a schema for a key gives every component a value of that type, so it cannot
 * bring back values of another. */
static int apply_without_schemas(importer *self, const cli_arguments *arguments) {
    CLI_TRY(cli_peer_check(&self->lossless.peer, syn_transaction_abort(self->lossless.peer.world)));
    self->hello_flags |= SYN_HELLO_DISPUTES;
    CLI_TRY(cli_reconnect_without_schemas(&self->lossless, arguments, arguments->operands[0]));
    return apply_scene(self, arguments);
}

static int send_scene(importer *self) {
    cli_peer *peer = &self->lossless.peer;
    syn_ticket answered = 0;
    syn_connection_info info = {.size = sizeof info};
    announce(self, "sending");
    CLI_TRY(cli_peer_check(peer, syn_world_get_connection(peer->world, &info)));
    syn_status status = syn_transaction_commit(peer->world);
    if (status == SYN_ERR_LIMIT && info.role != SYN_ROLE_ADMIN) {
        return cli_fail("the scene is larger than the server's --max-batch, so importing it takes "
                        "the admin role");
    }
    CLI_TRY(cli_peer_check(peer, status));
    CLI_TRY(cli_peer_check(peer, syn_world_flush(peer->world, &answered)));
    return cli_peer_wait(peer, answered, self->shows_progress ? show_progress : NULL);
}

static void print_summary(const syn_import_summary *summary, bool dry_run) {
    printf("entities: %u added, %u changed, %u removed, %u unchanged", summary->created,
           summary->changed, summary->destroyed, summary->unchanged);
    if (summary->skipped > 0) {
        printf(", %u skipped as not persistent", summary->skipped);
    }
    if (summary->local_components > 0) {
        printf("; components: %u skipped as local", summary->local_components);
    }
    printf("%s\n", dry_run ? " (a dry run: nothing was changed)" : "");
}

static int prepare_scene(importer *self, const cli_arguments *arguments) {
    announce(self, "applying the scene");
    CLI_TRY(apply_scene(self, arguments));
    return self->summary.has_disputes ? apply_without_schemas(self, arguments) : CLI_OK;
}

/* Joining to write makes a space. An import that then failed would leave it empty, and the next
 * export would replace the backup with nothing. So a dry run comes first. */
static int join_new_space(importer *self, const cli_arguments *arguments, bool is_dry_run) {
    CLI_TRY(join(self, arguments, SYN_HELLO_DRY_RUN, false));
    if (is_dry_run) {
        (void)fprintf(stderr, "warning: there is no space at %s, so importing would make one\n",
                      arguments->operands[0]);
        return CLI_OK;
    }
    announce(self, "the space is new, so a dry run comes first");
    CLI_TRY(prepare_scene(self, arguments));
    CLI_TRY(send_scene(self));
    announce(self, "making the space");
    return join(self, arguments, 0, false);
}

static int import_scene(importer *self, const cli_arguments *arguments) {
    bool is_dry_run = cli_has(arguments, "dry-run");
    CLI_TRY(cli_read_file(arguments->operands[1], SYN_MAX_SCENE_BYTES, &self->scene));
    announce(self, "loading the space");
    int status = join(self, arguments, is_dry_run ? SYN_HELLO_DRY_RUN : 0U, true);
    if (status != CLI_OK && self->lossless.peer.found_no_space) {
        status = join_new_space(self, arguments, is_dry_run);
    }
    CLI_TRY(status);
    CLI_TRY(prepare_scene(self, arguments));
    syn_buffer_free(&self->scene);
    CLI_TRY(send_scene(self));
    print_summary(&self->summary, is_dry_run);
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    importer self = {.lossless.peer = {.log_level = SYN_LOG_OFF, .on_connect = declare_import},
                     .shows_progress = cli_has(arguments, "progress") || isatty(STDERR_FILENO)};
    int status = import_scene(&self, arguments);
    cli_lossless_close(&self.lossless);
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
            {"dry-run", NULL,
             "have the server judge it, say what would change, and change nothing"},
            {"progress", NULL, "show progress even when the error stream is no terminal"},
            CLI_SCHEMAS_FLAG,
            CLI_PEER_FLAGS,
            {0},
        },
    .run = run,
};
