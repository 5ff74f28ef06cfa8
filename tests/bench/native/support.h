/* What the measuring programs share. Each prints one JSON object, or says what failed and exits. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include "syntity/syntity.h"

/** DistortionAudioEffect, of samples/effects.json, and the keys of its properties. */
enum { EFFECT = 808, GAIN = 0, LEVEL = 1, MODE = 2 };

enum { PATIENCE_MS = 120000 };

/** Exits unless `condition` holds. `what` completes "failed to". */
void require(bool condition, const char *what);

/** Exits with the world's message if `status` is a failure. */
void check(const syn_world *world, syn_status status);

/** Zeroed memory, or an exit. */
void *allocate(size_t count, size_t size);

uint32_t parse_count(const char *text);

double wall_seconds(void);

/** The processor time of the calling thread. */
double thread_seconds(void);

void sleep_until(double wall_time);

/** Counts memory alone: pages of code come in as they are first run. */
double resident_bytes(void);

/** The built-ins and samples/effects.json, from the repository's root. */
syn_engine *load_engine(void);

syn_world *make_world(syn_engine *engine);

/** Returns once the space has loaded. */
void join_space(syn_world *world, const char *url);

/** Returns once the server has saved every edit. */
void flush_world(syn_world *world);

#endif
