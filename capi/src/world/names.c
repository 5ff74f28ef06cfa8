/* The index of entities by name. */
#include "base/hash.h"
#include "base/text.h"
#include "world/entities.h"

static syn_name **bucket_of(const syn_entities *entities, uint64_t hash) {
    return &entities->name_buckets[hash & (entities->name_bucket_count - 1)];
}

static syn_name *find(const syn_entities *entities, syn_text text, uint64_t hash) {
    syn_name *name = entities->name_count ? *bucket_of(entities, hash) : NULL;
    while (name && !(name->hash == hash && syn_text_equal(syn_name_text(name), text))) {
        name = name->next;
    }
    return name;
}

static void insert(syn_entities *entities, syn_name *name) {
    syn_name **bucket = bucket_of(entities, name->hash);
    name->next = *bucket;
    *bucket = name;
}

static bool grow(syn_entities *entities) {
    syn_name **old = entities->name_buckets;
    uint32_t old_count = entities->name_bucket_count;
    uint32_t count = old_count ? old_count * 2 : 16;
    syn_name **buckets = syn_calloc(count, sizeof(syn_name *));
    if (!buckets) {
        return false;
    }
    entities->name_buckets = buckets;
    entities->name_bucket_count = count;
    for (uint32_t index = 0; index < old_count; index++) {
        for (syn_name *name = old[index], *next = NULL; name; name = next) {
            next = name->next;
            insert(entities, name);
        }
    }
    syn_free(old);
    return true;
}

uint32_t syn_entities_find_named(const syn_entities *entities, syn_text name) {
    const syn_name *record = find(entities, name, syn_hash_text(name, entities->seed));
    return record ? record->first : 0;
}

bool syn_name_acquire(syn_entities *entities, syn_text text, syn_name **out_name) {
    *out_name = NULL;
    if (text.length == 0) {
        return true;
    }
    uint64_t hash = syn_hash_text(text, entities->seed);
    syn_name *name = find(entities, text, hash);
    if (!name) {
        if (!syn_ensure_optional(&entities->namings, entities->capacity, sizeof(syn_naming)) ||
            (entities->name_count == entities->name_bucket_count && !grow(entities))) {
            return false;
        }
        name = syn_calloc(1, sizeof *name + text.length + 1);
        if (!name) {
            return false;
        }
        name->hash = hash;
        name->length = text.length;
        memcpy(name->data, text.data, text.length);
        insert(entities, name);
        entities->name_count++;
    }
    name->references++;
    *out_name = name;
    return true;
}

void syn_name_release(syn_entities *entities, syn_name *name) {
    if (!name || --name->references > 0) {
        return;
    }
    syn_name **link = bucket_of(entities, name->hash);
    while (*link != name) {
        link = &(*link)->next;
    }
    *link = name->next;
    entities->name_count--;
    syn_free(name);
}

void syn_name_list(syn_entities *entities, uint32_t slot, bool listed) {
    syn_naming *namings = entities->namings;
    syn_naming *own = &namings[slot];
    if (!listed) {
        namings[own->previous].next = own->next;
        namings[own->next].previous = own->previous;
        if (own->name->first == slot) {
            own->name->first = own->next == slot ? 0 : own->next;
        }
    } else if (own->name->first) {
        own->next = own->name->first;
        own->previous = namings[own->next].previous;
        namings[own->previous].next = slot;
        namings[own->next].previous = slot;
    } else {
        own->name->first = own->next = own->previous = slot;
    }
}

void syn_entities_set_name(syn_entities *entities, uint32_t slot, syn_name *name) {
    syn_name *old = entities->namings[slot].name;
    bool visible = syn_slot_visible(entities, slot);
    if (old && visible) {
        syn_name_list(entities, slot, false);
    }
    entities->namings[slot].name = name;
    if (name) {
        name->references++;
        if (visible) {
            syn_name_list(entities, slot, true);
        }
    }
    syn_name_release(entities, old);
}
