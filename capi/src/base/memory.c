#include <stdatomic.h>

#include "base/common.h"
#include "syntity/allocator.h"

// NOLINTBEGIN(*-non-const-global-variables): memory outlives any one engine or world.
static syn_allocator supplied;
static atomic_bool has_allocated;
// NOLINTEND(*-non-const-global-variables)

syn_status syn_set_allocator(const syn_allocator *allocator) {
    syn_allocator given = {.size = sizeof given};
    if (!syn_sized_read(&given, sizeof given, allocator) || !given.allocate || !given.reallocate ||
        !given.release) {
        return SYN_ERR_ARGUMENT;
    }
    if (atomic_load(&has_allocated)) {
        return SYN_ERR_STATE;
    }
    supplied = given;
    return SYN_OK;
}

/* Reads first, so that threads do not fight over the cache line. */
static void note_allocation(void) {
    if (!atomic_load_explicit(&has_allocated, memory_order_relaxed)) {
        atomic_store(&has_allocated, true);
    }
}

void *syn_malloc(size_t size) {
    note_allocation();
    size += size == 0;
    return supplied.allocate ? supplied.allocate(supplied.user, size) : malloc(size);
}

void *syn_calloc(size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) {
        return NULL;
    }
    if (!supplied.allocate) {
        note_allocation();
        return calloc(count * size + (count * size == 0), 1);
    }
    void *memory = syn_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *syn_realloc(void *memory, size_t size) {
    if (!memory) {
        return syn_malloc(size);
    }
    size += size == 0;
    return supplied.allocate ? supplied.reallocate(supplied.user, memory, size)
                             : realloc(memory, size);
}

void syn_free(void *memory) {
    if (!supplied.allocate) {
        free(memory);
    } else if (memory) {
        supplied.release(supplied.user, memory);
    }
}
