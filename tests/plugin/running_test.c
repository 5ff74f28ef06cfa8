/* Plug-ins in an offline world, on Wasmtime. */
#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "support/allocation.h"
#include "support/script_world.h"

enum { PROBE = 910, LABELLED = 911, PROBE_ACT = 0, PROBE_TICKS = 1, PROBE_LEVEL = 2 };
enum { ACT_LOOP = 1, ACT_BUILD = 20, ACT_DESTROY = 21, ACT_USE_VECTORS = 22 };

typedef struct stage {
    syn_world *world;
    syn_entity entity;
    syn_component plugin;
    syn_component probe;
    uint32_t errors;
    uint32_t messages;
    syn_status status;
    char error[1024];
} stage;

#define OK(call) assert_int_equal(call, SYN_OK)

static syn_buffer read_file(const char *path) {
    syn_buffer bytes = {0};
    syn_error error;
    OK(syn_file_read(path, 1 << 22, &bytes, &error));
    return bytes;
}

static syn_component add(const stage *self, const char *name, syn_type_id type_id,
                         syn_entity *out_entity) {
    syn_component component = 0;
    OK(syn_entity_create(self->world, SYN_TEXT(name), 0, SYN_LIFETIME_PERSISTENT, out_entity));
    OK(syn_component_add(self->world, *out_entity, type_id, NULL, 0, &component));
    return component;
}

static void set_module(const stage *self, syn_buffer module) {
    syn_value value = {.type = SYN_VALUE_BYTES, .as.text = syn_buffer_text(&module)};
    OK(syn_set_property(self->world, self->plugin, SYN_PLUGIN_MODULE, &value));
    syn_buffer_free(&module);
}

static void set_limits(const stage *self, uint32_t call_ms, uint32_t memory_bytes) {
    syn_script_limits limits = {.size = sizeof limits};
    OK(syn_world_get_script_limits(self->world, &limits));
    limits.call_ms = call_ms;
    limits.memory_bytes = memory_bytes;
    limits.creations = 50;
    OK(syn_world_set_script_limits(self->world, &limits));
}

static stage open_stage(void) {
    stage self = {0};
    syn_documents *documents = NULL;
    syn_engine *engine = NULL;
    syn_entity probed = 0;
    OK(syn_documents_create(&documents));
    OK(syn_documents_add_file(documents, SYN_TEXT(SYN_SOURCE_DIR "/tests/plugin/schema.json")));
    OK(syn_engine_create(documents, NULL, NULL, &engine));
    OK(syn_world_create(engine, NULL, &self.world));
    syn_documents_destroy(documents);
    syn_engine_destroy(engine);
    OK(syn_world_set_event_mask(self.world, SYN_EVENT_BIT(SYN_EVENT_SCRIPT_ERROR) |
                                                SYN_EVENT_BIT(SYN_EVENT_MESSAGE)));
    self.plugin = add(&self, "Rules", SYN_PLUGIN, &self.entity);
    self.probe = add(&self, "Probed", PROBE, &probed);
    set_module(&self, read_file(GUESTS "/probe.wasm"));
    set_limits(&self, 10, 16 << 20);
    return self;
}

static void tick(stage *self) {
    OK(syn_world_tick(self->world, 0.016));
    syn_event event = {.size = sizeof event};
    while (syn_world_next_event(self->world, &event) == SYN_OK) {
        self->messages += event.kind == SYN_EVENT_MESSAGE;
        if (event.kind == SYN_EVENT_SCRIPT_ERROR) {
            assert_int_equal(event.type_id, SYN_PLUGIN);
            assert_int_equal(event.component, self->plugin);
            self->errors++;
            self->status = event.status;
            snprintf(self->error, sizeof self->error, "%s", event.text.data);
        }
    }
}

static int64_t ticks_of(const stage *self, syn_component probe) {
    int64_t ticks = 0;
    OK(syn_get_int(self->world, probe, PROBE_TICKS, &ticks));
    return ticks;
}

static void act(stage *self, int64_t number) {
    OK(syn_set_int(self->world, self->probe, PROBE_ACT, number));
    tick(self);
}

static bool needs_tick(const stage *self) {
    bool is_needed = false;
    OK(syn_world_needs_tick(self->world, &is_needed));
    return is_needed;
}

static void runs_in_the_first_tick_over_every_chunk(void **state) {
    (void)state;
    stage self = open_stage();
    syn_component last = 0;
    syn_entity entity = 0;
    for (int index = 0; index < 1200; index++) {
        last = add(&self, "", PROBE, &entity);
    }
    tick(&self);
    /* With no events wanted, chunks are stored with no journal. */
    OK(syn_world_set_event_mask(self.world, 0));
    tick(&self);
    assert_string_equal(self.error, "");
    assert_int_equal(ticks_of(&self, self.probe), 2);
    assert_int_equal(ticks_of(&self, last), 2);
    assert_true(needs_tick(&self));

    OK(syn_component_remove(self.world, self.plugin));
    tick(&self);
    assert_int_equal(ticks_of(&self, last), 2);
    assert_false(needs_tick(&self));
    OK(syn_world_destroy(self.world));
}

static void makes_and_destroys_entities_and_sends_messages(void **state) {
    (void)state;
    stage self = open_stage();
    act(&self, ACT_BUILD);
    syn_entity made = 0;
    syn_component component = 0;
    syn_text label;
    bool is_lit = false;
    OK(syn_world_find_entity(self.world, SYN_TEXT("Made"), &made));
    OK(syn_entity_get_component(self.world, made, LABELLED, &component));
    OK(syn_get_string(self.world, component, 0, &label));
    OK(syn_get_bool(self.world, component, 1, &is_lit));
    assert_string_equal(label.data, "größe");
    assert_int_equal(is_lit, 1);
    OK(syn_entity_get_component(self.world, made, PROBE, &component));
    assert_int_equal(component, 0);
    assert_int_equal(self.messages, 1);

    float level = 0;
    act(&self, ACT_USE_VECTORS);
    OK(syn_get_float(self.world, self.probe, PROBE_LEVEL, &level));
    assert_true(level == 0.875F);

    act(&self, ACT_DESTROY);
    assert_int_equal(syn_entity_get_component(self.world, made, PROBE, &component), SYN_ERR_HANDLE);
    assert_string_equal(self.error, "");
    OK(syn_world_destroy(self.world));
}

static void may_destroy_its_own_entity_and_no_other_with_code(void **state) {
    (void)state;
    stage self = open_stage();
    syn_entity probed = 0;
    syn_component other = 0;
    OK(syn_world_find_entity(self.world, SYN_TEXT("Probed"), &probed));
    OK(syn_component_add(self.world, probed, SYN_PLUGIN, NULL, 0, &other));
    act(&self, ACT_DESTROY);
    assert_contains(self.error, "may not destroy entity \"Probed\", which has a Plugin");

    OK(syn_entity_destroy(self.world, probed));
    OK(syn_component_add(self.world, self.entity, PROBE, NULL, 0, &self.probe));
    act(&self, ACT_DESTROY);
    tick(&self);
    assert_int_equal(self.errors, 1);
    assert_int_equal(syn_entity_destroy(self.world, self.entity), SYN_ERR_HANDLE);
    OK(syn_world_destroy(self.world));
}

static void a_local_one_writes_nothing_that_replicates(void **state) {
    (void)state;
    stage self = open_stage();
    OK(syn_set_int(self.world, self.plugin, SYN_PLUGIN_SCOPE, 0));
    tick(&self);
    assert_contains(self.error, "of Local scope may not write replicated state");
    OK(syn_world_set_event_mask(self.world, 0));
    tick(&self);
    assert_int_equal(ticks_of(&self, self.probe), 0);

    syn_entity local = 0;
    OK(syn_component_remove(self.world, self.probe));
    OK(syn_entity_create(self.world, NULL, 0, 0, SYN_LIFETIME_LOCAL, &local));
    OK(syn_component_add(self.world, local, PROBE, NULL, 0, &self.probe));
    tick(&self);
    assert_int_equal(ticks_of(&self, self.probe), 1);
    OK(syn_world_destroy(self.world));
}

static void a_stopped_one_starts_again_when_touched(void **state) {
    (void)state;
    stage self = open_stage();
    act(&self, ACT_LOOP);
    act(&self, 0);
    assert_int_equal(ticks_of(&self, self.probe), 0);
    assert_false(needs_tick(&self));
    OK(syn_touch(self.world, self.plugin, SYN_PLUGIN_MODULE));
    assert_true(needs_tick(&self));
    tick(&self);
    assert_int_equal(ticks_of(&self, self.probe), 1);
    OK(syn_world_destroy(self.world));
}

static void too_much_memory_at_the_start_is_refused(void **state) {
    (void)state;
    stage self = open_stage();
    set_limits(&self, 10, 1 << 20);
    tick(&self);
    assert_contains(self.error, "pages of memory, and the limit memory_bytes allows 16");
    OK(syn_world_destroy(self.world));
}

static const cJSON *member(const cJSON *offence, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(offence, name);
}

static syn_buffer module_of(const cJSON *offence) {
    const char *hex = cJSON_GetStringValue(member(offence, "hex"));
    syn_buffer bytes = {0};
    if (!hex) {
        bytes = read_file(member(offence, "module") ? GUESTS "/wasi.wasm" : GUESTS "/probe.wasm");
    }
    if (member(offence, "keep")) {
        bytes.length = (size_t)member(offence, "keep")->valueint;
    }
    for (; hex && *hex; hex += 2) {
        syn_buffer_append_byte(&bytes, (uint8_t)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16));
    }
    return bytes;
}

static void assert_is_reported(stage *self, const cJSON *offence) {
    const cJSON *number = member(offence, "act");
    const cJSON *call_ms = member(offence, "callMs");
    syn_text status;
    self->errors = 0;
    set_limits(self, call_ms ? call_ms->valueint : 10, 16 << 20);
    set_module(self, module_of(offence));
    int64_t ticks = ticks_of(self, self->probe);
    act(self, number ? number->valueint : 0);
    syn_status_name(self->status, &status);
    assert_contains(self->error, "plug-in of entity \"Rules\": ");
    assert_contains(self->error, member(offence, "says")->valuestring);
    assert_string_equal(status.data, member(offence, "status")->valuestring);
    assert_int_equal(ticks_of(self, self->probe), ticks);

    bool goes_on = member(offence, "goesOn") != NULL;
    act(self, 0);
    assert_int_equal(ticks_of(self, self->probe), ticks + goes_on);
    set_module(self, read_file(GUESTS "/probe.wasm"));
    OK(syn_touch(self->world, self->plugin, SYN_PLUGIN_MODULE));
    tick(self);
    assert_int_equal(ticks_of(self, self->probe), ticks + goes_on + 1);
    assert_int_equal(self->errors, 1);
}

static void each_offence_is_an_error_and_the_host_goes_on(void **state) {
    (void)state;
    stage self = open_stage();
    syn_buffer text = read_file(SYN_SOURCE_DIR "/tests/plugin/offences.json");
    cJSON *offences = cJSON_Parse(syn_buffer_text(&text).data);
    assert_non_null(offences);
    for (const cJSON *offence = offences->child; offence; offence = offence->next) {
        assert_is_reported(&self, offence);
    }
    cJSON_Delete(offences);
    syn_buffer_free(&text);
    OK(syn_world_destroy(self.world));
}

static void survives_each_failed_allocation(void **state) {
    (void)state;
    bool failed = true;
    for (uint64_t successes = 0; failed; successes++) {
        stage self = open_stage();
        allocation_fail_after(successes);
        syn_status status = syn_world_tick(self.world, 0.016);
        failed = allocation_restore();
        assert_true(status == SYN_OK || (failed && status == SYN_ERR_MEMORY));
        int64_t ticks = ticks_of(&self, self.probe);
        OK(syn_touch(self.world, self.plugin, SYN_PLUGIN_MODULE));
        tick(&self);
        assert_int_equal(ticks_of(&self, self.probe), ticks + 1);
        OK(syn_world_destroy(self.world));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_in_the_first_tick_over_every_chunk),
        cmocka_unit_test(makes_and_destroys_entities_and_sends_messages),
        cmocka_unit_test(may_destroy_its_own_entity_and_no_other_with_code),
        cmocka_unit_test(a_local_one_writes_nothing_that_replicates),
        cmocka_unit_test(a_stopped_one_starts_again_when_touched),
        cmocka_unit_test(too_much_memory_at_the_start_is_refused),
        cmocka_unit_test(each_offence_is_an_error_and_the_host_goes_on),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
