#include "schema/merge.h"

#include "base/hash.h"
#include "schema/engine_storage.h"
#include "schema/stubs.h"
#include "schema/validate.h"

typedef struct merger {
    syn_arena *arena; /* Its `failed` also stands for the other allocations. */
    syn_type *types;
    uint32_t count;
    syn_table indexes;  /* From a component type's typeId. */
    syn_table reserved; /* The typeIds of stubs. */
    const syn_table *held;
    uint32_t room; /* For typeIds that are not `held`. */
    bool is_space; /* Whether the source being added is, or else a scene. */
} merger;

static const syn_text no_name = {"", 0};

/* Names. */

/* A scene may not take even a former name, which a stored script may use. */
static bool is_taken_by(const merger *self, syn_text name, syn_text current,
                        syn_former_names former) {
    return syn_text_equal(name, current) || (!self->is_space && syn_has_former_name(former, name));
}

static syn_text type_name_if_free(const merger *self, syn_text name) {
    for (uint32_t index = 0; name.length > 0 && index < self->count; index++) {
        const syn_type *type = &self->types[index];
        if (syn_text_equal(name, type->id) ||
            (is_taken_by(self, name, type->name, type->former_names) &&
             !syn_yields_name(type, name))) {
            return no_name;
        }
    }
    return name;
}

/* Adds the names that another source has for something that is called `current`. */
static void add_names(merger *self, syn_former_names *names, syn_text current, syn_text other,
                      syn_former_names others) {
    if (others.count == 0 && syn_text_equal(current, other)) {
        return;
    }
    syn_text *items =
        syn_arena_allocate(self->arena, names->count + others.count + 1, sizeof *items);
    if (!items) {
        return;
    }
    for (uint32_t index = 0; index < names->count; index++) {
        items[index] = names->items[index];
    }
    names->items = items;
    for (uint32_t index = 0; index <= others.count; index++) {
        syn_text name = index == 0 ? other : others.items[index - 1];
        if (name.length > 0 && !syn_text_equal(name, current) &&
            !syn_has_former_name(*names, name) && names->count < SYN_MAX_FORMER_NAMES) {
            items[names->count++] = name;
        }
    }
}

/* Properties. */

static bool allows(const syn_property *property, const syn_value *value) {
    syn_error ignored;
    return syn_check_rules(property, value, &ignored) == SYN_OK;
}

static uint32_t lower_limit(uint32_t first, uint32_t second) {
    return first && (!second || first < second) ? first : second;
}

static void narrow_options(merger *self, syn_property *merged, const syn_property *listing,
                           const syn_property *judge) {
    syn_option *options = syn_arena_allocate(self->arena, listing->option_count, sizeof *options);
    uint32_t count = 0;
    for (uint32_t index = 0; options && index < listing->option_count; index++) {
        if (allows(judge, &listing->options[index].value)) {
            options[count++] = listing->options[index];
        }
    }
    if (count > 0) {
        merged->options = options;
        merged->option_count = count;
        merged->minimum = merged->maximum = (syn_value){0};
    }
}

static void narrow_range(syn_property *merged, const syn_property *other) {
    bool is_free = merged->minimum.type == SYN_VALUE_NONE;
    if (!is_free && (syn_value_exceeds(&other->minimum, &merged->maximum) ||
                     syn_value_exceeds(&merged->minimum, &other->maximum))) {
        return;
    }
    if (is_free || syn_value_exceeds(&other->minimum, &merged->minimum)) {
        merged->minimum = other->minimum;
    }
    if (is_free || syn_value_exceeds(&merged->maximum, &other->maximum)) {
        merged->maximum = other->maximum;
    }
}

/* Gives a copy of `first` the rules that say what both allow. They agree on a default, which for a
 * list may be empty: if they allow no item, the copy keeps its rule, since no schema can say that.
 */
static void narrow(merger *self, syn_property *merged, const syn_property *first,
                   const syn_property *second) {
    merged->max_bytes = lower_limit(first->max_bytes, second->max_bytes);
    merged->max_items = lower_limit(first->max_items, second->max_items);
    if (first->option_count > 0) {
        narrow_options(self, merged, first, second);
    } else if (second->option_count > 0) {
        narrow_options(self, merged, second, first);
    } else if (second->minimum.type != SYN_VALUE_NONE) {
        narrow_range(merged, second);
    }
}

static syn_property combine(merger *self, const syn_property *own, const syn_property *space) {
    /* A new component must have values that the server accepts. */
    bool keeps_default = allows(space, &own->default_value);
    syn_property merged = keeps_default ? *own : *space;
    if (keeps_default) {
        narrow(self, &merged, own, space);
    } else if (allows(own, &space->default_value)) {
        narrow(self, &merged, space, own);
    }
    merged.name = own->name;
    merged.former_names = own->former_names;
    add_names(self, &merged.former_names, own->name, space->name, space->former_names);
    merged.description = own->description.length ? own->description : space->description;
    merged.extras = own->extras;
    merged.format = own->format ? own->format : space->format;
    merged.scriptable = own->scriptable && space->scriptable;
    merged.own_rules = own;
    merged.space_rules = space;
    return merged;
}

static syn_property adopt(const merger *self, const syn_type *type, const syn_property *source) {
    syn_property property = *source;
    const syn_property *holder = syn_schema_property_named(type, source->name);
    if (holder && is_taken_by(self, source->name, holder->name, holder->former_names)) {
        property.name = no_name;
    }
    property.own_rules = NULL;
    property.space_rules = self->is_space ? source : NULL;
    return property;
}

static void add_properties(merger *self, syn_type *type, const syn_type *source) {
    syn_property *properties = syn_arena_allocate(
        self->arena, type->property_count + source->property_count, sizeof *properties);
    if (!properties) {
        return;
    }
    uint32_t count = 0;
    for (; count < type->property_count; count++) {
        const syn_property *own = &type->properties[count];
        const syn_property *other = self->is_space ? syn_schema_property(source, own->key) : NULL;
        properties[count] = other && other->type == own->type ? combine(self, own, other) : *own;
    }
    for (uint32_t index = 0; index < source->property_count && count < SYN_MAX_PROPERTIES;
         index++) {
        uint32_t key = source->properties[index].key;
        if (!syn_schema_property(type, key) &&
            (self->is_space || !syn_schema_reserves_key(type, key))) {
            properties[count++] = adopt(self, type, &source->properties[index]);
        }
    }
    syn_type_set_properties(type, properties, count, self->arena);
}

/* Leaves the stubs of both, but for the keys that either defines. */
static void add_stubs(merger *self, syn_type *type, const syn_type *source) {
    uint32_t total = type->reserved_key_count + source->reserved_key_count;
    uint32_t *keys = syn_arena_allocate(self->arena, total, sizeof *keys);
    uint32_t count = 0;
    for (uint32_t index = 0; keys && index < total; index++) {
        uint32_t key = index < type->reserved_key_count
                           ? type->reserved_keys[index]
                           : source->reserved_keys[index - type->reserved_key_count];
        if (!syn_schema_property(type, key)) {
            keys[count++] = key;
        }
    }
    if (keys) {
        syn_type_set_reserved_keys(type, keys, count);
    }
}

/* Types. */

/* Settling drops those that are listed twice, or that the merged type does not satisfy. */
static void add_interfaces(merger *self, syn_type *type, const syn_type *source) {
    uint32_t count = type->interface_count + source->interface_count;
    const syn_type **interfaces = syn_arena_allocate(self->arena, count, sizeof(syn_type *));
    for (uint32_t index = 0; interfaces && index < count; index++) {
        interfaces[index] = index < type->interface_count
                                ? type->interfaces[index]
                                : source->interfaces[index - type->interface_count];
    }
    type->interfaces = interfaces;
    type->interface_count = interfaces ? count : 0;
}

bool syn_is_other_type(const syn_type *first, const syn_type *second) {
    return first->id.length > 0 && second->id.length > 0 && !syn_text_equal(first->id, second->id);
}

static void extend_type(merger *self, syn_type *type, const syn_type *source) {
    if (!source->declared || syn_is_other_type(type, source)) {
        return;
    }
    type->declared = true;
    add_properties(self, type, source);
    if (self->is_space) {
        type->id = type->id.length > 0 ? type->id : type_name_if_free(self, source->id);
        type->scriptable &= source->scriptable;
        add_names(self, &type->former_names, type->name, source->name, source->former_names);
        add_interfaces(self, type, source);
        add_stubs(self, type, source);
    }
}

static void append(merger *self, const syn_type *type) {
    self->types[self->count] = *type;
    if (!type->is_interface) {
        self->arena->failed |= !syn_table_put(&self->indexes, 0, type->type_id, self->count);
        syn_table_remove(&self->reserved, 0, type->type_id);
    }
    self->count++;
}

static void add_type(merger *self, const syn_type *source) {
    bool is_held = syn_table_find(self->held, 0, source->type_id) != NULL;
    if (self->count == SYN_MAX_TYPES || (!is_held && self->room == 0) ||
        (!self->is_space && syn_table_find(&self->reserved, 0, source->type_id))) {
        return;
    }
    self->room -= !is_held;
    syn_type type = *source;
    type.name = type_name_if_free(self, source->name);
    type.id = type_name_if_free(self, source->id);
    type.property_count = 0;
    type.property_names = (syn_names){0};
    if (!self->is_space) {
        type.reserved_key_count = 0;
    }
    add_properties(self, &type, source);
    append(self, &type);
}

static void add_interface(merger *self, const syn_type *source) {
    if (self->count < SYN_MAX_TYPES && type_name_if_free(self, source->name).length > 0) {
        syn_type interface = *source;
        interface.type_id =
            SYN_FIRST_INTERFACE_ID + SYN_MAX_TYPES + (syn_hash_text(source->name, 0) >> 12);
        append(self, &interface);
    }
}

static void reserve_type_ids(merger *self, const syn_engine *source) {
    for (uint32_t index = 0; index < source->stub_count; index++) {
        syn_type_id type_id = source->stubs[index].type_id;
        self->arena->failed |= !syn_table_find(&self->indexes, 0, type_id) &&
                               !syn_table_put(&self->reserved, 0, type_id, 0);
    }
}

static void add_source(merger *self, const syn_engine *source) {
    for (uint32_t index = 0; index < source->type_count && !self->arena->failed; index++) {
        const syn_type *type = &source->types[index];
        const uint64_t *found = syn_table_find(&self->indexes, 0, type->type_id);
        if (type->is_interface) {
            add_interface(self, type);
        } else if (found) {
            extend_type(self, &self->types[*found], type);
        } else {
            add_type(self, type);
        }
    }
}

static void add_sources(merger *self, const syn_merge_sources *sources) {
    for (uint32_t index = 0; index < sources->own->type_count; index++) {
        append(self, &sources->own->types[index]);
    }
    reserve_type_ids(self, sources->own);
    if (sources->space) {
        self->is_space = true;
        add_source(self, sources->space);
        reserve_type_ids(self, sources->space);
        self->is_space = false;
    }
    for (uint32_t index = 0; index < sources->scene_count; index++) {
        add_source(self, sources->scenes[index]);
    }
}

/* Access. It goes by typeId alone, as the server does, even where the `id`s differ. */

static bool has_type_id(const syn_engine *engine, syn_type_id type_id) {
    return engine &&
           (syn_schema_type(engine, type_id) || syn_schema_reserves_type(engine, type_id));
}

static void tighten(syn_access_rule *rule, const syn_access_rule *other) {
    if (other->is_restricted && syn_access_rule_covers(rule, other)) {
        *rule = *other;
    }
}

static void settle_access(syn_type *type, const syn_merge_sources *sources) {
    bool is_in_space = has_type_id(sources->space, type->type_id);
    syn_access_rules enforced =
        is_in_space ? syn_schema_access(sources->space, type->type_id) : (syn_access_rules){0};
    syn_access_rules wanted = syn_schema_access(sources->own, type->type_id);
    type->lacks_access_in_space = !syn_access_rules_cover(wanted, enforced);
    for (uint32_t index = 0; index < sources->scene_count; index++) {
        syn_access_rules scene = syn_schema_access(sources->scenes[index], type->type_id);
        type->lacks_access_in_space |= !syn_access_rules_cover(scene, enforced);
        tighten(&wanted.read, &scene.read);
        tighten(&wanted.write, &scene.write);
    }
    syn_type_set_access(type, is_in_space ? enforced : wanted);
}

static bool settle(syn_engine_storage *storage, const merger *self,
                   const syn_merge_sources *sources) {
    for (uint32_t index = 0; index < self->count; index++) {
        if (!self->types[index].is_interface) {
            settle_access(&self->types[index], sources);
        }
    }
    syn_stub *stubs = syn_arena_allocate(self->arena, self->reserved.count, sizeof *stubs);
    uint32_t count = 0;
    for (uint32_t index = 0; stubs && index < self->reserved.capacity; index++) {
        const syn_table_slot *slot = &self->reserved.slots[index];
        if (slot->used) {
            const syn_engine *source =
                has_type_id(sources->space, slot->low) ? sources->space : sources->own;
            stubs[count++] = (syn_stub){slot->low, syn_schema_access(source, slot->low)};
        }
    }
    return stubs && syn_engine_settle(storage, self->types, self->count, stubs, count);
}

/* Gives how many types the sources have together, or 0 when out of memory. */
static uint32_t retain_sources(syn_engine_storage *storage, const syn_merge_sources *sources) {
    if (!SYN_RESERVE(storage->sources, sources->scene_count + 2)) {
        return 0;
    }
    uint32_t total = 0;
    for (uint32_t index = 0; index < sources->scene_count + 2; index++) {
        syn_engine *first_two[] = {sources->own, sources->space};
        syn_engine *source = index < 2 ? first_two[index] : sources->scenes[index - 2];
        if (source) {
            syn_engine_retain(source);
            storage->sources.items[storage->sources.count++] = source;
            total += source->type_count;
        }
    }
    return total < SYN_MAX_TYPES ? total : SYN_MAX_TYPES;
}

syn_engine *syn_merge_engines(const syn_merge_sources *sources) {
    syn_engine_storage *storage = syn_engine_allocate();
    if (!storage) {
        return NULL;
    }
    uint32_t most = retain_sources(storage, sources);
    merger self = {.arena = &storage->arena,
                   .types =
                       most ? syn_arena_allocate(&storage->arena, most, sizeof(syn_type)) : NULL,
                   .held = sources->held,
                   .room = SYN_MAX_TYPES - sources->held->count};
    if (self.types) {
        add_sources(&self, sources);
    }
    bool merged = self.types && !storage->arena.failed && settle(storage, &self, sources);
    syn_table_free(&self.indexes);
    syn_table_free(&self.reserved);
    if (!merged) {
        syn_engine_destroy(&storage->engine);
        return NULL;
    }
    return &storage->engine;
}

static bool adds_key(const syn_type *source, const syn_type *type) {
    for (uint32_t index = 0; index < source->property_count; index++) {
        uint32_t key = source->properties[index].key;
        if (!syn_schema_property(type, key) && !syn_schema_reserves_key(type, key)) {
            return !syn_is_other_type(type, source);
        }
    }
    return false;
}

bool syn_scene_adds_to(const syn_engine *scene, const syn_engine *engine) {
    for (uint32_t index = 0; index < scene->component_type_count; index++) {
        const syn_type *source = &scene->types[index];
        const syn_type *type = syn_schema_type(engine, source->type_id);
        if (type ? adds_key(source, type) : !syn_schema_reserves_type(engine, source->type_id)) {
            return true;
        }
    }
    return false;
}

bool syn_scene_restricts(const syn_engine *scene, const syn_engine *engine) {
    for (uint32_t index = 0; index < scene->component_type_count; index++) {
        const syn_type *source = &scene->types[index];
        if (!syn_access_rules_cover(syn_type_access(source),
                                    syn_schema_access(engine, source->type_id))) {
            return true;
        }
    }
    return false;
}
