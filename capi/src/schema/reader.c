#include "schema/reader.h"

#include <inttypes.h>

#include "base/text.h"
#include "schema/report.h"
#include "schema/value_types.h"

void syn_schema_reader_free(syn_schema_reader *reader) {
    syn_arena_free(&reader->scratch);
    syn_buffer_free(&reader->literal.bytes);
    syn_free(reader->findings.items);
}

static uint32_t *count_of(syn_schema_reader *reader, syn_severity severity) {
    return severity == SYN_SEVERITY_ERROR ? &reader->error_count : &reader->warning_count;
}

void syn_schema_reader_note(syn_schema_reader *reader, syn_severity severity, uint32_t offset,
                            const char *path, const char *message) {
    if (++*count_of(reader, severity) > SYN_MAX_FINDINGS) {
        return;
    }
    syn_diagnostic diagnostic = {.severity = severity,
                                 .file = reader->source->name,
                                 .path = syn_arena_copy(&reader->scratch, syn_text_of(path)),
                                 .message = syn_arena_copy(&reader->scratch, syn_text_of(message))};
    syn_finding finding = {diagnostic, reader->source, offset, reader->findings.count};
    reader->scratch.failed |= !SYN_PUSH(reader->findings, finding);
}

static void note_item(syn_schema_reader *reader, syn_severity severity, const cJSON *item,
                      const char *format, va_list arguments) {
    syn_error error = {0};
    syn_json_path path = {""};
    if (*count_of(reader, severity) < SYN_MAX_FINDINGS) {
        syn_error_set_list(&error, SYN_ERR_SCHEMA, format, arguments);
        path = syn_tree_path(item);
    }
    syn_schema_reader_note(reader, severity, syn_tree_node_of(item)->start, path.text, error.text);
}

bool syn_schema_reader_error(syn_schema_reader *reader, const cJSON *item, const char *format,
                             ...) {
    va_list arguments;
    va_start(arguments, format);
    note_item(reader, SYN_SEVERITY_ERROR, item, format, arguments);
    va_end(arguments);
    return false;
}

void syn_schema_reader_warning(syn_schema_reader *reader, const cJSON *item, const char *format,
                               ...) {
    va_list arguments;
    va_start(arguments, format);
    note_item(reader, SYN_SEVERITY_WARNING, item, format, arguments);
    va_end(arguments);
}

static int compare_findings(const void *left_finding, const void *right_finding) {
    const syn_finding *left = left_finding;
    const syn_finding *right = right_finding;
    if (left->source != right->source) {
        return left->source->index < right->source->index ? -1 : 1;
    }
    if (left->offset != right->offset) {
        return left->offset < right->offset ? -1 : 1;
    }
    return (left->order > right->order) - (left->order < right->order);
}

static bool report_overflow(syn_schema_reader *reader, syn_severity severity, syn_report *report) {
    uint32_t count = *count_of(reader, severity);
    if (count <= SYN_MAX_FINDINGS) {
        return true;
    }
    syn_error error;
    syn_error_set(&error, SYN_ERR_LIMIT, "%u more are not listed; mend the first %d to see them",
                  count - SYN_MAX_FINDINGS, SYN_MAX_FINDINGS);
    return syn_report_add(
        report, &(syn_diagnostic){.severity = severity, .message = syn_text_of(error.text)});
}

bool syn_schema_reader_report(syn_schema_reader *reader, syn_report *report) {
    syn_finding *findings = reader->findings.items;
    if (findings) {
        qsort(findings, reader->findings.count, sizeof *findings, compare_findings);
    }
    syn_json_place place = {0};
    for (uint32_t index = 0; findings && index < reader->findings.count; index++) {
        syn_finding *finding = &findings[index];
        if (index > 0 && finding->source != findings[index - 1].source) {
            place = (syn_json_place){0};
        }
        if (finding->offset != UINT32_MAX) {
            syn_json_locate(finding->source->tree.scan.source, finding->offset, &place);
            finding->diagnostic.line = place.line;
            finding->diagnostic.column = place.column;
        }
        if (!syn_report_add(report, &finding->diagnostic)) {
            return false;
        }
    }
    return report_overflow(reader, SYN_SEVERITY_WARNING, report) &&
           report_overflow(reader, SYN_SEVERITY_ERROR, report);
}

const cJSON *syn_require(syn_schema_reader *reader, const cJSON *object, const char *name,
                         const char *example) {
    const cJSON *member = syn_tree_member(object, name);
    if (!member) {
        syn_schema_reader_error(reader, object, "\"%s\" is missing; add it, as in \"%s\": %s", name,
                                name, example);
    }
    return member;
}

static syn_json_token token_of(const cJSON *item) {
    return syn_tree_node_of(item)->token;
}

bool syn_read_kind(syn_schema_reader *reader, const cJSON *item, syn_json_token token,
                   const char *wanted) {
    return item && (token_of(item) == token ||
                    syn_schema_reader_error(reader, item, "found %s; write %s",
                                            syn_json_token_phrase(token_of(item)), wanted));
}

bool syn_read_value(syn_schema_reader *reader, const cJSON *item, syn_value_type type,
                    syn_value *out_value) {
    if (!item) {
        return false;
    }
    syn_literal_begin(&reader->literal, token_of(item), syn_tree_text(item));
    for (const cJSON *child = item->child; child; child = child->next) {
        syn_literal_add(&reader->literal, syn_text_of(child->string ? child->string : ""),
                        token_of(child), syn_tree_text(child));
        bool has_lanes = cJSON_IsArray(item) && cJSON_IsArray(child);
        for (const cJSON *lane = has_lanes ? child->child : NULL; lane; lane = lane->next) {
            syn_literal_add_lane(&reader->literal, token_of(lane), syn_tree_text(lane));
        }
    }
    syn_error error;
    syn_value value = {0};
    syn_status status = syn_literal_to_value(&reader->literal, type, &value, &error);
    if (status != SYN_OK) {
        reader->scratch.failed |= status == SYN_ERR_MEMORY;
        return syn_schema_reader_error(reader, item, "invalid \"%s\": %s",
                                       item->string ? item->string : "item", error.text);
    }
    if (syn_is_blob_type(type)) {
        value.as.text = syn_arena_copy(reader->kept, value.as.text);
    }
    *out_value = value;
    return true;
}

bool syn_read_bool(syn_schema_reader *reader, const cJSON *item, bool *out_boolean) {
    syn_value value = {0};
    if (!syn_read_value(reader, item, SYN_VALUE_BOOL, &value)) {
        return false;
    }
    *out_boolean = value.as.boolean;
    return true;
}

bool syn_read_unsigned(syn_schema_reader *reader, const cJSON *item, uint64_t least, uint64_t most,
                       uint64_t *out_number) {
    syn_value value = {0};
    if (!syn_read_value(reader, item, SYN_VALUE_INT, &value)) {
        return false;
    }
    if (value.as.integer < (int64_t)least || value.as.integer > (int64_t)most) {
        return syn_schema_reader_error(reader, item,
                                       "invalid \"%s\": %" PRId64
                                       " is out of bounds; write a whole number "
                                       "from %" PRIu64 " to %" PRIu64,
                                       item->string, value.as.integer, least, most);
    }
    *out_number = (uint64_t)value.as.integer;
    return true;
}

bool syn_read_text(syn_schema_reader *reader, const cJSON *item, syn_text *out_text) {
    syn_value value = {0};
    bool read = syn_read_value(reader, item, SYN_VALUE_STRING, &value);
    *out_text = read ? value.as.text : syn_text_of("");
    return read;
}

static bool is_between(char character, char first, char last) {
    return character >= first && character <= last;
}

/* Letters beyond ASCII are given the benefit of the doubt. */
static bool has_style(syn_text name, syn_name_style style) {
    for (uint32_t index = 0; index < name.length; index++) {
        char character = name.data[index];
        bool allowed = (uint8_t)character >= 0x80 ||
                       (is_between(character, 'A', 'Z') && (index || style == SYN_STYLE_PASCAL)) ||
                       (is_between(character, 'a', 'z') && (index || style == SYN_STYLE_CAMEL)) ||
                       (is_between(character, '0', '9') && index);
        if (!allowed) {
            return false;
        }
    }
    return true;
}

bool syn_read_name(syn_schema_reader *reader, const cJSON *item, syn_name_style style,
                   syn_text *out_name) {
    if (!syn_read_text(reader, item, out_name)) {
        return false;
    }
    if (out_name->length > SYN_MAX_NAME_BYTES) {
        *out_name = syn_text_of("");
        return syn_schema_reader_error(
            reader, item, "the name is over the limit of %d bytes; shorten it", SYN_MAX_NAME_BYTES);
    }
    if (style != SYN_STYLE_ANY && !has_style(*out_name, style)) {
        syn_schema_reader_warning(reader, item, "%s is not %s; use letters and digits, as in %s",
                                  syn_quote(*out_name).text,
                                  style == SYN_STYLE_PASCAL ? "PascalCase" : "camelCase",
                                  style == SYN_STYLE_PASCAL ? "\"TidePool\"" : "\"waterDepth\"");
    }
    return true;
}

bool syn_read_reserved(syn_schema_reader *reader, const cJSON *object) {
    bool reserved = false;
    syn_read_bool(reader, syn_tree_member(object, "reserved"), &reserved);
    return reserved;
}
