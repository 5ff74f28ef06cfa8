/* Walking and building packed maps, which are stored in the order of their keys. */
#ifndef SYN_WORLD_KEYS_H
#define SYN_WORLD_KEYS_H

#include "base/blob.h"
#include "base/buffer.h"

typedef struct syn_map_cursor {
    const char *key; /**< NULL after the last entry. */
    const char *value;
    const char *next;
    const char *end;
} syn_map_cursor;

syn_map_cursor syn_map_start(const syn_blob *map);
void syn_map_advance(syn_map_cursor *cursor);

/** Compares keys. The end of a map comes after every key. */
int syn_map_compare(const syn_map_cursor *left, const syn_map_cursor *right);

/** Moves on to `key`, and says whether the map has it. */
bool syn_map_seek(syn_map_cursor *map, const syn_map_cursor *key);

/** Stands for what `map` has, and lacks, under the keys of `keys`. The same in every world. */
uint64_t syn_map_checksum(const syn_blob *map, const syn_blob *keys);

/** A zeroed one is empty. Entries must come in order. */
typedef struct syn_map_builder {
    syn_buffer bytes;
    uint32_t count;
} syn_map_builder;

void syn_map_put_entry(syn_map_builder *map, const syn_map_cursor *entry);

/** Puts the key with an empty value. */
void syn_map_put_key(syn_map_builder *map, const syn_map_cursor *entry);

/** Frees the builder. False when out of memory. */
bool syn_map_finish(syn_map_builder *map, syn_blob **out_map);

#endif
