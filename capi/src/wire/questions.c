#include "wire/questions.h"

#include <math.h>

static void write_float(syn_buffer *out, float number) {
    syn_buffer_append(out, &number, sizeof number);
}

static float read_float(syn_reader *reader) {
    uint32_t bits = (uint32_t)syn_read_fixed(reader, 4);
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    if (!isfinite(number)) {
        syn_reader_fail(reader);
    }
    return number;
}

void syn_write_interest(syn_buffer *out, const syn_interest *interest) {
    syn_buffer_append_byte(out, interest != NULL);
    if (!interest) {
        return;
    }
    syn_write_number(out, interest->subtrees.count);
    for (uint32_t index = 0; index < interest->subtrees.count; index++) {
        syn_write_id(out, interest->subtrees.items[index].root);
        syn_write_number(out, interest->subtrees.items[index].levels);
    }
    syn_write_number(out, interest->types.count);
    for (uint32_t index = 0; index < interest->types.count; index++) {
        syn_write_number(
            out, interest->types.items[index].name ? 0 : interest->types.items[index].type_id);
        syn_write_text(out, syn_blob_text(interest->types.items[index].name));
    }
    write_float(out, interest->radius);
    syn_write_id(out, interest->target);
    syn_buffer_append_byte(out, interest->has_center);
    for (uint32_t axis = 0; axis < 3; axis++) {
        write_float(out, interest->center[axis]);
    }
}

static bool read_terms(syn_reader *reader, syn_interest *interest) {
    for (uint64_t left = syn_read_at_most(reader, SYN_MAX_INTEREST_SUBTREES); left > 0; left--) {
        syn_subtree_term term = {.root = syn_read_id(reader)};
        term.levels = syn_read_u32(reader);
        if (!SYN_PUSH(interest->subtrees, term)) {
            return false;
        }
    }
    for (uint64_t left = syn_read_at_most(reader, SYN_MAX_INTEREST_TYPES); left > 0; left--) {
        syn_type_term term = {.type_id = syn_read_at_most(reader, SYN_MAX_TYPE_ID)};
        if (!SYN_RESERVE(interest->types, 1) ||
            !syn_blob_create(syn_read_utf8(reader, SYN_MAX_NAME_BYTES), &term.name)) {
            return false;
        }
        interest->types.items[interest->types.count++] = term;
    }
    interest->radius = read_float(reader);
    interest->target = syn_read_id(reader);
    interest->has_center = syn_read_at_most(reader, 1);
    for (uint32_t axis = 0; axis < 3; axis++) {
        interest->center[axis] = read_float(reader);
    }
    if (interest->radius < 0) {
        syn_reader_fail(reader);
    }
    return true;
}

bool syn_read_interest(syn_reader *reader, syn_interest **out_interest) {
    *out_interest = NULL;
    if (!syn_read_at_most(reader, 1)) {
        return true;
    }
    bool has_memory =
        syn_interest_create(out_interest) == SYN_OK && read_terms(reader, *out_interest);
    if (!has_memory || reader->failed) {
        syn_interest_destroy(*out_interest);
        *out_interest = NULL;
    }
    return has_memory;
}

void syn_write_search(syn_buffer *out, const syn_search *search) {
    syn_buffer_append_byte(out, search->lists_children);
    syn_write_text(out, search->text);
    syn_write_id(out, search->parent);
    syn_write_number(out, search->skip);
    syn_write_number(out, search->limit);
}

syn_search syn_read_search(syn_reader *reader) {
    syn_search search = {.lists_children = syn_read_at_most(reader, 1)};
    search.text = syn_read_utf8(reader, SYN_MAX_SEARCH_BYTES);
    search.parent = syn_read_id(reader);
    search.skip = syn_read_u32(reader);
    search.limit = (uint32_t)syn_read_at_most(reader, SYN_MAX_SEARCH_RESULTS);
    return search;
}

void syn_write_matches(syn_buffer *out, const syn_matches *matches) {
    syn_write_number(out, matches->total);
    for (uint32_t index = 0; index < matches->first.count; index++) {
        const syn_match *match = &matches->first.items[index];
        syn_write_id(out, match->id);
        syn_write_id(out, match->parent);
        syn_write_number(out, match->child_count);
        syn_write_text(out, syn_blob_text(match->name));
    }
}

bool syn_read_matches(syn_reader *reader, syn_matches *matches) {
    matches->total = syn_read_u32(reader);
    while (reader->left > 0) {
        syn_match match = {.id = syn_read_id(reader)};
        match.parent = syn_read_id(reader);
        match.child_count = syn_read_u32(reader);
        if (!syn_matches_add(matches, match, syn_read_utf8(reader, SYN_MAX_NAME_BYTES))) {
            return false;
        }
    }
    return true;
}
