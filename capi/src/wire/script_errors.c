#include "wire/script_errors.h"

#include "base/hash.h"

static void release(const syn_script_error *error) {
    syn_blob_release(error->source);
    syn_blob_release(error->text);
}

void syn_script_errors_free(syn_script_errors *errors) {
    for (uint32_t index = 0; index < errors->count; index++) {
        release(&errors->items[index]);
    }
    syn_free(errors->items);
    *errors = (syn_script_errors){0};
}

static void drop(syn_script_errors *errors, uint32_t index) {
    syn_script_error *place = &errors->items[index];
    release(place);
    memmove(place, place + 1, (--errors->count - index) * sizeof *place);
}

static void make_way(syn_script_errors *errors, const syn_script_error *error) {
    for (uint32_t index = 0; index < errors->count; index++) {
        const syn_script_error *old = &errors->items[index];
        if (syn_same_id(old->entity, error->entity) && old->type_id == error->type_id &&
            old->component == error->component) {
            drop(errors, index);
            return;
        }
    }
    if (errors->count == SYN_MAX_SCRIPT_ERRORS) {
        drop(errors, 0);
    }
}

/* Cuts between characters. */
static syn_text shortened(syn_text text) {
    if (text.length > SYN_MAX_SCRIPT_ERROR_BYTES) {
        text.length = SYN_MAX_SCRIPT_ERROR_BYTES;
        while (((uint8_t)text.data[text.length] & 0xC0) == 0x80) {
            text.length--;
        }
    }
    return text;
}

const syn_script_error *syn_script_errors_put(syn_script_errors *errors, const syn_world *world,
                                              syn_ref script, const syn_script_error *details,
                                              syn_text text) {
    syn_script_error error = *details;
    if (!SYN_RESERVE(*errors, 1) || !syn_blob_create(shortened(text), &error.text)) {
        return NULL;
    }
    error.entity = syn_slot_id(&world->entities, syn_row_of(script)->entity);
    error.type_id = script.pool->type_id;
    error.component = syn_ref_id(script);
    error.source = syn_blob_retain(syn_code_of(script));
    make_way(errors, &error);
    errors->items[errors->count] = error;
    return &errors->items[errors->count++];
}

syn_ref syn_script_error_subject(const syn_world *world, const syn_script_error *error) {
    uint32_t entity = syn_entities_find(&world->entities, error->entity);
    const syn_pool *pool = syn_find_pool(world, error->type_id);
    return entity && syn_is_code_type(error->type_id)
               ? syn_find_component(world, entity, pool, error->component)
               : (syn_ref){0};
}

syn_ref syn_script_error_current(const syn_world *world, const syn_script_error *error) {
    syn_ref script = syn_script_error_subject(world, error);
    bool is_current = script.pool && syn_text_equal(syn_blob_text(syn_code_of(script)),
                                                    syn_blob_text(error->source));
    return is_current ? script : (syn_ref){0};
}

uint64_t syn_source_checksum(const syn_blob *source) {
    return syn_hash_text(syn_blob_text(source), 0);
}

void syn_write_script_error(syn_buffer *out, const syn_script_error *error) {
    syn_write_id(out, error->entity);
    syn_write_number(out, error->type_id);
    syn_write_number(out, error->component);
    syn_write_status(out, error->status);
    syn_write_text(out, syn_blob_text(error->text));
}

void syn_write_script_error_record(syn_buffer *out, const syn_script_error *error) {
    size_t start = syn_record_begin(out, SYN_RECORD_SCRIPT_ERROR);
    syn_write_number(out, error->runner);
    syn_write_number(out, error->time);
    syn_write_script_error(out, error);
    syn_record_end(out, start);
}

syn_text syn_read_script_error(syn_reader *fields, syn_script_error *error) {
    error->entity = syn_read_id(fields);
    error->type_id = syn_read_number(fields);
    error->component = syn_read_number(fields);
    error->status = syn_read_status(fields);
    return syn_read_utf8(fields, SYN_MAX_SCRIPT_ERROR_BYTES);
}
