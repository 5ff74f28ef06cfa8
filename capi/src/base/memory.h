/* All of the library's memory comes from here, so that a host can supply it. */
#ifndef SYN_BASE_MEMORY_H
#define SYN_BASE_MEMORY_H

#include <stddef.h>

void *syn_malloc(size_t size);
void *syn_calloc(size_t count, size_t size);
void *syn_realloc(void *memory, size_t size);
void syn_free(void *memory);

/** A syn_realloc that keeps only the first `used` bytes. Where those are many, it gives their old
 * pages back as it copies, so that they are never resident twice. */
void *syn_grow(void *memory, size_t used, size_t size);

/** Zeroes `count` items of an array from `start` on, and lets the system have the pages that lie
 * within them until they are next written. Does nothing for a NULL array. */
void syn_discard(void *items, size_t start, size_t count, size_t item_size);

/** Lets the system have what has been freed, where the C library would keep it. */
void syn_return_freed_memory(void);

#endif
