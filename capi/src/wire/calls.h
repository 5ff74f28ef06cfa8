/* The parts of calls and their answers that both ends of a link read. */
#ifndef SYN_WIRE_CALLS_H
#define SYN_WIRE_CALLS_H

#include "calls/calls.h"
#include "wire/bytes.h"

/** The most calls that a client has sent past the first whose outcome it lacks. */
#define SYN_MAX_CALLS_IN_FLIGHT 64U

/** A call's number for its runner starts with that runner's round. The server begins a new round
 * when it refuses an answer, and takes no answer from an earlier one, since each handler builds on
 * the edits of those before it. */
static inline uint32_t syn_call_round(uint64_t number) {
    return (uint32_t)(number >> 32);
}

/** What an answering group starts with, and what a RESULT holds. */
typedef struct syn_call_answer {
    uint64_t number;
    syn_outcome outcome;
} syn_call_answer;

void syn_write_call_answer(syn_buffer *out, const syn_call_answer *answer);
syn_call_answer syn_read_call_answer(syn_reader *reader);

/* The entity, the name and the parameters. */

void syn_write_call(syn_buffer *out, const syn_arrived_call *call);

/** False when out of memory. */
bool syn_read_call(syn_reader *reader, syn_arrived_call *call);

#endif
