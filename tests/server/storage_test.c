/* The storage interface, on a real folder. */
#include "support/testing.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/buffer.h"
#include "storage/database.h"

enum { LONG_BYTES = 3 * 1048576 + 5 };

typedef struct fixture {
    char folder[32];
    char database[64];
    syn_storage *storage;
    syn_buffer loaded; /**< Each record, and a "|" after it. */
    uint8_t *long_record;
} fixture;

static void ignore_signal(void *user) {
    (void)user;
}

static void reopen(fixture *self) {
    syn_error error;
    if (self->storage) {
        self->storage->close(self->storage);
    }
    assert_int_equal(syn_storage_open_folder(self->folder, (syn_storage_signal){ignore_signal},
                                             &self->storage, &error),
                     SYN_OK);
}

static int set_up(void **state) {
    fixture *self = *state = calloc(1, sizeof *self);
    (void)snprintf(self->folder, sizeof self->folder, "/tmp/syntity-XXXXXX");
    assert_non_null(mkdtemp(self->folder));
    (void)snprintf(self->database, sizeof self->database, "%s/spaces.db", self->folder);
    self->long_record = malloc(LONG_BYTES);
    for (uint32_t index = 0; index < LONG_BYTES; index++) {
        self->long_record[index] = (uint8_t)(index % 251);
    }
    reopen(self);
    return 0;
}

static int tear_down(void **state) {
    fixture *self = *state;
    char lock[64];
    (void)snprintf(lock, sizeof lock, "%s/lock", self->folder);
    self->storage->close(self->storage);
    int status = unlink(self->database) || unlink(lock) || rmdir(self->folder);
    syn_buffer_free(&self->loaded);
    free(self->long_record);
    free(self);
    return status;
}

static syn_status perform(const fixture *self, syn_job job) {
    self->storage->submit(self->storage, &job);
    while (!self->storage->take_finished(self->storage)) {
        (void)poll(NULL, 0, 1);
    }
    return job.outcome.status;
}

static syn_job writing(syn_job_kind kind, const char *space, uint64_t sequence, const char *text) {
    return (syn_job){kind, space, sequence, (const uint8_t *)text, (uint32_t)strlen(text)};
}

static void store(const fixture *self, syn_job_kind kind, const char *space, uint64_t sequence,
                  const char *text) {
    assert_int_equal(perform(self, writing(kind, space, sequence, text)), SYN_OK);
}

static syn_status keep(void *user, const uint8_t *bytes, uint32_t length, syn_error *error) {
    (void)error;
    syn_buffer_append(user, bytes, length);
    syn_buffer_append_byte(user, '|');
    return SYN_OK;
}

static const char *load(fixture *self, const char *space) {
    syn_buffer_clear(&self->loaded);
    syn_job job = {SYN_JOB_LOAD, space, .user = &self->loaded, .deliver = keep};
    assert_int_equal(perform(self, job), SYN_OK);
    return syn_buffer_text(&self->loaded).data;
}

static void records_come_back_in_order_after_their_snapshot(void **state) {
    fixture *self = *state;
    assert_string_equal(load(self, "a"), "");
    store(self, SYN_JOB_APPEND, "a", 1, "one");
    store(self, SYN_JOB_APPEND, "b", 1, "other");
    store(self, SYN_JOB_APPEND, "a", 2, "two");
    assert_string_equal(load(self, "a"), "one|two|");
    store(self, SYN_JOB_SNAPSHOT, "a", 3, "all");
    store(self, SYN_JOB_APPEND, "a", 4, "four");
    reopen(self);
    assert_string_equal(load(self, "a"), "all|four|");
    assert_string_equal(load(self, "b"), "other|");
}

static void a_record_out_of_sequence_is_refused(void **state) {
    fixture *self = *state;
    store(self, SYN_JOB_APPEND, "a", 1, "one");
    assert_int_equal(perform(self, writing(SYN_JOB_APPEND, "a", 1, "again")), SYN_ERR_STORAGE);
    assert_int_equal(perform(self, writing(SYN_JOB_SNAPSHOT, "a", 3, "gap")), SYN_ERR_STORAGE);
    assert_string_equal(load(self, "a"), "one|");
}

static void a_long_record_comes_back_whole(void **state) {
    fixture *self = *state;
    assert_int_equal(
        perform(self, (syn_job){SYN_JOB_SNAPSHOT, "a", 1, self->long_record, LONG_BYTES}), SYN_OK);
    assert_memory_equal(load(self, "a"), self->long_record, LONG_BYTES);
    assert_int_equal(self->loaded.length, LONG_BYTES + 1);
}

static void an_unfinished_snapshot_delays_no_other_space_and_counts_for_nothing(void **state) {
    fixture *self = *state;
    store(self, SYN_JOB_APPEND, "a", 1, "one");
    syn_job quick = writing(SYN_JOB_APPEND, "b", 1, "quick");
    syn_job slow = {SYN_JOB_SNAPSHOT, "a", 2, self->long_record, LONG_BYTES, .next = &quick};
    syn_database *database = NULL;
    syn_error error;
    assert_int_equal(syn_database_open(self->database, false, &database, &error), SYN_OK);
    syn_database_write(database, &slow);
    slow.next = NULL;
    syn_database_write(database, &slow);
    syn_database_close(database);
    assert_in_range(slow.written, 1, LONG_BYTES - 1);

    assert_string_equal(load(self, "b"), "quick|");
    assert_string_equal(load(self, "a"), "one|");
    store(self, SYN_JOB_APPEND, "a", 2, "two");
    assert_string_equal(load(self, "a"), "one|two|");
}

static void closing_finishes_what_was_submitted(void **state) {
    fixture *self = *state;
    syn_job job = {SYN_JOB_APPEND, "a", 1, self->long_record, LONG_BYTES};
    self->storage->submit(self->storage, &job);
    reopen(self);
    assert_memory_equal(load(self, "a"), self->long_record, LONG_BYTES);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(records_come_back_in_order_after_their_snapshot),
        TEST(a_record_out_of_sequence_is_refused),
        TEST(a_long_record_comes_back_whole),
        TEST(an_unfinished_snapshot_delays_no_other_space_and_counts_for_nothing),
        TEST(closing_finishes_what_was_submitted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
