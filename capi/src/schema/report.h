/* Filling the caller's report. Each function accepts a NULL report, and then does nothing. */
#ifndef SYN_SCHEMA_REPORT_H
#define SYN_SCHEMA_REPORT_H

#include "base/common.h"
#include "syntity/report.h"

void syn_report_clear(syn_report *report);

/** Copies a finding, whose `size` need not be set. False when out of memory. */
bool syn_report_add(syn_report *report, const syn_diagnostic *diagnostic);

#endif
