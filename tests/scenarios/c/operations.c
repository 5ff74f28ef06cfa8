/* One function for each `do` of the scenarios. */
#include "base/common.h"
#include "scenario.h"

/* Arguments */

static const char *text_of(const call *self, const char *argument) {
    const char *text = text_member(self->step, argument);
    return text ? text : "";
}

static thing thing_of(const call *self, const char *argument) {
    return find_thing(self->owner, text_member(self->step, argument));
}

static syn_status type_of(const call *self, syn_type_id *out_type) {
    const cJSON *type = member(self->step, "type");
    if (cJSON_IsString(type)) {
        return syn_world_find_type(self->on.world, SYN_TEXT(type->valuestring), out_type);
    }
    *out_type = type ? (syn_type_id)type->valuedouble : SYN_ANY_TYPE;
    return SYN_OK;
}

static syn_status key_of(const call *self, uint32_t *out_key) {
    const cJSON *property = member(self->step, "property");
    if (cJSON_IsString(property)) {
        return syn_find_property(self->on.world, self->on.handle, SYN_TEXT(property->valuestring),
                                 out_key);
    }
    *out_key = property ? property->valueint : SYN_ANY_KEY;
    return SYN_OK;
}

/* Results */

/** Makes the result a handle of the step's world, and gives the place for it. */
static uint64_t *give_handle(call *self, thing_kind kind) {
    self->thing_result = (thing){kind, self->on.world};
    return &self->thing_result.handle;
}

static syn_status give_json(call *self, cJSON *json) {
    self->json_result = json;
    return SYN_OK;
}

static int compare_names(const void *left, const void *right) {
    return strcmp((*(cJSON *const *)left)->valuestring, (*(cJSON *const *)right)->valuestring);
}

typedef struct handle_list {
    uint64_t handles[MOST_PER_SCENARIO];
    uint32_t count;
} handle_list;

static cJSON *append_names(cJSON *array, const scenario *owner, const syn_world *world,
                           const handle_list *list, bool sorted) {
    cJSON *names[MOST_PER_SCENARIO];
    uint32_t count = list->count < MOST_PER_SCENARIO ? list->count : MOST_PER_SCENARIO;
    for (uint32_t index = 0; index < count; index++) {
        names[index] = describe_handle(owner, world, list->handles[index]);
    }
    if (sorted) {
        qsort(names, count, sizeof names[0], compare_names);
    }
    for (uint32_t index = 0; index < count; index++) {
        cJSON_AddItemToArray(array, names[index]);
    }
    return array;
}

static syn_status give_list(call *self, const handle_list *list, bool sorted) {
    return give_json(self,
                     append_names(cJSON_CreateArray(), self->owner, self->on.world, list, sorted));
}

/* Worlds */

static syn_status do_world(call *self) {
    self->thing_result.kind = THING_WORLD;
    return create_recording_world(self->owner->engine, &self->thing_result.world);
}

static syn_status do_create(call *self) {
    bool local = cJSON_IsTrue(member(self->step, "local"));
    return syn_entity_create(
        self->on.world, SYN_TEXT(text_of(self, "name")), thing_of(self, "parent").handle,
        local ? SYN_LIFETIME_LOCAL : SYN_LIFETIME_PERSISTENT, give_handle(self, THING_ENTITY));
}

static syn_status do_ensure(call *self) {
    return syn_entity_ensure(self->on.world, SYN_TEXT(text_of(self, "name")), 0,
                             SYN_LIFETIME_PERSISTENT, give_handle(self, THING_ENTITY));
}

static syn_status do_find(call *self) {
    return syn_world_find_entity(self->on.world, SYN_TEXT(text_of(self, "name")),
                                 give_handle(self, THING_ENTITY));
}

static syn_status do_entities(call *self) {
    handle_list list;
    SYN_TRY(syn_world_get_entities(self->on.world, list.handles, MOST_PER_SCENARIO, &list.count));
    return give_list(self, &list, true);
}

static syn_status do_save(call *self) {
    syn_text scene;
    SYN_TRY(syn_scene_save(self->on.world, 0, &scene));
    return give_json(self, cJSON_CreateString(scene.data));
}

static syn_status do_load(call *self) {
    const char *scene = text_of(self, "scene");
    return syn_scene_load(self->on.world, (const uint8_t *)scene, (uint32_t)strlen(scene));
}

static syn_status do_instantiate(call *self) {
    const char *scene = text_of(self, "scene");
    return syn_scene_instantiate(self->on.world, (const uint8_t *)scene, (uint32_t)strlen(scene),
                                 thing_of(self, "parent").handle, give_handle(self, THING_ENTITY));
}

static cJSON *describe_event(const call *self, const syn_event *event) {
    static const char *const origins[] = {"local", "script", "peer", "rollback"};
    syn_text kind;
    syn_event_kind_name(event->kind, &kind);

    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "kind", kind.data);
    cJSON_AddStringToObject(json, "origin", origins[event->origin]);
    cJSON_AddItemToObject(json, "entity",
                          describe_handle(self->owner, self->on.world, event->entity));
    cJSON_AddItemToObject(json, "component",
                          describe_handle(self->owner, self->on.world, event->component));
    cJSON_AddNumberToObject(json, "key", event->key);
    cJSON_AddStringToObject(json, "name", event->name.data);
    cJSON_AddStringToObject(json, "text", event->text.data);
    return json;
}

static syn_status do_events(call *self) {
    syn_event event = {.size = sizeof event};
    syn_status status;
    self->json_result = cJSON_CreateArray();
    while ((status = syn_world_next_event(self->on.world, &event)) == SYN_OK) {
        cJSON_AddItemToArray(self->json_result, describe_event(self, &event));
    }
    return status == SYN_DONE ? SYN_OK : status;
}

static syn_status do_transaction(call *self) {
    SYN_TRY(syn_transaction_begin(self->on.world));
    run_steps(self->owner, member(self->step, "steps"));
    return cJSON_IsTrue(member(self->step, "abort")) ? syn_transaction_abort(self->on.world)
                                                     : syn_transaction_commit(self->on.world);
}

/* Systems */

static bool is_parents_first(const cJSON *step) {
    return cJSON_IsTrue(member(member(step, "query"), "parents_first"));
}

static syn_status run_system(void *user, syn_world *world, double dt) {
    (void)dt;
    scenario_system *self = user;
    handle_list rows;
    SYN_TRY(
        syn_query_get_entities(world, self->query, rows.handles, MOST_PER_SCENARIO, &rows.count));
    const char *name = text_member(self->step, "name");
    cJSON_AddItemToArray(self->owner->runs,
                         append_names(cJSON_CreateStringArray(&name, 1), self->owner, world, &rows,
                                      !is_parents_first(self->step)));
    run_steps(self->owner, member(self->step, "steps"));
    self->run_count++;
    const cJSON *fails = member(self->step, "fails");
    for (const cJSON *run = fails ? fails->child : NULL; run; run = run->next) {
        if (run->valueint == self->run_count) {
            return SYN_ERR_SYSTEM;
        }
    }
    return SYN_OK;
}

static syn_status add_terms(syn_world *world, syn_query query, const cJSON *description) {
    static const char *const terms[] = {[SYN_TERM_READ] = "read",
                                        [SYN_TERM_WRITE] = "write",
                                        [SYN_TERM_OPTIONAL] = "optional",
                                        [SYN_TERM_WITHOUT] = "without",
                                        [SYN_TERM_CHANGED] = "changed"};
    for (size_t term = 0; term < SYN_COUNT_OF(terms); term++) {
        const cJSON *names = member(description, terms[term]);
        for (const cJSON *name = names ? names->child : NULL; name; name = name->next) {
            SYN_TRY(syn_query_add_term(world, query, (syn_term)term, SYN_TEXT(name->valuestring),
                                       NULL));
        }
    }
    return SYN_OK;
}

static syn_status do_system(call *self) {
    if (self->owner->system_count == MOST_PER_SCENARIO) {
        return SYN_ERR_LIMIT;
    }
    scenario_system *added = &self->owner->systems[self->owner->system_count++];
    *added = (scenario_system){self->owner, cJSON_Duplicate(self->step, true)};

    syn_world *world = self->on.world;
    syn_system system;
    syn_query_order order =
        is_parents_first(self->step) ? SYN_ORDER_PARENTS_FIRST : SYN_ORDER_STORAGE;
    SYN_TRY(syn_system_add(world, SYN_TEXT(text_of(self, "name")), SYN_TEXT(text_of(self, "stage")),
                           member(self->step, "priority")->valueint, &system));
    SYN_TRY(syn_system_set_callback(world, system, run_system, added));
    SYN_TRY(syn_query_create(world, system, SYN_TEXT("rows"), order, &added->query));
    return add_terms(world, added->query, member(self->step, "query"));
}

static syn_status do_tick(call *self) {
    self->owner->runs = self->json_result = cJSON_CreateArray();
    syn_status status = syn_world_tick(self->on.world, 0.25);
    if (status != SYN_ERR_SYSTEM) {
        return status;
    }
    cJSON_AddItemToArray(self->owner->runs, cJSON_CreateString("failed"));
    return SYN_OK;
}

static syn_status do_needs_tick(call *self) {
    bool needed;
    SYN_TRY(syn_world_needs_tick(self->on.world, &needed));
    return give_json(self, cJSON_CreateBool(needed));
}

/* Entities */

static syn_status do_id(call *self) {
    syn_id id;
    syn_text digits;
    SYN_TRY(syn_entity_get_id(self->on.world, self->on.handle, &id));
    SYN_TRY(syn_world_format_id(self->on.world, &id, &digits));
    return give_json(self, cJSON_CreateString(digits.data));
}

static syn_status do_name(call *self) {
    syn_text name;
    SYN_TRY(syn_entity_get_name(self->on.world, self->on.handle, &name));
    return give_json(self, cJSON_CreateString(name.data));
}

static syn_status do_rename(call *self) {
    return syn_entity_set_name(self->on.world, self->on.handle, SYN_TEXT(text_of(self, "name")));
}

static syn_status do_parent(call *self) {
    return syn_entity_get_parent(self->on.world, self->on.handle, give_handle(self, THING_ENTITY));
}

static syn_status do_set_parent(call *self) {
    return syn_entity_set_parent(self->on.world, self->on.handle, thing_of(self, "parent").handle);
}

static syn_status do_children(call *self) {
    handle_list list;
    SYN_TRY(syn_entity_get_children(self->on.world, self->on.handle, list.handles,
                                    MOST_PER_SCENARIO, &list.count));
    return give_list(self, &list, true);
}

static syn_status do_pose(call *self) {
    syn_pose pose;
    SYN_TRY(syn_entity_get_global_pose(self->on.world, self->on.handle, &pose));
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "position", cJSON_CreateFloatArray(pose.position, 3));
    cJSON_AddItemToObject(json, "rotation", cJSON_CreateFloatArray(pose.rotation, 4));
    cJSON_AddItemToObject(json, "scale", cJSON_CreateFloatArray(pose.scale, 3));
    return give_json(self, json);
}

static syn_status do_clone(call *self) {
    return syn_entity_clone(self->on.world, self->on.handle, give_handle(self, THING_ENTITY));
}

static syn_status do_move(call *self) {
    self->thing_result = (thing){THING_ENTITY, thing_of(self, "to").world};
    return syn_entity_move(self->on.world, self->on.handle, self->thing_result.world, 0,
                           &self->thing_result.handle);
}

static syn_status do_destroy(call *self) {
    return syn_entity_destroy(self->on.world, self->on.handle);
}

static syn_status do_add(call *self) {
    syn_type_id type;
    SYN_TRY(type_of(self, &type));
    return syn_component_add(self->on.world, self->on.handle, type, SYN_TEXT(text_of(self, "name")),
                             give_handle(self, THING_COMPONENT));
}

static syn_status do_ensure_component(call *self) {
    syn_type_id type;
    SYN_TRY(type_of(self, &type));
    return syn_component_ensure(self->on.world, self->on.handle, type,
                                SYN_TEXT(text_of(self, "name")),
                                give_handle(self, THING_COMPONENT));
}

static syn_status do_component(call *self) {
    syn_type_id type;
    SYN_TRY(type_of(self, &type));
    return syn_entity_get_component(self->on.world, self->on.handle, type,
                                    give_handle(self, THING_COMPONENT));
}

static syn_status do_components(call *self) {
    syn_type_id type;
    handle_list list;
    SYN_TRY(type_of(self, &type));
    SYN_TRY(syn_entity_get_components(self->on.world, self->on.handle, type, list.handles,
                                      MOST_PER_SCENARIO, &list.count));
    return give_list(self, &list, false);
}

static syn_status do_post(call *self) {
    return syn_post_message(self->on.world, self->on.handle, SYN_TO_RUNNER,
                            SYN_TEXT(text_of(self, "name")), SYN_TEXT(text_of(self, "text")));
}

static syn_status do_alive(call *self) {
    bool alive = self->on.kind == THING_ENTITY
                     ? syn_entity_is_alive(self->on.world, self->on.handle)
                     : syn_component_is_alive(self->on.world, self->on.handle);
    return give_json(self, cJSON_CreateBool(alive));
}

/* Components */

static syn_status do_get(call *self) {
    uint32_t key;
    syn_value value;
    SYN_TRY(key_of(self, &key));
    SYN_TRY(syn_get_property(self->on.world, self->on.handle, key, &value));
    return give_json(self, describe_value(&value));
}

static syn_status do_set(call *self) {
    uint32_t key;
    SYN_TRY(key_of(self, &key));
    return write_value(self->on.world, self->on.handle, key, member(self->step, "value"));
}

static syn_status do_changed(call *self) {
    uint32_t key;
    bool changed;
    SYN_TRY(key_of(self, &key));
    SYN_TRY(syn_has_changed(self->on.world, self->on.handle, key, &changed));
    return give_json(self, cJSON_CreateBool(changed));
}

static syn_status do_touch(call *self) {
    uint32_t key;
    SYN_TRY(key_of(self, &key));
    return syn_touch(self->on.world, self->on.handle, key);
}

static syn_status do_action(call *self) {
    return syn_invoke_action(self->on.world, self->on.handle, SYN_TEXT(text_of(self, "name")),
                             SYN_TEXT(text_of(self, "text")));
}

static syn_status do_remove(call *self) {
    return syn_component_remove(self->on.world, self->on.handle);
}

#define OPERATION(name)                                                                            \
    { #name, do_##name }

syn_status perform(call *self, const char *operation) {
    static const struct {
        const char *name;
        syn_status (*function)(call *self);
    } operations[] = {
        OPERATION(world),
        OPERATION(create),
        OPERATION(ensure),
        OPERATION(find),
        OPERATION(entities),
        OPERATION(save),
        OPERATION(load),
        OPERATION(instantiate),
        OPERATION(events),
        OPERATION(transaction),
        OPERATION(system),
        OPERATION(tick),
        OPERATION(needs_tick),
        OPERATION(id),
        OPERATION(name),
        OPERATION(rename),
        OPERATION(parent),
        OPERATION(set_parent),
        OPERATION(children),
        OPERATION(pose),
        OPERATION(clone),
        OPERATION(move),
        OPERATION(destroy),
        OPERATION(add),
        OPERATION(ensure_component),
        OPERATION(component),
        OPERATION(components),
        OPERATION(post),
        OPERATION(alive),
        OPERATION(get),
        OPERATION(set),
        OPERATION(changed),
        OPERATION(touch),
        OPERATION(action),
        OPERATION(remove),
    };
    for (size_t index = 0; index < SYN_COUNT_OF(operations); index++) {
        if (strcmp(operations[index].name, operation) == 0) {
            return operations[index].function(self);
        }
    }
    report_failure(self->owner, "unknown operation", operation);
    return SYN_OK;
}
