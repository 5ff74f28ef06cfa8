#include "world/items.h"

#include "schema/list.h"

enum { PAIR_BYTES = 12 };

/* No sum of an id and a count can overflow. */
#define MAX_ID (UINT64_MAX >> 1)

/* A run or a range as it is spelt. */
typedef struct pair {
    uint64_t id;
    uint32_t number;
} pair;

static uint32_t count_pairs(syn_text pairs) {
    return pairs.length / PAIR_BYTES;
}

static pair pair_at(syn_text pairs, uint32_t index) {
    pair found;
    memcpy(&found.id, pairs.data + (size_t)index * PAIR_BYTES, sizeof found.id);
    memcpy(&found.number, pairs.data + (size_t)index * PAIR_BYTES + sizeof found.id,
           sizeof found.number);
    return found;
}

static void put_pair(syn_buffer *out, uint64_t id, uint32_t number) {
    syn_buffer_append(out, &id, sizeof id);
    syn_buffer_append(out, &number, sizeof number);
}

static syn_text text_of(const syn_buffer *buffer) {
    return (syn_text){buffer->data ? (const char *)buffer->data : "", syn_short_length(buffer)};
}

static bool finish(syn_buffer *buffer, syn_blob **out_blob) {
    *out_blob = NULL;
    bool made = !buffer->failed && syn_blob_create(text_of(buffer), out_blob);
    syn_buffer_free(buffer);
    return made;
}

static uint32_t count_of(const syn_blob *list) {
    return list ? list->count : 0;
}

static syn_value value_of(syn_value_type type, const syn_blob *list) {
    return (syn_value){.type = type, .count = count_of(list), .as.text = syn_blob_text(list)};
}

/* Runs. */

static syn_text runs_of(const syn_blob *list) {
    static const char by_index[PAIR_BYTES] = {0};
    const syn_blob *tag = syn_blob_tag(list);
    return tag ? syn_blob_text(tag) : (syn_text){by_index, list ? PAIR_BYTES : 0};
}

/* A run as a range: with its number of items. */
static pair range_of_run(const syn_blob *list, uint32_t index) {
    syn_text runs = runs_of(list);
    pair run = pair_at(runs, index);
    uint32_t end = index + 1 < count_pairs(runs) ? pair_at(runs, index + 1).number : list->count;
    return (pair){run.id, end - run.number};
}

/* Writes the runs of a list, a range of items at a time. */
typedef struct run_writer {
    syn_buffer runs;
    uint64_t next_id; /* That would continue the last run. */
    uint32_t count;
} run_writer;

static void add_range(run_writer *writer, pair range) {
    if (writer->count == 0 || range.id != writer->next_id) {
        put_pair(&writer->runs, range.id, writer->count);
    }
    writer->next_id = range.id + range.number;
    writer->count += range.number;
}

bool syn_are_item_ids(syn_text runs, uint32_t count) {
    bool valid = runs.length % PAIR_BYTES == 0 && (runs.length > 0) == (count > 0);
    for (uint32_t index = 0; valid && index < count_pairs(runs); index++) {
        pair run = pair_at(runs, index);
        valid = run.id <= MAX_ID && run.number < count &&
                (index ? run.number > pair_at(runs, index - 1).number : run.number == 0);
    }
    return valid;
}

bool syn_are_item_ranges(syn_text ranges) {
    bool valid = ranges.length % PAIR_BYTES == 0;
    uint64_t end = 0;
    for (uint32_t index = 0; valid && index < count_pairs(ranges); index++) {
        pair range = pair_at(ranges, index);
        valid = range.id >= end && range.id <= MAX_ID && range.number > 0;
        end = range.id + range.number;
    }
    return valid;
}

bool syn_is_item_place(syn_text place) {
    return place.length == PAIR_BYTES && syn_are_item_ranges(place);
}

/* Making lists. */

/* Takes over the reference to `runs`. */
static bool extend(syn_blob *list, syn_text more, uint32_t count, syn_blob *runs,
                   syn_blob **out_list, uint64_t *copied) {
    if (!syn_blob_extend(list, more, out_list, copied)) {
        syn_blob_release(runs);
        return false;
    }
    (*out_list)->count = count;
    syn_slice_of(*out_list)->tag = runs;
    return true;
}

bool syn_items_create(const syn_value *list, syn_text runs, syn_blob **out_list) {
    syn_blob *tag = NULL;
    *out_list = NULL;
    return list->count == 0 ||
           (syn_blob_create(runs, &tag) &&
            extend(NULL, list->as.text, list->count, tag, out_list, &(uint64_t){0}));
}

bool syn_items_number(const syn_value *list, uint64_t first_id, syn_blob **out_list) {
    char run[PAIR_BYTES] = {0};
    memcpy(run, &first_id, sizeof first_id);
    return syn_items_create(list, (syn_text){run, sizeof run}, out_list);
}

bool syn_items_join(syn_blob *list, const syn_blob *added, syn_blob **out_list, uint64_t *copied) {
    *out_list = NULL;
    if (!added) {
        *out_list = syn_blob_retain(list);
        return true;
    }
    syn_blob *old_runs = syn_blob_tag(list);
    run_writer writer = {0};
    if (old_runs) {
        pair last = range_of_run(list, count_pairs(runs_of(list)) - 1);
        writer = (run_writer){.next_id = last.id + last.number, .count = list->count};
    } else if (list) {
        add_range(&writer, range_of_run(list, 0));
    }
    for (uint32_t index = 0; index < count_pairs(runs_of(added)); index++) {
        add_range(&writer, range_of_run(added, index));
    }
    bool has_runs = !writer.runs.failed;
    syn_blob *runs = has_runs && writer.runs.length == 0 ? syn_blob_retain(old_runs) : NULL;
    has_runs =
        runs || (has_runs && syn_blob_extend(old_runs, text_of(&writer.runs), &runs, copied));
    syn_buffer_free(&writer.runs);
    return has_runs && extend(list, syn_blob_text(added), writer.count, runs, out_list, copied);
}

/* A list that is being put together from parts of others. */
typedef struct splice {
    syn_value_type type;
    syn_buffer items;
    run_writer writer;
} splice;

static bool finish_splice(splice *self, syn_blob **out_list) {
    syn_value list = {
        .type = self->type, .count = self->writer.count, .as.text = text_of(&self->items)};
    *out_list = NULL;
    bool made = !self->items.failed && !self->writer.runs.failed &&
                syn_items_create(&list, text_of(&self->writer.runs), out_list);
    syn_buffer_free(&self->items);
    syn_buffer_free(&self->writer.runs);
    return made;
}

/* Naming items. */

static uint64_t id_at(const syn_blob *list, uint32_t index) {
    syn_text runs = runs_of(list);
    uint32_t place = count_pairs(runs) - 1;
    while (pair_at(runs, place).number > index) {
        place--;
    }
    pair run = pair_at(runs, place);
    return run.id + (index - run.number);
}

bool syn_items_name(const syn_blob *list, uint32_t index, syn_blob **out_ranges) {
    syn_buffer range = {0};
    put_pair(&range, id_at(list, index), 1);
    return finish(&range, out_ranges);
}

/* Takes `count` items from the front of a list. */
static syn_text take(syn_value *list, uint32_t count) {
    syn_text taken = syn_list_slice(list, 0, count).as.text;
    list->as.text.data += taken.length;
    list->as.text.length -= taken.length;
    list->count -= count;
    return taken;
}

static bool starts_with(syn_text text, syn_text start) {
    return start.length <= text.length && memcmp(text.data, start.data, start.length) == 0;
}

static int compare_ids(const void *left, const void *right) {
    uint64_t first = pair_at((syn_text){left, PAIR_BYTES}, 0).id;
    uint64_t second = pair_at((syn_text){right, PAIR_BYTES}, 0).id;
    return first < second ? -1 : first > second;
}

/* Sorts ranges, and joins those that meet. They overlap only if some writer has repeated an id. */
static void tidy_ranges(syn_buffer *ranges) {
    syn_text sorted = text_of(ranges);
    if (ranges->failed || ranges->length == 0) {
        return;
    }
    qsort(ranges->data, count_pairs(sorted), PAIR_BYTES, compare_ids);
    pair open = pair_at(sorted, 0);
    ranges->length = 0;
    for (uint32_t index = 1; index < count_pairs(sorted); index++) {
        pair range = pair_at(sorted, index);
        if (range.id > open.id + open.number) {
            put_pair(ranges, open.id, open.number);
            open = range;
        } else if (range.id + range.number > open.id + open.number) {
            open.number = (uint32_t)(range.id + range.number - open.id);
        }
    }
    put_pair(ranges, open.id, open.number);
}

bool syn_items_name_all(const syn_blob *list, syn_blob **out_ranges) {
    syn_buffer ranges = {0};
    for (uint32_t index = 0; index < count_pairs(runs_of(list)); index++) {
        pair range = range_of_run(list, index);
        put_pair(&ranges, range.id, range.number);
    }
    tidy_ranges(&ranges);
    return finish(&ranges, out_ranges);
}

/* Of equal items, the earliest stay. */
syn_status syn_items_find_removed(syn_value_type type, const syn_blob *list, const syn_blob *rest,
                                  syn_blob **out_ranges) {
    syn_value old = value_of(type, list);
    syn_value kept = value_of(type, rest);
    syn_buffer ranges = {0};
    *out_ranges = NULL;
    for (uint32_t index = 0; index < count_pairs(runs_of(list)); index++) {
        pair run = range_of_run(list, index);
        for (uint64_t id = run.id; id < run.id + run.number; id++) {
            if (starts_with(kept.as.text, take(&old, 1))) {
                take(&kept, 1);
            } else {
                put_pair(&ranges, id, 1);
            }
        }
    }
    if (kept.count > 0) {
        syn_buffer_free(&ranges);
        return SYN_DONE;
    }
    tidy_ranges(&ranges);
    return finish(&ranges, out_ranges) ? SYN_OK : SYN_ERR_MEMORY;
}

/* Removing. */

/* The first range that ends after `id`. Past the last, one that holds no id. */
static pair find_range(syn_text ranges, uint64_t id) {
    uint32_t low = 0;
    for (uint32_t high = count_pairs(ranges); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        pair range = pair_at(ranges, middle);
        if (range.id + range.number <= id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count_pairs(ranges) ? pair_at(ranges, low) : (pair){UINT64_MAX, 0};
}

bool syn_items_remove(syn_value_type type, const syn_blob *list, const syn_blob *ranges,
                      syn_blob **out_list, uint64_t *out_missing) {
    syn_text removed = syn_blob_text(ranges);
    syn_value old = value_of(type, list);
    splice rest = {.type = type};
    for (uint32_t index = 0; index < count_pairs(runs_of(list)); index++) {
        for (pair run = range_of_run(list, index); run.number > 0;) {
            pair range = find_range(removed, run.id);
            bool stays = run.id < range.id;
            uint64_t reach = (stays ? range.id : range.id + range.number) - run.id;
            uint32_t count = reach < run.number ? (uint32_t)reach : run.number;
            syn_text taken = take(&old, count);
            if (stays) {
                syn_buffer_append(&rest.items, taken.data, taken.length);
                add_range(&rest.writer, (pair){run.id, count});
            }
            run = (pair){run.id + count, run.number - count};
        }
    }
    uint64_t named = 0;
    for (uint32_t index = 0; index < count_pairs(removed); index++) {
        named += pair_at(removed, index).number;
    }
    uint32_t found = count_of(list) - rest.writer.count;
    *out_missing = named > found ? named - found : 0;
    return finish_splice(&rest, out_list);
}

bool syn_items_subtract(syn_value_type type, const syn_blob *list, const syn_blob *other,
                        syn_blob **out_list) {
    syn_blob *ranges = NULL;
    *out_list = NULL;
    bool made = syn_items_name_all(other, &ranges) &&
                syn_items_remove(type, list, ranges, out_list, &(uint64_t){0});
    syn_blob_release(ranges);
    return made;
}

/* Putting back. */

uint32_t syn_items_find_gap(const syn_blob *list, const syn_blob *ranges, uint32_t *start) {
    syn_text runs = runs_of(list);
    uint32_t count = 0;
    for (uint32_t index = 0; index < count_pairs(runs); index++) {
        pair run = pair_at(runs, index);
        uint32_t end = run.number + range_of_run(list, index).number;
        for (uint32_t at = 0; (at = *start + count) < end;) {
            uint64_t id = run.id + (at - run.number);
            pair range = find_range(syn_blob_text(ranges), id);
            bool is_gap = id < range.id;
            if (!is_gap && count > 0) {
                return count;
            }
            uint64_t reach = (is_gap ? range.id : range.id + range.number) - id;
            *(is_gap ? &count : start) += reach < end - at ? (uint32_t)reach : end - at;
        }
    }
    return count;
}

static void add_items(splice *self, const syn_blob *list, uint32_t start, uint32_t end) {
    syn_value whole = value_of(self->type, list);
    syn_text items = syn_list_slice(&whole, start, end).as.text;
    syn_buffer_append(&self->items, items.data, items.length);
    for (uint32_t index = 0; index < count_pairs(runs_of(list)); index++) {
        pair run = pair_at(runs_of(list), index);
        uint32_t run_end = run.number + range_of_run(list, index).number;
        uint32_t from = run.number > start ? run.number : start;
        uint32_t to = run_end < end ? run_end : end;
        if (from < to) {
            add_range(&self->writer, (pair){run.id + (from - run.number), to - from});
        }
    }
}

bool syn_items_cut(syn_value_type type, const syn_blob *list, uint32_t start, uint32_t count,
                   syn_blob **out_items, syn_blob **out_place) {
    splice cut = {.type = type};
    syn_buffer place = {0};
    add_items(&cut, list, start, start + count);
    put_pair(&place, start ? id_at(list, start - 1) : 0, start + 1);
    bool has_items = finish_splice(&cut, out_items);
    return finish(&place, out_place) && has_items;
}

static uint32_t find_place(const syn_blob *list, pair place) {
    for (uint32_t index = 0; place.number > 1 && index < count_pairs(runs_of(list)); index++) {
        pair range = range_of_run(list, index);
        if (place.id - range.id < range.number) {
            return pair_at(runs_of(list), index).number + (uint32_t)(place.id - range.id) + 1;
        }
    }
    return place.number <= count_of(list) ? place.number - 1 : count_of(list);
}

syn_status syn_items_insert(syn_value_type type, const syn_blob *list, const syn_blob *items,
                            const syn_blob *place, syn_blob **out_list) {
    syn_blob *ranges = NULL;
    uint32_t start = 0;
    *out_list = NULL;
    if (!syn_items_name_all(items, &ranges)) {
        return SYN_ERR_MEMORY;
    }
    bool are_new = syn_items_find_gap(list, ranges, &start) == count_of(list);
    syn_blob_release(ranges);
    if (!are_new) {
        return SYN_DONE;
    }
    uint32_t index = find_place(list, pair_at((syn_text){place->data, PAIR_BYTES}, 0));
    splice joined = {.type = type};
    add_items(&joined, list, 0, index);
    add_items(&joined, items, 0, count_of(items));
    add_items(&joined, list, index, count_of(list));
    return finish_splice(&joined, out_list) ? SYN_OK : SYN_ERR_MEMORY;
}
