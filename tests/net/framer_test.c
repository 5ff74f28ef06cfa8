/* WebSocket framing. */
#include "support/testing.h"

#include "base/text.h"
#include "net/framer.h"
#include "support/allocation.h"

#define BYTES(literal) ((syn_text){literal, sizeof(literal) - 1})

enum { LIMIT = 70000 };

static void assert_bytes(syn_buffer *buffer, syn_text expected) {
    assert_int_equal(buffer->length, expected.length);
    assert_true(syn_text_equal(syn_buffer_text(buffer), expected));
}

static void write_all(syn_framer *framer, uint32_t room, syn_buffer *out_bytes) {
    for (uint32_t length = 1; length > 0; out_bytes->length += length) {
        length = 0;
        assert_true(syn_buffer_reserve(out_bytes, room));
        assert_true(syn_framer_write(framer, out_bytes->data + out_bytes->length, room, &length));
        assert_in_range(length, 0, room);
    }
}

/** Appends the frames as they would be with no masks. */
static void unmask(const syn_buffer *frames, syn_buffer *out_plain) {
    for (const uint8_t *next = frames->data; next != frames->data + frames->length;) {
        assert_true(next[1] & 0x80);
        uint64_t length = next[1] & 0x7F;
        uint32_t extra = length < 126 ? 0 : (length == 126 ? 2 : 8);
        syn_buffer_append(out_plain, (uint8_t[]){next[0], (uint8_t)length}, 2);
        syn_buffer_append(out_plain, next + 2, extra);
        for (uint32_t index = 0; index < extra; index++) {
            length = (index ? length << 8 : 0) | next[2 + index];
        }
        const uint8_t *mask = next + 2 + extra;
        for (uint32_t index = 0; index < length; index++) {
            syn_buffer_append_byte(out_plain, mask[4 + index] ^ mask[index % 4]);
        }
        next = mask + 4 + length;
    }
}

static void assert_unmasked(syn_buffer *frames, syn_text expected) {
    syn_buffer plain = {0};
    unmask(frames, &plain);
    assert_bytes(&plain, expected);
    syn_buffer_free(&plain);
    syn_buffer_free(frames);
}

typedef struct exchange {
    syn_text input;
    syn_text messages; /**< Each followed by a bar. */
    syn_text answer;
    syn_status status;
    const char *error;
} exchange;

/** Feeds `first` bytes, then `step` at a time. */
static void check_cut(const exchange *expected, uint32_t first, uint32_t step) {
    syn_framer framer = {.max_message_bytes = LIMIT};
    syn_buffer messages = {0};
    syn_buffer answer = {0};
    syn_error error = {0};
    syn_status status = SYN_OK;
    syn_text rest = expected->input;
    for (uint32_t count = first; rest.length > 0 && status == SYN_OK; count = step) {
        count = count < rest.length ? count : rest.length;
        status = syn_framer_read(&framer, (syn_text){rest.data, count}, &error);
        rest = (syn_text){rest.data + count, rest.length - count};
        const uint8_t *bytes = NULL;
        for (uint32_t length = 0; syn_framer_receive(&framer, &bytes, &length);) {
            syn_buffer_append(&messages, bytes, length);
            syn_buffer_append_byte(&messages, '|');
        }
        syn_framer_release(&framer);
    }
    assert_int_equal(status, expected->status);
    assert_non_null(strstr(error.text, expected->error ? expected->error : ""));
    assert_bytes(&messages, expected->messages);
    write_all(&framer, SYN_FRAMER_MIN_ROOM, &answer);
    assert_unmasked(&answer, expected->answer);
    syn_buffer_free(&messages);
    syn_framer_free(&framer);
}

static void check(exchange expected) {
    enum { CUTS = 300 };
    check_cut(&expected, 1, 1);
    for (uint32_t cut = 0; cut <= expected.input.length && cut < CUTS; cut++) {
        check_cut(&expected, cut, UINT32_MAX);
    }
}

static void fragments_join_around_control_frames(void **state) {
    (void)state;
    check((exchange){BYTES("\x82\0\x02\2Hi\x89\3old\0\0\x8A\1?\x89\3new\0\1,\x80\3you\x82\1!\2\1x"),
                     BYTES("|Hi,you|!|"), BYTES("\x8A\3new")});
    check((exchange){BYTES("\x89\0"), BYTES(""), BYTES("\x8A\0")});
}

static const struct {
    uint32_t length;
    syn_text header;
} sizes[] = {{0, {"\x82\0", 2}},
             {125, {"\x82\x7D", 2}},
             {126, {"\x82\x7E\0\x7E", 4}},
             {65535, {"\x82\x7E\xFF\xFF", 4}},
             {65536, {"\x82\x7F\0\0\0\0\0\1\0\0", 10}},
             {LIMIT, {"\x82\x7F\0\0\0\0\0\1\x11\x70", 10}}};

static void append_pattern(syn_buffer *buffer, uint32_t length) {
    for (uint32_t index = 0; index < length; index++) {
        syn_buffer_append_byte(buffer, (uint8_t)(index % 251));
    }
}

static void every_form_of_length_is_read(void **state) {
    (void)state;
    for (size_t index = 0; index < SYN_COUNT_OF(sizes); index++) {
        syn_buffer frame = {0};
        syn_buffer message = {0};
        syn_buffer_append(&frame, sizes[index].header.data, sizes[index].header.length);
        append_pattern(&frame, sizes[index].length);
        append_pattern(&message, sizes[index].length);
        syn_buffer_append_byte(&message, '|');
        check((exchange){syn_buffer_text(&frame), syn_buffer_text(&message), BYTES("")});
        syn_buffer_free(&frame);
        syn_buffer_free(&message);
    }
}

static void every_form_of_length_is_written_in_any_room(void **state) {
    (void)state;
    for (uint32_t room = SYN_FRAMER_MIN_ROOM; room < SYN_FRAMER_MIN_ROOM + 9; room++) {
        syn_framer framer = {0};
        syn_buffer expected = {0};
        syn_buffer frames = {0};
        for (size_t index = 0; index < SYN_COUNT_OF(sizes); index++) {
            uint32_t length = sizes[index].length;
            syn_buffer_append(&expected, sizes[index].header.data, sizes[index].header.length);
            append_pattern(&expected, length);
            assert_true(syn_framer_send(&framer, expected.data + expected.length - length, length));
        }
        assert_true(syn_framer_unwritten(&framer) > 2 * 65535 + LIMIT);
        write_all(&framer, room, &frames);
        assert_int_equal(syn_framer_unwritten(&framer), 0);
        assert_unmasked(&frames, syn_buffer_text(&expected));
        syn_buffer_free(&expected);
        syn_framer_free(&framer);
    }
}

static void each_frame_has_a_new_mask(void **state) {
    (void)state;
    enum { COUNT = 200, FRAME_BYTES = 6, MASKS_AT_A_TIME = 64 };
    syn_framer framer = {0};
    syn_buffer frames = {0};
    for (uint32_t index = 0; index < COUNT; index++) {
        assert_true(syn_framer_send(&framer, NULL, 0));
    }
    write_all(&framer, 4096, &frames);
    assert_int_equal(frames.length, COUNT * FRAME_BYTES);
    for (size_t index = MASKS_AT_A_TIME; index < COUNT; index++) {
        const uint8_t *frame = frames.data + index * FRAME_BYTES;
        assert_memory_not_equal(frame, frame - FRAME_BYTES, FRAME_BYTES);
        assert_memory_not_equal(frame, frame - (size_t)MASKS_AT_A_TIME * FRAME_BYTES, FRAME_BYTES);
    }
    syn_buffer_free(&frames);
    syn_framer_free(&framer);
}

static void answers_wait_for_the_frame_in_progress_alone(void **state) {
    (void)state;
    for (int closes = 0; closes < 2; closes++) {
        syn_framer framer = {0};
        syn_buffer expected = {0};
        syn_buffer frames = {0};
        syn_error error;
        syn_buffer_append(&expected, "\x82\x7E\1\0", 4);
        append_pattern(&expected, 256);
        assert_true(syn_framer_send(&framer, expected.data + 4, 256));
        assert_true(syn_framer_send(&framer, (const uint8_t *)"z", 1));
        assert_true(syn_buffer_reserve(&frames, 200));
        uint32_t written = 0;
        assert_true(syn_framer_write(&framer, frames.data, 200, &written));
        frames.length = written;
        if (closes) {
            syn_framer_close(&framer);
        }
        assert_int_equal(syn_framer_read(&framer, BYTES("\x89\1p"), &error), SYN_OK);
        syn_buffer_append_string(&expected, closes ? "\x88\2\3\xE8" : "\x8A\1p\x82\1z");
        write_all(&framer, 4096, &frames);
        assert_unmasked(&frames, syn_buffer_text(&expected));
        syn_buffer_free(&expected);
        syn_framer_free(&framer);
    }
}

static void a_close_gives_its_reason_and_keeps_what_came_before(void **state) {
    (void)state;
    check((exchange){BYTES("\x82\1x\2\1y\x88\6\3\xE9gone\x82\1z"), BYTES("x|"),
                     BYTES("\x88\2\3\xE9"), SYN_ERR_NETWORK, "with code 1001: \"gone\""});
    check((exchange){BYTES("\x88\0"), BYTES(""), BYTES("\x88\2\3\xE8"), SYN_ERR_NETWORK,
                     "with code 1005"});
}

static void malformed_frames_are_refused(void **state) {
    (void)state;
    const struct {
        syn_text input;
        const char *error;
    } cases[] = {
        {BYTES("\xC2\0"), "reserved bit"},
        {BYTES("\xA2\0"), "reserved bit"},
        {BYTES("\x99\0"), "reserved bit"},
        {BYTES("\x82\x81maskx"), "masked"},
        {BYTES("\x83\0"), "opcode"},
        {BYTES("\x87\0"), "opcode"},
        {BYTES("\x8B\0"), "opcode"},
        {BYTES("\x81\2hi"), "sent text"},
        {BYTES("\x80\1x"), "continues no message"},
        {BYTES("\2\0\x82\1x"), "interrupts a message"},
        {BYTES("\x09\0"), "control frame"},
        {BYTES("\x89\x7E\0\x7E"), "control frame"},
        {BYTES("\x82\x7E\0\x7D"), "wrong form"},
        {BYTES("\x82\x7F\0\0\0\0\0\0\xFF\xFF"), "wrong form"},
        {BYTES("\x82\x7F\x80\0\0\0\0\0\0\0"), "wrong form"},
        {BYTES("\x88\1\3"), "invalid code"},
        {BYTES("\x88\2\3\xED"), "invalid code"},
        {BYTES("\x88\2\x13\x88"), "invalid code"},
        {BYTES("\x88\3\3\xE8\xFF"), "or reason"},
    };
    for (size_t index = 0; index < SYN_COUNT_OF(cases); index++) {
        check((exchange){cases[index].input, BYTES(""), BYTES("\x88\2\3\xEA"), SYN_ERR_PROTOCOL,
                         cases[index].error});
    }
}

static void a_long_message_is_refused_by_its_header(void **state) {
    (void)state;
    const syn_text inputs[] = {BYTES("\x82\x7F\0\0\0\0\0\1\x11\x71"),
                               BYTES("\x82\x7F\0\0\0\1\0\0\0\0"),
                               BYTES("\2\1x\x80\x7F\0\0\0\0\0\1\x11\x70")};
    for (size_t index = 0; index < SYN_COUNT_OF(inputs); index++) {
        check((exchange){inputs[index], BYTES(""), BYTES("\x88\2\3\xF1"), SYN_ERR_LIMIT,
                         "size limit"});
    }
}

static void running_out_of_memory_is_reported(void **state) {
    (void)state;
    static const char frame[4 + 4096] = "\x82\x7E\x10";
    for (uint64_t successes = 0; successes < 2; successes++) {
        syn_framer framer = {.max_message_bytes = LIMIT};
        syn_error error;
        allocation_exhaust_after(successes);
        syn_status status = syn_framer_read(&framer, (syn_text){frame, sizeof frame}, &error);
        bool queued = syn_framer_send(&framer, (const uint8_t *)"x", 1);
        assert_true(allocation_restore());
        assert_int_equal(status, SYN_ERR_MEMORY);
        assert_false(queued || syn_framer_has_messages(&framer));
        syn_framer_free(&framer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fragments_join_around_control_frames),
        cmocka_unit_test(every_form_of_length_is_read),
        cmocka_unit_test(every_form_of_length_is_written_in_any_room),
        cmocka_unit_test(each_frame_has_a_new_mask),
        cmocka_unit_test(answers_wait_for_the_frame_in_progress_alone),
        cmocka_unit_test(a_close_gives_its_reason_and_keeps_what_came_before),
        cmocka_unit_test(malformed_frames_are_refused),
        cmocka_unit_test(a_long_message_is_refused_by_its_header),
        cmocka_unit_test(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
