/* A record, and the parts of a message, may add up to more than 32 bits can count. */
#include "support/testing.h"
#include "wire/limits.h"
#include "wire/messages.h"

#define LONG_BYTES (((size_t)1 << 32) + 5)

/* Pages that are never touched take no memory. */
static uint8_t *reserve_long(void) {
    uint8_t *bytes = calloc(LONG_BYTES + 64, 1);
    assert_non_null(bytes);
    return bytes;
}

static void a_long_record_is_read_to_its_end(void **state) {
    (void)state;
    uint8_t *bytes = reserve_long();
    bytes[0] = SYN_RECORD_EFFECTS;
    size_t end = 1 + syn_spell_number(LONG_BYTES, bytes + 1) + LONG_BYTES;
    bytes[end] = SYN_RECORD_STATE;
    uint8_t kind = 0;
    syn_reader fields;
    syn_reader reader = syn_reader_of(bytes, end + 2);
    assert_true(syn_read_record(&reader, &kind, &fields));
    assert_int_equal(fields.left, LONG_BYTES);
    assert_true(syn_read_record(&reader, &kind, &fields));
    assert_int_equal(kind, SYN_RECORD_STATE);
    reader = syn_reader_of(bytes, end - 1);
    assert_false(syn_read_record(&reader, &kind, &fields));
    assert_true(reader.failed);
    free(bytes);
}

static void a_long_message_is_cut_and_joined(void **state) {
    (void)state;
    uint8_t *bytes = reserve_long();
    size_t offset = 0;
    size_t total = 0;
    syn_piece piece = {0};
    while (piece.kind != SYN_WIRE_LAST_PART) {
        piece = syn_next_piece(bytes, LONG_BYTES, &offset);
        assert_int_equal(piece.kind == SYN_WIRE_FIRST_PART, total == 0);
        assert_ptr_equal(piece.bytes, bytes + total);
        total += piece.length;
    }
    assert_int_equal(total, LONG_BYTES);

    syn_buffer parts = {.data = bytes, .length = LONG_BYTES - 1, .capacity = LONG_BYTES + 64};
    const uint8_t last[] = {SYN_WIRE_LAST_PART, 7};
    syn_reader message;
    syn_error error;
    assert_int_equal(syn_assemble(&parts, last, 2, LONG_BYTES - 1, &message, &error),
                     SYN_ERR_LIMIT);
    assert_int_equal(syn_assemble(&parts, last, 2, SYN_NO_BYTE_LIMIT, &message, &error), SYN_OK);
    assert_int_equal(message.left, LONG_BYTES);
    assert_int_equal(message.at[LONG_BYTES - 1], 7);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_long_record_is_read_to_its_end),
                                       cmocka_unit_test(a_long_message_is_cut_and_joined)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
