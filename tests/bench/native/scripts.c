/* Measures scripts, in processor time and in the best of several rounds.
 *
 *   many      the start, a tick and the memory of 1,000 busy scripts, in seconds and bytes
 *   set       an assignment beside an empty native setter in the same heap, in ns
 *   compile   the first tick of a script of 100 lines, in a fresh process and in a second world, in
 *             seconds; and what Map, Set and Promise add to a script, in bytes
 */
#include <stdio.h>

#include "script/runtime.h"
#include "support.h"

enum { METER = 900, SCRIPTS = 1000, ROUNDS = 10, TICKS = 20, WRITES = 400000 };

static const char schema[] =
    "{\"typeId\": 900, \"name\": \"Meter\", \"properties\": [{\"key\": 0, \"name\": \"level\", "
    "\"type\": \"float\", \"defaultValue\": 0, \"range\": {\"min\": 0, \"max\": 1000}}]}";

static const char busy_source[] =
    "var meter = ThisEntity.getMeterComponents()[0];"
    "ThisEntity.subscribeToMessage('entityTick', function () { meter.level += 1; });";

static const char writer_source[] =
    "var targets = {ours: ThisEntity.getMeterComponents()[0]};"
    "ThisEntity.subscribeToMessage('write', function (message, name) {"
    "  for (var o = targets[name], i = 0; i < 100000; i++) {"
    "    o.level = 1; o.level = 2; o.level = 3; o.level = 4; } });";

static syn_component add_scripted(syn_world *world, const char *source, syn_entity *out_entity) {
    syn_component meter = 0;
    syn_component script = 0;
    require(syn_entity_create(world, NULL, 0, 0, SYN_LIFETIME_PERSISTENT, out_entity) == SYN_OK &&
                syn_component_add(world, *out_entity, METER, NULL, 0, &meter) == SYN_OK &&
                syn_component_add(world, *out_entity, SYN_SCRIPT, NULL, 0, &script) == SYN_OK &&
                syn_set_string(world, script, SYN_SCRIPT_SOURCE, SYN_TEXT(source)) == SYN_OK,
            "add a script");
    return meter;
}

static double time_ticks(syn_world *world, int count) {
    double start = thread_seconds();
    for (int tick = 0; tick < count; tick++) {
        require(syn_world_tick(world, 1.0 / 60) == SYN_OK, "tick");
    }
    return (thread_seconds() - start) / count;
}

static bool has_level(syn_world *world, syn_component meter, float expected) {
    float level = 0;
    return syn_get_float(world, meter, 0, &level) == SYN_OK && level == expected;
}

static void measure_many(syn_world *world) {
    syn_component meters[SCRIPTS];
    syn_entity entity = 0;
    double before = resident_bytes();
    for (int index = 0; index < SCRIPTS; index++) {
        meters[index] = add_scripted(world, busy_source, &entity);
    }
    double start = time_ticks(world, 1);
    double best = start;
    for (int round = 0; round < ROUNDS; round++) {
        double tick = time_ticks(world, TICKS);
        best = tick < best ? tick : best;
    }
    for (int index = 0; index < SCRIPTS; index++) {
        require(has_level(world, meters[index], 1 + ROUNDS * TICKS), "run each script every tick");
    }
    printf("{\"start\": %g, \"tick\": %g, \"memory\": %g}\n", start, best,
           resident_bytes() - before);
}

static duk_ret_t do_nothing(duk_context *context) {
    (void)context;
    return 0;
}

static duk_ret_t add_empty_setter(duk_context *context, void *argument) {
    (void)argument;
    duk_get_global_string(context, "targets");
    duk_push_object(context);
    duk_push_object(context);
    duk_push_string(context, "level");
    duk_push_c_function(context, do_nothing, 1);
    duk_def_prop(context, -3, DUK_DEFPROP_HAVE_SETTER);
    duk_set_prototype(context, -2);
    duk_put_prop_string(context, -2, "empty");
    return 0;
}

static void measure_assignment(syn_world *world) {
    static const char *const targets[] = {"ours", "empty"};
    double best[] = {1, 1};
    syn_entity entity = 0;
    syn_component meter = add_scripted(world, writer_source, &entity);
    time_ticks(world, 1);
    const syn_scripts *scripts = syn_scripts_of(world);
    syn_script_call(scripts->all.items[0], add_empty_setter, NULL);
    for (int round = 0; round < ROUNDS * 2; round++) {
        const char *target = targets[round % 2];
        require(syn_post_message(world, entity, SYN_TO_RUNNER, SYN_TEXT("write"),
                                 SYN_TEXT(target)) == SYN_OK,
                "post a message");
        double write = time_ticks(world, 1) / WRITES;
        best[round % 2] = write < best[round % 2] ? write : best[round % 2];
    }
    require(has_level(world, meter, 4), "write");
    printf("{\"ours\": %g, \"empty\": %g}\n", best[0] * 1e9, best[1] * 1e9);
}

static double time_start(syn_world *world, const char *source) {
    syn_entity entity = 0;
    add_scripted(world, source, &entity);
    double seconds = time_ticks(world, 1);
    const syn_scripts *scripts = syn_scripts_of(world);
    require(scripts->all.items[scripts->all.count - 1]->program->has_started, "start a script");
    return seconds;
}

static double heap_bytes(syn_world *world, const char *source) {
    time_start(world, source);
    const syn_scripts *scripts = syn_scripts_of(world);
    return (double)scripts->all.items[scripts->all.count - 1]->sandbox.used_bytes;
}

static void measure_compiling(syn_world *world, syn_engine *engine) {
    static char source[1 << 14];
    FILE *file = fopen("tests/script/sources/patrol.js", "rb");
    require(file && fread(source, 1, sizeof source - 1, file) > 0 && fclose(file) == 0,
            "read the script");
    double first = time_start(world, source);
    syn_world *another = make_world(engine);
    double again = time_start(another, source);
    syn_world_destroy(another);
    double with = heap_bytes(world, "var kept = [new Map(), new Set(), Promise.resolve()]");
    printf("{\"first\": %g, \"again\": %g, \"collections\": %g}\n", first, again,
           with - heap_bytes(world, "var kept = []"));
}

static void refuse_errors(void *user, syn_log_level level, const char *text, uint32_t text_length) {
    (void)user;
    if (level >= SYN_LOG_WARNING) {
        (void)fprintf(stderr, "%.*s\n", (int)text_length, text);
        require(false, "run without an error");
    }
}

int main(int count, char **arguments) {
    require(count == 2, "get a mode");
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    require(syn_documents_create(&documents) == SYN_OK &&
                syn_documents_add(documents, SYN_TEXT("meter"), (const uint8_t *)schema,
                                  sizeof schema - 1) == SYN_OK &&
                syn_engine_create(documents, NULL, NULL, &engine) == SYN_OK,
            "load the schema");
    syn_world *world = make_world(engine);
    check(world, syn_world_set_log_callback(world, refuse_errors, NULL));
    if (strcmp(arguments[1], "compile") == 0) {
        measure_compiling(world, engine);
    } else {
        (strcmp(arguments[1], "many") == 0 ? measure_many : measure_assignment)(world);
    }
    syn_world_destroy(world);
    syn_engine_destroy(engine);
    syn_documents_destroy(documents);
    return 0;
}
