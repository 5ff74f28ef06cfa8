/* The functions that a module imports. Nothing that it passes is trusted.
 *
 * What the world refuses is reported, and the rest of that call then does nothing. A limit, or a
 * misuse that no later tick could mend, stops the plug-in. */
#include "plugin/runtime.h"
#include "syntity/component.h"
#include "syntity/message.h"
#include "world/calls.h"

/* What a host function costs, in units of about half a nanosecond. */
enum { CALL_FUEL = 2000, ROW_FUEL = 20 };

/* So that what a plug-in stores is bounded by what it may make. */
enum { MAX_STRING_BYTES = 1024 };

/* Room for the two longest texts that one function takes. */
enum { TEXT_ROOM = SYN_MAX_MESSAGE_BYTES + SYN_MAX_NAME_BYTES };

typedef struct request {
    syn_plugin *plugin;
    syn_world *world;
    const uint64_t *arguments; /* Those that have yet to be taken. */
    uint32_t result;
} request;

static uint64_t take_handle(request *self) {
    return *self->arguments++;
}

static uint32_t take_number(request *self) {
    return (uint32_t)take_handle(self);
}

static syn_status require(request *self, bool condition, const char *what) {
    return condition ? SYN_OK : SYN_PLUGIN_STOP(self->plugin, SYN_ERR_SCRIPT, "it gave %s", what);
}

static syn_status require_in_memory(request *self, bool was_copied) {
    return require(self, was_copied, "the host an address that is out of bounds");
}

static syn_status read_bytes(request *self, uint32_t address, void *out_bytes, uint32_t length) {
    return require_in_memory(self,
                             syn_machine_read(self->plugin->machine, address, out_bytes, length));
}

static syn_status write_bytes(request *self, uint32_t address, const void *bytes, uint32_t length) {
    return require_in_memory(self,
                             syn_machine_write(self->plugin->machine, address, bytes, length));
}

/* Takes an address and a length. The copy lives until the function ends. */
static syn_status take_text(request *self, uint32_t limit, syn_text *out_text) {
    syn_buffer *texts = &self->plugin->texts;
    uint32_t address = take_number(self);
    uint32_t length = take_number(self);
    char *copy = (char *)texts->data + texts->length;
    *out_text = (syn_text){copy, 0};
    if (length > limit) {
        return syn_fail(self->world, SYN_ERR_VALUE, "a text of %u bytes is longer than %u",
                        (unsigned)length, (unsigned)limit);
    }
    SYN_TRY(read_bytes(self, address, copy, length));
    self->plugin->call.host_fuel += length;
    texts->length += length;
    out_text->length = length;
    return syn_check_text(self->world, "a text", *out_text, limit);
}

static syn_status take_name(request *self, syn_text *out_name) {
    return take_text(self, SYN_MAX_NAME_BYTES, out_name);
}

/* A plug-in sees what a script sees. `property` may be NULL. */
static syn_status require_open(request *self, const syn_type *type, const syn_property *property) {
    if (type->scriptable && !syn_is_code_type(type->type_id) &&
        (!property || property->scriptable)) {
        return SYN_OK;
    }
    return syn_fail(self->world, SYN_ERR_ACCESS, "%s%s%s is not scriptable",
                    syn_escape(type->name).text, property ? "." : "",
                    property ? syn_escape(property->name).text : "");
}

static syn_status take_type(request *self, const syn_type **out_type) {
    syn_text name;
    SYN_TRY(take_name(self, &name));
    *out_type = syn_lookup_type(self->world, name);
    if (!*out_type) {
        syn_fail_type(self->world, name);
        return SYN_ERR_NOT_FOUND;
    }
    return require_open(self, *out_type, NULL);
}

typedef struct named_property {
    const syn_type *type;
    const syn_property *property;
    syn_text name; /* As it was given, without the type's. */
    syn_value_type value_type;
} named_property;

/* Takes "Type.property", and the type of value that the module has for it. */
static syn_status take_property(request *self, named_property *out) {
    syn_world *world = self->world;
    syn_text text;
    syn_text type_name;
    SYN_TRY(take_name(self, &text));
    out->value_type = (syn_value_type)take_number(self);
    out->type = syn_lookup_dotted(world, text, &type_name, &out->name);
    if (!out->type) {
        syn_fail(world, SYN_ERR_NOT_FOUND, "%s names no type and property", syn_quote(text).text);
        return SYN_ERR_NOT_FOUND;
    }
    out->property = syn_lookup_property(out->type, out->name);
    if (!out->property) {
        syn_fail_property(world, out->type, out->name);
        return SYN_ERR_NOT_FOUND;
    }
    if (out->property->type != out->value_type) {
        return syn_fail(world, SYN_ERR_TYPE, "%s has type %s, not %s", syn_escape(text).text,
                        syn_type_word(out->property->type), syn_type_word(out->value_type));
    }
    return require_open(self, out->type, out->property);
}

static syn_status take_query(request *self, syn_query_state **out_query) {
    uint32_t index = take_number(self);
    if (require(self, index < self->plugin->queries.count, "a query that it has not made")) {
        return SYN_ERR_SCRIPT;
    }
    return syn_resolve_query(self->world, self->plugin->queries.items[index], out_query);
}

static syn_status require_room(request *self, uint32_t count, uint32_t most, const char *what) {
    return count < most ? SYN_OK
                        : SYN_PLUGIN_STOP(self->plugin, SYN_ERR_LIMIT, "it passed its %u %s",
                                          (unsigned)most, what);
}

/* Declaring. */

static syn_status add_system(request *self) {
    syn_plugin *plugin = self->plugin;
    syn_text name;
    syn_text stage;
    SYN_TRY(take_name(self, &name));
    SYN_TRY(take_name(self, &stage));
    int32_t priority = (int32_t)take_number(self);
    self->result = plugin->systems.count;
    SYN_TRY(require_room(self, self->result, SYN_MAX_PLUGIN_SYSTEMS, "systems"));
    if (!SYN_RESERVE(plugin->systems, SYN_MAX_PLUGIN_SYSTEMS - self->result)) {
        return syn_fail_memory(self->world);
    }
    syn_plugin_system *system = &plugin->systems.items[self->result];
    *system = (syn_plugin_system){.plugin = plugin, .tag = take_number(self)};
    SYN_TRY(syn_system_add(self->world, name.data, name.length, stage.data, stage.length, priority,
                           &system->handle));
    plugin->systems.count++;
    syn_system_state *state = NULL;
    SYN_TRY(syn_resolve_system(self->world, system->handle, &state));
    state->author = &plugin->chunk_author;
    return syn_system_set_callback(self->world, system->handle, syn_plugin_run_system, system);
}

static syn_status add_query(request *self) {
    syn_plugin *plugin = self->plugin;
    uint32_t system = take_number(self);
    uint32_t order = take_number(self);
    self->result = plugin->queries.count;
    SYN_TRY(require(self, system < plugin->systems.count, "a system that it has not made"));
    SYN_TRY(require(self, order <= SYN_ORDER_PARENTS_FIRST, "an unknown order"));
    SYN_TRY(require_room(self, self->result, SYN_MAX_PLUGIN_QUERIES, "queries"));
    syn_query query = 0;
    SYN_TRY(syn_query_create(self->world, plugin->systems.items[system].handle, "", 0,
                             (syn_query_order)order, &query));
    return SYN_PUSH(plugin->queries, query) ? SYN_OK : syn_fail_memory(self->world);
}

static syn_status add_term(request *self) {
    syn_query_state *query = NULL;
    syn_text name;
    SYN_TRY(take_query(self, &query));
    uint32_t term = take_number(self);
    SYN_TRY(require(self, term <= SYN_TERM_CHANGED, "an unknown term"));
    SYN_TRY(require_room(self, self->plugin->term_count++, SYN_MAX_PLUGIN_TERMS, "terms"));
    SYN_TRY(take_name(self, &name));
    uint32_t field = 0;
    SYN_TRY(syn_query_add_term(self->world, query->handle, (syn_term)term, name.data, name.length,
                               &field));
    return field < SYN_MAX_FIELDS ? require_open(self, query->fields[field].type, NULL) : SYN_OK;
}

/* Chunks. */

static syn_status next_chunk(request *self) {
    syn_query_state *query = NULL;
    SYN_TRY(take_query(self, &query));
    syn_status status = syn_query_next_chunk(self->world, query->handle, &self->result);
    self->plugin->call.host_fuel += (int64_t)self->result * ROW_FUEL;
    return status == SYN_DONE ? SYN_OK : status;
}

/* Takes the address of an array that has a value for each row of the open chunk. */
static syn_status take_array(request *self, const syn_query_state *query, uint32_t *out_address) {
    *out_address = take_number(self);
    self->plugin->call.host_fuel += (int64_t)query->chunk_rows * ROW_FUEL;
    return require(self, take_number(self) == query->chunk_rows,
                   "another count than that of the chunk's rows");
}

static syn_status read_entities(request *self) {
    syn_query_state *query = NULL;
    uint32_t address = 0;
    syn_entity entities[SYN_CHUNK_ROWS];
    SYN_TRY(take_query(self, &query));
    SYN_TRY(take_array(self, query, &address));
    for (uint32_t row = 0; row < query->chunk_rows; row++) {
        entities[row] = syn_query_row(query, query->chunk_start + row)[0];
    }
    return write_bytes(self, address, entities, query->chunk_rows * (uint32_t)sizeof *entities);
}

static syn_status find_field(request *self, const syn_query_state *query,
                             const named_property *named, uint32_t *out_field) {
    *out_field = 0;
    while (*out_field < query->field_count &&
           query->fields[*out_field].type->type_id != named->type->type_id) {
        ++*out_field;
    }
    if (*out_field == query->field_count) {
        return syn_fail(self->world, SYN_ERR_ACCESS, "the query does not declare %s",
                        syn_escape(named->type->name).text);
    }
    return SYN_OK;
}

/* An interface must not lead to what its implementers keep from scripts. */
static syn_status require_open_rows(request *self, const syn_query_state *query, uint32_t field,
                                    const named_property *named) {
    for (uint32_t row = 0; named->type->is_interface && row < query->chunk_rows; row++) {
        uint64_t handle = syn_query_row(query, query->chunk_start + row)[field + 1];
        const syn_pool *pool = syn_peek_component(self->world, handle).pool;
        if (pool && pool->type) {
            SYN_TRY(require_open(self, pool->type,
                                 syn_schema_property_named(pool->type, named->property->name)));
        }
    }
    return SYN_OK;
}

static syn_status copy_column(request *self, bool is_written) {
    syn_query_state *query = NULL;
    named_property named;
    uint32_t address = 0;
    uint32_t field = 0;
    SYN_TRY(take_query(self, &query));
    SYN_TRY(take_property(self, &named));
    SYN_TRY(take_array(self, query, &address));
    SYN_TRY(find_field(self, query, &named, &field));
    SYN_TRY(require_open_rows(self, query, field, &named));
    uint32_t length = query->chunk_rows * syn_packed_size(named.value_type);
    if (is_written) {
        void *values = NULL;
        SYN_TRY(syn_chunk_write(self->world, query->handle, field, named.name.data,
                                named.name.length, named.value_type, &values));
        return read_bytes(self, address, values, length);
    }
    const void *values = NULL;
    SYN_TRY(syn_chunk_read(self->world, query->handle, field, named.name.data, named.name.length,
                           named.value_type, &values));
    return write_bytes(self, address, values, length);
}

static syn_status read_column(request *self) {
    return copy_column(self, false);
}

static syn_status write_column(request *self) {
    return copy_column(self, true);
}

/* Entities and components. */

static syn_status allow_creation(request *self) {
    syn_plugin *plugin = self->plugin;
    uint32_t limit = syn_code_limits(self->world)->creations;
    if (plugin->creations.count >= limit) {
        uint32_t kept = 0;
        for (uint32_t index = 0; index < plugin->creations.count; index++) {
            uint64_t handle = plugin->creations.items[index];
            plugin->creations.items[kept] = handle;
            kept += syn_peek_entity(self->world, handle) ||
                    syn_peek_component(self->world, handle).pool;
        }
        plugin->call.host_fuel += (int64_t)plugin->creations.count * ROW_FUEL;
        plugin->creations.count = kept;
    }
    SYN_TRY(require_room(self, plugin->creations.count, limit, "creations"));
    return SYN_RESERVE(plugin->creations, 1) ? SYN_OK : syn_fail_memory(self->world);
}

static void note_creation(request *self, uint64_t handle) {
    self->plugin->creations.items[self->plugin->creations.count++] = handle;
}

static syn_status this_entity(request *self) {
    return write_bytes(self, take_number(self), &self->plugin->entity, sizeof(syn_entity));
}

static syn_status create_entity(request *self) {
    syn_text name;
    SYN_TRY(take_name(self, &name));
    syn_entity parent = take_handle(self);
    uint32_t lifetime = take_number(self);
    syn_entity entity = 0;
    SYN_TRY(require(self, lifetime <= SYN_LIFETIME_LOCAL, "an unknown lifetime"));
    SYN_TRY(allow_creation(self));
    SYN_TRY(syn_entity_create_as(self->world, &self->plugin->author, name, parent,
                                 (syn_lifetime)lifetime, &entity));
    note_creation(self, entity);
    return write_bytes(self, take_number(self), &entity, sizeof entity);
}

static syn_status destroy_entity(request *self) {
    return syn_entity_destroy_as(self->world, &self->plugin->author, take_handle(self));
}

static syn_status ensure(request *self, syn_entity entity, const syn_type *type,
                         syn_component *out_component) {
    SYN_TRY(syn_entity_get_component(self->world, entity, type->type_id, out_component));
    if (!*out_component) {
        SYN_TRY(allow_creation(self));
        SYN_TRY(syn_component_add_as(self->world, &self->plugin->author, SYN_ENSURE, entity,
                                     type->type_id, syn_text_of(""), out_component));
        note_creation(self, *out_component);
    }
    return SYN_OK;
}

static syn_status require_component_type(request *self, const syn_type *type) {
    return type->is_interface ? syn_fail(self->world, SYN_ERR_ARGUMENT, "%s is an interface",
                                         syn_escape(type->name).text)
                              : SYN_OK;
}

static syn_status ensure_component(request *self) {
    syn_entity entity = take_handle(self);
    const syn_type *type = NULL;
    syn_component component = 0;
    SYN_TRY(take_type(self, &type));
    SYN_TRY(require_component_type(self, type));
    return ensure(self, entity, type, &component);
}

static syn_status remove_component(request *self) {
    syn_entity entity = take_handle(self);
    const syn_type *type = NULL;
    syn_component component = 0;
    SYN_TRY(take_type(self, &type));
    SYN_TRY(require_component_type(self, type));
    SYN_TRY(syn_entity_get_component(self->world, entity, type->type_id, &component));
    return component ? syn_component_remove_as(self->world, &self->plugin->author, component)
                     : SYN_OK;
}

static syn_status take_value(request *self, syn_value *value) {
    if (value->type == SYN_VALUE_STRING) {
        return take_text(self, MAX_STRING_BYTES, &value->as.text);
    }
    SYN_TRY(syn_require_packable(self->world, value->type));
    uint32_t address = take_number(self);
    uint32_t size = syn_packed_size(value->type);
    uint8_t bytes[sizeof value->as];
    SYN_TRY(require(self, take_number(self) == size, "a value of the wrong size"));
    SYN_TRY(read_bytes(self, address, bytes, size));
    bytes[0] = syn_is_packed_as_stored(value->type) ? bytes[0] : bytes[0] != 0;
    memcpy(&value->as, bytes, size);
    return SYN_OK;
}

static syn_status set_value(request *self) {
    syn_entity entity = take_handle(self);
    named_property named;
    SYN_TRY(take_property(self, &named));
    SYN_TRY(require_component_type(self, named.type));
    syn_value value = {.type = named.value_type};
    syn_component component = 0;
    SYN_TRY(take_value(self, &value));
    SYN_TRY(ensure(self, entity, named.type, &component));
    return syn_set_property_as(self->world, &self->plugin->author, component, named.property->key,
                               &value);
}

/* Messages. */

static syn_status take_message(request *self, syn_text *out_text) {
    const syn_script_limits *limits = syn_code_limits(self->world);
    syn_plugin_usage *usage = &self->plugin->usage;
    SYN_TRY(take_text(self, SYN_MAX_MESSAGE_BYTES, out_text));
    SYN_TRY(require_room(self, usage->messages++, limits->messages, "messages for one tick"));
    usage->message_bytes += out_text->length;
    return usage->message_bytes <= limits->memory_bytes
               ? SYN_OK
               : require_room(self, UINT32_MAX, limits->memory_bytes, "bytes of messages");
}

static syn_status post_message(request *self) {
    syn_entity entity = take_handle(self);
    syn_peer recipient = take_number(self);
    syn_text name;
    syn_text text;
    SYN_TRY(take_name(self, &name));
    SYN_TRY(take_message(self, &text));
    return syn_post_message_as(self->world, &self->plugin->author, entity, recipient, name, text);
}

static syn_status log_line(request *self) {
    syn_text text;
    SYN_TRY(take_message(self, &text));
    /* The host's callback gets a NUL after the text. */
    syn_log(self->world, SYN_LOG_INFO, syn_buffer_text(&self->plugin->texts));
    return SYN_OK;
}

static syn_status fail(request *self) {
    syn_text text;
    SYN_TRY(take_text(self, SYN_MAX_MESSAGE_BYTES, &text));
    return SYN_PLUGIN_STOP(self->plugin, SYN_ERR_SCRIPT, "it failed: %.*s", (int)text.length,
                           text.data);
}

static syn_status dispatch(request *self, uint32_t function) {
#define HANDLER(name, parameters) name,
    static syn_status (*const handlers[])(request *) = {SYN_HOST_FUNCTIONS(HANDLER)};
    syn_plugin *plugin = self->plugin;
    bool declares = function <= SYN_HOST_add_term;
    bool suits_both = function == SYN_HOST_this_entity || function >= SYN_HOST_log_line;
    if (!suits_both && declares != (plugin->state == SYN_PLUGIN_STARTING)) {
        return SYN_PLUGIN_STOP(plugin, SYN_ERR_SCRIPT, "%s",
                               declares ? "only syntity_setup may declare systems and queries"
                                        : "only a system may use the world, and not syntity_setup");
    }
    syn_buffer_clear(&plugin->texts);
    return syn_buffer_reserve(&plugin->texts, TEXT_ROOM + 1) ? handlers[function](self)
                                                             : syn_fail_memory(self->world);
}

int32_t syn_plugin_serve(syn_plugin *plugin, uint32_t function,
                         const uint64_t arguments[SYN_MAX_HOST_PARAMETERS]) {
    syn_plugin_call *call = &plugin->call;
    request self = {plugin, plugin->world, arguments, 0};
    call->host_fuel += CALL_FUEL;
    if (call->host_fuel > call->fuel) {
        syn_plugin_stop_for_fuel(plugin);
    }
    if (call->failure->status == SYN_OK &&
        syn_peek_component(plugin->world, plugin->component).pool &&
        dispatch(&self, function) != SYN_OK && !call->must_stop) {
        *call->failure = plugin->world->error;
        call->must_stop = plugin->state == SYN_PLUGIN_STARTING;
    }
    return call->must_stop ? -1 : call->failure->status == SYN_OK ? (int32_t)self.result : 0;
}
