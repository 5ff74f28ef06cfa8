#include "base/array.h"

bool syn_resize(void *items, size_t count, size_t item_size) {
    if (count == 0 || count > SIZE_MAX / item_size) {
        return count == 0;
    }
    void *memory = NULL;
    memcpy(&memory, items, sizeof memory);
    memory = syn_realloc(memory, count * item_size);
    if (!memory) {
        return false;
    }
    memcpy(items, &memory, sizeof memory);
    return true;
}

bool syn_resize_zeroed(void *items, size_t old_count, size_t count, size_t item_size) {
    if (!syn_resize(items, count, item_size)) {
        return false;
    }
    if (count > old_count) {
        char *memory = NULL;
        memcpy(&memory, items, sizeof memory);
        memset(memory + old_count * item_size, 0, (count - old_count) * item_size);
    }
    return true;
}

bool syn_array_grow(void *items, uint32_t *capacity, uint64_t needed, size_t item_size) {
    uint64_t grown = *capacity ? (uint64_t)*capacity * 2 : 8;
    if (grown < needed || grown > UINT32_MAX) {
        grown = needed;
    }
    if (grown > UINT32_MAX || !syn_resize(items, (size_t)grown, item_size)) {
        return false;
    }
    *capacity = (uint32_t)grown;
    return true;
}

/* After moving the items it leaves room for as many again, so that moving is rare. */
bool syn_queue_grow(void *items, uint32_t count, uint32_t *capacity, uint32_t *skipped,
                    uint32_t extra, size_t item_size) {
    uint64_t needed = (uint64_t)count + extra;
    if (*skipped > 0) {
        char *memory = NULL;
        memcpy(&memory, items, sizeof memory);
        memory = memmove(memory - *skipped * item_size, memory, count * item_size);
        memcpy(items, &memory, sizeof memory);
        *capacity += *skipped;
        *skipped = 0;
        needed += count;
    }
    return needed <= *capacity || syn_array_grow(items, capacity, needed, item_size);
}

static bool is_allocated(const void *items) {
    void *memory = NULL;
    memcpy(&memory, items, sizeof memory);
    return memory != NULL;
}

bool syn_resize_optional(void *items, size_t old_count, size_t count, size_t item_size) {
    return !is_allocated(items) || syn_resize_zeroed(items, old_count, count, item_size);
}

bool syn_ensure_optional(void *items, size_t count, size_t item_size) {
    return is_allocated(items) || syn_resize_zeroed(items, 0, count, item_size);
}
