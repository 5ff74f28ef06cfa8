#include "job_report.h"

#include <stdio.h>
#include <unistd.h>

static void show_amount(const syn_job_progress *progress) {
    if (progress->step != SYN_JOB_SENDING) {
        cli_show_progress("%s %3.0f%%", progress->step == SYN_JOB_UPLOADING ? "uploaded" : "read",
                          progress->fraction * 100);
    } else if (progress->state != SYN_CONNECTION_CONNECTED) {
        cli_show_progress("reconnecting");
    } else if (progress->sent_bytes == progress->total_bytes) {
        cli_show_progress("waiting for the server to save");
    } else {
        cli_show_progress("sent %6.1f of %6.1f MB", (double)progress->sent_bytes / 1e6,
                          (double)progress->total_bytes / 1e6);
    }
}

static const char *news_of(syn_job_step step, syn_job_step former) {
    switch (step) {
    case SYN_JOB_APPLYING:
        return "applying the scene";
    case SYN_JOB_SENDING:
        return "sending";
    case SYN_JOB_WRITING:
        return "reading the space to copy";
    case SYN_JOB_UPLOADING:
        return "uploading assets";
    default:
        return former == SYN_JOB_APPLYING ? "loading the space again, without schemas"
                                          : "loading the space";
    }
}

void cli_show_job(cli_job_display *display, syn_job_progress progress) {
    const char *news = NULL;
    if (progress.is_dry_run != display->shown.is_dry_run && progress.step == SYN_JOB_LOADING) {
        news =
            progress.is_dry_run ? "the space is new, so a dry run comes first" : "making the space";
    } else if (progress.step != display->shown.step) {
        news = news_of(progress.step, display->shown.step);
    } else if (progress.step != SYN_JOB_LOADING && cli_is_progress_due(&display->shown_at)) {
        show_amount(&progress);
    }
    if (news) {
        /* On a terminal, the spaces cover the line before. */
        (void)fprintf(stderr, "%-*s\n", isatty(STDERR_FILENO) ? 40 : 0, news);
        *display = (cli_job_display){progress, cli_now()};
    }
}

void cli_warn_of_missing_assets(const cli_peer *peer) {
    syn_text uri;
    for (uint32_t index = 0; syn_job_get_missing_asset_at(peer->job, index, &uri) == SYN_OK;
         index++) {
        (void)fprintf(stderr, "warning: %s is missing, and was left out\n", uri.data);
    }
}

int cli_print_summary(const cli_peer *peer, const char *url, bool is_dry_run) {
    syn_import_summary summary = {.size = sizeof summary};
    CLI_TRY(cli_job_check(peer, syn_job_get_summary(peer->job, &summary), NULL));
    cli_warn_of_missing_assets(peer);
    if (is_dry_run && summary.is_new_space) {
        (void)fprintf(stderr,
                      "note: there is no space at %s, so importing would make one; to have both "
                      "fail instead, give --must-exist\n",
                      url);
    }
    printf("entities: %u added, %u changed, %u removed, %u unchanged", summary.created,
           summary.changed, summary.destroyed, summary.unchanged);
    if (summary.skipped > 0) {
        printf(", %u skipped as not persistent", summary.skipped);
    }
    if (summary.skipped_components > 0) {
        printf("; components: %u skipped as local", summary.skipped_components);
    }
    printf("%s\n", is_dry_run ? " (a dry run: nothing was changed)" : "");
    return CLI_OK;
}
