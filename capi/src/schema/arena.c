#include "schema/arena.h"

enum { BLOCK_WORDS = 2048 };

typedef struct syn_arena_block {
    struct syn_arena_block *next;
    size_t used;
    size_t capacity;
    uint64_t words[];
} syn_arena_block;

static syn_arena_block *add_block(syn_arena *arena, size_t words) {
    size_t capacity = words > BLOCK_WORDS ? words : BLOCK_WORDS;
    syn_arena_block *block = syn_calloc(1, sizeof *block + capacity * sizeof(uint64_t));
    if (block) {
        /* A block that is full at once goes second, so that the first keeps its spare room. */
        syn_arena_block **link =
            words > BLOCK_WORDS && arena->blocks ? &arena->blocks->next : &arena->blocks;
        block->capacity = capacity;
        block->next = *link;
        *link = block;
    }
    return block;
}

void *syn_arena_allocate(syn_arena *arena, size_t count, size_t item_size) {
    syn_arena_block *block = NULL;
    size_t words = (count * item_size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    if (count <= SIZE_MAX / 2 / item_size) {
        bool fits = arena->blocks && words <= arena->blocks->capacity - arena->blocks->used;
        block = fits ? arena->blocks : add_block(arena, words);
    }
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->used += words;
    return block->words + block->used - words;
}

syn_text syn_arena_copy(syn_arena *arena, syn_text text) {
    char *copy = text.length ? syn_arena_allocate(arena, (size_t)text.length + 1, 1) : NULL;
    if (!copy) {
        return (syn_text){"", 0};
    }
    memcpy(copy, text.data, text.length);
    return (syn_text){copy, text.length};
}

void syn_arena_free(syn_arena *arena) {
    while (arena->blocks) {
        syn_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        syn_free(block);
    }
    arena->failed = false;
}
