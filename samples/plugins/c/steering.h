/* How a bird steers. Before including this, define `vector` as a struct of the floats x, y, z. */
#ifndef FLOCK_STEERING_H
#define FLOCK_STEERING_H

#include <stdint.h>

/* Any number of birds fly, and the first MOST_SEEN are the ones that they see. The grid wraps. */
enum { MOST_SEEN = 16384, SIDE = 16, MOST_PER_CELL = 8 };

/* In metres, and metres a second. A cell is as wide as a bird sees. */
#define SIGHT 0.75F
#define SLOWEST 0.8F
#define FASTEST 1.8F

/* The birds as they were when the tick began, in a list for each cell. Links count from 1. */
typedef struct sky {
    vector positions[MOST_SEEN];
    vector velocities[MOST_SEEN];
    uint16_t next[MOST_SEEN];
    uint16_t first[SIDE * SIDE * SIDE];
    uint32_t count;
} sky;

static inline vector add_scaled(vector base, vector other, float scale) {
    return (vector){base.x + other.x * scale, base.y + other.y * scale, base.z + other.z * scale};
}

static inline float squared_length(vector value) {
    return value.x * value.x + value.y * value.y + value.z * value.z;
}

static inline uint32_t step_of(float coordinate) {
    float step = coordinate / SIGHT + 4096;
    return step > 0 && step < 8192 ? (uint32_t)step : 0;
}

static inline uint32_t cell_at(uint32_t x, uint32_t y, uint32_t z) {
    return (x % SIDE * SIDE + y % SIDE) * SIDE + z % SIDE;
}

static inline void clear_sky(sky *all) {
    all->count = 0;
    for (uint32_t cell = 0; cell < SIDE * SIDE * SIDE; cell++) {
        all->first[cell] = 0;
    }
}

static inline void add_bird(sky *all, vector position, vector velocity) {
    if (all->count < MOST_SEEN) {
        uint32_t cell = cell_at(step_of(position.x), step_of(position.y), step_of(position.z));
        all->positions[all->count] = position;
        all->velocities[all->count] = velocity;
        all->next[all->count++] = all->first[cell];
        all->first[cell] = (uint16_t)all->count;
    }
}

/* Towards its neighbours, away from the nearest, and along with them. */
static inline vector pull_of_neighbours(const sky *all, vector position, vector velocity) {
    vector pull = {0, 0, 0};
    float seen = 0;
    uint32_t x = step_of(position.x) - 1;
    uint32_t y = step_of(position.y) - 1;
    uint32_t z = step_of(position.z) - 1;
    for (uint32_t near = 0; near < 27; near++) {
        uint32_t link = all->first[cell_at(x + near / 9, y + near / 3 % 3, z + near % 3)];
        for (uint32_t left = MOST_PER_CELL; link && left; left--, link = all->next[link - 1]) {
            vector offset = add_scaled(all->positions[link - 1], position, -1);
            float squared = squared_length(offset);
            if (squared > 0 && squared < SIGHT * SIGHT) {
                pull = add_scaled(pull, offset, 2 - 0.5F / (squared + 0.01F));
                pull = add_scaled(pull, add_scaled(all->velocities[link - 1], velocity, -1), 2);
                seen++;
            }
        }
    }
    return add_scaled((vector){0, 0, 0}, pull, seen > 0 ? 1 / seen : 0);
}

/* Each bird leans its own way, so that those which start in one place part. */
static inline vector lean_of(uint32_t number) {
    uint32_t bits = (number + 1) * 2654435761U;
    return (vector){(float)(bits >> 24) / 255 - 0.5F, (float)(bits >> 16 & 255) / 255 - 0.5F,
                    (float)(bits >> 8 & 255) / 255 - 0.5F};
}

static inline void fly(const sky *all, uint32_t number, vector *position, vector *velocity,
                       vector home, float range, float dt) {
    vector pull = add_scaled(pull_of_neighbours(all, *position, *velocity), lean_of(number), 0.5F);
    vector homeward = add_scaled(home, *position, -1);
    float distance = __builtin_sqrtf(squared_length(homeward));
    if (distance > range) {
        pull = add_scaled(pull, homeward, 4 / distance);
    }
    vector wanted = add_scaled(*velocity, pull, dt);
    float speed = __builtin_sqrtf(squared_length(wanted));
    float allowed = speed < SLOWEST ? SLOWEST : speed > FASTEST ? FASTEST : speed;
    *velocity = add_scaled((vector){0, 0, 0}, wanted, speed > 1e-6F ? allowed / speed : 1);
    *position = add_scaled(*position, *velocity, dt);
}

#endif
