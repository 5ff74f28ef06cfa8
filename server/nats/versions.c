#include "nats/versions.h"

#include <inttypes.h>
#include <stdio.h>

#include "wire/bytes.h"

enum { FORMAT = 1 };

static syn_subject subject_for(const syn_job *job) {
    syn_subject subject = syn_space_subject("part", job->space);
    size_t length = strlen(subject.text);
    (void)snprintf(subject.text + length, sizeof subject.text - length, "=versions");
    return subject;
}

/** One message of a version. Destroy `message`, which is NULL if it is missing or unreadable. */
typedef struct piece {
    natsMsg *message;
    uint64_t previous;
    syn_reader body;
} piece;

static syn_status fetch(syn_bus *bus, const syn_subject *subject, uint64_t place, piece *out,
                        syn_error *error) {
    SYN_TRY(syn_bus_get(bus, place, &out->message, error));
    if (!out->message) {
        return SYN_OK;
    }
    out->body = syn_reader_of((const uint8_t *)natsMsg_GetData(out->message),
                              (uint32_t)natsMsg_GetDataLength(out->message));
    uint8_t format = syn_read_byte(&out->body);
    out->previous = syn_read_fixed(&out->body, 8);
    if (format != FORMAT || out->body.failed || out->previous >= place ||
        strcmp(natsMsg_GetSubject(out->message), subject->text) != 0) {
        natsMsg_Destroy(out->message);
        out->message = NULL;
    }
    return SYN_OK;
}

syn_status syn_nats_read_version(syn_bus *bus, const syn_job *job, syn_error *error) {
    syn_subject subject = subject_for(job);
    uint64_t place = job->place.last;
    for (size_t left = job->length; left > 0;) {
        piece each = {0};
        SYN_TRY(place ? fetch(bus, &subject, place, &each, error) : SYN_OK);
        if (!each.message || each.body.left > left) {
            natsMsg_Destroy(each.message);
            return syn_error_set(error, SYN_ERR_NOT_FOUND,
                                 "message %" PRIu64 " of %s is missing or damaged", place,
                                 SYN_SPACES_STREAM);
        }
        left -= each.body.left;
        memcpy(job->out_bytes + left, each.body.at, each.body.left);
        place = each.previous;
        natsMsg_Destroy(each.message);
    }
    return SYN_OK;
}

/* By its links, since a deletion can make NATS 2.9 overlook messages in a search by subject. */
static syn_status erase_chain(syn_bus *bus, const syn_subject *subject, uint64_t place,
                              syn_error *error) {
    while (place) {
        piece each = {0};
        SYN_TRY(fetch(bus, subject, place, &each, error));
        if (!each.message) {
            break;
        }
        natsMsg_Destroy(each.message);
        SYN_TRY(syn_bus_erase_one(bus, place, error));
        place = each.previous;
    }
    return SYN_OK;
}

/* The first message has no body. A sweep's search ends on it, and NATS sends what a search finds.
 */
syn_status syn_nats_write_version(syn_bus *bus, syn_job *job, syn_error *error) {
    syn_subject subject = subject_for(job);
    syn_buffer message = {0};
    syn_status status = SYN_OK;
    size_t written = 0;
    job->place = (syn_version_place){0};
    while (status == SYN_OK && written < job->length) {
        size_t most = job->place.first ? syn_bus_max_bytes(bus) : 0;
        size_t length = job->length - written < most ? job->length - written : most;
        syn_buffer_clear(&message);
        syn_buffer_append_byte(&message, FORMAT);
        syn_write_fixed(&message, job->place.last, 8);
        syn_buffer_append(&message, job->bytes + written, length);
        written += length;
        syn_stored stored = {
            .subject = subject.text, .bytes = message.data, .length = syn_short_length(&message)};
        status = message.failed ? syn_error_set(error, SYN_ERR_MEMORY, "out of memory")
                                : syn_bus_append(bus, stored, &job->place.last, error);
        job->place.first = job->place.first ? job->place.first : job->place.last;
    }
    syn_buffer_free(&message);
    syn_error ignored;
    if (status == SYN_ERR_LIMIT) {
        /* The parts that did fit would take the last room from every space. */
        (void)erase_chain(bus, &subject, job->place.last, &ignored);
    }
    return status;
}

syn_status syn_nats_sweep_versions(syn_bus *bus, const syn_job *job, uint64_t commit_place,
                                   syn_error *error) {
    const syn_version_sweep *sweep = job->sweep;
    syn_subject subject = subject_for(job);
    for (uint32_t index = 0; index < sweep->dropped_count; index++) {
        SYN_TRY(erase_chain(bus, &subject, sweep->dropped[index].last, error));
    }
    for (uint32_t index = 0; index <= sweep->kept_count; index++) {
        uint64_t after = index > 0 ? sweep->kept[index - 1].last : 0;
        uint64_t before = index < sweep->kept_count ? sweep->kept[index].first : commit_place;
        SYN_TRY(after + 1 < before ? syn_bus_erase(bus, subject.text, after, before, error)
                                   : SYN_OK);
    }
    return SYN_OK;
}
