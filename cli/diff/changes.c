/* The list of changes, and the comparisons that types and properties share. */
#include "changes.h"

#include <cJSON.h>
#include <stdarg.h>

#include "base/text.h"

const diff_rule diff_notes_changed = {"notes_changed", DIFF_SAFE, NULL, NULL};

const diff_rule diff_stub_added = {"stub_added", DIFF_SAFE, NULL, NULL};

const diff_rule diff_stub_removed = {
    "stub_removed", DIFF_RISKY,
    "whoever next takes the number, unaware of the old data and clients that still use it",
    "keep the stub for ever"};

const diff_rule diff_stub_reused = {
    "stub_reused", DIFF_BREAKING,
    "spaces, scenes and clients from before it was retired, which give it its former meaning",
    "keep the stub, and use a number that has never been used"};

static const diff_rule named = {"named", DIFF_SAFE, NULL, NULL};

static const diff_rule renamed = {
    "renamed", DIFF_RISKY, "scripts and code that use the old name; stored values are kept",
    "keep the name. If its meaning has changed too, leave a reserved stub and use a new number"};

static const diff_rule shown_to_scripts = {"shown_to_scripts", DIFF_SAFE, NULL, NULL};

static const diff_rule hidden_from_scripts = {"hidden_from_scripts", DIFF_RISKY,
                                              "scripts that use it, which will throw",
                                              "update the scripts stored in every space first"};

void diff_note(diff_changes *changes, const diff_rule *rule, diff_place place, const char *format,
               ...) {
    syn_error what = {0};
    va_list arguments;
    va_start(arguments, format);
    syn_error_set_list(&what, SYN_ERR_CONFLICT, format, arguments);
    va_end(arguments);
    diff_change change = {rule, place, syn_arena_copy(&changes->texts, syn_text_of(what.text))};
    changes->texts.failed |= !SYN_PUSH(changes->list, change);
}

void diff_free(diff_changes *changes) {
    SYN_ARRAY_FREE(changes->list);
    syn_arena_free(&changes->texts);
}

void diff_compare_names(diff_changes *changes, diff_place place, syn_text before, syn_text after) {
    if (!syn_text_equal(before, after)) {
        diff_note(changes, before.length > 0 ? &renamed : &named, place, "renamed from %s to %s",
                  syn_quote(before).text, syn_quote(after).text);
    }
}

void diff_compare_scriptable(diff_changes *changes, diff_place place, bool before, bool after) {
    if (before != after) {
        diff_note(changes, after ? &shown_to_scripts : &hidden_from_scripts, place, "%s scriptable",
                  after ? "now" : "no longer");
    }
}

bool diff_same_extras(syn_text before, syn_text after) {
    if (syn_text_equal(before, after)) {
        return true;
    }
    cJSON *old = cJSON_ParseWithLength(before.data, before.length);
    cJSON *now = cJSON_ParseWithLength(after.data, after.length);
    bool same = cJSON_Compare(old, now, true);
    cJSON_Delete(old);
    cJSON_Delete(now);
    return same;
}
