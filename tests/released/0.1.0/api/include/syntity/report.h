/* Diagnostics from calls that have no world to keep them. */
#ifndef SYNTITY_REPORT_H
#define SYNTITY_REPORT_H

#include "syntity/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A list of errors and warnings, owned by the caller and used by one thread at a time. */
typedef struct syn_report syn_report;

/** An error stops an engine from being made, or drops a component. A warning does neither. */
typedef enum syn_severity { SYN_SEVERITY_WARNING = 1, SYN_SEVERITY_ERROR = 2 } syn_severity;

/** One finding. Its texts live until the report is reused or destroyed. */
typedef struct syn_diagnostic {
    uint32_t size;
    syn_severity severity;
    uint32_t line;    /**< From 1; 0 when the finding has no place. */
    uint32_t column;  /**< From 1, in code points. */
    syn_text file;    /**< The name that the document was given. */
    syn_text path;    /**< Such as `[0].properties[1].range`. */
    syn_text message; /**< What is wrong, and how to mend it. */
} syn_diagnostic;

/** Makes an empty report. */
SYN_API syn_status syn_report_create(syn_report **out_report);

/** Frees the report and its texts. Accepts NULL. */
SYN_API void syn_report_destroy(syn_report *report);

/** Counts the findings. */
SYN_API uint32_t syn_report_get_count(const syn_report *report);

/** Lists the findings. */
SYN_API syn_status syn_report_get_diagnostic_at(const syn_report *report, uint32_t index,
                                                syn_diagnostic *out_diagnostic);

/** Every finding, a line each, as `file:line:column: error: message (at path)`. The text lives
 * until this is called again, or the report is reused or destroyed. */
SYN_API syn_status syn_report_get_text(syn_report *report, syn_text *out_text);

#ifdef __cplusplus
}
#endif
#endif
