#include "schema/members.h"

#include "base/text.h"

enum {
    IN_ANY_PROPERTY = SYN_IN_PROPERTY | SYN_IN_INTERFACE_PROPERTY,
    IN_ANY_ENTRY = SYN_IN_COMPONENT | SYN_IN_INTERFACE
};

typedef struct known_member {
    const char *name;
    uint32_t levels;
    bool hides; /**< Its false keeps data from someone, so a misspelling would leak that data. */
} known_member;

static const known_member members[] = {
    {"typeId", SYN_IN_COMPONENT, false},
    {"key", SYN_IN_PROPERTY, false},
    {"name", SYN_IN_COMPONENT | IN_ANY_PROPERTY | SYN_IN_OPTION, false},
    {"interface", SYN_IN_INTERFACE, false},
    {"properties", IN_ANY_ENTRY, false},
    {"type", IN_ANY_PROPERTY, false},
    {"defaultValue", SYN_IN_PROPERTY, false},
    {"range", SYN_IN_PROPERTY, false},
    {"min", SYN_IN_RANGE, false},
    {"max", SYN_IN_RANGE, false},
    {"options", SYN_IN_PROPERTY, false},
    {"value", SYN_IN_OPTION, false},
    {"scriptable", SYN_IN_COMPONENT | SYN_IN_PROPERTY, true},
    {"reserved", SYN_IN_COMPONENT | SYN_IN_PROPERTY, false},
    {"id", SYN_IN_COMPONENT, false},
    {"description", IN_ANY_ENTRY | IN_ANY_PROPERTY | SYN_IN_OPTION, false},
    {"implements", SYN_IN_COMPONENT, false},
    {"replicate", SYN_IN_COMPONENT, true},
    {"format", SYN_IN_PROPERTY, false},
    {"maxBytes", SYN_IN_PROPERTY, false},
    {"maxItems", SYN_IN_LIST_PROPERTY, false},
    {"formerNames", SYN_IN_COMPONENT | SYN_IN_PROPERTY, false},
    {"access", SYN_IN_COMPONENT, false},
    {"read", SYN_IN_ACCESS, false},
    {"write", SYN_IN_ACCESS, false},
};

/** Names the first of the levels. */
static const char *level_phrase(uint32_t levels) {
    static const char *const phrases[] = {
        "a component",  "a component's property",  "a \"range\"",     "an option",
        "an interface", "an interface's property", "a list property", "a component's \"access\""};
    uint32_t index = 0;
    while (index + 1 < SYN_COUNT_OF(phrases) && !(levels >> index & 1)) {
        index++;
    }
    return phrases[index];
}

/** Whether `written` is `name` in any case, such as MaxBytes, max_bytes or max-bytes. */
static bool is_in_some_case(const char *written, const char *name) {
    for (; *name; written++, name++) {
        written += *name <= 'Z' && (*written == '_' || *written == '-');
        if ((*written | 0x20) != (*name | 0x20)) {
            return false;
        }
    }
    return *written == '\0';
}

static const known_member *find_in_any_case(const char *written) {
    for (size_t index = 0; index < SYN_COUNT_OF(members); index++) {
        if (is_in_some_case(written, members[index].name)) {
            return &members[index];
        }
    }
    return NULL;
}

bool syn_member_belongs(const char *name, syn_level level) {
    const known_member *known = find_in_any_case(name);
    return known && (known->levels & level) && strcmp(name, known->name) == 0;
}

/** The member that was probably meant, or NULL. `is_false` says whether the value is. */
static const known_member *find_intended(const char *written, syn_level level, bool is_false) {
    /* Too far from "replicate" to be suggested, and as sure to mean it. */
    static const char *const forms[] = {"isReplicated", "shouldReplicate", "replication",
                                        "replicable", "replicating"};
    for (size_t index = 0; is_false && index < SYN_COUNT_OF(forms); index++) {
        if (is_in_some_case(written, forms[index])) {
            return find_in_any_case("replicate");
        }
    }
    /* What other schema languages call our members. */
    static const char *const synonyms[][2] = {
        {"default", "defaultValue"}, {"enum", "options"},      {"minimum", "range"},
        {"maximum", "range"},        {"minimum", "min"},       {"maximum", "max"},
        {"maxLength", "maxBytes"},   {"fields", "properties"}, {"interfaces", "implements"}};
    for (size_t index = 0; index < SYN_COUNT_OF(synonyms); index++) {
        if (strcmp(written, synonyms[index][0]) == 0 &&
            syn_member_belongs(synonyms[index][1], level)) {
            return find_in_any_case(synonyms[index][1]);
        }
    }
    syn_suggestion suggestion = {.wanted = syn_text_of(written)};
    for (size_t index = 0; index < SYN_COUNT_OF(members); index++) {
        if ((members[index].levels & level) || (members[index].hides && is_false)) {
            syn_suggestion_offer(&suggestion, syn_text_of(members[index].name));
        }
    }
    return suggestion.best.length > 0 ? find_in_any_case(suggestion.best.data) : NULL;
}

static bool is_audience(const cJSON *item) {
    syn_error ignored;
    return cJSON_IsString(item) &&
           syn_parse_audience(syn_tree_text(item), &(syn_parsed_audience){0}, &ignored) == SYN_OK;
}

static bool is_rule(const cJSON *item) {
    return is_audience(cJSON_IsArray(item) ? item->child : item);
}

static syn_suggestion compare_with_access(syn_text name) {
    syn_suggestion suggestion = {.wanted = syn_text_of("access")};
    syn_suggestion_offer(&suggestion, name);
    return suggestion;
}

bool syn_may_mean_access(syn_text name) {
    const known_member *known = find_in_any_case(name.data);
    return (known && known->levels == SYN_IN_ACCESS) || compare_with_access(name).best.length > 0;
}

/* "accept" and "success" are two edits from "access", so at that distance the value decides. */
static bool is_misspelt_access(const cJSON *member) {
    syn_suggestion suggestion = compare_with_access(syn_text_of(member->string));
    return suggestion.best.length > 0 &&
           (suggestion.distance < 2 || cJSON_IsObject(member) || is_rule(member));
}

static bool holds_rules(const cJSON *member) {
    return is_rule(syn_tree_member(member, "read")) || is_rule(syn_tree_member(member, "write"));
}

static void check_stranger(syn_schema_reader *reader, const cJSON *member, syn_level level) {
    const known_member *known =
        find_in_any_case(is_misspelt_access(member) ? "access" : member->string);
    bool is_false = cJSON_IsFalse(member);
    const known_member *meant = known ? known
                                : holds_rules(member)
                                    ? find_in_any_case("access")
                                    : find_intended(member->string, level, is_false);
    if (!meant) {
        return;
    }
    bool is_error = known || (meant->hides && is_false);
    syn_quoted written = syn_quote(syn_text_of(member->string));
    syn_error finding;
    if (meant->levels == SYN_IN_LIST_PROPERTY && !(meant->levels & level)) {
        /* Documents from before there were lists may use the name for something of their own. */
        is_error = false;
        syn_error_set(&finding, SYN_ERR_SCHEMA,
                      "%s has no effect here; it belongs in a property whose type is a list",
                      written.text);
    } else if (!is_error) {
        syn_error_set(&finding, SYN_ERR_SCHEMA,
                      "the unknown member %s has no effect; did you mean \"%s\"?", written.text,
                      meant->name);
    } else if (meant->levels & level) {
        syn_error_set(&finding, SYN_ERR_SCHEMA,
                      "%s would have no effect; write \"%s\", or start a name of your own with x-",
                      written.text, meant->name);
    } else {
        syn_error_set(&finding, SYN_ERR_SCHEMA,
                      "%s would have no effect on %s; \"%s\" belongs in %s, so move it, or start a "
                      "name of your own with x-",
                      written.text, level_phrase(level), meant->name, level_phrase(meant->levels));
    }
    syn_schema_reader_note(reader, is_error ? SYN_SEVERITY_ERROR : SYN_SEVERITY_WARNING,
                           syn_tree_node_of(member)->name_start, syn_tree_path(member).text,
                           finding.text);
}

void syn_check_members(syn_schema_reader *reader, const cJSON *object, syn_level level) {
    for (const cJSON *member = object->child; member; member = member->next) {
        if (!syn_member_belongs(member->string, level) && strncmp(member->string, "x-", 2) != 0) {
            check_stranger(reader, member, level);
        }
    }
}

void syn_check_stub_members(syn_schema_reader *reader, const cJSON *stub) {
    for (const cJSON *member = stub->child; member; member = member->next) {
        if (!syn_member_belongs(member->string, SYN_IN_COMPONENT) &&
            syn_may_mean_access(syn_text_of(member->string))) {
            check_stranger(reader, member, SYN_IN_COMPONENT);
        }
    }
}

void syn_check_access_members(syn_schema_reader *reader, const cJSON *access) {
    for (const cJSON *member = access->child; member; member = member->next) {
        if (!syn_member_belongs(member->string, SYN_IN_ACCESS)) {
            syn_error finding;
            syn_error_set(&finding, SYN_ERR_SCHEMA,
                          "%s would have no effect; \"access\" has only \"read\" and \"write\", so "
                          "use those, or rename an \"access\" of your own to \"x-access\"",
                          syn_quote(syn_text_of(member->string)).text);
            syn_schema_reader_note(reader, SYN_SEVERITY_ERROR, syn_tree_node_of(member)->name_start,
                                   syn_tree_path(member).text, finding.text);
        }
    }
}
