#include "jobs/importer.h"

#include "base/asset_uri.h"
#include "client/client.h"
#include "world/edit.h"

/* A restore ends all authority, which must therefore not refuse what prepares it. */
static const syn_author preparer = {.trusted = true};

void syn_importer_init(syn_importer *importer, syn_world *world, const syn_engine *schemas,
                       uint64_t scene_size, bool replace) {
    *importer = (syn_importer){.reader.world = world,
                               .schemas = schemas,
                               .scene_size = scene_size,
                               .is_counting = replace,
                               .is_waiting = true};
    syn_json_stream_open(&importer->reader.input);
}

void syn_importer_free(syn_importer *importer) {
    syn_import_free(&importer->pass);
    syn_scene_reader_free(&importer->reader);
    *importer = (syn_importer){0};
}

uint32_t syn_importer_wanted(const syn_importer *importer) {
    const syn_json_stream *input = &importer->reader.input;
    uint64_t left = importer->is_waiting ? importer->scene_size - input->supplied : 0;
    uint32_t wanted = syn_json_stream_wanted(input);
    return left < wanted ? (uint32_t)left : wanted;
}

void syn_importer_supply(syn_importer *importer, syn_text bytes) {
    syn_json_stream *input = &importer->reader.input;
    syn_json_stream_supply(input, bytes, input->supplied + bytes.length == importer->scene_size);
    importer->is_waiting = false;
    syn_text window = input->json.source;
    syn_digest digest;
    importer->mentions_assets |=
        syn_find_asset_uri(window.data, window.length, &(size_t){0}, &digest);
}

/* Nothing here is ever undone or read again, so neither the journal nor the world need keep what
 * has been encoded. */
static syn_status encode(syn_importer *self) {
    syn_world *world = self->reader.world;
    SYN_TRY(self->is_counting ? SYN_OK : syn_client_add_to_import(syn_client_of(world)));
    SYN_TRY(syn_import_shed(&self->pass));
    syn_edit_forget(world);
    return SYN_OK;
}

static syn_status drain(void *importer) {
    syn_importer *self = importer;
    return self->reader.world->journal.entries.count < SYN_FORGOTTEN_AT_ONCE ? SYN_OK
                                                                             : encode(self);
}

/* A few entries may hold long values, so each piece of the scene is encoded before the next. */
static syn_status run_pass(syn_importer *self) {
    syn_status status = syn_import_run(&self->pass);
    SYN_TRY(status == SYN_PENDING ? encode(self) : SYN_OK);
    return status;
}

static void begin_pass(syn_importer *self, bool counts) {
    syn_import_free(&self->pass);
    self->pass = (syn_import){.reader = &self->reader,
                              .author = counts ? &preparer : &syn_host,
                              .schemas = self->schemas,
                              .replace = counts,
                              .drain = drain,
                              .drain_self = self};
}

static syn_status begin_restore(syn_importer *self) {
    syn_world *world = self->reader.world;
    self->summary = self->pass.summary;
    begin_pass(self, true);
    SYN_TRY(syn_import_destroy_surplus(&self->pass));
    syn_edit_forget(world);
    self->is_counting = false;
    syn_scene_reader_rewind(&self->reader);
    begin_pass(self, false);
    return syn_client_begin_restore(syn_client_of(world));
}

static syn_status run(syn_importer *self) {
    syn_world *world = self->reader.world;
    SYN_TRY(syn_scene_read_heading(&self->reader));
    if (!self->pass.reader) {
        SYN_TRY(syn_transaction_begin(world));
        SYN_TRY(syn_scene_share_types(&self->reader));
        begin_pass(self, self->is_counting);
    }
    if (self->is_counting) {
        SYN_TRY(run_pass(self));
        SYN_TRY(begin_restore(self));
        self->has_counted = true;
    }
    SYN_TRY(run_pass(self));
    if (!self->has_counted) {
        self->summary = self->pass.summary;
    }
    /* The types of version 1 are only names. */
    syn_text schema =
        self->reader.version > 1 ? syn_buffer_text(&self->reader.types) : syn_text_of("");
    SYN_TRY(syn_client_end_import(syn_client_of(world), schema));
    return syn_transaction_commit(world);
}

syn_status syn_importer_run(syn_importer *importer) {
    if (importer->is_waiting && importer->scene_size == 0) {
        syn_importer_supply(importer, syn_text_of(""));
    }
    syn_status status = importer->is_waiting ? SYN_PENDING : run(importer);
    importer->is_waiting = status == SYN_PENDING;
    importer->mentions_assets |= importer->reader.has_assets;
    /* Each array that grows leaves its old place resident, which adds half again to the peak. */
    syn_return_freed_memory();
    return status;
}
