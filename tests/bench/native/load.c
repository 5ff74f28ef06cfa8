/* Loads a server on loopback, and measures how long updates take from one peer to the others.
 *
 *   bench_load URL session|persistent|walking|guarded STEPS_A_SECOND PEERS OBSERVERS WARM_STEPS
 * STEPS
 *
 * An observer is an ordinary world on a thread of its own. The program prints "start" and "stop"
 * around the measured steps, so that its caller can read the server's processor time.
 */
#include "load.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct observer {
    load *run;
    avatar avatar;
    pthread_t thread;
    uint32_t *seen; /**< The last step of each peer. */
    uint32_t peers_done;
} observer;

static _Atomic double *sent_at(const load *run, uint32_t peer, uint32_t step) {
    return &run->sent_at[peer * run->steps + step - 1];
}

avatar new_avatar(uint32_t peer) {
    avatar self = {.peer = peer};
    (void)snprintf(self.key, sizeof self.key, "%u", peer);
    return self;
}

syn_world *prepare_world(const load *run, avatar *self) {
    self->world = make_world(run->engine);
    if (run->walks) {
        walk_look_around(self);
    }
    return self->world;
}

syn_connect_options options_of(const load *run, const avatar *self) {
    syn_connect_options options;
    syn_connect_options_init(&options, sizeof options);
    if (run->has_rules) {
        options.user = (syn_text){SYN_TEXT(self->key)};
        options.groups = (syn_text){SYN_TEXT("players")};
    }
    return options;
}

static void add_access(syn_world *world, syn_entity entity) {
    static const char *const audiences[] = {
        [SYN_ACCESS_READ] = "group:players", [SYN_ACCESS_WRITE] = "owner"};
    syn_component access = 0;
    check(world, syn_component_add(world, entity, SYN_ACCESS, NULL, 0, &access));
    for (uint32_t key = SYN_ACCESS_READ; key <= SYN_ACCESS_WRITE; key++) {
        syn_value item = {.type = SYN_VALUE_STRING, .as.text = {SYN_TEXT(audiences[key])}};
        check(world, syn_set_property(
                         world, access, key,
                         &(syn_value){.type = SYN_VALUE_ITEMS, .count = 1, .as.items = &item}));
    }
}

static void set_position(const load *run, const avatar *self) {
    float position[] = {(float)self->step, (float)self->peer, (float)self->step / 7};
    if (run->walks) {
        walk_position(run, self->peer, self->step, position);
    }
    check(self->world,
          syn_set_vector(self->world, self->transform, SYN_TRANSFORM_POSITION, position, 3));
}

void spawn_avatar(load *run, avatar *self) {
    syn_world *world = self->world;
    syn_entity entity = 0;
    check(world, syn_entity_ensure(world, SYN_TEXT(self->key), 0, run->lifetime, &entity));
    check(world, syn_component_add(world, entity, SYN_TRANSFORM, NULL, 0, &self->transform));
    set_position(run, self);
    if (run->has_rules) {
        add_access(world, entity);
    }
    run->joined++;
}

double step_due(const load *run, const avatar *self) {
    if (run->start == 0 || self->step == run->steps) {
        return INFINITY;
    }
    return run->start + (self->step + (double)self->peer / run->peers) * run->step_seconds;
}

void take_step(load *run, avatar *self) {
    double now = wall_seconds();
    run->late_steps +=
        self->step >= run->warm_steps && now > step_due(run, self) + run->step_seconds;
    self->step++;
    *sent_at(run, self->peer, self->step) = now;
    set_position(run, self);
}

/* A step that a later one replaced on the way has arrived when that one does. */
static void note_arrival(observer *self, uint32_t peer, uint32_t step, double now) {
    load *run = self->run;
    require(peer < run->peers && step > self->seen[peer] && step <= run->steps,
            "receive each peer's steps in order");
    while (self->seen[peer] < step) {
        if (++self->seen[peer] > run->warm_steps) {
            double bucket = (now - *sent_at(run, peer, self->seen[peer])) * BUCKETS_PER_SECOND;
            run->latencies[(uint32_t)fmin(fmax(bucket, 0), BUCKET_COUNT - 1)]++;
        }
    }
    if (!run->walks && step == run->steps && ++self->peers_done == run->peers - 1) {
        run->finished++;
    }
}

static void read_events(observer *self) {
    syn_world *world = self->avatar.world;
    syn_event event = {.size = sizeof event};
    double now = wall_seconds();
    while (syn_world_next_event(world, &event) == SYN_OK) {
        float position[3];
        if (event.origin != SYN_ORIGIN_PEER || event.type_id != SYN_TRANSFORM ||
            syn_get_vector(world, event.component, SYN_TRANSFORM_POSITION, position, 3) != SYN_OK) {
            continue;
        }
        uint32_t peer = (uint32_t)position[1];
        uint32_t step = (uint32_t)fabsf(position[0]);
        if (self->run->walks) {
            walk_identify(self->run, position, &peer, &step);
        }
        if (event.kind == SYN_EVENT_COMPONENT_ADDED) {
            self->seen[peer] = step;
        } else if (step != self->seen[peer]) {
            note_arrival(self, peer, step, now);
        }
    }
}

static void *observe(void *argument) {
    observer *self = argument;
    load *run = self->run;
    syn_world *world = prepare_world(run, &self->avatar);
    syn_connect_options options = options_of(run, &self->avatar);
    syn_ticket ticket = 0;
    check(world, syn_world_connect(world, SYN_TEXT(run->url), &options, &ticket));
    check(world, syn_ticket_wait(world, ticket, PATIENCE_MS));
    spawn_avatar(run, &self->avatar);
    check(world, syn_world_set_event_mask(world, SYN_EVENT_BIT(SYN_EVENT_PROPERTY_CHANGED) |
                                                     SYN_EVENT_BIT(SYN_EVENT_COMPONENT_ADDED)));
    bool awaits_view = run->walks;
    while (!run->is_over) {
        double wait = fmin(step_due(run, &self->avatar) - wall_seconds(), run->step_seconds);
        if (wait <= 0) {
            take_step(run, &self->avatar);
        }
        check(world, syn_world_poll(world, wait > 0 ? (uint32_t)ceil(wait * 1000) : 0));
        read_events(self);
        if (awaits_view && self->avatar.step == run->steps &&
            walk_has_final_view(run, &self->avatar)) {
            awaits_view = false;
            run->finished++;
        }
    }
    syn_world_destroy(world);
    return NULL;
}

static void announce_at(double time, const char *word) {
    sleep_until(time);
    puts(word);
    (void)fflush(stdout);
}

static bool await_count(const atomic_uint *count, uint32_t wanted, double seconds) {
    double deadline = wall_seconds() + seconds;
    while (*count < wanted && wall_seconds() < deadline) {
        sleep_until(wall_seconds() + 0.01);
    }
    return *count == wanted;
}

static void conduct(load *run) {
    require(await_count(&run->joined, run->peers, 60), "join within a minute");
    run->start = wall_seconds() + 0.25;
    announce_at(run->start + run->warm_steps * run->step_seconds, "start");
    announce_at(run->start + run->steps * run->step_seconds, "stop");
    (void)await_count(&run->finished, run->observers, DRAIN_SECONDS);
    run->is_over = true;
}

static uint64_t count_arrivals(const load *run) {
    uint64_t count = 0;
    for (uint32_t bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        count += run->latencies[bucket];
    }
    return count;
}

static double percentile_ms(const load *run, double share) {
    double left = share * (double)count_arrivals(run);
    uint32_t buckets = 0;
    while (left > 0) {
        left -= run->latencies[buckets++];
    }
    return buckets * 1000.0 / BUCKETS_PER_SECOND;
}

int main(int count, char **arguments) {
    require(count == 8, "get a URL, a kind of load and five counts");
    bool is_session = strcmp(arguments[2], "persistent") != 0;
    bool has_rules = strcmp(arguments[2], "guarded") == 0;
    load run = {.engine = load_engine(),
                .url = arguments[1],
                .lifetime = is_session ? SYN_LIFETIME_SESSION : SYN_LIFETIME_PERSISTENT,
                .has_rules = has_rules,
                .walks = has_rules || strcmp(arguments[2], "walking") == 0,
                .step_seconds = 1.0 / parse_count(arguments[3]),
                .peers = parse_count(arguments[4]),
                .observers = parse_count(arguments[5]),
                .warm_steps = parse_count(arguments[6])};
    run.steps = run.warm_steps + parse_count(arguments[7]);
    require(run.observers <= run.peers, "get no more observers than peers");
    run.sent_at = allocate((size_t)run.peers * run.steps, sizeof *run.sent_at);
    run.latencies = allocate(BUCKET_COUNT, sizeof *run.latencies);

    observer *observers = allocate(run.observers, sizeof *observers);
    for (uint32_t index = 0; index < run.observers; index++) {
        observer *each = &observers[index];
        *each = (observer){.run = &run,
                           .avatar = new_avatar(index),
                           .seen = allocate(run.peers, sizeof(uint32_t))};
        require(pthread_create(&each->thread, NULL, observe, each) == 0, "start a thread");
    }
    pthread_t crowd;
    require(pthread_create(&crowd, NULL, run_crowd, &run) == 0, "start a thread");
    conduct(&run);
    (void)pthread_join(crowd, NULL);
    for (uint32_t index = 0; index < run.observers; index++) {
        (void)pthread_join(observers[index].thread, NULL);
        free(observers[index].seen);
    }

    printf("{\"arrivals\": %llu, \"finished\": %u, \"late_share\": %g, \"p50\": %g, \"p99\": %g}\n",
           (unsigned long long)count_arrivals(&run), run.finished,
           (double)run.late_steps / run.peers / (run.steps - run.warm_steps),
           percentile_ms(&run, 0.5), percentile_ms(&run, 0.99));
    free(observers);
    free(run.latencies);
    free(run.sent_at);
    syn_engine_destroy(run.engine);
    return 0;
}
