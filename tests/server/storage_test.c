/* The storage interface: on a real folder, or on the NATS servers that SYNTITY_TEST_NATS names, as
 * test_cluster.py has it. */
#include "support/testing.h"

#include <poll.h>
#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

#include "base/buffer.h"
#include "cluster/cluster.h"
#include "storage/database.h"

enum { LONG_BYTES = 3 * 1048576 + 5 };

typedef struct fixture {
    char folder[32];
    char database[64];
    const char *nats;
    char a[48]; /**< Two spaces that no other test has used. */
    char b[48];
    syn_node node;
    syn_storage *storage;
    syn_buffer loaded; /**< Each record, and a "|" after it. */
    uint8_t *long_record;
} fixture;

static void ignore_signal(void *user) {
    (void)user;
}

static void open_storage(fixture *self) {
    syn_storage_signal signal = {ignore_signal};
    syn_channel *channel = NULL;
    syn_error error;
    syn_status status = self->nats
                            ? syn_cluster_join(&(syn_cluster_config){self->nats}, signal,
                                               &self->storage, &channel, &error)
                            : syn_storage_open_folder(self->folder, signal, &self->storage, &error);
    assert_string_equal(status == SYN_OK ? "" : error.text, "");
    self->node = channel ? channel->node : 0;
}

static void reopen(fixture *self) {
    if (self->storage) {
        self->storage->close(self->storage);
    }
    open_storage(self);
}

static int set_up(void **state) {
    fixture *self = *state = calloc(1, sizeof *self);
    (void)snprintf(self->folder, sizeof self->folder, "/tmp/syntity-XXXXXX");
    assert_non_null(mkdtemp(self->folder));
    (void)snprintf(self->database, sizeof self->database, "%s/spaces.db", self->folder);
    (void)snprintf(self->a, sizeof self->a, "a..%s.", strrchr(self->folder, '/') + 1);
    (void)snprintf(self->b, sizeof self->b, "b-%s", strrchr(self->folder, '/') + 1);
    self->nats = getenv("SYNTITY_TEST_NATS");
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
    int status = (!self->nats && (unlink(self->database) || unlink(lock))) || rmdir(self->folder);
    syn_buffer_free(&self->loaded);
    free(self->long_record);
    free(self);
    return status;
}

static syn_job finish(const fixture *self, syn_job job) {
    self->storage->submit(self->storage, &job);
    while (!self->storage->take_finished(self->storage)) {
        (void)poll(NULL, 0, 1);
    }
    return job;
}

static syn_status perform(const fixture *self, syn_job job) {
    return finish(self, job).outcome.status;
}

static syn_job writing(syn_job_kind kind, const char *space, uint64_t sequence, const char *text) {
    return (syn_job){kind, space, sequence, (const uint8_t *)text, (uint32_t)strlen(text)};
}

static void store(const fixture *self, syn_job_kind kind, const char *space, uint64_t sequence,
                  const char *text) {
    assert_int_equal(perform(self, writing(kind, space, sequence, text)), SYN_OK);
}

static syn_status keep(void *user, const uint8_t *bytes, size_t length, syn_error *error) {
    (void)error;
    syn_buffer_append(user, bytes, length);
    syn_buffer_append_byte(user, '|');
    return SYN_OK;
}

/** Gives the other node that owns the space, or 0. */
static syn_node try_load(fixture *self, const char *space) {
    syn_buffer_clear(&self->loaded);
    syn_job job =
        finish(self, (syn_job){SYN_JOB_LOAD, space, .user = &self->loaded, .deliver = keep});
    assert_string_equal(job.outcome.status == SYN_OK ? "" : job.outcome.text, "");
    assert_true(job.owner || job.term > 0);
    return job.owner;
}

static const char *load(fixture *self, const char *space) {
    assert_int_equal(try_load(self, space), 0);
    return syn_buffer_text(&self->loaded).data;
}

static void records_come_back_in_order_after_their_snapshot(void **state) {
    fixture *self = *state;
    assert_string_equal(load(self, self->a), "");
    assert_string_equal(load(self, self->b), "");
    store(self, SYN_JOB_APPEND, self->a, 1, "one");
    store(self, SYN_JOB_APPEND, self->b, 1, "other");
    store(self, SYN_JOB_APPEND, self->a, 2, "two");
    assert_string_equal(load(self, self->a), "one|two|");
    store(self, SYN_JOB_SNAPSHOT, self->a, 3, "all");
    store(self, SYN_JOB_APPEND, self->a, 4, "four");
    reopen(self);
    assert_string_equal(load(self, self->a), "all|four|");
    assert_string_equal(load(self, self->b), "other|");
}

static void a_record_out_of_sequence_is_refused(void **state) {
    fixture *self = *state;
    load(self, self->a);
    store(self, SYN_JOB_APPEND, self->a, 1, "one");
    assert_int_equal(perform(self, writing(SYN_JOB_APPEND, self->a, 1, "again")), SYN_ERR_STORAGE);
    load(self, self->a);
    assert_int_equal(perform(self, writing(SYN_JOB_SNAPSHOT, self->a, 3, "gap")), SYN_ERR_STORAGE);
    assert_string_equal(load(self, self->a), "one|");
}

static void a_long_record_comes_back_whole(void **state) {
    fixture *self = *state;
    load(self, self->a);
    assert_int_equal(
        perform(self, (syn_job){SYN_JOB_SNAPSHOT, self->a, 1, self->long_record, LONG_BYTES}),
        SYN_OK);
    assert_memory_equal(load(self, self->a), self->long_record, LONG_BYTES);
    assert_int_equal(self->loaded.length, LONG_BYTES + 1);
    store(self, SYN_JOB_APPEND, self->a, 2, "two");
    assert_int_equal(perform(self, (syn_job){SYN_JOB_SNAPSHOT, self->a, 3, self->long_record + 1,
                                             LONG_BYTES - 1}),
                     SYN_OK);
    assert_memory_equal(load(self, self->a), self->long_record + 1, LONG_BYTES - 1);
    assert_int_equal(self->loaded.length, LONG_BYTES);
}

static void many_records_of_all_sizes_come_back_across_loads(void **state) {
    fixture *self = *state;
    syn_buffer expected = {0};
    load(self, self->a);
    for (uint32_t sequence = 1; sequence <= 240; sequence++) {
        uint32_t length =
            sequence < 200 ? sequence % 100 + 1 : (sequence % 5 + 1) << (sequence % 18);
        syn_job job = {SYN_JOB_APPEND, self->a, sequence, self->long_record + sequence, length};
        assert_int_equal(perform(self, job), SYN_OK);
        keep(&expected, job.bytes, length, NULL);
        if (sequence % 80 == 0) {
            assert_memory_equal(load(self, self->a), expected.data, expected.length);
            assert_int_equal(self->loaded.length, expected.length);
        }
    }
    syn_buffer_free(&expected);
}

static void a_shared_space_has_one_owner_until_it_is_released(void **state) {
    fixture *self = *state;
    fixture other = {.nats = self->nats};
    open_storage(&other);
    load(self, self->a);
    store(self, SYN_JOB_APPEND, self->a, 1, "one");
    assert_int_equal(try_load(&other, self->a), self->node);
    assert_int_equal(other.loaded.length, 0);
    assert_int_equal(perform(&other, writing(SYN_JOB_APPEND, self->a, 2, "intruder")),
                     SYN_ERR_STORAGE);

    self->storage->release(self->storage, self->a);
    for (int attempt = 0; attempt < 1000 && try_load(&other, self->a); attempt++) {
        (void)poll(NULL, 0, 10);
    }
    assert_string_equal(syn_buffer_text(&other.loaded).data, "one|");
    assert_int_equal(try_load(self, self->a), other.node);
    other.storage->close(other.storage);
    assert_string_equal(load(self, self->a), "one|");
    syn_buffer_free(&other.loaded);
}

static void an_unfinished_snapshot_delays_no_other_space_and_counts_for_nothing(void **state) {
    fixture *self = *state;
    load(self, self->a);
    store(self, SYN_JOB_APPEND, self->a, 1, "one");
    syn_job quick = writing(SYN_JOB_APPEND, self->b, 1, "quick");
    syn_job slow = {SYN_JOB_SNAPSHOT, self->a, 2, self->long_record, LONG_BYTES, .next = &quick};
    syn_database *database = NULL;
    syn_error error;
    assert_int_equal(syn_database_open(self->database, NULL, false, &database, &error), SYN_OK);
    syn_database_write(database, &slow);
    slow.next = NULL;
    syn_database_write(database, &slow);
    syn_database_close(database);
    assert_in_range(slow.written, 1, LONG_BYTES - 1);

    assert_string_equal(load(self, self->b), "quick|");
    assert_string_equal(load(self, self->a), "one|");
    store(self, SYN_JOB_APPEND, self->a, 2, "two");
    assert_string_equal(load(self, self->a), "one|two|");
}

static int count_parts(const fixture *self) {
    sqlite3 *handle = NULL;
    sqlite3_stmt *count = NULL;
    assert_int_equal(sqlite3_open(self->database, &handle), SQLITE_OK);
    assert_int_equal(sqlite3_prepare_v2(handle, "SELECT count(*) FROM parts", -1, &count, NULL),
                     SQLITE_OK);
    assert_int_equal(sqlite3_step(count), SQLITE_ROW);
    int parts = sqlite3_column_int(count, 0);
    (void)sqlite3_finalize(count);
    (void)sqlite3_close(handle);
    return parts;
}

static void what_a_snapshot_replaces_goes_in_steps_unless_it_is_purged(void **state) {
    fixture *self = *state;
    syn_database *database = NULL;
    syn_error error;
    assert_int_equal(syn_database_open(self->database, NULL, false, &database, &error), SYN_OK);
    syn_job long_one = {SYN_JOB_APPEND, self->a, 1, self->long_record, LONG_BYTES};
    assert_int_equal(perform(self, long_one), SYN_OK);
    int parts = count_parts(self);
    syn_job cut_short = writing(SYN_JOB_SNAPSHOT, self->a, 2, "all");
    syn_database_write(database, &cut_short);
    syn_database_write(database, &cut_short);
    assert_false(cut_short.is_done);
    assert_int_equal(count_parts(self), parts - 1);
    assert_string_equal(load(self, self->a), "all|");
    store(self, SYN_JOB_SNAPSHOT, self->a, 3, "again");
    assert_int_equal(count_parts(self), 1);

    long_one.sequence = 4;
    assert_int_equal(perform(self, long_one), SYN_OK);
    syn_job purge = writing(SYN_JOB_SNAPSHOT, self->a, 5, "purged");
    purge.erases = true;
    syn_database_write(database, &purge);
    syn_database_close(database);
    assert_int_equal(count_parts(self), 1);
    assert_string_equal(load(self, self->a), "purged|");
}

static void a_version_comes_and_goes_in_steps_that_other_spaces_share(void **state) {
    fixture *self = *state;
    syn_database *database = NULL;
    syn_error error;
    assert_int_equal(syn_database_open(self->database, NULL, false, &database, &error), SYN_OK);
    syn_job quick = writing(SYN_JOB_APPEND, self->b, 1, "quick");
    syn_job version = {SYN_JOB_WRITE_VERSION, self->a,    0,
                       self->long_record,     LONG_BYTES, .next = &quick};
    syn_database_write(database, &version);
    assert_true(quick.is_done);
    assert_in_range(version.written, 1, LONG_BYTES / 8);
    for (version.next = NULL; !version.is_done;) {
        assert_int_not_equal(syn_database_write(database, &version), 0);
    }
    int parts = count_parts(self);
    syn_job sweeping = writing(SYN_JOB_APPEND, self->a, 1, "one");
    sweeping.sweep = &(syn_version_sweep){0};
    syn_database_write(database, &sweeping);
    assert_int_equal(count_parts(self), parts);
    while (!sweeping.is_done) {
        assert_int_not_equal(syn_database_write(database, &sweeping), 0);
    }
    syn_database_close(database);
    assert_int_equal(count_parts(self), 2);
}

static void closing_finishes_what_was_submitted(void **state) {
    fixture *self = *state;
    load(self, self->a);
    syn_job job = {SYN_JOB_APPEND, self->a, 1, self->long_record, LONG_BYTES};
    self->storage->submit(self->storage, &job);
    reopen(self);
    assert_memory_equal(load(self, self->a), self->long_record, LONG_BYTES);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(records_come_back_in_order_after_their_snapshot),
        TEST(a_record_out_of_sequence_is_refused),
        TEST(a_long_record_comes_back_whole),
        TEST(many_records_of_all_sizes_come_back_across_loads),
        TEST(closing_finishes_what_was_submitted),
    };
    const struct CMUnitTest on_a_folder[] = {
        TEST(an_unfinished_snapshot_delays_no_other_space_and_counts_for_nothing),
        TEST(what_a_snapshot_replaces_goes_in_steps_unless_it_is_purged),
        TEST(a_version_comes_and_goes_in_steps_that_other_spaces_share),
    };
    const struct CMUnitTest on_nats[] = {
        TEST(a_shared_space_has_one_owner_until_it_is_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           (getenv("SYNTITY_TEST_NATS") ? cmocka_run_group_tests(on_nats, NULL, NULL)
                                        : cmocka_run_group_tests(on_a_folder, NULL, NULL));
}
