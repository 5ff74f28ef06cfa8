/* A caller's array of handles, which is filled as far as it reaches while all are counted. */
#ifndef SYN_WORLD_HANDLE_LIST_H
#define SYN_WORLD_HANDLE_LIST_H

#include "base/common.h"

typedef struct syn_handle_list {
    uint64_t *handles;
    uint32_t capacity;
    uint32_t count;
} syn_handle_list;

static inline syn_handle_list syn_handle_list_over(uint64_t *handles, uint32_t capacity) {
    return (syn_handle_list){handles, capacity, 0};
}

static inline void syn_list_handle(syn_handle_list *list, uint64_t handle) {
    if (list->count < list->capacity) {
        list->handles[list->count] = handle;
    }
    list->count++;
}

#endif
