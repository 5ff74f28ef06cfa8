#include "wire/compiling.h"

enum { NO_SCRIPT, COMPILED, FAILED };

static syn_digest read_digest(syn_reader *reader) {
    syn_digest digest;
    for (uint32_t index = 0; index < SYN_DIGEST_BYTES; index++) {
        digest.bytes[index] = syn_read_byte(reader);
    }
    return digest;
}

void syn_write_compile_question(syn_buffer *out, const syn_compile_question *question) {
    syn_buffer_append_byte(out, SYN_WIRE_COMPILE);
    syn_buffer_append(out, question->source.bytes, SYN_DIGEST_BYTES);
    syn_write_id(out, question->entity);
    syn_write_number(out, question->component);
}

syn_compile_question syn_read_compile_question(syn_reader *reader) {
    syn_compile_question question = {.source = read_digest(reader)};
    question.entity = syn_read_id(reader);
    question.component = syn_read_number(reader);
    return question;
}

void syn_write_compiled(syn_buffer *out, const syn_digest *source, const syn_compiled *compiled) {
    syn_buffer_append_byte(out, SYN_WIRE_COMPILED);
    syn_buffer_append(out, source->bytes, SYN_DIGEST_BYTES);
    if (!compiled) {
        syn_write_number(out, NO_SCRIPT);
        return;
    }
    syn_write_number(out, compiled->status == SYN_OK ? COMPILED : FAILED);
    if (compiled->status != SYN_OK) {
        syn_write_status(out, compiled->status);
        syn_write_number(out, compiled->line);
    }
    syn_write_text(out, compiled->text);
}

bool syn_read_compiled(syn_reader *reader, syn_digest *out_source, syn_compiled *out_compiled) {
    *out_source = read_digest(reader);
    *out_compiled = (syn_compiled){0};
    uint64_t outcome = syn_read_at_most(reader, FAILED);
    if (outcome == FAILED) {
        out_compiled->status = syn_read_status(reader);
        out_compiled->line = syn_read_u32(reader);
    }
    if (outcome != NO_SCRIPT) {
        out_compiled->text = syn_read_utf8(reader, UINT32_MAX);
    }
    return outcome != NO_SCRIPT;
}
