/* The bytes of versions in a database. They are rows of `parts`, like a commit's, under a name that
 * no space can have. A version's place is its `sequence` there. */
#include <stdio.h>

#include "storage/queries.h"

typedef struct versions_name {
    char text[512];
} versions_name;

static versions_name name_for(const syn_job *job) {
    versions_name name;
    (void)snprintf(name.text, sizeof name.text, "%s/versions", job->space);
    return name;
}

static sqlite3_stmt *bind_name(const syn_database *database, query which,
                               const versions_name *name) {
    sqlite3_stmt *statement = database->queries[which];
    (void)sqlite3_bind_text(statement, 1, name->text, -1, SQLITE_STATIC);
    return statement;
}

syn_status syn_database_read_version(const syn_database *database, syn_job *job) {
    versions_name name = name_for(job);
    sqlite3_stmt *parts = bind_name(database, READ_PARTS, &name);
    (void)sqlite3_bind_int64(parts, 2, (sqlite3_int64)job->place.first);
    size_t done = 0;
    int code = SQLITE_ROW;
    while (done < job->length && (code = sqlite3_step(parts)) == SQLITE_ROW) {
        const void *bytes = sqlite3_column_blob(parts, 3);
        size_t length = (size_t)sqlite3_column_bytes(parts, 3);
        if (!bytes || (uint64_t)sqlite3_column_int64(parts, 0) != job->place.first ||
            (uint64_t)sqlite3_column_int64(parts, 1) != done || length > job->length - done) {
            break;
        }
        memcpy(job->out_bytes + done, bytes, length);
        done += length;
    }
    syn_status status = code == SQLITE_ROW || code == SQLITE_DONE
                            ? SYN_OK
                            : syn_database_fail(database, &job->outcome);
    (void)sqlite3_reset(parts);
    return status == SYN_OK && done < job->length
               ? syn_error_set(&job->outcome, SYN_ERR_NOT_FOUND,
                               "the database is damaged (a part of the version is missing)")
               : status;
}

syn_status syn_database_write_version(const syn_database *database, syn_job *job,
                                      syn_error *error) {
    versions_name name = name_for(job);
    if (job->written == 0) {
        sqlite3_stmt *last = bind_name(database, READ_LAST_PLACE, &name);
        syn_status status =
            sqlite3_step(last) == SQLITE_ROW ? SYN_OK : syn_database_fail(database, error);
        job->place.first = job->place.last = (uint64_t)sqlite3_column_int64(last, 0) + 1;
        (void)sqlite3_reset(last);
        SYN_TRY(status);
    }
    SYN_TRY(syn_database_add_part(database, job, name.text, job->place.first, error));
    job->is_done = job->written == job->length;
    return SYN_OK;
}

/** Deletes one row between two places, and adds its size. SYN_DONE if there is none. */
static syn_status drop_one(const syn_database *database, const versions_name *name,
                           syn_version_place gap, uint64_t *bytes, syn_error *error) {
    sqlite3_stmt *find = bind_name(database, FIND_BETWEEN, name);
    (void)sqlite3_bind_int64(find, 2, (sqlite3_int64)gap.first);
    (void)sqlite3_bind_int64(find, 3, (sqlite3_int64)gap.last);
    int code = sqlite3_step(find);
    syn_status status = code == SQLITE_DONE ? SYN_DONE : SYN_OK;
    if (code == SQLITE_ROW) {
        (void)sqlite3_bind_int64(database->queries[DROP_PART], 1, sqlite3_column_int64(find, 0));
        *bytes += (uint64_t)sqlite3_column_int64(find, 1) + ROW_BYTES;
    } else if (code != SQLITE_DONE) {
        status = syn_database_fail(database, error);
    }
    (void)sqlite3_reset(find);
    return status == SYN_OK ? syn_database_step(database, database->queries[DROP_PART], error)
                            : status;
}

/* A purge leaves nothing for a crash to keep. Any other sweep lets other spaces' commits pass. */
syn_status syn_database_sweep(const syn_database *database, syn_job *job, syn_error *error) {
    const syn_version_sweep *sweep = job->sweep;
    versions_name name = name_for(job);
    uint64_t bytes = 0;
    uint32_t index = 0;
    while (index <= sweep->kept_count && (job->erases || bytes < PART_BYTES)) {
        syn_version_place gap = {index > 0 ? sweep->kept[index - 1].last : 0,
                                 index < sweep->kept_count ? sweep->kept[index].first : INT64_MAX};
        syn_status status = drop_one(database, &name, gap, &bytes, error);
        if (status < 0) {
            return status;
        }
        index += status == SYN_DONE;
    }
    job->is_done = index > sweep->kept_count;
    return SYN_OK;
}
