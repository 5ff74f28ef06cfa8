#include "schema/names.h"

typedef struct syn_name_slot {
    const char *name;
    const void *item;
    uint32_t length;
    uint32_t hash;
} syn_name_slot;

/* FNV-1a, which is quick on a few bytes. */
static uint32_t hash_of(syn_text name) {
    uint32_t hash = 2166136261U;
    for (uint32_t index = 0; index < name.length; index++) {
        hash = (hash ^ (uint8_t)name.data[index]) * 16777619U;
    }
    return hash ^ (hash >> 15);
}

bool syn_names_create(syn_names *names, syn_arena *arena, uint32_t count) {
    uint32_t capacity = 1;
    while (capacity <= count * 2) {
        capacity *= 2;
    }
    *names = (syn_names){syn_arena_allocate(arena, capacity, sizeof *names->slots), capacity - 1};
    return names->slots != NULL;
}

void syn_names_add(syn_names *names, syn_text name, const void *item) {
    if (name.length > 0) {
        uint32_t hash = hash_of(name);
        uint32_t index = hash & names->mask;
        while (names->slots[index].item) {
            index = (index + 1) & names->mask;
        }
        names->slots[index] = (syn_name_slot){name.data, item, name.length, hash};
    }
}

const void *syn_names_find(const syn_names *names, syn_text name) {
    if (!names->slots) {
        return NULL;
    }
    uint32_t hash = hash_of(name);
    for (uint32_t index = hash & names->mask;; index = (index + 1) & names->mask) {
        const syn_name_slot *slot = &names->slots[index];
        if (!slot->item || (slot->hash == hash && slot->length == name.length &&
                            memcmp(slot->name, name.data, name.length) == 0)) {
            return slot->item;
        }
    }
}
