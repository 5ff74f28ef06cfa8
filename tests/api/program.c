/* A user's program that passes every struct that may grow. Each release keeps a copy with its
 * headers, which is run against every later library. It takes the address of an empty space. */
#include <stdio.h>
#include <stdlib.h>

#include <syntity/syntity.h>

enum { DIAL = 900, GUARD_BYTES = 256, GUARD = 0xA5, TIMEOUT_MS = 60000 };

static const char schema[] =
    "{\"typeId\": 900, \"name\": \"Dial\", \"descripton\": \"misspelt\", \"properties\": ["
    "{\"key\": 2, \"name\": \"gain\", \"type\": \"float\", \"defaultValue\": 0.25,"
    " \"range\": {\"min\": 0, \"max\": 1}},"
    "{\"key\": 5, \"name\": \"mode\", \"type\": \"int\", \"defaultValue\": 7,"
    " \"options\": [{\"name\": \"Soft\", \"value\": 7}]}]}";

static void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, condition);
        exit(EXIT_FAILURE);
    }
}

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define OK(call) EXPECT((call) == SYN_OK)

/* Declares `name.it`, followed by bytes that the library must neither read nor write. */
#define GUARDED(type, name)                                                                        \
    struct {                                                                                       \
        type it;                                                                                   \
        unsigned char guard[GUARD_BYTES];                                                          \
    }(name);                                                                                       \
    memset(&(name), GUARD, sizeof(name));                                                          \
    (name).it.size = sizeof(type)

#define INTACT(name) EXPECT((name).it.size == sizeof((name).it) && is_intact((name).guard))

static bool is_intact(const unsigned char *guard) {
    return guard[0] == GUARD && memcmp(guard, guard + 1, GUARD_BYTES - 1) == 0;
}

static bool says(syn_text text, const char *expected) {
    return text.length == strlen(expected) && strcmp(text.data, expected) == 0;
}

static syn_engine *make_engine(void) {
    syn_documents *documents = NULL;
    syn_report *report = NULL;
    syn_engine *engine = NULL;
    OK(syn_documents_create(&documents));
    OK(syn_report_create(&report));
    OK(syn_documents_add(documents, SYN_TEXT("dial"), (const uint8_t *)schema, sizeof schema - 1));
    OK(syn_documents_add(documents, SYN_TEXT("bad"), (const uint8_t *)"[{}]", 4));

    GUARDED(syn_engine_options, options);
    syn_engine_options_init(&options.it, sizeof options.it);
    EXPECT(!options.it.skip_invalid);
    EXPECT(syn_engine_create(documents, &options.it, report, &engine) == SYN_ERR_SCHEMA);
    options.it.skip_invalid = true;
    OK(syn_engine_create(documents, &options.it, report, &engine));
    INTACT(options);

    GUARDED(syn_diagnostic, finding);
    OK(syn_report_get_diagnostic_at(report, 0, &finding.it));
    EXPECT(finding.it.severity == SYN_SEVERITY_WARNING && finding.it.line == 1);
    EXPECT(says(finding.it.file, "dial") && strstr(finding.it.message.data, "descripton"));
    INTACT(finding);
    EXPECT(syn_report_get_diagnostic_at(report, syn_report_get_count(report), &finding.it) ==
           SYN_DONE);

    syn_report_destroy(report);
    syn_documents_destroy(documents);
    return engine;
}

static void reflect(const syn_engine *engine) {
    GUARDED(syn_type_info, type);
    OK(syn_engine_get_type(engine, DIAL, &type.it));
    EXPECT(says(type.it.name, "Dial") && type.it.property_count == 2 && type.it.replicate);
    EXPECT(strstr(type.it.extras.data, "misspelt") != NULL);
    INTACT(type);

    GUARDED(syn_property_info, gain);
    OK(syn_engine_get_property_at(engine, DIAL, 0, &gain.it));
    EXPECT(gain.it.key == 2 && gain.it.type == SYN_VALUE_FLOAT && says(gain.it.name, "gain"));
    EXPECT(gain.it.default_value.as.number == 0.25F && gain.it.maximum.as.number == 1);
    INTACT(gain);

    GUARDED(syn_option_info, soft);
    OK(syn_engine_get_option_at(engine, DIAL, 5, 0, &soft.it));
    EXPECT(soft.it.value.as.integer == 7 && says(soft.it.name, "Soft"));
    INTACT(soft);
    EXPECT(syn_engine_get_option_at(engine, DIAL, 5, 1, &soft.it) == SYN_DONE);
}

static void expect_default_limits(const syn_script_limits *limits) {
    EXPECT(limits->call_ms == 250 && limits->tick_ms == 500 && limits->total_ms == 1000);
    EXPECT(limits->memory_bytes == 16 * 1024 * 1024 && limits->stack_bytes == 256 * 1024);
    EXPECT(limits->call_depth == 1000 && limits->messages == 1000 && limits->creations == 10000);
}

static syn_world *make_world(syn_engine *engine) {
    syn_world *world = NULL;
    GUARDED(syn_world_options, options);
    syn_world_options_init(&options.it, sizeof options.it);
    EXPECT(options.it.max_events == 4194304);
    options.it.max_events = 1;
    OK(syn_world_create(engine, &options.it, &world));
    INTACT(options);

    GUARDED(syn_script_limits, limits);
    OK(syn_world_get_script_limits(world, &limits.it));
    expect_default_limits(&limits.it);
    limits.it.creations = 12;
    OK(syn_world_set_script_limits(world, &limits.it));
    limits.it.creations = 0;
    OK(syn_world_get_script_limits(world, &limits.it));
    EXPECT(limits.it.creations == 12);
    INTACT(limits);
    return world;
}

static void expect_default_connection(const syn_connect_options *options) {
    EXPECT(options->send_rate == 0 && options->run_scripts && !options->headless);
    EXPECT(options->reconnect && options->dynamic_components && options->own_events);
    EXPECT(options->name.length == 0 && options->token.length == 0 && options->ca_file.length == 0);
}

static void join(syn_world *world, const char *url) {
    syn_ticket joined = 0;
    GUARDED(syn_connect_options, options);
    syn_connect_options_init(&options.it, sizeof options.it);
    expect_default_connection(&options.it);
    options.it.name = (syn_text){SYN_TEXT("Ann")};
    OK(syn_world_connect(world, SYN_TEXT(url), &options.it, &joined));
    OK(syn_ticket_wait(world, joined, TIMEOUT_MS));
    INTACT(options);

    GUARDED(syn_connection_info, connection);
    OK(syn_world_get_connection(world, &connection.it));
    EXPECT(connection.it.state == SYN_CONNECTION_CONNECTED && connection.it.role == SYN_ROLE_ADMIN);
    INTACT(connection);

    GUARDED(syn_peer_info, peer);
    OK(syn_world_get_peer_at(world, 0, &peer.it));
    EXPECT(peer.it.peer == connection.it.peer && peer.it.connected && says(peer.it.name, "Ann"));
    INTACT(peer);
    EXPECT(syn_world_get_peer_at(world, 1, &peer.it) == SYN_DONE);
}

static void edit(syn_world *world) {
    syn_entity amp = 0;
    syn_component dial = 0;
    OK(syn_entity_create(world, SYN_TEXT("Amp"), 0, SYN_LIFETIME_PERSISTENT, &amp));
    OK(syn_component_add(world, amp, DIAL, SYN_TEXT("left"), &dial));

    GUARDED(syn_component_info, info);
    OK(syn_component_get_info(world, dial, &info.it));
    EXPECT(info.it.entity == amp && info.it.type_id == DIAL && says(info.it.name, "left"));
    INTACT(info);

    OK(syn_world_set_event_mask(world, SYN_EVENT_BIT(SYN_EVENT_ACTION)));
    OK(syn_invoke_action(world, dial, SYN_TEXT("turn"), SYN_TEXT("twice")));
    OK(syn_invoke_action(world, dial, SYN_TEXT("one too many"), NULL, 0));
    GUARDED(syn_event, event);
    OK(syn_world_next_event(world, &event.it));
    EXPECT(event.it.kind == SYN_EVENT_ACTION && event.it.component == dial);
    EXPECT(says(event.it.name, "turn") && says(event.it.text, "twice"));
    OK(syn_world_next_event(world, &event.it));
    EXPECT(event.it.kind == SYN_EVENT_OVERFLOW);
    INTACT(event);

    syn_value value = {.type = SYN_VALUE_FLOAT, .as.number = 0.5F};
    OK(syn_set_property(world, dial, 2, &value));
    EXPECT(syn_set_float(world, dial, 2, 2) == SYN_ERR_RANGE);
    syn_ticket saved = 0;
    OK(syn_world_flush(world, &saved));
    OK(syn_ticket_wait(world, saved, TIMEOUT_MS));
    float gain = 0;
    OK(syn_get_float(world, dial, 2, &gain));
    EXPECT(gain == 0.5F);
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    syn_engine *engine = make_engine();
    reflect(engine);
    syn_world *world = make_world(engine);
    join(world, arguments[1]);
    edit(world);
    OK(syn_world_destroy(world));
    syn_engine_destroy(engine);
    puts("all is well");
    return EXIT_SUCCESS;
}
