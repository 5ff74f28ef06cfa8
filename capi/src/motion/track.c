#include "motion/track.h"

#include <math.h>

static syn_sample *last_of(const syn_track *track) {
    SYN_ASSERT(track->samples.count > 0);
    return &track->samples.items[track->samples.count - 1];
}

static double later(double left, double right) {
    return left > right ? left : right;
}

void syn_track_restart(syn_track *track, const syn_point *point) {
    SYN_ASSERT(track->samples.capacity > 0);
    track->samples.count = 1;
    track->samples.items[0] = (syn_sample){.point = *point};
}

/* Keeps two delays of motion, for a reader whose estimate of the clock steps back a little. */
static void drop_oldest(syn_track *track, double now) {
    syn_sample *samples = track->samples.items;
    uint32_t dropped = track->samples.count > SYN_MAX_SAMPLES;
    while (dropped + 1 < track->samples.count &&
           samples[dropped + 1].time < now - 2 * track->delay) {
        dropped++;
    }
    track->samples.count -= dropped;
    memmove(samples, samples + dropped, track->samples.count * sizeof *samples);
}

void syn_track_add(syn_track *track, double time, const syn_point *point) {
    syn_sample *last = last_of(track);
    if (time == last->time) {
        last->point = *point;
    } else if (time > last->time &&
               SYN_PUSH(track->samples, (syn_sample){.time = time, .point = *point})) {
        drop_oldest(track, time);
    } else {
        /* The server's clock was set back, and waiting for it would stall the motion. */
        syn_track_restart(track, point);
    }
}

static double dot(const syn_point *left, const syn_point *right) {
    double sum = 0;
    for (uint32_t lane = 0; lane < SYN_TRACK_LANES; lane++) {
        sum += (double)left->lanes[lane] * right->lanes[lane];
    }
    return sum;
}

/* A schema allows any four numbers. Those that are a rotation already keep their exact values. */
static void normalise(syn_point *rotation) {
    double length = sqrt(dot(rotation, rotation));
    for (uint32_t lane = 0; fabs(length - 1) > 1e-5 && lane < SYN_TRACK_LANES; lane++) {
        rotation->lanes[lane] = (float)(length > 0 ? rotation->lanes[lane] / length : lane == 3);
    }
}

static syn_point blend(syn_point from, syn_point to, double share, bool is_rotation) {
    double early = 1 - share;
    double late = share;
    if (is_rotation) {
        normalise(&from);
        normalise(&to);
        double cosine = dot(&from, &to);
        /* For a tiny turn the straight line is the arc, and the sine is no divisor. */
        if (fabs(cosine) < 1 - 1e-6) {
            double angle = acos(fabs(cosine));
            early = sin(early * angle) / sin(angle);
            late = sin(late * angle) / sin(angle);
        }
        late = cosine < 0 ? -late : late;
    }
    for (uint32_t lane = 0; share > 0 && lane < SYN_TRACK_LANES; lane++) {
        from.lanes[lane] = (float)(from.lanes[lane] * early + to.lanes[lane] * late);
    }
    return from;
}

static bool is_at(const syn_point *left, const syn_point *right) {
    bool same = true;
    for (uint32_t lane = 0; lane < SYN_TRACK_LANES; lane++) {
        same &= left->lanes[lane] == right->lanes[lane];
    }
    return same;
}

syn_point syn_track_read(syn_track *track, const syn_point *current, double time, double delay,
                         bool is_rotation) {
    double now = time + delay;
    track->delay = later(track->delay, delay);
    bool was_set_back = now < track->now - 2 * track->delay;
    if (was_set_back || !is_at(&last_of(track)->point, current)) {
        syn_track_restart(track, current);
    }
    track->now = now;
    drop_oldest(track, now);

    syn_sample *from = track->samples.items;
    syn_sample *last = last_of(track);
    for (syn_sample *unseen = last; unseen > from && unseen->seen == 0; unseen--) {
        unseen->seen = now;
    }
    while (from < last && from[1].time <= time) {
        from++;
    }
    const syn_sample *to = from < last ? from + 1 : from;
    /* After a rest it sets off one delay before the edit. If the edit came late, it sets off when
     * that was first seen and goes faster, so as not to leap. */
    double start = later(from->time, later(to->time, to->seen) - delay);
    double share = from < last && time > start ? (time - start) / (to->time - start) : 0;
    return blend(from->point, to->point, share, is_rotation);
}
