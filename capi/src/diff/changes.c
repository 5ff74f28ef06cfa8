/* The list of changes, and the comparisons that types and properties share. */
#include "diff/changes.h"

#include <inttypes.h>
#include <stdarg.h>

#include "base/text.h"
#include "schema/tree.h"

const syn_diff_rule syn_diff_notes_changed = {"notes_changed", SYN_DIFF_SAFE, NULL, NULL};

const syn_diff_rule syn_diff_stub_added = {"stub_added", SYN_DIFF_SAFE, NULL, NULL};

const syn_diff_rule syn_diff_stub_removed = {
    "stub_removed", SYN_DIFF_RISKY,
    "whoever next takes the number, unaware of the old data and clients that still use it",
    "keep the stub for ever"};

const syn_diff_rule syn_diff_stub_reused = {
    "stub_reused", SYN_DIFF_BREAKING,
    "spaces, scenes and clients from before it was retired, which give it its former meaning",
    "keep the stub, and use a number that has never been used"};

static const syn_diff_rule named = {"named", SYN_DIFF_SAFE, NULL, NULL};

static const syn_diff_rule renamed = {
    "renamed", SYN_DIFF_RISKY, "scripts and code that use the old name; stored values are kept",
    "keep the name. If its meaning has changed too, leave a reserved stub and use a new number"};

static const syn_diff_rule shown_to_scripts = {"shown_to_scripts", SYN_DIFF_SAFE, NULL, NULL};

static const syn_diff_rule hidden_from_scripts = {"hidden_from_scripts", SYN_DIFF_RISKY,
                                                  "scripts that use it, which will throw",
                                                  "update the scripts stored in every space first"};

void syn_diff_note(syn_diff_changes *changes, const syn_diff_rule *rule, syn_diff_place place,
                   const char *format, ...) {
    syn_error what = {0};
    va_list arguments;
    va_start(arguments, format);
    syn_error_set_list(&what, SYN_ERR_CONFLICT, format, arguments);
    va_end(arguments);
    syn_diff_change change = {rule, place, syn_arena_copy(&changes->texts, syn_text_of(what.text))};
    changes->texts.failed |= !SYN_PUSH(changes->list, change);
}

void syn_diff_free(syn_diff_changes *changes) {
    SYN_ARRAY_FREE(changes->list);
    syn_arena_free(&changes->texts);
}

void syn_diff_put_place(syn_buffer *text, const syn_diff_place *place) {
    if (place->type) {
        syn_buffer_append_string(text, syn_escape(place->type->name).text);
        if (place->property && place->property->name.length > 0) {
            syn_buffer_format(text, ".%s", syn_escape(place->property->name).text);
        }
        syn_buffer_append_byte(text, ' ');
    }
    if (place->type && place->type->is_interface) {
        syn_buffer_append_string(text, "(interface)");
    } else if (place->has_key) {
        syn_buffer_format(text, "(typeId %" PRIu64 ", key %u)", place->type_id, place->key);
    } else {
        syn_buffer_format(text, "(typeId %" PRIu64 ")", place->type_id);
    }
}

void syn_diff_compare_names(syn_diff_changes *changes, syn_diff_place place, syn_text before,
                            syn_text after) {
    if (!syn_text_equal(before, after)) {
        syn_diff_note(changes, before.length > 0 ? &renamed : &named, place,
                      "renamed from %s to %s", syn_quote(before).text, syn_quote(after).text);
    }
}

void syn_diff_compare_scriptable(syn_diff_changes *changes, syn_diff_place place, bool before,
                                 bool after) {
    if (before != after) {
        syn_diff_note(changes, after ? &shown_to_scripts : &hidden_from_scripts, place,
                      "%s scriptable", after ? "now" : "no longer");
    }
}

/* A JSON number with its spelling taken away, and nothing rounded. */
typedef struct decimal {
    const char *first; /* Like `last`, a digit other than 0. NULL for zero. */
    const char *last;
    uint64_t power; /* Of ten, at `first`. It wraps below zero. */
} decimal;

static decimal read_decimal(const char *number) {
    const char *end = number + strcspn(number, "eE");
    const char *point = number + strcspn(number, ".eE");
    decimal read = {.first = number + strspn(number, "-0."), .last = end - 1};
    if (read.first == end) {
        return (decimal){0};
    }
    while (*read.last == '0' || *read.last == '.') {
        read.last--;
    }
    read.power = (uint64_t)(point - read.first - (read.first < point)) +
                 (*end ? (uint64_t)strtoll(end + 1, NULL, 10) : 0);
    return read;
}

static bool same_number(const char *before, const char *after) {
    decimal old = read_decimal(before);
    decimal now = read_decimal(after);
    if (!old.first || !now.first) {
        return old.first == now.first;
    }
    while (old.first < old.last && now.first < now.last && *old.first == *now.first) {
        old.first += old.first[1] == '.' ? 2 : 1;
        now.first += now.first[1] == '.' ? 2 : 1;
    }
    return old.first == old.last && now.first == now.last && *old.first == *now.first &&
           old.power == now.power && (*before == '-') == (*after == '-');
}

/* The order of an object's members does not count. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than SYN_JSON_MAX_DEPTH
static bool same_json(const cJSON *old, const cJSON *now) {
    if (!old || !now || old->type != now->type ||
        cJSON_GetArraySize(old) != cJSON_GetArraySize(now)) {
        return false;
    }
    if (cJSON_IsNumber(old)) {
        return same_number(syn_tree_text(old).data, syn_tree_text(now).data);
    }
    const cJSON *beside = now->child;
    for (const cJSON *item = old->child; item; item = item->next, beside = beside->next) {
        if (!same_json(item, item->string ? syn_tree_member(now, item->string) : beside)) {
            return false;
        }
    }
    return syn_text_equal(syn_tree_text(old), syn_tree_text(now));
}

bool syn_diff_same_extras(syn_text before, syn_text after) {
    if (syn_text_equal(before, after)) {
        return true;
    }
    syn_tree old;
    syn_tree now;
    syn_tree_parse(&old, before);
    syn_tree_parse(&now, after);
    bool same = same_json(old.root, now.root);
    syn_tree_free(&old);
    syn_tree_free(&now);
    return same;
}
