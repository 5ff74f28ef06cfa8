#include "scene/scan.h"

#include <inttypes.h>

#include "base/number.h"
#include "scene/data.h"
#include "schema/literal.h"

bool syn_scan_kind(syn_json *json, syn_json_token token, const char *wanted) {
    return json->token == token || syn_json_fail(json, json->start, "found %s; write %s",
                                                 syn_json_token_phrase(json->token), wanted);
}

syn_members syn_scan_object(syn_json *json, const char *what, const char *const *names,
                            uint32_t count, uint32_t required) {
    if (json->token != SYN_JSON_OBJECT) {
        syn_json_fail(json, json->start, "found %s; write %s as an object",
                      syn_json_token_phrase(json->token), what);
    }
    return (syn_members){
        .what = what, .names = names, .count = count, .required = required, .start = json->start};
}

static bool refuse_member(syn_json *json, const syn_members *members) {
    syn_suggestion suggestion = {.wanted = json->name};
    for (uint32_t index = 0; index < members->count; index++) {
        syn_suggestion_offer(&suggestion, syn_text_of(members->names[index]));
    }
    return syn_json_fail(json, json->name_start, "%s has no member %s%s", members->what,
                         syn_quote(json->name).text,
                         suggestion.best.length ? syn_suggestion_phrase(&suggestion).text
                                                : "; remove it, or start its name with x-");
}

bool syn_scan_require(syn_json *json, const syn_members *members) {
    for (uint32_t index = 0; index < members->required; index++) {
        if (!syn_members_saw(members, index)) {
            return syn_json_fail(json, members->start, "%s needs \"%s\"; add it", members->what,
                                 members->names[index]);
        }
    }
    return true;
}

bool syn_scan_member(syn_json *json, syn_members *members) {
    while (syn_json_more(json)) {
        for (uint32_t index = 0; index < members->count; index++) {
            const char *name = members->names[index];
            if (name[0] == json->name.data[0] && strcmp(name, json->name.data) == 0) {
                members->current = index;
                members->seen |= 1U << index;
                return true;
            }
        }
        if (strncmp(json->name.data, "x-", 2) != 0) {
            return refuse_member(json, members);
        }
        syn_json_skip(json);
    }
    syn_scan_require(json, members);
    return false;
}

uint64_t syn_scan_unsigned(syn_json *json, uint64_t most) {
    int64_t number = 0;
    bool is_number = json->token == SYN_JSON_NUMBER;
    if (!is_number || syn_number_to_int(json->text, &number) != SYN_NUMBER_FITS || number < 0 ||
        (uint64_t)number > most) {
        syn_text found = is_number ? json->text : syn_text_of(syn_json_token_phrase(json->token));
        syn_json_fail(json, json->start, "found %.*s; write a whole number from 0 to %" PRIu64,
                      found.length < 40 ? (int)found.length : 40, found.data, most);
        return 0;
    }
    return (uint64_t)number;
}

syn_text syn_scan_name(syn_json *json) {
    if (syn_scan_kind(json, SYN_JSON_STRING, "a name in double quotes") &&
        json->text.length > SYN_MAX_NAME_BYTES) {
        syn_json_fail(json, json->start, "the name is over the limit of %d bytes; shorten it",
                      SYN_MAX_NAME_BYTES);
    }
    return json->token == SYN_JSON_STRING ? json->text : syn_text_of("");
}

syn_id syn_scan_id(syn_json *json) {
    syn_id id = {0};
    if (syn_scan_kind(json, SYN_JSON_STRING, "an entity's id in double quotes") &&
        (!syn_id_parse(json->text, &id) || syn_id_is_none(id))) {
        syn_json_fail(json, json->start,
                      "%s is not an entity's id; write 32 hexadecimal digits, not all zero",
                      syn_quote(json->text).text);
    }
    return id;
}

bool syn_scan_flag(syn_json *json) {
    return json->token != SYN_JSON_FALSE && syn_scan_kind(json, SYN_JSON_TRUE, "true or false");
}

syn_value_type syn_scan_type_word(syn_json *json) {
    syn_value_type type = SYN_VALUE_NONE;
    syn_error error;
    if (syn_scan_kind(json, SYN_JSON_STRING, "the name of a type, such as \"float\"") &&
        syn_type_from_word(json->text, &type, &error) != SYN_OK) {
        syn_scan_refuse(json, json->start, &error);
    }
    return type;
}

syn_text syn_scan_keep(syn_json *json, syn_arena *arena, syn_text text) {
    text = syn_arena_copy(arena, text);
    if (arena->failed) {
        syn_json_fail_memory(json);
    }
    return text;
}

void syn_scan_refuse(syn_json *json, uint32_t offset, const syn_error *error) {
    if (error->status == SYN_ERR_MEMORY) {
        syn_json_fail_memory(json);
    } else {
        syn_json_fail(json, offset, "%s", error->text);
    }
}

syn_status syn_scan_explain(syn_error *error, syn_json_place place, const char *path,
                            const char *message) {
    return syn_error_set(error, SYN_ERR_SCENE, "line %u, column %u of the scene: %s%s%s%s",
                         place.line, place.column, message, *path ? " (at " : "", path,
                         *path ? ")" : "");
}
