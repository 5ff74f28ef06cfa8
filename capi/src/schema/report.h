/* Filling the caller's report. Each function accepts a NULL report, and then does nothing. */
#ifndef SYN_SCHEMA_REPORT_H
#define SYN_SCHEMA_REPORT_H

#include "base/buffer.h"
#include "syntity/report.h"

void syn_report_clear(syn_report *report);

/** Copies a finding, whose `size` need not be set. False when out of memory. */
bool syn_report_add(syn_report *report, const syn_diagnostic *diagnostic);

/** Appends a finding as one line of syn_report_get_text. */
void syn_report_list(syn_buffer *listing, const syn_diagnostic *diagnostic);

#endif
