/* What all steps share: names, substitution and checking. */
#include <stdio.h>

#include "scenario.h"

void report_failure(scenario *self, const char *problem, const char *detail) {
    fprintf(stderr, "%s: %s: %s\n", self->place, problem, detail);
    self->failed = true;
}

thing find_thing(scenario *self, const char *name) {
    for (uint32_t index = 0; name && index < self->thing_count; index++) {
        if (strcmp(self->things[index].name, name) == 0) {
            return self->things[index];
        }
    }
    if (name) {
        report_failure(self, "nothing has the name", name);
    }
    return (thing){THING_NONE};
}

cJSON *describe_handle(const scenario *self, const syn_world *world, uint64_t handle) {
    if (handle == 0) {
        return cJSON_CreateNull();
    }
    for (uint32_t index = 0; index < self->thing_count; index++) {
        if (self->things[index].world == world && self->things[index].handle == handle) {
            return cJSON_CreateString(self->things[index].name);
        }
    }
    return cJSON_CreateString("?");
}

static void name_thing(scenario *self, thing named, const char *name) {
    if (self->thing_count == MOST_PER_SCENARIO) {
        report_failure(self, "too many names", name);
        return;
    }
    snprintf(named.name, sizeof named.name, "%s", name);
    self->things[self->thing_count++] = named;
}

/* Nested steps are left for when they run. */
static void substitute_texts(scenario *self, cJSON *json) {
    const char *text = cJSON_GetStringValue(json);
    if (text && text[0] == '$') {
        const char *replacement = text_member(self->texts, text + 1);
        if (replacement) {
            cJSON_SetValuestring(json, replacement);
        } else {
            report_failure(self, "no text has the name", text);
        }
    }
    for (cJSON *child = json->child; child; child = child->next) {
        if (child != member(json, "steps")) {
            substitute_texts(self, child);
        }
    }
}

static bool matches(const cJSON *actual, const cJSON *expected) {
    if (!actual || actual->type != expected->type) {
        return false;
    }
    if (cJSON_IsNumber(expected)) {
        return (float)actual->valuedouble == (float)expected->valuedouble;
    }
    if (cJSON_IsString(expected)) {
        return strcmp(actual->valuestring, expected->valuestring) == 0;
    }
    int index = 0;
    for (const cJSON *item = expected->child; item; item = item->next, index++) {
        const cJSON *counterpart = cJSON_IsArray(expected) ? cJSON_GetArrayItem(actual, index)
                                                           : member(actual, item->string);
        if (!matches(counterpart, item)) {
            return false;
        }
    }
    return !cJSON_IsArray(expected) || index == cJSON_GetArraySize(actual);
}

static void check_status(const call *done, syn_status status) {
    const char *expected_name = text_member(done->step, "error");
    const char *expected_message = text_member(done->step, "message");
    syn_text name;
    syn_text message = {"", 0};
    syn_status_name(status, &name);
    if (status != SYN_OK) {
        syn_world_get_error(done->on.world, &message);
    }
    if (strcmp(name.data, expected_name ? expected_name : "ok") != 0) {
        char detail[1024];
        snprintf(detail, sizeof detail, "%s %s", name.data, message.data);
        report_failure(done->owner, "unexpected status", detail);
    } else if (expected_message && !strstr(message.data, expected_message)) {
        report_failure(done->owner, "unexpected message", message.data);
    }
}

static void check_and_name_result(call *done) {
    scenario *self = done->owner;
    const char *name = text_member(done->step, "as");
    if (done->thing_result.kind != THING_NONE) {
        if (name) {
            name_thing(self, done->thing_result, name);
        }
        done->json_result =
            describe_handle(self, done->thing_result.world, done->thing_result.handle);
    } else if (name) {
        cJSON_AddItemToObject(self->texts, name, cJSON_Duplicate(done->json_result, true));
    }
    const cJSON *expected = member(done->step, "expect");
    if (expected && !matches(done->json_result, expected)) {
        char *printed = cJSON_PrintUnformatted(done->json_result);
        report_failure(self, "unexpected result", printed ? printed : "nothing");
        cJSON_free(printed);
    }
}

static void run_step(scenario *self, const cJSON *original) {
    cJSON *step = cJSON_Duplicate(original, true);
    substitute_texts(self, step);
    const char *target = text_member(step, "on");
    call current = {.owner = self, .step = step, .on = find_thing(self, target ? target : "world")};
    if (current.on.kind != THING_NONE) {
        syn_status status = perform(&current, text_member(step, "do"));
        check_status(&current, status);
        if (status == SYN_OK) {
            check_and_name_result(&current);
        }
    }
    cJSON_Delete(current.json_result);
    cJSON_Delete(step);
}

void run_steps(scenario *self, const cJSON *steps) {
    size_t length = strlen(self->place);
    int number = 1;
    for (const cJSON *step = steps->child; step; step = step->next) {
        snprintf(self->place + length, sizeof self->place - length, "/%d", number++);
        run_step(self, step);
    }
    self->place[length] = '\0';
}

syn_status create_recording_world(syn_engine *engine, syn_world **out_world) {
    syn_status status = syn_world_create(engine, NULL, out_world);
    return status == SYN_OK ? syn_world_set_event_mask(*out_world, SYN_ALL_EVENTS) : status;
}

bool run_scenario(syn_engine *engine, const cJSON *description) {
    thing world = {THING_WORLD};
    if (create_recording_world(engine, &world.world) != SYN_OK) {
        return false;
    }
    scenario self = {.engine = engine, .texts = cJSON_CreateObject()};
    snprintf(self.place, sizeof self.place, "%s", text_member(description, "name"));
    name_thing(&self, world, "world");

    run_steps(&self, member(description, "steps"));

    for (uint32_t index = 0; index < self.thing_count; index++) {
        if (self.things[index].kind == THING_WORLD) {
            syn_world_destroy(self.things[index].world);
        }
    }
    for (uint32_t index = 0; index < self.system_count; index++) {
        cJSON_Delete(self.systems[index].step);
    }
    cJSON_Delete(self.texts);
    return !self.failed;
}
