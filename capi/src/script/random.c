/* Math.random and crypto.getRandomValues. */
#include "base/fork.h"
#include "base/hash.h"
#include "script/api.h"

/* The first is the web's limit, and the second that of syn_random_bytes. */
enum { MAX_FILL = 65536, MAX_DRAW = 256 };

/* Duktape's own is seeded by the clock, and would repeat in the children of a fork. */
double syn_meter_random(syn_meter *meter) {
    if (meter->process_mark != syn_process_mark) {
        meter->process_mark = syn_process_mark;
        syn_random_reseed(&meter->random);
    }
    return (double)(syn_random_next(&meter->random) >> 11) * 0x1p-53;
}

static duk_ret_t get_random_values(duk_context *context) {
    if (!syn_duktape_is_integer_array(context, 0)) {
        syn_throw(context, SYN_ERR_TYPE, "getRandomValues takes a typed array of integers");
    }
    duk_size_t size = 0;
    char *bytes = duk_require_buffer_data(context, 0, &size);
    if (size > MAX_FILL) {
        syn_throw(context, SYN_ERR_LIMIT, "getRandomValues fills at most %d bytes", MAX_FILL);
    }
    for (size_t start = 0; start < size; start += MAX_DRAW) {
        if (!syn_random_bytes(bytes + start, size - start < MAX_DRAW ? size - start : MAX_DRAW)) {
            syn_throw(context, SYN_ERR_STATE, "the system has no secure source of randomness");
        }
    }
    /* All this is one instruction to the interpreter. */
    syn_duktape_meter(context)->steps -= (int32_t)size;
    return 1;
}

const syn_member syn_crypto_members[] = {{"getRandomValues", get_random_values, 1}, {NULL}};
