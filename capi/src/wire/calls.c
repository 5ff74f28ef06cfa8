#include "wire/calls.h"

#include "syntity/message.h"

void syn_write_call_answer(syn_buffer *out, const syn_call_answer *answer) {
    syn_write_number(out, answer->number);
    syn_write_number(out, (uint32_t)-answer->outcome.status);
    syn_write_text(out, answer->outcome.text);
}

syn_call_answer syn_read_call_answer(syn_reader *reader) {
    syn_call_answer answer = {.number = syn_read_number(reader)};
    answer.outcome.status = (syn_status) - (int32_t)syn_read_at_most(reader, INT16_MAX);
    answer.outcome.text = syn_read_utf8(reader, SYN_MAX_MESSAGE_BYTES);
    return answer;
}

void syn_write_call(syn_buffer *out, const syn_arrived_call *call) {
    syn_write_id(out, call->entity);
    syn_write_text(out, syn_blob_text(call->name));
    syn_write_text(out, syn_blob_text(call->text));
}

bool syn_read_call(syn_reader *reader, syn_arrived_call *call) {
    call->entity = syn_read_id(reader);
    return syn_blob_create(syn_read_utf8(reader, SYN_MAX_NAME_BYTES), &call->name) &&
           syn_blob_create(syn_read_utf8(reader, SYN_MAX_MESSAGE_BYTES), &call->text);
}
