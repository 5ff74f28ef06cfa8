/* `syntity import`: merges a scene into a space, or restores the space from it. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/hash.h"
#include "commands.h"
#include "net/connection.h"
#include "network/lossless.h"
#include "sync/client.h"
#include "world/scene.h"
#include "world/world.h"

typedef struct importer {
    cli_peer peer;
    bool shows_progress;
    syn_buffer scene;
    syn_table before; /**< A digest of each entity, by id. */
    uint64_t added;
    uint64_t changed;
    uint64_t unchanged;
} importer;

static uint64_t digest_component(syn_ref component) {
    const syn_pool *pool = component.pool;
    uint64_t digest = syn_hash_text(syn_blob_text(syn_ref_name(component)), pool->type_id);
    digest = syn_mix(digest + syn_ref_id(component));
    for (uint32_t index = 0; index < pool->columns.count; index++) {
        const syn_column *column = pool->columns.items[index];
        if (syn_column_has(column, component.row)) {
            syn_cell cell = syn_column_cell(column, component.row);
            bool is_text = column->type == SYN_VALUE_STRING || column->type == SYN_VALUE_MAP;
            syn_text bytes = {(const char *)cell.words, sizeof cell.words};
            digest = syn_hash_text(is_text ? syn_blob_text(cell.blob) : bytes, digest + index);
        }
    }
    return digest;
}

static uint64_t digest_entity(const syn_world *world, uint32_t slot) {
    const syn_entities *entities = &world->entities;
    uint64_t digest = syn_hash_text(syn_name_text(syn_slot_name(entities, slot)),
                                    syn_slot_links(entities, slot).parent);
    for (syn_ref each = syn_first_component(world, slot); each.pool;
         each = syn_next_component(world, each)) {
        digest = syn_mix(digest) + digest_component(each);
    }
    return digest;
}

/** The next persistent entity after `slot`, or 0. */
static uint32_t next_saved(const syn_entities *entities, uint32_t slot) {
    while (++slot < entities->slot_count) {
        if (syn_slot_visible(entities, slot) &&
            syn_slot_lifetime(entities, slot) == SYN_LIFETIME_PERSISTENT) {
            return slot;
        }
    }
    return 0;
}

static int note_entities(importer *self) {
    const syn_world *world = self->peer.world;
    for (uint32_t slot = 0; (slot = next_saved(&world->entities, slot));) {
        syn_id id = syn_slot_id(&world->entities, slot);
        if (!syn_table_put(&self->before, id.high, id.low, digest_entity(world, slot))) {
            return cli_fail("out of memory");
        }
    }
    return CLI_OK;
}

static void count_changes(importer *self) {
    const syn_world *world = self->peer.world;
    for (uint32_t slot = 0; (slot = next_saved(&world->entities, slot));) {
        syn_id id = syn_slot_id(&world->entities, slot);
        const uint64_t *before = syn_table_find(&self->before, id.high, id.low);
        if (!before) {
            self->added++;
        } else if (*before != digest_entity(world, slot)) {
            self->changed++;
        } else {
            self->unchanged++;
        }
    }
}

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
        double total = (double)(info.unsaved > unsent ? info.unsaved : unsent) / 1e6;
        (void)fprintf(stderr, "sent %6.1f of %6.1f MB%17s%c", total - (double)unsent / 1e6, total,
                      "", end);
    }
}

/** Leaves the transaction open, unless it fails. */
static int apply_scene(importer *self, const cli_arguments *arguments) {
    syn_world *world = self->peer.world;
    CLI_TRY(note_entities(self));
    CLI_TRY(cli_peer_check(&self->peer, syn_transaction_begin(world)));
    int status = cli_has(arguments, "replace")
                     ? cli_peer_check(&self->peer, syn_client_begin_restore(syn_client_of(world)))
                     : CLI_OK;
    if (status == CLI_OK && syn_scene_load(world, self->scene.data, self->scene.length) != SYN_OK) {
        status = cli_fail("%s: %s", arguments->operands[1], world->error.text);
    }
    if (status != CLI_OK) {
        (void)syn_transaction_abort(world);
    }
    syn_buffer_free(&self->scene);
    return status;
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
    count_changes(self);
    CLI_TRY(dry_run ? cli_peer_check(&self->peer, syn_transaction_abort(self->peer.world))
                    : save(self));
    printf("entities: %" PRIu64 " added, %" PRIu64 " changed, %" PRIu64 " removed, %" PRIu64
           " unchanged%s\n",
           self->added, self->changed, self->before.count - self->changed - self->unchanged,
           self->unchanged, dry_run ? " (a dry run: nothing was sent)" : "");
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    importer self = {.peer = {.log_level = SYN_LOG_OFF},
                     .shows_progress = cli_has(arguments, "progress") || isatty(STDERR_FILENO)};
    int status = import_scene(&self, arguments);
    cli_peer_close(&self.peer);
    syn_buffer_free(&self.scene);
    syn_table_free(&self.before);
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
