/* The main job, as a user of the installed library writes it: main_job URL SCHEMA [CA_FILE] */
#include <stdio.h>
#include <stdlib.h>

#include <syntity/syntity.h>

enum { DISTORTION = 808, GAIN = 0 };
enum { SCRIPT = 13, SOURCE = 1 };
enum { TIMEOUT_MS = 30000 };

static const char script_source[] =
    "ThisEntity.getDistortionAudioEffectComponents()[0].level = 0.75";

static void expect(syn_world *world, syn_status wanted, syn_status status) {
    if (status != wanted) {
        syn_text message = {0};
        if (world) {
            syn_world_get_error(world, &message);
        }
        fprintf(stderr, "status %d, not %d: %s\n", status, wanted,
                message.data ? message.data : "");
        exit(EXIT_FAILURE);
    }
}

static void check(syn_world *world, syn_status status) {
    expect(world, SYN_OK, status);
}

static syn_world *create_world(const char *schema) {
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    syn_world *world = NULL;
    check(NULL, syn_documents_create(&documents));
    check(NULL, syn_documents_add_file(documents, SYN_TEXT(schema)));
    check(NULL, syn_engine_create(documents, NULL, NULL, &engine));
    check(NULL, syn_world_create(engine, NULL, &world));
    syn_engine_destroy(engine);
    syn_documents_destroy(documents);
    return world;
}

static void join(syn_world *world, const char *url, const char *ca_file) {
    syn_connect_options options;
    syn_connect_options_init(&options, sizeof options);
    options.run_scripts = true;
    options.ca_file = (syn_text){SYN_TEXT(ca_file)};
    syn_ticket loaded;
    check(world, syn_world_connect(world, SYN_TEXT(url), &options, &loaded));
    check(world, syn_ticket_wait(world, loaded, TIMEOUT_MS));
}

static void add_amp(syn_world *world) {
    syn_entity amp;
    syn_component effect;
    syn_component script;
    check(world, syn_entity_create(world, SYN_TEXT("Amp"), 0, SYN_LIFETIME_PERSISTENT, &amp));
    check(world, syn_component_add(world, amp, DISTORTION, SYN_TEXT(""), &effect));
    check(world, syn_set_float(world, effect, GAIN, 0.5f));
    expect(world, SYN_ERR_RANGE, syn_set_float(world, effect, GAIN, 2));
    check(world, syn_component_add(world, amp, SCRIPT, SYN_TEXT(""), &script));
    check(world, syn_set_string(world, script, SOURCE, SYN_TEXT(script_source)));
}

static void save(syn_world *world) {
    syn_ticket saved;
    check(world, syn_world_flush(world, &saved));
    check(world, syn_ticket_wait(world, saved, TIMEOUT_MS));
}

/* The server names the peer that runs the script. */
static void await_runner(syn_world *world) {
    syn_ticket synced;
    check(world, syn_world_sync(world, &synced));
    check(world, syn_ticket_wait(world, synced, TIMEOUT_MS));
}

int main(int argument_count, char **arguments) {
    if (argument_count != 3 && argument_count != 4) {
        return 2;
    }
    syn_world *world = create_world(arguments[2]);
    join(world, arguments[1], argument_count == 4 ? arguments[3] : "");
    add_amp(world);
    save(world);
    await_runner(world);
    check(world, syn_world_tick(world, 1.0 / 60));
    save(world);
    syn_world_destroy(world);
    return EXIT_SUCCESS;
}
