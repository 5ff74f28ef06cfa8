/* A load of peers that each move one avatar, at evenly spread moments. */
#ifndef BENCH_LOAD_H
#define BENCH_LOAD_H

#include <stdatomic.h>

#include "support.h"

/** A run in which an update takes longer than this to arrive has failed. */
#define DRAIN_SECONDS 3

enum { BUCKETS_PER_SECOND = 100000, BUCKET_COUNT = DRAIN_SECONDS * BUCKETS_PER_SECOND };

typedef struct load {
    syn_engine *engine;
    const char *url;
    syn_lifetime lifetime;
    bool has_rules; /**< Peers are players, and each avatar has an Access with a read rule. */
    bool walks;     /**< Each peer sees only those that are near it. */
    double step_seconds;
    uint32_t peers;
    uint32_t observers; /**< The first peers. The others are the crowd. */
    uint32_t warm_steps;
    uint32_t steps;          /**< With the warm ones. They count from 1. */
    _Atomic double start;    /**< 0 until every peer has joined. */
    _Atomic double *sent_at; /**< For each peer and step. */
    atomic_uint *latencies;  /**< How many updates fell in each bucket. */
    atomic_uint joined;
    atomic_uint finished;   /**< Observers that have the last step of all that they see. */
    atomic_uint late_steps; /**< Those taken a whole step after they were due. */
    atomic_bool is_over;
} load;

typedef struct avatar {
    syn_world *world;
    syn_component transform;
    uint32_t peer;
    uint32_t step; /**< The last that it took. */
    char key[16];
} avatar;

/** It has no world yet. */
avatar new_avatar(uint32_t peer);

/** Gives the avatar a world that has yet to join. */
syn_world *prepare_world(const load *run, avatar *self);

/** Those that its peer joins with. They last as long as the avatar. */
syn_connect_options options_of(const load *run, const avatar *self);

/** Gives the avatar its entity, in a world that has joined. */
void spawn_avatar(load *run, avatar *self);

/** When its next step is due, or infinity. */
double step_due(const load *run, const avatar *self);

/** Unless it walks, its position is the step's number, the peer's, and one more value. */
void take_step(load *run, avatar *self);

/** Runs the crowd until the load is over. `argument` is the load. */
void *run_crowd(void *argument);

/* walk.c */

void walk_position(const load *run, uint32_t peer, uint32_t step, float position[3]);

/** The inverse of walk_position. */
void walk_identify(const load *run, const float position[3], uint32_t *peer, uint32_t *step);

/** Gives its world an interest in what is near it. */
void walk_look_around(const avatar *self);

/** Whether it has those that are near it after the last step, as they ended, and no others. */
bool walk_has_final_view(const load *run, const avatar *self);

#endif
