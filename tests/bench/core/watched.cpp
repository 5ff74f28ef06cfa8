// Times writes that something watches, beside EnTT's, and prints the rows as one JSON object.
// Usage, from the repository's root: bench_watched URL
#include <algorithm>
#include <cstdio>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "contender.hpp"
#include "syntity/syntity.h"

extern "C" {
#include "../native/support.h"
}

namespace {

constexpr uint32_t entity_count = 100000;
constexpr uint32_t writes_per_tick = 10000;
constexpr int turns = 5;
constexpr int rounds_per_turn = 8;

struct Round {
    std::vector<uint32_t> order;
    float gain;
};

/** A world whose entities each have a Transform and an effect. */
class Stage {
  public:
    /** Offline for no `url`. */
    Stage(syn_engine *engine, const char *url) : world(make_world(engine)) {
        if (url != nullptr) {
            join_space(world, url);
        }
        for (syn_component &effect : effects) {
            syn_entity entity = 0;
            syn_component transform = 0;
            check(world, syn_entity_create(world, nullptr, 0, 0, SYN_LIFETIME_PERSISTENT, &entity));
            check(world, syn_component_add(world, entity, SYN_TRANSFORM, nullptr, 0, &transform));
            check(world, syn_component_add(world, entity, EFFECT, nullptr, 0, &effect));
        }
    }

    ~Stage() {
        syn_world_destroy(world);
    }

    void write_and_tick(const Round &round) const {
        for (uint32_t index : round.order) {
            const syn_status status = syn_set_float(world, effects[index], GAIN, round.gain);
            if (status != SYN_OK) {
                check(world, status);
            }
        }
        check(world, syn_world_tick(world, 0));
    }

    syn_world *const world;
    std::vector<syn_component> effects = std::vector<syn_component>(entity_count);
};

void read_changes(syn_world *world) {
    syn_event event = {};
    event.size = sizeof event;
    uint32_t count = 0;
    while (syn_world_next_event(world, &event) == SYN_OK) {
        count += event.kind == SYN_EVENT_PROPERTY_CHANGED ? 1 : 0;
    }
    require(count == writes_per_tick, "read an event for each write");
}

void catch_up(syn_world *world) {
    syn_ticket ticket = 0;
    check(world, syn_world_sync(world, &ticket));
    check(world, syn_ticket_wait(world, ticket, PATIENCE_MS));
}

void require_gain(const Stage &writer, syn_world *reader, uint32_t index, float wanted) {
    syn_entity entity = 0;
    syn_id id = {};
    syn_component effect = 0;
    float gain = 0;
    syn_component_info info = {};
    info.size = sizeof info;
    check(writer.world, syn_component_get_info(writer.world, writer.effects[index], &info));
    check(writer.world, syn_entity_get_id(writer.world, info.entity, &id));
    check(reader, syn_world_find_entity_by_id(reader, &id, &entity));
    check(reader, syn_entity_get_component(reader, entity, EFFECT, &effect));
    check(reader, syn_get_float(reader, effect, GAIN, &gain));
    require(gain == wanted, "see a write on the other peer");
}

/** Processor time, since the wait for the server is not the client's work. */
double time_round(const std::function<void()> &work) {
    const double start = thread_seconds();
    work();
    return (thread_seconds() - start) * 1e9 / writes_per_tick;
}

void keep_best(double &best, const std::function<void()> &work) {
    best = std::min(best, time_round(work));
}

/** Ticks follow each other, as in a game, and each takes the answers that have come. So the last
 * half is timed whole, with the wait for the answers that are left. */
double time_connected(const Stage &stage, const std::vector<Round> &rounds) {
    const size_t half = rounds.size() / 2;
    double total = 0;
    for (size_t index = 0; index < rounds.size(); index++) {
        const double taken = time_round([&] { stage.write_and_tick(rounds[index]); });
        total += index >= half ? taken : 0;
    }
    total += time_round([&] { flush_world(stage.world); });
    return total / static_cast<double>(rounds.size() - half);
}

void print_row(const char *before, const char *name, double ours, double peer) {
    std::printf("%s \"%s\": {\"ours\": %.3f, \"peer\": %.3f, \"unit\": \"ns\"}\n", before, name,
                ours, peer);
}

} // namespace

int main(int count, char **arguments) {
    require(count == 2, "get a space's address");
    syn_engine *engine = load_engine();
    const auto entt = make_entt(entity_count);
    entt->create(entity_count);
    const Stage offline(engine, nullptr);
    check(offline.world, syn_world_set_event_mask(offline.world, SYN_ALL_EVENTS));
    const Stage alone(engine, (std::string(arguments[1]) + "-alone").c_str());
    flush_world(alone.world);
    const Stage writer(engine, arguments[1]);
    flush_world(writer.world);
    syn_world *reader = make_world(engine);
    join_space(reader, arguments[1]);

    std::vector<uint32_t> all(entity_count);
    std::iota(all.begin(), all.end(), 0);
    std::mt19937 random(entity_count);
    float last_gain = 0;
    double peer = 1e300;
    double events = 1e300;
    double connected = 1e300;
    double applied = 1e300;
    double flushed = 1e300;
    double peer_after_wait = 1e300;
    // Turns of a few rounds spread noise over all, and still let each warm the cache.
    for (int turn = 0; turn < turns; turn++) {
        std::vector<Round> rounds;
        for (int round = turn * rounds_per_turn; round < (turn + 1) * rounds_per_turn; round++) {
            std::shuffle(all.begin(), all.end(), random);
            last_gain = 0.5F + static_cast<float>(round) / 1024;
            rounds.push_back({{all.begin(), all.begin() + writes_per_tick}, last_gain});
        }
        for (const Round &round : rounds) {
            keep_best(peer, [&] { entt->set_some(round.order, round.gain); });
        }
        for (const Round &round : rounds) {
            keep_best(events, [&] {
                offline.write_and_tick(round);
                read_changes(offline.world);
            });
        }
        connected = std::min(connected, time_connected(alone, rounds));
        // A wait for the disk leaves the cache cold, so EnTT has its turn after the same wait.
        for (const Round &round : rounds) {
            keep_best(flushed, [&] {
                writer.write_and_tick(round);
                flush_world(writer.world);
            });
            keep_best(peer_after_wait, [&] { entt->set_some(round.order, round.gain + 0.25F); });
            keep_best(applied, [&] {
                catch_up(reader);
                check(reader, syn_world_tick(reader, 0));
            });
            require_gain(writer, reader, round.order.back(), round.gain);
        }
    }
    syn_world *witness = make_world(engine);
    join_space(witness, (std::string(arguments[1]) + "-alone").c_str());
    require_gain(alone, witness, all[0], last_gain);
    syn_world_destroy(witness);
    require(entt->get() > 0.45 * entity_count, "write through entt::meta");
    print_row("{", "set_events", events, peer);
    print_row(",", "set_connected", connected, peer);
    print_row(",", "set_flushed", flushed, peer_after_wait);
    print_row(",", "apply", applied, peer);
    std::puts("}");
    syn_world_destroy(reader);
    syn_engine_destroy(engine);
}
