#include "space/state.h"

/* A question is short and its reply may be long, so it counts as this many messages. */
enum { QUESTION_COST = 50 };

static void release(syn_space_program *program) {
    syn_blob_release(program->source);
    syn_blob_release(program->text);
}

void syn_space_compiling_free(syn_space *space) {
    for (uint32_t index = 0; index < space->compiling.programs.count; index++) {
        release(&space->compiling.programs.items[index]);
    }
    SYN_ARRAY_FREE(space->compiling.programs);
}

void syn_link_forget_compiling(syn_link *link) {
    SYN_ARRAY_FREE(link->compiling);
}

static syn_space_program *find(const syn_space *space, const syn_digest *digest) {
    for (uint32_t index = 0; index < space->compiling.programs.count; index++) {
        if (syn_digest_equal(&space->compiling.programs.items[index].digest, digest)) {
            return &space->compiling.programs.items[index];
        }
    }
    return NULL;
}

/* A source that nothing else refers to is no script's any more. */
static void drop_unused(syn_space_compiling *compiling) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < compiling->programs.count; index++) {
        syn_space_program *program = &compiling->programs.items[index];
        if (program->state == SYN_SOURCE_DONE && program->source->references == 1) {
            release(program);
        } else {
            compiling->programs.items[kept++] = *program;
        }
    }
    compiling->programs.count = kept;
}

static bool has_script(const syn_link *link, uint32_t entity, const syn_pool *pool) {
    syn_writer reader = syn_session_writer(link->session);
    return syn_may_read(link->space, &reader, entity, pool) &&
           (!link->interest.view || syn_view_has(link->interest.view, entity));
}

/* The source that a question is about, if the peer has that Script now. */
static syn_blob *visible_source(const syn_link *link, const syn_compile_question *question) {
    syn_space *space = link->space;
    uint32_t entity = syn_entities_find(&space->world->entities, question->entity);
    const syn_pool *pool = syn_find_pool(space->world, SYN_SCRIPT);
    if (!entity || !has_script(link, entity, pool)) {
        return NULL;
    }
    syn_ref script = syn_find_component(space->world, entity, pool, question->component);
    syn_blob *source = script.pool ? syn_code_of(script) : NULL;
    syn_text text = syn_blob_text(source);
    if (text.length == 0 || text.length > SYN_MAX_COMPILED_SOURCE_BYTES) {
        return NULL;
    }
    const syn_space_program *known = find(space, &question->source);
    if (known) {
        return syn_text_equal(text, syn_blob_text(known->source)) ? source : NULL;
    }
    syn_digest digest = syn_sha256_of(text.data, text.length);
    return syn_digest_equal(&digest, &question->source) ? source : NULL;
}

static void reply(syn_link *link, const syn_digest *source, const syn_compiled *compiled) {
    syn_write_compiled(&link->space->scratch, source, compiled);
    syn_send_scratch(link);
}

static uint32_t place_of(const syn_link *link, const syn_digest *source) {
    uint32_t place = 0;
    while (place < link->compiling.count &&
           !syn_digest_equal(&link->compiling.items[place].source, source)) {
        place++;
    }
    return place;
}

/* False when out of memory. */
static bool await_compiler(syn_link *link, const syn_compile_question *question, syn_blob *source) {
    syn_space_compiling *compiling = &link->space->compiling;
    if (!find(link->space, &question->source)) {
        drop_unused(compiling);
        if (!SYN_RESERVE(compiling->programs, 1)) {
            return false;
        }
        compiling->programs.items[compiling->programs.count++] =
            (syn_space_program){.digest = question->source, .source = syn_blob_retain(source)};
        compiling->wanted++;
    }
    return place_of(link, &question->source) < link->compiling.count ||
           SYN_PUSH(link->compiling, *question);
}

void syn_handle_compile(syn_link *link, syn_reader *message) {
    syn_compile_question question = syn_read_compile_question(message);
    if (message->failed) {
        return;
    }
    syn_link_charge_messages(link, QUESTION_COST);
    syn_blob *source = visible_source(link, &question);
    const syn_space_program *program = find(link->space, &question.source);
    if (!source) {
        reply(link, &question.source, NULL);
    } else if (program && program->state == SYN_SOURCE_DONE) {
        reply(link, &question.source, &program->compiled);
    } else {
        syn_space_survives(link->space, await_compiler(link, &question, source));
    }
}

/* The peer may have lost the Script, or the right to read it, while it waited. */
static void reply_to_waiting(syn_space *space, const syn_digest *source,
                             const syn_compiled *compiled) {
    for (uint32_t index = 0; index < space->links.count && !space->has_stopped; index++) {
        syn_link *link = space->links.items[index];
        uint32_t place = place_of(link, source);
        if (place == link->compiling.count) {
            continue;
        }
        syn_compile_question question = link->compiling.items[place];
        link->compiling.items[place] = link->compiling.items[--link->compiling.count];
        if (link->session && !link->has_ended) {
            reply(link, source, visible_source(link, &question) ? compiled : NULL);
        }
    }
}

static void drop(syn_space *space, syn_space_program *program) {
    syn_space_program *end = space->compiling.programs.items + --space->compiling.programs.count;
    syn_digest digest = program->digest;
    release(program);
    memmove(program, program + 1, (size_t)(end - program) * sizeof *program);
    reply_to_waiting(space, &digest, NULL);
}

bool syn_space_take_source(syn_space *space, syn_buffer *out_source, syn_digest *out_digest) {
    syn_space_compiling *compiling = &space->compiling;
    for (uint32_t index = 0; compiling->wanted > 0 && !space->has_stopped;) {
        syn_space_program *program = &compiling->programs.items[index];
        if (program->state != SYN_SOURCE_WANTED) {
            index++;
            continue;
        }
        compiling->wanted--;
        if (program->source->references == 1) {
            drop(space, program);
            continue;
        }
        program->state = SYN_SOURCE_TAKEN;
        *out_digest = program->digest;
        syn_buffer_clear(out_source);
        syn_buffer_append(out_source, program->source->data, program->source->length);
        return syn_space_survives(space, !out_source->failed);
    }
    return false;
}

void syn_space_give_compiled(syn_space *space, const syn_digest *source,
                             const syn_compiled *compiled) {
    syn_space_program *program = find(space, source);
    if (!program || program->state != SYN_SOURCE_TAKEN ||
        !syn_space_survives(space, syn_blob_create(compiled->text, &program->text))) {
        return;
    }
    program->state = SYN_SOURCE_DONE;
    program->compiled = *compiled;
    program->compiled.text = syn_blob_text(program->text);
    reply_to_waiting(space, source, &program->compiled);
}
