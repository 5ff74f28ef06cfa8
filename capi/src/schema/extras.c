/* Members that the format does not know: kept as sorted JSON, with a warning for likely slips. */
#include "base/text.h"
#include "schema/reader.h"

static bool is_listed(const char *name, const char *const *list) {
    for (; *list; list++) {
        if (strcmp(name, *list) == 0) {
            return true;
        }
    }
    return false;
}

static syn_suggestion suggest_member(const char *name, const char *const *known) {
    /* What other schema languages call our members. */
    static const char *const synonyms[][2] = {{"default", "defaultValue"},
                                              {"enum", "options"},
                                              {"min", "range"},
                                              {"max", "range"},
                                              {"minimum", "range"},
                                              {"maximum", "range"},
                                              {"minimum", "min"},
                                              {"maximum", "max"},
                                              {"maxLength", "maxBytes"},
                                              {"fields", "properties"},
                                              {"interfaces", "implements"}};
    syn_suggestion suggestion = {.wanted = syn_text_of(name)};
    for (size_t index = 0; index < SYN_COUNT_OF(synonyms); index++) {
        if (strcmp(name, synonyms[index][0]) == 0 && is_listed(synonyms[index][1], known)) {
            suggestion.best = syn_text_of(synonyms[index][1]);
            return suggestion;
        }
    }
    for (; *known; known++) {
        syn_suggestion_offer(&suggestion, syn_text_of(*known));
    }
    return suggestion;
}

static void warn_if_misspelt(syn_reader *reader, const cJSON *member, const char *const *known) {
    syn_suggestion suggestion = suggest_member(member->string, known);
    if (suggestion.best.length > 0 && strncmp(member->string, "x-", 2) != 0) {
        const syn_tree *tree = &reader->source->tree;
        syn_error warning;
        syn_error_set(&warning, SYN_ERR_SCHEMA, "the unknown member %s has no effect%s",
                      syn_quote(suggestion.wanted).text, syn_suggestion_phrase(&suggestion).text);
        syn_reader_note(reader, SYN_SEVERITY_WARNING, syn_tree_place_of(tree, member)->name_start,
                        syn_tree_path(tree, member).text, warning.text);
    }
}

static int compare_members(const void *left, const void *right) {
    return strcmp((*(const cJSON *const *)left)->string, (*(const cJSON *const *)right)->string);
}

static void put_item(syn_reader *reader, syn_json_writer *writer, const cJSON *item);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than SYN_JSON_MAX_DEPTH
static void put_object(syn_reader *reader, syn_json_writer *writer, const cJSON *object,
                       const char *const *left_out) {
    SYN_ARRAY(const cJSON *) members = {0};
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!is_listed(member->string, left_out)) {
            reader->scratch.failed |= !SYN_PUSH(members, member);
        }
    }
    syn_json_begin_object(writer, SYN_JSON_INLINE);
    if (members.items) {
        qsort(members.items, members.count, sizeof(const cJSON *), compare_members);
        for (uint32_t index = 0; index < members.count; index++) {
            const cJSON *member = members.items[index];
            put_item(reader, syn_json_member(writer, member->string), member);
        }
    }
    syn_json_end_object(writer);
    free(members.items);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than SYN_JSON_MAX_DEPTH
static void put_item(syn_reader *reader, syn_json_writer *writer, const cJSON *item) {
    static const char *const none[] = {NULL};
    if (cJSON_IsObject(item)) {
        put_object(reader, writer, item, none);
    } else if (cJSON_IsArray(item)) {
        syn_json_begin_array(writer, SYN_JSON_INLINE);
        for (const cJSON *child = item->child; child; child = child->next) {
            put_item(reader, writer, child);
        }
        syn_json_end_array(writer);
    } else if (cJSON_IsString(item)) {
        syn_json_put_string(writer, syn_text_of(item->valuestring));
    } else if (cJSON_IsNumber(item)) {
        syn_json_put_raw(writer, syn_tree_number(&reader->source->tree, item));
    } else if (cJSON_IsBool(item)) {
        syn_json_put_bool(writer, cJSON_IsTrue(item));
    } else {
        syn_json_put_raw(writer, syn_text_of("null"));
    }
}

syn_text syn_read_extras(syn_reader *reader, const cJSON *object, const char *const *known) {
    bool any = false;
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!is_listed(member->string, known)) {
            warn_if_misspelt(reader, member, known);
            any = true;
        }
    }
    if (!any) {
        return SYN_NO_EXTRAS;
    }
    syn_buffer buffer = {0};
    put_object(reader, &(syn_json_writer){.buffer = &buffer}, object, known);
    syn_text extras = syn_arena_copy(reader->kept, syn_buffer_text(&buffer));
    reader->scratch.failed |= buffer.failed;
    syn_buffer_free(&buffer);
    return extras;
}
