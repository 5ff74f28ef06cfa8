/* All of the library's memory comes from here, so that a host can supply it. */
#ifndef SYN_BASE_MEMORY_H
#define SYN_BASE_MEMORY_H

#include <stddef.h>

void *syn_malloc(size_t size);
void *syn_calloc(size_t count, size_t size);
void *syn_realloc(void *memory, size_t size);
void syn_free(void *memory);

#endif
