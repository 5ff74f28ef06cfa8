#include "schema/report.h"

#include "base/array.h"
#include "base/buffer.h"
#include "base/encoding.h"
#include "base/json.h"
#include "base/text.h"
#include "schema/arena.h"
#include "syntity/encoding.h"

struct syn_report {
    SYN_ARRAY(syn_diagnostic) diagnostics;
    syn_arena texts;
    syn_buffer listing;
};

syn_status syn_report_create(syn_report **out_report) {
    if (!out_report) {
        return SYN_ERR_ARGUMENT;
    }
    *out_report = syn_calloc(1, sizeof **out_report);
    return *out_report ? SYN_OK : SYN_ERR_MEMORY;
}

void syn_report_clear(syn_report *report) {
    if (report) {
        report->diagnostics.count = 0;
        syn_arena_free(&report->texts);
        syn_buffer_free(&report->listing);
    }
}

void syn_report_destroy(syn_report *report) {
    if (report) {
        syn_report_clear(report);
        syn_free(report->diagnostics.items);
        syn_free(report);
    }
}

bool syn_report_add(syn_report *report, const syn_diagnostic *diagnostic) {
    if (!report) {
        return true;
    }
    syn_diagnostic copy = *diagnostic;
    copy.file = syn_arena_copy(&report->texts, diagnostic->file);
    copy.path = syn_arena_copy(&report->texts, diagnostic->path);
    copy.message = syn_arena_copy(&report->texts, diagnostic->message);
    return !report->texts.failed && SYN_PUSH(report->diagnostics, copy);
}

uint32_t syn_report_get_count(const syn_report *report) {
    return report ? report->diagnostics.count : 0;
}

syn_status syn_report_get_diagnostic_at(const syn_report *report, uint32_t index,
                                        syn_diagnostic *out_diagnostic) {
    if (!report) {
        return SYN_ERR_ARGUMENT;
    }
    if (index >= syn_report_get_count(report)) {
        return SYN_DONE;
    }
    bool given =
        syn_sized_write(out_diagnostic, &report->diagnostics.items[index], sizeof *out_diagnostic);
    return given ? SYN_OK : SYN_ERR_ARGUMENT;
}

void syn_report_list(syn_buffer *listing, const syn_diagnostic *diagnostic) {
    syn_buffer_append(listing, diagnostic->file.data, diagnostic->file.length);
    if (diagnostic->line > 0) {
        syn_buffer_format(listing, "%s%u:%u", diagnostic->file.length ? ":" : "", diagnostic->line,
                          diagnostic->column);
    }
    syn_buffer_format(listing, "%s%s: %s", diagnostic->file.length || diagnostic->line ? ": " : "",
                      diagnostic->severity == SYN_SEVERITY_ERROR ? "error" : "warning",
                      diagnostic->message.data);
    if (diagnostic->path.length > 0) {
        syn_buffer_format(listing, " (at %s)", diagnostic->path.data);
    }
    syn_buffer_append_byte(listing, '\n');
}

syn_status syn_report_get_text(syn_report *report, syn_text *out_text) {
    if (!report || !out_text) {
        return SYN_ERR_ARGUMENT;
    }
    syn_buffer_clear(&report->listing);
    for (uint32_t index = 0; index < report->diagnostics.count; index++) {
        syn_report_list(&report->listing, &report->diagnostics.items[index]);
    }
    *out_text = syn_buffer_text(&report->listing);
    return report->listing.failed ? SYN_ERR_MEMORY : SYN_OK;
}

static syn_status decode(syn_report *report, syn_text name, syn_text bytes, syn_buffer *converted,
                         syn_text *out_text) {
    syn_text text;
    syn_error error;
    syn_status status = syn_bytes_to_text(bytes, converted, &text, &error);
    if (status == SYN_OK) {
        *out_text = syn_arena_copy(&report->texts, text);
        return report->texts.failed ? SYN_ERR_MEMORY : SYN_OK;
    }
    syn_json_place place = {0};
    syn_json_locate(text, text.length, &place);
    /* Reports are UTF-8 even where a file's name is not. */
    uint32_t offset = 0;
    syn_quoted quoted = syn_quote(name);
    syn_diagnostic finding = {.severity = SYN_SEVERITY_ERROR,
                              .line = place.line,
                              .column = place.column,
                              .file =
                                  syn_text_fault(name, &offset) ? syn_text_of(quoted.text) : name,
                              .message = syn_text_of(error.text)};
    return syn_report_add(report, &finding) ? status : SYN_ERR_MEMORY;
}

syn_status syn_text_decode(syn_report *report, const char *name, uint32_t name_length,
                           const uint8_t *bytes, uint32_t byte_count, syn_text *out_text) {
    if (!report || !out_text || (!name && name_length) || (!bytes && byte_count)) {
        return SYN_ERR_ARGUMENT;
    }
    syn_report_clear(report);
    *out_text = syn_text_of("");
    syn_buffer converted = {0};
    syn_status status = decode(report, (syn_text){name, name_length},
                               (syn_text){(const char *)bytes, byte_count}, &converted, out_text);
    syn_buffer_free(&converted);
    return status;
}
