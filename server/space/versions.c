#include "space/state.h"

enum { HOUR_MS = 3600000, DAY_MS = 24 * HOUR_MS, WEEK_MS = 7 * DAY_MS };

void syn_version_free(syn_kept_version *version) {
    syn_blob_release(version->name);
    syn_blob_release(version->user);
    syn_buffer_free(&version->assets);
    syn_buffer_free(&version->unsaved);
    *version = (syn_kept_version){0};
}

void syn_versions_free(syn_space *space) {
    syn_versions *versions = &space->versions;
    for (uint32_t index = 0; index < versions->all.count; index++) {
        syn_version_free(&versions->all.items[index]);
    }
    syn_version_free(&versions->replaced);
    SYN_ARRAY_FREE(versions->all);
    SYN_ARRAY_FREE(versions->purges);
    SYN_ARRAY_FREE(versions->dropped);
    SYN_ARRAY_FREE(versions->swept);
}

/* Finding. */

syn_kept_version *syn_version_of_id(const syn_space *space, uint64_t id) {
    for (uint32_t index = 0; index < space->versions.all.count; index++) {
        if (space->versions.all.items[index].id == id) {
            return &space->versions.all.items[index];
        }
    }
    return NULL;
}

syn_kept_version *syn_version_of_text(const syn_space *space, syn_text text) {
    uint64_t id = 0;
    if (syn_text_to_unsigned(text, &id)) {
        return syn_version_of_id(space, id);
    }
    for (uint32_t index = 0; index < space->versions.all.count; index++) {
        syn_kept_version *version = &space->versions.all.items[index];
        if (version->name && syn_text_equal(syn_blob_text(version->name), text)) {
            return version;
        }
    }
    return NULL;
}

int syn_compare_asset_marks(const void *left, const void *right) {
    return memcmp(left, right, SYN_ASSET_MARK_BYTES);
}

bool syn_space_versions_refer_to(const syn_space *space, const syn_digest *asset) {
    for (uint32_t index = 0; index < space->versions.all.count; index++) {
        const syn_buffer *assets = &space->versions.all.items[index].assets;
        if (assets->length > 0 &&
            bsearch(asset->bytes, assets->data, assets->length / SYN_ASSET_MARK_BYTES,
                    SYN_ASSET_MARK_BYTES, syn_compare_asset_marks)) {
            return true;
        }
    }
    return false;
}

/* Records. */

static size_t begin_version(syn_buffer *out, const syn_kept_version *version) {
    size_t start = syn_record_begin(out, SYN_RECORD_VERSION);
    syn_write_version_facts(out, &(syn_version_facts){version->id, version->reason, version->time,
                                                      version->length, syn_blob_text(version->name),
                                                      syn_blob_text(version->user)});
    return start;
}

void syn_write_version_list(const syn_space *space, syn_buffer *out) {
    for (uint32_t index = space->versions.all.count; index-- > 0;) {
        syn_record_end(out, begin_version(out, &space->versions.all.items[index]));
    }
}

static void write_version(syn_buffer *out, const syn_kept_version *version) {
    SYN_ASSERT(version->place.first);
    size_t start = begin_version(out, version);
    syn_write_number(out, version->place.first);
    syn_write_number(out, version->place.last);
    syn_write_number(out, version->assets.length);
    syn_buffer_append_buffer(out, &version->assets);
    syn_record_end(out, start);
}

static void write_changed(const syn_versions *versions, syn_buffer *out) {
    size_t start = syn_record_begin(out, SYN_RECORD_CHANGED);
    syn_write_number(out, versions->last_id);
    syn_write_number(out, versions->first_change);
    syn_write_number(out, versions->last_change);
    syn_record_end(out, start);
}

void syn_write_versions(const syn_space *space, syn_buffer *out) {
    for (uint32_t index = 0; index < space->versions.all.count; index++) {
        write_version(out, &space->versions.all.items[index]);
    }
    write_changed(&space->versions, out);
}

/* Frees the version when out of memory. */
static bool insert(syn_versions *versions, syn_kept_version *version) {
    if (!SYN_RESERVE(versions->all, 1)) {
        syn_version_free(version);
        return false;
    }
    syn_kept_version *place = versions->all.items + versions->all.count++;
    for (; place > versions->all.items && place[-1].time > version->time; place--) {
        *place = place[-1];
    }
    *place = *version;
    *version = (syn_kept_version){0};
    return true;
}

static void take_out(syn_versions *versions, syn_kept_version *version) {
    syn_version_free(version);
    const syn_kept_version *end = versions->all.items + --versions->all.count;
    memmove(version, version + 1, (size_t)(end - version) * sizeof *version);
}

bool syn_version_load(syn_space *space, syn_reader *fields) {
    syn_version_facts facts = syn_read_version_facts(fields);
    syn_kept_version version = {
        .id = facts.id, .reason = facts.reason, .time = facts.time, .length = facts.length};
    version.place.first = syn_read_number(fields);
    version.place.last = syn_read_number(fields);
    syn_text assets = syn_read_bytes(fields);
    syn_buffer_append(&version.assets, assets.data, assets.length);
    if (version.id == 0 || version.place.first == 0 || version.place.last < version.place.first) {
        syn_reader_fail(fields);
    }
    if (version.assets.failed || !syn_blob_create(facts.name, &version.name) ||
        !syn_blob_create(facts.user, &version.user)) {
        syn_version_free(&version);
        return false;
    }
    return insert(&space->versions, &version);
}

bool syn_version_load_gone(syn_space *space, syn_reader *fields) {
    syn_kept_version *version = syn_version_of_id(space, syn_read_number(fields));
    if (version) {
        take_out(&space->versions, version);
    }
    return true;
}

bool syn_versions_load_changed(syn_space *space, syn_reader *fields) {
    space->versions.last_id = syn_read_u32(fields);
    space->versions.first_change = syn_read_number(fields);
    space->versions.last_change = syn_read_number(fields);
    return true;
}

/* Dropping. */

void syn_versions_discard(syn_space *space, syn_version_place place) {
    space->versions.must_sweep = true;
    syn_need_commit(space, SYN_COMMIT_RECORDS);
    syn_space_survives(space, !place.first || SYN_PUSH(space->versions.dropped, place));
}

void syn_versions_drop(syn_space *space, syn_kept_version *version) {
    syn_buffer *log = syn_log_records(space);
    size_t start = syn_record_begin(log, SYN_RECORD_VERSION_GONE);
    syn_write_number(log, version->id);
    syn_record_end(log, start);
    syn_versions_discard(space, version->place);
    take_out(&space->versions, version);
}

void syn_versions_drop_all(syn_space *space) {
    while (space->versions.all.count > 0) {
        syn_versions_drop(space, &space->versions.all.items[space->versions.all.count - 1]);
    }
}

static int compare_places(const void *left, const void *right) {
    uint64_t one = ((const syn_version_place *)left)->first;
    uint64_t other = ((const syn_version_place *)right)->first;
    return (one > other) - (one < other);
}

const syn_version_sweep *syn_versions_take_sweep(syn_space *space, bool erases) {
    syn_versions *versions = &space->versions;
    if (!versions->must_sweep && !erases) {
        return NULL;
    }
    uint32_t kept = versions->all.count;
    uint32_t dropped = versions->dropped.count;
    if (!syn_space_survives(space, SYN_RESERVE(versions->swept, kept + dropped + 1))) {
        return NULL;
    }
    syn_version_place *places = versions->swept.items;
    for (uint32_t index = 0; index < kept; index++) {
        places[index] = versions->all.items[index].place;
        versions->all.items[index].purges_done = 0;
    }
    qsort(places, kept, sizeof *places, compare_places);
    for (uint32_t index = 0; index < dropped; index++) {
        places[kept + index] = versions->dropped.items[index];
    }
    versions->purges.count = versions->dropped.count = 0;
    versions->must_sweep = false;
    versions->sweep = (syn_version_sweep){places, kept, places + kept, dropped};
    return &versions->sweep;
}

/* Thinning. */

/* Each rule keeps the newest version of so many periods. Only periods that have a version count, so
 * a space that has lain idle for a year loses no more than any other. A period of 0 is a version.
 */
static const struct thinning_rule {
    syn_version_reason reason;
    uint64_t period_ms;
    uint32_t periods;
} rules[] = {{SYN_VERSION_AUTOMATIC, 0, 6},
             {SYN_VERSION_AUTOMATIC, HOUR_MS, 24},
             {SYN_VERSION_AUTOMATIC, DAY_MS, 14},
             {SYN_VERSION_AUTOMATIC, WEEK_MS, 8},
             {SYN_VERSION_RESTORE, 0, 10}};

static void thin_by_age(syn_space *space) {
    uint32_t counted[SYN_COUNT_OF(rules)] = {0};
    uint64_t last_period[SYN_COUNT_OF(rules)] = {0};
    for (uint32_t index = space->versions.all.count; index-- > 0;) {
        syn_kept_version *version = &space->versions.all.items[index];
        bool is_kept = version->reason == SYN_VERSION_NAMED;
        for (size_t rule = 0; rule < SYN_COUNT_OF(rules); rule++) {
            uint64_t length = rules[rule].period_ms;
            uint64_t period = length ? version->time / length + 1 : version->id;
            if (version->reason == rules[rule].reason && period != last_period[rule] &&
                counted[rule] < rules[rule].periods) {
                counted[rule]++;
                last_period[rule] = period;
                is_kept = true;
            }
        }
        if (!is_kept) {
            syn_versions_drop(space, version);
        }
    }
}

static void thin_by_size(syn_space *space) {
    syn_versions *versions = &space->versions;
    uint64_t total = 0;
    uint32_t newest[SYN_VERSION_RESTORE + 1] = {0};
    for (uint32_t index = 0; index < versions->all.count; index++) {
        total += versions->all.items[index].length;
        newest[versions->all.items[index].reason] = versions->all.items[index].id;
    }
    for (uint32_t index = 0;
         index < versions->all.count && total > space->config.limits.max_version_bytes;) {
        syn_kept_version *version = &versions->all.items[index];
        if (version->reason == SYN_VERSION_NAMED || version->id == newest[version->reason]) {
            index++;
        } else {
            total -= version->length;
            syn_versions_drop(space, version);
        }
    }
}

/* One that is not stored yet comes with a restore, whose snapshot lists it. */
void syn_versions_add(syn_space *space, syn_kept_version *version) {
    syn_versions *versions = &space->versions;
    version->id = ++versions->last_id;
    if (version->place.first) {
        write_version(syn_log_records(space), version);
    }
    write_changed(versions, syn_log_records(space));
    versions->must_sweep = true; /* A crash may have left bytes that no commit lists. */
    if (syn_space_survives(space, insert(versions, version))) {
        thin_by_age(space);
        thin_by_size(space);
    }
}

/* Following the space. */

bool syn_automatic_version_is_due(syn_space *space) {
    uint32_t wait = space->config.limits.version_ms;
    if (wait == 0 || space->versions.first_change == 0) {
        return false;
    }
    uint64_t due = space->versions.first_change + wait;
    if (space->now < due) {
        syn_space_check_at(space, due);
    }
    return space->now >= due;
}

void syn_versions_note_change(syn_space *space, uint64_t time) {
    space->versions.last_change = time;
    if (space->versions.first_change == 0) {
        space->versions.first_change = time;
    }
}

void syn_versions_note_captured(syn_space *space) {
    space->versions.first_change = 0;
}

void syn_versions_retry_automatic(syn_space *space) {
    space->versions.first_change = space->now;
}

void syn_versions_note_purge(syn_space *space, syn_type_id type_id, uint32_t key) {
    syn_space_survives(space, SYN_PUSH(space->versions.purges, (syn_purged){type_id, key}));
}
