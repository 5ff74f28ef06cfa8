/* Two nodes that both believe that they own a space, on the NATS that SYNTITY_TEST_NATS names.
 * test_cluster.py runs this. No lease keeps them apart here, so the log has to. */
#include "support/testing.h"

#include "nats/chain.h"

enum { LONG_BYTES = 1 << 20 };

static syn_status keep(void *user, const uint8_t *bytes, size_t length, syn_error *error) {
    (void)error;
    syn_buffer_append(user, bytes, length);
    return SYN_OK;
}

static void take_over(syn_chain *chain, const char *expected) {
    syn_node owner = 0;
    syn_error error;
    syn_buffer loaded = {0};
    assert_int_equal(syn_chain_find_end(chain, &owner, &error), SYN_OK);
    assert_int_equal(syn_chain_claim(chain, &error), SYN_OK);
    assert_int_equal(syn_chain_read(chain, &(syn_job){.user = &loaded, .deliver = keep}, &error),
                     SYN_OK);
    assert_string_equal(syn_buffer_text(&loaded).data, expected);
    syn_buffer_free(&loaded);
}

static syn_status put(syn_chain *chain, syn_job_kind kind, const void *bytes, uint32_t length) {
    syn_error error;
    return syn_chain_write(chain, &(syn_job){kind, "", chain->sequence + 1, bytes, length}, &error);
}

static void a_former_owner_can_add_and_remove_nothing(void **state) {
    (void)state;
    syn_bus *bus = NULL;
    syn_error error;
    assert_int_equal(syn_bus_open(&(syn_cluster_config){getenv("SYNTITY_TEST_NATS")}, &bus, &error),
                     SYN_OK);
    syn_chain former = {bus, "fenced"};
    syn_chain present = former;
    uint8_t *long_record = calloc(1, LONG_BYTES);
    take_over(&former, "");
    assert_int_equal(put(&former, SYN_JOB_APPEND, "1", 1), SYN_OK);
    take_over(&present, "1");

    assert_int_equal(put(&former, SYN_JOB_APPEND, "x", 1), SYN_ERR_NETWORK);
    assert_int_equal(put(&former, SYN_JOB_SNAPSHOT, long_record, LONG_BYTES), SYN_ERR_NETWORK);
    assert_int_equal(syn_chain_name_owner(&former, 0, &error), SYN_ERR_NETWORK);
    assert_int_equal(put(&present, SYN_JOB_APPEND, "2", 1), SYN_OK);
    take_over(&former, "12");

    free(long_record);
    syn_buffer_free(&former.loose);
    syn_buffer_free(&present.loose);
    syn_bus_close(bus);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_former_owner_can_add_and_remove_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
