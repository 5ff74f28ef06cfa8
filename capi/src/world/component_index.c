#include "world/component_index.h"

#include "base/hash.h"

enum { NUMBER_WORDS = SYN_FIRST_LOCAL_NUMBER / 64 };

struct syn_component_index {
    SYN_ARRAY(syn_ref) list; /* From `first` on, so that taking from the front moves nothing. */
    uint32_t first;
    syn_table rows_by_id;
    /* For a pool and a name's hash: how many visible components have them, above the exclusive or
     * of their rows. */
    syn_table rows_by_name;
    uint32_t word_count; /* Up to the last that is not 0. */
    uint64_t numbers[NUMBER_WORDS];
};

void syn_index_start(syn_entities *entities, uint32_t entity) {
    if (syn_ensure_optional(&entities->indices, entities->capacity,
                            sizeof(syn_component_index *))) {
        syn_component_index *index = syn_calloc(1, sizeof *index);
        if (index) {
            index->rows_by_id.seed = index->rows_by_name.seed = entities->seed;
        }
        entities->indices[entity] = index;
    }
}

void syn_index_drop(syn_entities *entities, uint32_t entity) {
    syn_component_index *index = syn_index_of(entities, entity);
    if (index) {
        syn_free(index->list.items);
        syn_table_free(&index->rows_by_id);
        syn_table_free(&index->rows_by_name);
        syn_free(index);
        entities->indices[entity] = NULL;
    }
}

/* The place after the last component whose number is at most this one. */
static uint32_t place_after(const syn_component_index *index, uint32_t number) {
    uint32_t low = index->first;
    for (uint32_t high = index->list.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (syn_row_of(index->list.items[middle])->number <= number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static syn_ref before(const syn_component_index *index, uint32_t place) {
    return place > index->first ? index->list.items[place - 1] : (syn_ref){0};
}

static void move(syn_component_index *index, uint32_t to, uint32_t from, uint32_t end) {
    memmove(index->list.items + to, index->list.items + from, (end - from) * sizeof(syn_ref));
}

void syn_index_insert(syn_entities *entities, syn_ref component) {
    const syn_row *row = syn_row_of(component);
    syn_component_index *index = entities->indices[row->entity];
    if (index->first > index->list.count / 2) {
        move(index, 0, index->first, index->list.count);
        index->list.count -= index->first;
        index->first = 0;
    }
    if (!SYN_RESERVE(index->list, 1) || !syn_table_put(&index->rows_by_id, component.pool->index,
                                                       syn_ref_id(component), component.row)) {
        syn_index_drop(entities, row->entity);
        return;
    }
    uint32_t place = place_after(index, row->number);
    move(index, place + 1, place, index->list.count++);
    index->list.items[place] = component;
    if (syn_ref_visible(component)) {
        syn_index_note_visibility(entities, component);
    }
}

syn_ref syn_index_remove(syn_component_index *index, syn_ref component) {
    const syn_row *row = syn_row_of(component);
    uint32_t place = row->number ? place_after(index, row->number - 1U) : index->first;
    while (syn_row_of(index->list.items[place]) != row) {
        place++;
    }
    syn_ref previous = before(index, place);
    if (place - index->first < index->list.count - place) {
        move(index, index->first + 1, index->first, place);
        index->first++;
    } else {
        move(index, place, place + 1, index->list.count--);
    }
    syn_table_remove(&index->rows_by_id, component.pool->index, syn_ref_id(component));
    return previous;
}

static bool note_name(syn_table *names, syn_ref component) {
    const uint64_t one = UINT64_C(1) << 32;
    uint64_t hash = syn_hash_text(syn_blob_text(syn_ref_name(component)), names->seed);
    const uint64_t *found = syn_table_find(names, component.pool->index, hash);
    uint64_t rows = (found ? *found : 0) ^ component.row;
    rows = syn_ref_visible(component) ? rows + one : rows - one;
    if (rows == 0) {
        syn_table_remove(names, component.pool->index, hash);
    }
    return rows == 0 || syn_table_put(names, component.pool->index, hash, rows);
}

void syn_index_note_visibility(syn_entities *entities, syn_ref component) {
    syn_component_index *index = entities->indices[syn_row_of(component)->entity];
    if (!note_name(&index->rows_by_name, component)) {
        syn_index_drop(entities, syn_row_of(component)->entity);
        return;
    }
    uint32_t number = syn_row_of(component)->number;
    if (number < SYN_FIRST_LOCAL_NUMBER) {
        uint32_t word = number / 64;
        uint64_t bit = UINT64_C(1) << number % 64;
        index->numbers[word] &= ~bit;
        index->numbers[word] |= syn_ref_visible(component) ? bit : 0;
        index->word_count = word < index->word_count ? index->word_count : word + 1;
        while (index->word_count > 0 && !index->numbers[index->word_count - 1]) {
            index->word_count--;
        }
    }
}

syn_ref syn_index_find(const syn_component_index *index, syn_pool *pool, uint64_t id) {
    const uint64_t *row = syn_table_find(&index->rows_by_id, pool->index, id);
    return row ? (syn_ref){pool, (uint32_t)*row} : (syn_ref){0};
}

bool syn_index_find_named(const syn_component_index *index, syn_pool *pool, syn_text name,
                          syn_ref *out_component) {
    const syn_table *names = &index->rows_by_name;
    const uint64_t *rows = syn_table_find(names, pool->index, syn_hash_text(name, names->seed));
    *out_component = rows ? (syn_ref){pool, (uint32_t)*rows} : (syn_ref){0};
    return !rows ||
           (*rows >> 32 == 1 && syn_text_equal(syn_blob_text(syn_ref_name(*out_component)), name));
}

syn_ref syn_index_last_up_to(const syn_component_index *index, uint32_t number) {
    return before(index, place_after(index, number));
}

bool syn_index_has_number(const syn_component_index *index, uint32_t number) {
    return number < SYN_FIRST_LOCAL_NUMBER && (index->numbers[number / 64] >> number % 64 & 1);
}

uint32_t syn_index_number_after_highest(const syn_component_index *index) {
    uint32_t number = index->word_count * 64;
    while (number > 0 && !syn_index_has_number(index, number - 1)) {
        number--;
    }
    return number;
}

uint32_t syn_index_lowest_free_number(const syn_component_index *index) {
    uint32_t number = 0;
    while (number < SYN_FIRST_LOCAL_NUMBER && index->numbers[number / 64] == UINT64_MAX) {
        number += 64;
    }
    while (syn_index_has_number(index, number)) {
        number++;
    }
    return number;
}
