#include "schema/report.h"

#include "base/array.h"
#include "base/buffer.h"
#include "schema/arena.h"

struct syn_report {
    SYN_ARRAY(syn_diagnostic) diagnostics;
    syn_arena texts;
    syn_buffer listing;
};

syn_status syn_report_create(syn_report **out_report) {
    if (!out_report) {
        return SYN_ERR_ARGUMENT;
    }
    *out_report = calloc(1, sizeof **out_report);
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
        free(report->diagnostics.items);
        free(report);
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

static void list(syn_buffer *listing, const syn_diagnostic *diagnostic) {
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
        list(&report->listing, &report->diagnostics.items[index]);
    }
    *out_text = syn_buffer_text(&report->listing);
    return report->listing.failed ? SYN_ERR_MEMORY : SYN_OK;
}
