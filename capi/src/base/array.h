/* Growable arrays. A zeroed one is empty; free its `items` when done. */
#ifndef SYN_BASE_ARRAY_H
#define SYN_BASE_ARRAY_H

#include "base/common.h"

#define SYN_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/** Makes room for `extra` more items. False when out of memory, with the array unchanged. */
#define SYN_RESERVE(array, extra)                                                                  \
    ((uint64_t)(array).count + (extra) <= (array).capacity ||                                      \
     syn_array_grow(&(array).items, &(array).capacity, (uint64_t)(array).count + (extra),          \
                    sizeof *(array).items))

/** Appends an item. False when out of memory. */
#define SYN_PUSH(array, ...)                                                                       \
    (SYN_RESERVE(array, 1) && ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

/** Frees the items and leaves the array empty. */
#define SYN_ARRAY_FREE(array) (syn_free((array).items), memset(&(array), 0, sizeof(array)))

/** An array that also shrinks at its front, without moving what stays. `skipped` is how many places
 * of its allocation lie before `items`. Use the next three macros on it, not those above. */
#define SYN_QUEUE(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
        uint32_t skipped;                                                                          \
    }

#define SYN_QUEUE_RESERVE(queue, extra)                                                            \
    ((uint64_t)(queue).count + (extra) <= (queue).capacity ||                                      \
     syn_queue_grow(&(queue).items, (queue).count, &(queue).capacity, &(queue).skipped, extra,     \
                    sizeof *(queue).items))

/** Drops the first `dropped` items. An empty queue starts again where its memory is warmest. */
#define SYN_QUEUE_DROP(queue, dropped)                                                             \
    do {                                                                                           \
        (queue).count -= (dropped);                                                                \
        int64_t step = (queue).count > 0 ? (int64_t)(dropped) : -(int64_t)(queue).skipped;         \
        (queue).items += step;                                                                     \
        (queue).capacity -= (uint32_t)step;                                                        \
        (queue).skipped += (uint32_t)step;                                                         \
    } while (0)

#define SYN_QUEUE_FREE(queue)                                                                      \
    (syn_free((queue).items ? (queue).items - (queue).skipped : NULL),                             \
     memset(&(queue), 0, sizeof(queue)))

bool syn_queue_grow(void *items, uint32_t count, uint32_t *capacity, uint32_t *skipped,
                    uint32_t extra, size_t item_size);

/** `items` is the address of the array's pointer. */
bool syn_array_grow(void *items, uint32_t *capacity, uint64_t needed, size_t item_size);

/** Reallocates the array whose pointer is at `items`. False leaves it unchanged. */
bool syn_resize(void *items, size_t count, size_t item_size);

/** Like syn_resize, and zeroes the items from `old_count` on. */
bool syn_resize_zeroed(void *items, size_t old_count, size_t count, size_t item_size);

/** For arrays that are NULL until first needed: like syn_resize_zeroed, but leaves NULL alone. */
bool syn_resize_optional(void *items, size_t old_count, size_t count, size_t item_size);

/** Makes such an array, zeroed, unless it exists. */
bool syn_ensure_optional(void *items, size_t count, size_t item_size);

#endif
