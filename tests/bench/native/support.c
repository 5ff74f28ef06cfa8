#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void require(bool condition, const char *what) {
    if (!condition) {
        (void)fprintf(stderr, "failed to %s\n", what);
        _Exit(1);
    }
}

void check(const syn_world *world, syn_status status) {
    if (status < 0) {
        syn_text message;
        syn_world_get_error(world, &message);
        (void)fprintf(stderr, "%s\n", message.data);
        _Exit(1);
    }
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    require(memory != NULL, "allocate memory");
    return memory;
}

uint32_t parse_count(const char *text) {
    char *end = NULL;
    unsigned long count = strtoul(text, &end, 10);
    require(end != text && *end == '\0' && count <= UINT32_MAX, "read a number");
    return (uint32_t)count;
}

static double read_clock(clockid_t clock) {
    struct timespec time;
    require(clock_gettime(clock, &time) == 0, "read the clock");
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double wall_seconds(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double thread_seconds(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void sleep_until(double wall_time) {
    time_t whole = (time_t)wall_time;
    struct timespec time = {whole, (long)((wall_time - (double)whole) * 1e9)};
    while (wall_seconds() < wall_time) {
        (void)clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
    }
}

double resident_bytes(void) {
    double pages = 0;
    double from_files = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    require(file && fscanf(file, "%*f %lf %lf", &pages, &from_files) == 2, "read the memory used");
    (void)fclose(file);
    return (pages - from_files) * (double)sysconf(_SC_PAGESIZE);
}

syn_engine *load_engine(void) {
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    require(syn_documents_create(&documents) == SYN_OK &&
                syn_documents_add_file(documents, SYN_TEXT("samples/effects.json")) == SYN_OK &&
                syn_engine_create(documents, NULL, NULL, &engine) == SYN_OK,
            "load samples/effects.json");
    syn_documents_destroy(documents);
    return engine;
}

syn_world *make_world(syn_engine *engine) {
    syn_world *world = NULL;
    require(syn_world_create(engine, NULL, &world) == SYN_OK, "make a world");
    return world;
}

void join_space(syn_world *world, const char *url) {
    syn_ticket ticket = 0;
    check(world, syn_world_connect(world, SYN_TEXT(url), NULL, &ticket));
    check(world, syn_ticket_wait(world, ticket, PATIENCE_MS));
}

void flush_world(syn_world *world) {
    syn_ticket ticket = 0;
    check(world, syn_world_flush(world, &ticket));
    check(world, syn_ticket_wait(world, ticket, PATIENCE_MS));
}
