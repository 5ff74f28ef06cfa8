#include "script/compiled_cache.h"

enum { MAX_ENTRIES = 1024, MAX_BYTES = 16 << 20, MAX_TRIES = 100000 };

typedef struct entry {
    syn_digest source;
    syn_compiled compiled;
    char text[];
} entry;

/* A ring, in which the newest replaces the oldest. */
static entry *entries[MAX_ENTRIES];
static uint32_t oldest;
static uint32_t count;
static size_t bytes;
static atomic_flag is_busy = ATOMIC_FLAG_INIT;

/* It gives up, since a fork may have copied the flag while another thread held it. */
static bool enter(void) {
    for (uint32_t tries = 0; tries < MAX_TRIES; tries++) {
        if (!atomic_flag_test_and_set(&is_busy)) {
            return true;
        }
    }
    return false;
}

bool syn_compiled_cache_find(const syn_digest *source, syn_buffer *text,
                             syn_compiled *out_compiled) {
    if (!enter()) {
        return false;
    }
    bool is_found = false;
    for (uint32_t index = 0; index < count && !is_found; index++) {
        const entry *each = entries[(oldest + index) % MAX_ENTRIES];
        is_found = syn_digest_equal(&each->source, source);
        if (is_found) {
            *out_compiled = each->compiled;
            syn_buffer_append(text, each->text, each->compiled.text.length);
            out_compiled->text = syn_buffer_text(text);
        }
    }
    atomic_flag_clear(&is_busy);
    return is_found && !text->failed;
}

void syn_compiled_cache_put(const syn_digest *source, const syn_compiled *compiled) {
    size_t length = compiled->text.length;
    entry *made = length <= MAX_BYTES ? syn_malloc(sizeof *made + length) : NULL;
    if (!made || !enter()) {
        syn_free(made);
        return;
    }
    *made = (entry){*source, *compiled};
    memcpy(made->text, compiled->text.data, length);
    for (; count == MAX_ENTRIES || bytes + length > MAX_BYTES; count--) {
        bytes -= entries[oldest]->compiled.text.length;
        syn_free(entries[oldest]);
        oldest = (oldest + 1) % MAX_ENTRIES;
    }
    entries[(oldest + count++) % MAX_ENTRIES] = made;
    bytes += length;
    atomic_flag_clear(&is_busy);
}
