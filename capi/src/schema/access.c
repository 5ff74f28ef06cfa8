#include "schema/access.h"

#include <stdio.h>

#include "schema/stubs.h"

static const char *const words[] = {"all", "owner", "server", "group:"};

syn_status syn_parse_audience(syn_text text, syn_parsed_audience *out_audience, syn_error *error) {
    for (syn_audience_kind kind = SYN_AUDIENCE_ALL; kind < SYN_AUDIENCE_GROUP; kind++) {
        if (syn_text_equal(text, syn_text_of(words[kind]))) {
            *out_audience = (syn_parsed_audience){kind, {"", 0}};
            return SYN_OK;
        }
    }
    syn_text prefix = syn_text_of(words[SYN_AUDIENCE_GROUP]);
    if (text.length > prefix.length && memcmp(text.data, prefix.data, prefix.length) == 0) {
        syn_text name = {text.data + prefix.length, text.length - prefix.length};
        *out_audience = (syn_parsed_audience){SYN_AUDIENCE_GROUP, name};
        return SYN_OK;
    }
    syn_suggestion suggestion = {.wanted = text};
    for (syn_audience_kind kind = SYN_AUDIENCE_ALL; kind < SYN_AUDIENCE_GROUP; kind++) {
        syn_suggestion_offer(&suggestion, syn_text_of(words[kind]));
    }
    return syn_error_set(error, SYN_ERR_VALUE,
                         "%s is not an audience; use all, owner, server or group:NAME%s",
                         syn_quote(text).text, syn_suggestion_phrase(&suggestion).text);
}

bool syn_access_rule_covers(const syn_access_rule *wide, const syn_access_rule *narrow) {
    if (!wide->is_restricted || !narrow->is_restricted) {
        return !wide->is_restricted;
    }
    uint32_t found = 0;
    for (uint32_t index = 0; index < wide->group_count && found < narrow->group_count; index++) {
        found += syn_text_equal(wide->groups[index], narrow->groups[found]);
    }
    return found == narrow->group_count && (wide->has_owner || !narrow->has_owner);
}

bool syn_access_rules_cover(syn_access_rules wide, syn_access_rules narrow) {
    return syn_access_rule_covers(&wide.read, &narrow.read) &&
           syn_access_rule_covers(&wide.write, &narrow.write);
}

syn_access_rules syn_inherit_access(syn_access_rules later, syn_access_rules earlier) {
    return (syn_access_rules){later.read.audience_count > 0 ? later.read : earlier.read,
                              later.write.audience_count > 0 ? later.write : earlier.write};
}

syn_access_rules syn_schema_access(const syn_engine *engine, syn_type_id type_id) {
    const syn_type *type = syn_schema_type(engine, type_id);
    if (type) {
        return syn_type_access(type);
    }
    const syn_stub *stub = syn_schema_stub(engine, type_id);
    return stub ? stub->access : (syn_access_rules){0};
}

syn_quoted syn_describe_access_rule(const syn_access_rule *rule) {
    enum { ROOM_FOR_THE_REST = sizeof " or 4294967295 more" };
    syn_quoted phrase = {""};
    syn_audience_kind first = !rule->is_restricted ? SYN_AUDIENCE_ALL
                              : rule->has_owner    ? SYN_AUDIENCE_OWNER
                                                   : SYN_AUDIENCE_SERVER;
    size_t used = 0;
    if (first != SYN_AUDIENCE_SERVER || rule->group_count == 0) {
        used = (size_t)snprintf(phrase.text, sizeof phrase.text, "%s", words[first]);
    }
    for (uint32_t index = 0; index < rule->group_count; index++) {
        const char *joint = used == 0 ? "" : index + 1 == rule->group_count ? " or " : ", ";
        char *end = phrase.text + used;
        size_t length = (size_t)snprintf(end, sizeof phrase.text - used, "%sgroup:%.90s", joint,
                                         syn_escape(rule->groups[index]).text);
        if (used > 0 && used + length + ROOM_FOR_THE_REST > sizeof phrase.text) {
            (void)snprintf(end, sizeof phrase.text - used, " or %u more",
                           rule->group_count - index);
            break;
        }
        used += length;
    }
    return phrase;
}
