// Times the core beside EnTT, and prints the rows as one JSON object. Usage: bench_core SCHEMA
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <functional>
#include <stdexcept>
#include <string>

#include "contender.hpp"

namespace {

constexpr uint32_t entity_count = 100000;
constexpr int rounds = 25;

using Maker = std::function<std::unique_ptr<Contender>()>;

struct Row {
    const char *name;
    /** Untimed, before each round. */
    std::function<void(Contender &)> prepare;
    std::function<void(Contender &, int round)> work;
    /** After all rounds. */
    std::function<bool(Contender &)> is_done;
};

double time_round(const Row &row, Contender &contender, int round) {
    if (row.prepare) {
        row.prepare(contender);
    }
    const auto start = std::chrono::steady_clock::now();
    row.work(contender, round);
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    return taken.count() / entity_count;
}

void print_row(const char *name, const double (&figures)[2], const char *unit, const char *end) {
    std::printf("  \"%s\": {\"ours\": %.3f, \"peer\": %.3f, \"unit\": \"%s\"}%s\n", name,
                figures[0], figures[1], unit, end);
}

/** The best round of each, on fresh worlds. Turns of a few rounds spread noise over both, and
 * still let each warm the cache. */
void measure(const Row &row, const Maker (&makers)[2]) {
    constexpr int turn = 5;
    const std::unique_ptr<Contender> contenders[] = {makers[0](), makers[1]()};
    double best[] = {1e300, 1e300};
    for (const auto &contender : contenders) {
        contender->create(entity_count);
    }
    for (int first = 0; first < rounds; first += turn) {
        for (int side = 0; side < 2; side++) {
            for (int round = first; round < first + turn; round++) {
                best[side] = std::min(best[side], time_round(row, *contenders[side], round));
            }
        }
    }
    if (!row.is_done(*contenders[0]) || !row.is_done(*contenders[1])) {
        throw std::runtime_error(std::string(row.name) + ": the work was not done");
    }
    print_row(row.name, best, "ns", ",");
}

/** Counts memory alone: pages of code come in as they are first run. */
double resident_bytes() {
    double size = 0;
    double resident = 0;
    double from_files = 0;
    std::ifstream("/proc/self/statm") >> size >> resident >> from_files;
    return (resident - from_files) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/** In a process of its own, so that nothing freed earlier is reused. */
double bytes_per_entity(const Maker &make) {
    int ends[2];
    double bytes = 0;
    if (pipe(ends) != 0) {
        throw std::runtime_error("memory: no pipe");
    }
    const pid_t child = fork();
    if (child == 0) {
        const auto contender = make();
        const double before = resident_bytes();
        contender->create(entity_count);
        bytes = (resident_bytes() - before) / entity_count;
        _exit(write(ends[1], &bytes, sizeof bytes) == sizeof bytes ? 0 : 1);
    }
    close(ends[1]);
    const bool measured = read(ends[0], &bytes, sizeof bytes) == sizeof bytes;
    close(ends[0]);
    waitpid(child, nullptr, 0);
    if (!measured) {
        throw std::runtime_error("memory: the child failed");
    }
    return bytes;
}

void run(const char *schema_path) {
    const Maker makers[] = {[=] { return make_syntity(entity_count, schema_path); },
                            [] { return make_entt(entity_count); }};
    const double memory[] = {bytes_per_entity(makers[0]), bytes_per_entity(makers[1])};
    double sum = 0;
    const auto gains_are = [](double gain) {
        return [=](Contender &contender) { return contender.get() == gain * entity_count; };
    };
    const auto heights_are = [](double height) {
        return [=](Contender &contender) { return contender.heights() == height * entity_count; };
    };
    const Row rows[] = {
        {"get",
         {},
         [&](Contender &contender, int) { sum += contender.get(); },
         [&](Contender &) { return sum == 2 * rounds * 0.25 * entity_count; }},
        {"set",
         {},
         [](Contender &contender, int round) { contender.set(round % 2 ? 0.5F : 0.75F); },
         gains_are(0.75)},
        {"iterate",
         {},
         [](Contender &contender, int) { contender.iterate(0.5F); },
         heights_are(rounds * 0.5)},
        {"join",
         {},
         [](Contender &contender, int) { contender.join(); },
         heights_are(rounds * 0.25)},
        {"create",
         [](Contender &contender) {
             contender.set(1);
             contender.destroy_all();
         },
         [](Contender &contender, int) { contender.create(entity_count); }, gains_are(0.25)},
        {"add_remove", [](Contender &contender) { contender.set(1); },
         [](Contender &contender, int) { contender.add_remove(); }, gains_are(0.25)},
    };
    std::puts("{");
    for (const Row &row : rows) {
        measure(row, makers);
    }
    print_row("memory", memory, "bytes", "\n}");
}

} // namespace

int main(int count, char **arguments) {
    try {
        run(count > 1 ? arguments[1] : "samples/effects.json");
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "bench_core: %s\n", error.what());
        return 1;
    }
}
