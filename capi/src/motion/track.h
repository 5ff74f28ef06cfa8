/* The recent values of one property, and the rules for what to show between them. */
#ifndef SYN_MOTION_TRACK_H
#define SYN_MOTION_TRACK_H

#include "base/array.h"

enum { SYN_TRACK_LANES = 4, SYN_MAX_SAMPLES = 128 };

/** A float or a vector. Unused lanes are 0. */
typedef struct syn_point {
    float lanes[SYN_TRACK_LANES];
} syn_point;

typedef struct syn_sample {
    double time; /**< Of the edit. 0 for the value that the track began with. */
    double seen; /**< The clock at the first reading since it arrived, or 0. */
    syn_point point;
} syn_sample;

/** Readers with different delays share a track, so what it holds suits any of them. */
typedef struct syn_track {
    SYN_ARRAY(syn_sample) samples; /**< Oldest first. Reserve one, then restart it. */
    double now;                    /**< The clock at the last reading. */
    double delay;                  /**< The longest that a reader has had. */
} syn_track;

/** Forgets the motion, and rests at `point`. */
void syn_track_restart(syn_track *track, const syn_point *point);

/** Adds an edit. Out of memory, the track goes to it at once. */
void syn_track_add(syn_track *track, double time, const syn_point *point);

/** Gives what to show at `time`. `current` is what the property holds now. */
syn_point syn_track_read(syn_track *track, const syn_point *current, double time, double delay,
                         bool is_rotation);

#endif
