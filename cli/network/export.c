/* `syntity export`: a space's saved state as a scene. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "commands.h"
#include "network/lossless.h"
#include "scene/scene.h"
#include "system.h"
#include "world/edit.h"
#include "world/orphans.h"

/** The file is the old one or the new one, whenever this is interrupted. */
static int replace_file(const char *path, syn_text contents) {
    syn_buffer draft = {0};
    syn_buffer_format(&draft, "%s.XXXXXX", path);
    if (draft.failed) {
        return cli_fail("out of memory");
    }
    char *draft_path = (char *)draft.data;
    int descriptor = mkstemp(draft_path);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    bool written = file && fwrite(contents.data, 1, contents.length, file) == contents.length &&
                   fflush(file) == 0 && cli_sync(descriptor);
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

/** Does here alone what the end of every session would: their children move to the root. */
static syn_status drop_session_entities(syn_world *world) {
    const syn_author *author = &(syn_author){.trusted = true};
    const syn_entities *entities = &world->entities;
    for (uint32_t slot = 1; slot < entities->slot_count; slot++) {
        if (syn_slot_visible(entities, slot) &&
            syn_slot_lifetime(entities, slot) == SYN_LIFETIME_SESSION) {
            SYN_TRY(syn_edit_destroy(world, author, slot));
        }
    }
    return syn_place_orphans(world, author, 0, SYN_SHARED_ORPHANS);
}

static syn_status save_persistent(syn_world *world, const syn_engine *schemas,
                                  syn_text *out_scene) {
    syn_edit_begin(world, SYN_EDIT_REMOTE);
    syn_status status = drop_session_entities(world);
    status = status == SYN_OK ? syn_scene_export(world, schemas, out_scene) : status;
    /* Ending the edit with a failure undoes it. */
    (void)syn_edit_end(world, SYN_ERR_STATE);
    return status;
}

static int export_space(cli_lossless_peer *self, const cli_arguments *arguments) {
    const cli_peer *peer = &self->peer;
    const char *path = cli_value(arguments, "out", NULL);
    syn_text scene = {0};
    CLI_TRY(cli_connect_losslessly(self, arguments, arguments->operands[0]));
    CLI_TRY(cli_peer_check(peer, save_persistent(peer->world, self->schemas, &scene)));
    if (path) {
        return replace_file(path, scene);
    }
    cli_print(scene);
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    cli_lossless_peer self = {.peer = {.log_level = SYN_LOG_OFF, .must_exist = true}};
    int status = export_space(&self, arguments);
    cli_lossless_close(&self);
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
