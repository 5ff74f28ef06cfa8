/* The `access` of a component or a stub. */
#include "schema/draft.h"
#include "schema/members.h"

typedef struct listed_audience {
    syn_text text;
    syn_parsed_audience parsed;
} listed_audience;

static int compare_audiences(const void *left_item, const void *right_item) {
    const syn_parsed_audience *left = &((const listed_audience *)left_item)->parsed;
    const syn_parsed_audience *right = &((const listed_audience *)right_item)->parsed;
    return left->kind == right->kind ? syn_text_compare(left->group, right->group)
                                     : (int)left->kind - (int)right->kind;
}

/* One spelling for each meaning: `all` takes in the rest, and any audience takes in `server`. */
static syn_access_rule settle(syn_schema_reader *reader, listed_audience *listed, uint32_t count) {
    syn_text *audiences = syn_arena_allocate(reader->kept, count + 1, sizeof *audiences);
    syn_text *groups = syn_arena_allocate(reader->kept, count, sizeof *groups);
    syn_access_rule rule = {.is_restricted = true, .groups = groups, .audiences = audiences};
    if (!audiences || !groups) {
        return rule;
    }
    qsort(listed, count, sizeof *listed, compare_audiences);
    for (uint32_t index = 0; index < count && rule.is_restricted; index++) {
        syn_parsed_audience audience = listed[index].parsed;
        if (audience.kind == SYN_AUDIENCE_SERVER ||
            (index > 0 && compare_audiences(&listed[index - 1], &listed[index]) == 0)) {
            continue;
        }
        audiences[rule.audience_count++] = listed[index].text;
        rule.is_restricted = audience.kind != SYN_AUDIENCE_ALL;
        rule.has_owner |= audience.kind == SYN_AUDIENCE_OWNER;
        if (audience.kind == SYN_AUDIENCE_GROUP) {
            groups[rule.group_count++] = audience.group;
        }
    }
    if (rule.audience_count == 0) {
        audiences[rule.audience_count++] = syn_text_of("server");
    }
    return rule;
}

static bool read_audience(syn_schema_reader *reader, const cJSON *item, listed_audience *audience) {
    syn_error error;
    return syn_read_kind(reader, item, SYN_JSON_STRING,
                         "an audience: \"all\", \"owner\", \"server\" or \"group:NAME\"") &&
           syn_read_text(reader, item, &audience->text) &&
           (syn_parse_audience(audience->text, &audience->parsed, &error) == SYN_OK ||
            syn_schema_reader_error(reader, item, "%s", error.text));
}

static syn_access_rule read_rule(syn_schema_reader *reader, const cJSON *member) {
    if (!member) {
        return (syn_access_rule){0};
    }
    bool is_list = cJSON_IsArray(member);
    uint32_t total = is_list ? (uint32_t)cJSON_GetArraySize(member) : 1;
    if (total > SYN_MAX_AUDIENCES) {
        syn_schema_reader_error(reader, member,
                                "%u audiences are over the limit of %d; use fewer, larger groups",
                                total, SYN_MAX_AUDIENCES);
        total = 0;
    }
    listed_audience *listed = syn_arena_allocate(&reader->scratch, total, sizeof *listed);
    if (!listed) {
        return (syn_access_rule){0};
    }
    uint32_t count = 0;
    const cJSON *item = is_list ? member->child : member;
    for (uint32_t index = 0; index < total; index++, item = item->next) {
        count += read_audience(reader, item, &listed[count]);
    }
    return settle(reader, listed, count);
}

syn_access_rules syn_read_access(syn_schema_reader *reader, const cJSON *object) {
    const cJSON *access = syn_tree_member(object, "access");
    if (!syn_read_kind(reader, access, SYN_JSON_OBJECT,
                       "who may read and write, as {\"read\": \"owner\", \"write\": \"server\"}, "
                       "or rename an \"access\" of your own to \"x-access\"")) {
        return (syn_access_rules){0};
    }
    syn_check_access_members(reader, access);
    return (syn_access_rules){read_rule(reader, syn_tree_member(access, "read")),
                              read_rule(reader, syn_tree_member(access, "write"))};
}
