/* What the commands that run a job tell their user. */
#ifndef SYN_CLI_JOB_REPORT_H
#define SYN_CLI_JOB_REPORT_H

#include "peer.h"

/** What the error stream was last told. */
typedef struct cli_job_display {
    syn_job_progress shown;
    double shown_at;
} cli_job_display;

/** Shows how far an import or a copy is. */
void cli_show_job(cli_job_display *display, syn_job_progress progress);

void cli_warn_of_missing_assets(const cli_peer *peer);

/** Prints what an import or a copy has done to the space at `url`. */
int cli_print_summary(const cli_peer *peer, const char *url, bool is_dry_run);

#endif
