#include "world/keys.h"

#include "base/hash.h"

void syn_map_advance(syn_map_cursor *cursor) {
    cursor->key = cursor->next < cursor->end ? cursor->next : NULL;
    if (cursor->key) {
        cursor->value = cursor->key + strlen(cursor->key) + 1;
        cursor->next = cursor->value + strlen(cursor->value) + 1;
    }
}

syn_map_cursor syn_map_start(const syn_blob *map) {
    syn_map_cursor cursor = {0};
    if (map) {
        syn_text packed = syn_blob_text(map);
        cursor = (syn_map_cursor){.next = packed.data, .end = packed.data + packed.length};
        syn_map_advance(&cursor);
    }
    return cursor;
}

int syn_map_compare(const syn_map_cursor *left, const syn_map_cursor *right) {
    return left->key && right->key ? strcmp(left->key, right->key) : !left->key - !right->key;
}

bool syn_map_seek(syn_map_cursor *map, const syn_map_cursor *key) {
    while (syn_map_compare(map, key) < 0) {
        syn_map_advance(map);
    }
    return syn_map_compare(map, key) == 0;
}

uint64_t syn_map_checksum(const syn_blob *map, const syn_blob *keys) {
    uint64_t checksum = 0;
    syn_map_cursor entry = syn_map_start(map);
    for (syn_map_cursor key = syn_map_start(keys); key.key; syn_map_advance(&key)) {
        if (syn_map_seek(&entry, &key)) {
            checksum =
                syn_hash_text((syn_text){entry.key, (uint32_t)(entry.next - entry.key)}, checksum);
        }
    }
    return checksum;
}

void syn_map_put_entry(syn_map_builder *map, const syn_map_cursor *entry) {
    syn_buffer_append(&map->bytes, entry->key, (size_t)(entry->next - entry->key));
    map->count++;
}

void syn_map_put_key(syn_map_builder *map, const syn_map_cursor *entry) {
    syn_buffer_append(&map->bytes, entry->key, (size_t)(entry->value - entry->key));
    syn_buffer_append_byte(&map->bytes, 0);
    map->count++;
}

bool syn_map_finish(syn_map_builder *map, syn_blob **out_map) {
    syn_text packed = {(const char *)map->bytes.data, syn_short_length(&map->bytes)};
    *out_map = NULL;
    bool made = !map->bytes.failed && syn_blob_create(packed, out_map);
    syn_buffer_free(&map->bytes);
    if (made && *out_map) {
        (*out_map)->count = map->count;
    }
    return made;
}
