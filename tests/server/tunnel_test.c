/* Two ends of a tunnel, with a channel that loses datagrams when told to. */
#include "support/testing.h"

#include "cluster/tunnel.h"
#include "space/space.h"

enum { PARCEL_BYTES = 16384, LONG_BYTES = 100000, START = 1000000 };

typedef struct end {
    syn_channel channel; /**< First, so that a channel is its end. */
    syn_tunnel tunnel;
    struct end *other;
    uint32_t datagrams;
    uint32_t datagram_to_lose; /**< Counted from 1. */
} end;

static void hand_over(syn_channel *channel, syn_node to, const uint8_t *bytes, uint32_t length) {
    end *self = (end *)channel;
    assert_int_equal(to, self->other->channel.node);
    assert_in_range(length, 1, PARCEL_BYTES);
    syn_reader datagram = syn_reader_of(bytes, length);
    syn_datagram_header header = syn_read_datagram_header(&datagram);
    assert_false(datagram.failed);
    if (++self->datagrams != self->datagram_to_lose) {
        syn_tunnel_accept(&self->other->tunnel, &header, datagram, self->tunnel.spoke_at);
    }
}

static int set_up(void **state) {
    end *ends = *state = calloc(2, sizeof *ends);
    for (uint32_t side = 0; side < 2; side++) {
        ends[side] = (end){.channel = {side + 1, PARCEL_BYTES, hand_over},
                           .tunnel = {&ends[side].channel, 2 - side, 7, side == 0, START},
                           .other = &ends[1 - side]};
    }
    return 0;
}

static int tear_down(void **state) {
    end *ends = *state;
    syn_tunnel_free(&ends[0].tunnel);
    syn_tunnel_free(&ends[1].tunnel);
    free(ends);
    return 0;
}

static void send_message(end *self, uint8_t filling, uint32_t length) {
    uint8_t *bytes = malloc(length);
    memset(bytes, filling, length);
    syn_tunnel_put(&self->tunnel, bytes, length);
    syn_tunnel_flush(&self->tunnel, START);
    free(bytes);
}

static void expect_message(end *self, uint8_t filling, uint32_t expected_length) {
    uint8_t *bytes = NULL;
    uint32_t length = 0;
    assert_true(syn_tunnel_peek(&self->tunnel, &bytes, &length));
    assert_int_equal(length, expected_length);
    assert_int_equal(bytes[0], filling);
    assert_memory_equal(bytes, bytes + 1, length - 1);
    memset(bytes - SYN_LINK_HEADROOM, 0xFF, SYN_LINK_HEADROOM);
    syn_tunnel_pop(&self->tunnel);
}

static bool has_message(end *self) {
    uint8_t *bytes = NULL;
    uint32_t length = 0;
    return syn_tunnel_peek(&self->tunnel, &bytes, &length);
}

static void a_slow_reader_holds_back_its_writer(void **state) {
    end *ends = *state;
    uint8_t sent = 0;
    for (uint8_t taken = 0; taken < 50; taken++) {
        while (syn_tunnel_has_room(&ends[0].tunnel)) {
            send_message(&ends[0], sent++, LONG_BYTES);
        }
        assert_in_range(sent - taken, 1, 4);
        expect_message(&ends[1], taken, LONG_BYTES);
        syn_tunnel_flush(&ends[1].tunnel, START);
    }
    assert_false(ends[0].tunnel.has_ended);
}

static void nothing_after_a_gap_is_delivered(void **state) {
    end *ends = *state;
    ends[0].datagram_to_lose = 3;
    send_message(&ends[0], 1, 10);
    send_message(&ends[0], 2, LONG_BYTES);
    send_message(&ends[0], 3, 10);
    expect_message(&ends[1], 1, 10);
    assert_false(has_message(&ends[1]));
    assert_true(ends[0].tunnel.has_ended && ends[1].tunnel.has_ended);
}

static void a_heartbeat_shows_that_the_last_datagram_was_lost(void **state) {
    end *ends = *state;
    ends[0].datagram_to_lose = 1;
    send_message(&ends[0], 1, 10);
    assert_false(ends[1].tunnel.has_ended);
    syn_tunnel_flush(&ends[0].tunnel, START + 1000);
    assert_true(ends[0].tunnel.has_ended && ends[1].tunnel.has_ended);
}

static void only_silence_ends_an_idle_tunnel(void **state) {
    end *ends = *state;
    uint64_t now = START;
    for (; now < START + 20000; now += 100) {
        syn_tunnel_flush(&ends[0].tunnel, now);
        syn_tunnel_flush(&ends[1].tunnel, now);
    }
    assert_false(ends[0].tunnel.has_ended);
    syn_tunnel_flush(&ends[0].tunnel, now + 3000);
    assert_true(ends[0].tunnel.has_ended);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_slow_reader_holds_back_its_writer),
        TEST(nothing_after_a_gap_is_delivered),
        TEST(a_heartbeat_shows_that_the_last_datagram_was_lost),
        TEST(only_silence_ends_an_idle_tunnel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
